"""Carries a file's name that is not UTF-8, although every string on the wire must be.

Inside a process such a name is a `str` with surrogates, as `os.fsdecode` makes it. Whoever makes a hit or
another record adds the exact bytes beside it, with the functions here. The string itself stays
usable as a key until it is written out, when the error handler `READABLE` puts U+FFFD for each bad byte.
"""

import codecs
import os

from whereat.protocol.results import Hit, WithPath, WithRoot

READABLE = "whereat.readable"


def exact_bytes(name: str) -> bytes | None:
    """A name's own bytes if they are not UTF-8, and else None."""
    return None if name.isascii() or readable(name) == name else os.fsencode(name)


def with_path(path: str) -> WithPath:
    return {"path": path, "path_bytes": exact} if (exact := exact_bytes(path)) else {"path": path}


def with_root(root: str) -> WithRoot:
    return {"root": root, "root_bytes": exact} if (exact := exact_bytes(root)) else {"root": root}


def set_root(hit: Hit, root: str) -> None:
    hit["root"] = root
    if exact := exact_bytes(root):
        hit["root_bytes"] = exact


def readable(text: str) -> str:
    """The text as a client of the socket receives it."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def _replace_bad_bytes(error: UnicodeError) -> tuple[bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    return readable(error.object[error.start : error.end]).encode(), error.end


codecs.register_error(READABLE, _replace_bad_bytes)
