"""A file's stamp: its size, mtime, ctime and inode, which change when it does."""

import os
import struct
import time

_FORM = struct.Struct("<qqqQ")
_FINE_TICK_NS = 50_000_000
_COARSE_TICK_NS = 2_100_000_000


def packed(found: os.stat_result) -> bytes:
    return _FORM.pack(found.st_size, found.st_mtime_ns % 2**63, found.st_ctime_ns, found.st_ino)


def stamp(path: str, follow_links: bool = False) -> bytes:
    """The stamp to compare with a recorded one; empty if there is no file."""
    try:
        return packed(os.stat(path, follow_symlinks=follow_links))
    except OSError:
        return b""


def to_record(found: os.stat_result) -> bytes:
    """The stamp to keep, taken before the file is read.

    A second write within one tick of the clock would leave the same stamp, so a recent one equals no other.
    """
    tick = _FINE_TICK_NS if found.st_ctime_ns % 10_000_000 else _COARSE_TICK_NS
    return packed(found) + b"?" * (time.time_ns() - found.st_ctime_ns < tick)


def is_recent(recorded: bytes) -> bool:
    return len(recorded) > _FORM.size


def record(path: str, follow_links: bool = False) -> bytes:
    try:
        return to_record(os.stat(path, follow_symlinks=follow_links))
    except OSError:
        return b""


def modified(recorded: bytes) -> float:
    return float(_FORM.unpack_from(recorded)[1] / 1e9)
