"""The names that the user has given to repositories and collections. It is data, never rebuilt."""

import json
import os
import re
import threading

import msgspec

from whereat.protocol import places
from whereat.protocol.errors import WhereatError
from whereat.protocol.replacing import replace_file
from whereat.protocol.worktrees import real_path

FORMAT = 1


class Entry(msgspec.Struct, frozen=True):
    name: str
    root: str
    collection: bool


class Registry:
    def __init__(self, path: str) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._entries: dict[str, Entry] | None = None

    def entries(self) -> dict[str, Entry]:
        if self._entries is None:
            self._entries = self._read()
        return self._entries

    def collections(self) -> set[str]:
        return {entry.root for entry in self.entries().values() if entry.collection}

    def named(self, name: str) -> Entry:
        if entry := self.entries().get(name):
            return entry
        raise WhereatError(
            "not_found",
            f"No repository or collection is named `{name}`.",
            f"The names are: {', '.join(self.entries()) or 'none yet'}. "
            "Add one with `whereat repo add` or `whereat collection add`.",
        )

    def add(self, entry: Entry) -> None:
        if not re.fullmatch(r"[^\x00-\x1f:,]{1,100}", entry.name):
            hint = "Give a name of up to 100 characters with no colon or comma, with --name."
            raise WhereatError("bad_request", f"`{entry.name}` cannot be a name.", hint)
        with self._lock:
            taken = self.entries().get(entry.name)
            if taken and taken.root != entry.root:
                hint = "Choose another with --name, or remove that one first."
                raise WhereatError("name_taken", f"`{entry.name}` already names {taken.root}.", hint)
            others = {name: other for name, other in self.entries().items() if other.root != entry.root}
            self._write(others | {entry.name: entry})

    def remove(self, name: str) -> Entry:
        with self._lock:
            entry = self.named(name)
            self._write({other: kept for other, kept in self.entries().items() if other != name})
            return entry

    def _read(self) -> dict[str, Entry]:
        try:
            with open(self._path, "rb") as stream:
                stored = json.load(stream)
            if stored["format"] > FORMAT:
                message = f"{self._path} was written by a newer whereat."
                raise WhereatError("newer_format", message, "Upgrade whereat.")
            # A root may have been given, or renamed, in another case than the disk has.
            entries = (Entry(**fields | {"root": real_path(fields["root"])}) for fields in stored["entries"])
            return {entry.name: entry for entry in entries}
        except FileNotFoundError:
            return {}
        except (ValueError, KeyError, TypeError) as error:
            hint = "Mend it, or move it away and add the repositories and collections again."
            raise WhereatError("bad_settings", f"{self._path} is damaged: {error!r}.", hint) from error

    def _write(self, entries: dict[str, Entry]) -> None:
        places.make_private(os.path.dirname(self._path))
        listed = [msgspec.structs.asdict(entry) for entry in entries.values()]
        replace_file(self._path, json.dumps({"format": FORMAT, "entries": listed}, indent=1).encode())
        self._entries = entries
