"""Where a reader is in the code, and the addresses of the pages about that place."""

import base64
import os
from collections.abc import Mapping
from typing import NamedTuple, Self
from urllib.parse import urlencode

from whereat.protocol.errors import WhereatError
from whereat.protocol.exact_names import exact_bytes, readable
from whereat.protocol.results import Hit, WithPath

# As a `repository`, all that are in reach. No repository can have this name.
EVERY_REPOSITORY = "*"


class Place(NamedTuple):
    """An empty field means the default: the only repository, its usual branch, its top folder."""

    repository: str = ""
    branch: str = ""  # Any revision, as the reader chose it.
    commit: str = ""  # Pins the place. `branch` then only says where a search looks.
    library: str = ""  # An installed package, to which `path` is then relative.
    path: str = ""  # With surrogates, if it is not UTF-8.

    @classmethod
    def named_by(cls, fields: Mapping[str, str]) -> Self:
        repository, branch, commit, library = (fields.get(name, "").strip() for name in cls._fields[:4])
        # The search box sends its branch along, also when another repository has been chosen in it.
        if fields.get("branch_of", repository) != repository:
            branch = ""
        try:
            exact = os.fsdecode(base64.b64decode(fields.get("path_bytes", ""), validate=True))
        except ValueError as error:
            raise WhereatError("bad_request", "The address is damaged.", "Copy it again, whole.") from error
        return cls(repository, branch, commit, library, (exact or fields.get("path", "")).strip("/"))

    @property
    def revision(self) -> str | None:
        return self.commit or self.branch or None

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def top(self) -> Self:
        """The repository's top folder, at the same revision."""
        return self._replace(library="", path="")

    def at(self, path: str) -> Self:
        return self._replace(path=path)

    def on(self, branch: str) -> Self:
        return self._replace(branch=branch, commit="")

    def pinned(self, commit: str | None) -> Self:
        return self._replace(commit=commit or "")

    def of(self, hit: Hit) -> Self:
        """The file of a hit that was found from here."""
        return self._replace(path=path_of(hit), library=hit["library"]["name"] if "library" in hit else "")

    def folders(self) -> list[Self]:
        """Those that lead here, from the outermost, without the top."""
        parts = self.path.split("/")
        return [self.at("/".join(parts[:count])) for count in range(1, len(parts))]

    def fields(self, **more: object) -> dict[str, str]:
        """What an address or a form needs to name this place, and more. What is empty is left out."""
        exact = base64.b64encode(exact_bytes(self.path) or b"").decode()
        fields = self._asdict() | {"path_bytes": exact} | more
        return {name: readable(str(value)) for name, value in fields.items() if value}

    def url(self, page: str, **more: object) -> str:
        return f"{page}?{urlencode(self.fields(**more), safe='/:*')}".removesuffix("?")

    def line_url(self, line: int, last: int = 0) -> str:
        """The server picks the part of a long file by `line`, and the browser scrolls by the fragment."""
        return f"{self.url('/file', line=line)}#L{line}{f'-L{last}' if last > line else ''}"


def path_of(record: WithPath) -> str:
    return os.fsdecode(record.get("path_bytes", record["path"]))


def as_sent(path: str) -> str | bytes:
    """A path, or a target that holds one, as a method's parameter."""
    return exact_bytes(path) or path
