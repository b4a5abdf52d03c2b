"""Tells whether the files that this process was started from have since been deleted or installed anew."""

import os
import sys

from whereat.protocol.errors import WhereatError


def _mark() -> tuple[int, ...] | None:
    # No ctime: it changes when an installer links another environment to the same file.
    try:
        found = os.stat(__file__)
    except OSError:
        return None
    return (found.st_ino, found.st_size, found.st_mtime_ns) if os.path.exists(sys.executable) else None


_AT_START = _mark()


def has_changed() -> bool:
    return _mark() != _AT_START


def broken(detail: object = "it has been deleted or replaced") -> WhereatError:
    return WhereatError(
        "unavailable",
        f"The daemon cannot use its installation in {sys.prefix}: {detail}.",
        "Try again. If this stays, install whereat again.",
    )
