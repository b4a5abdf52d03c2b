"""Carries a file's name that is not UTF-8, although every string on the wire must be.

Inside a process such a name is a `str` with surrogates, as `os.fsdecode` makes it. Whoever makes a hit or
another record adds the exact bytes beside it, through `with_path` or `with_root`. The string itself stays
usable as a key until it is written out, when the error handler `READABLE` puts U+FFFD for each bad byte.
"""

import codecs
import os

from whereat.protocol.results import Hit, WithPath, WithRoot

READABLE = "whereat.readable"


def with_path(path: str) -> WithPath:
    return {"path": path} if _is_utf8(path) else {"path": path, "path_bytes": os.fsencode(path)}


def with_root(root: str) -> WithRoot:
    return {"root": root} if _is_utf8(root) else {"root": root, "root_bytes": os.fsencode(root)}


def set_root(hit: Hit, root: str) -> None:
    hit["root"] = root
    if not _is_utf8(root):
        hit["root_bytes"] = os.fsencode(root)


def readable(text: str) -> str:
    """The text as a client of the socket receives it."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def _is_utf8(name: str) -> bool:
    return name.isascii() or readable(name) == name


def _replace_bad_bytes(error: UnicodeError) -> tuple[bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    return readable(error.object[error.start : error.end]).encode(), error.end


codecs.register_error(READABLE, _replace_bad_bytes)
