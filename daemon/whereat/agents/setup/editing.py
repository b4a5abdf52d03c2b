"""Changes a file of the user's as text, and leaves it alone if it cannot be understood."""

import codecs
import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from whereat.protocol.errors import WhereatError
from whereat.protocol.replacing import replace_file

# Settings may come to hold keys. A project's files are for all who can read the project.
PRIVATE, SHARED = 0o600, 0o644

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def read(file: Path) -> str:
    """A missing file is empty."""
    return _decoded(file)[1]


def edit(file: Path, change: Callable[[str], str], new_mode: int = PRIVATE) -> bool:
    """Returns whether the file changed. Its encoding stays."""
    mark, before = _decoded(file)
    with explaining(file):
        after = change(before)
    if after != before:
        replace_file(str(file), mark + after.encode(_MARKS.get(mark, "utf-8"), "surrogateescape"), new_mode)
    return after != before


def delete_if_bare(file: Path, bare: str = "") -> None:
    """Delete a file in which no more than `bare` is left. A link is the user's own, and stays."""
    if file.is_file() and not file.is_symlink() and read(file).strip() in ("", bare):
        file.unlink()


@contextlib.contextmanager
def explaining(file: Path) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise WhereatError(
            "bad_settings", f"{file} is left as it is: {error}.", "Mend it, or edit it by hand with --print."
        ) from error


def _decoded(file: Path) -> tuple[bytes, str]:
    """The byte order mark, and the text after it."""
    data = file.read_bytes() if file.exists() else b""
    mark = next(filter(data.startswith, _MARKS), b"")
    with explaining(file):
        return mark, data[len(mark) :].decode(_MARKS.get(mark, "utf-8"), "surrogateescape")
