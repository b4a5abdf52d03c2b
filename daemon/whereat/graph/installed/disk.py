"""Reads folders and small files outside any index, through no link.

Nothing here is watched. A request takes one `stat` of each folder and file that it needs, and what was read
before is used again only if that is unchanged. So an install shows in the next answer.
"""

import functools
import os
import stat
from collections.abc import Callable, Iterator, Mapping
from enum import Enum
from typing import Any, TypeVar

from whereat.analysis.decoding import decode
from whereat.sources import stamps

T = TypeVar("T")
Stamp = bytes

_LONGEST_MANIFEST = 16 * 1024 * 1024


class Entry(Enum):
    FILE = "file"
    FOLDER = "folder"
    LINK = "link"


def status_of(path: str) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except (OSError, ValueError):
        return None


def stamp_of(status: os.stat_result) -> Stamp | None:
    """None while the next change might not show in it."""
    stamp = stamps.to_record(status)
    return stamp if stamp == stamps.packed(status) else None


def read_bytes(path: str, most: int) -> bytes | None:
    """The start of a file. None for a link, and for one that is gone or unreadable."""
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as stream:
            return stream.read(most)
    except OSError:
        return None


class Disk:
    """The disk as one request sees it. Values are shared between requests, and must not be changed."""

    def __init__(self) -> None:
        self._entries: dict[str, Mapping[str, Entry]] = {}
        self._parsed: dict[tuple[str, object], Any] = {}

    def entries(self, folder: str) -> Mapping[str, Entry]:
        """Empty for a link, and for what is no folder."""
        if folder not in self._entries:
            status = status_of(folder)
            if status is None or not stat.S_ISDIR(status.st_mode):
                self._entries[folder] = {}
            else:
                stamp = stamp_of(status)
                self._entries[folder] = _kept_listing(folder, stamp) if stamp else _listing(folder)
        return self._entries[folder]

    def entry(self, base: str, path: str) -> Entry | None:
        """What is at a path below a folder. None if the way there has a link, or `..`."""
        *folders, name = path.split("/")
        for folder in folders:
            if self.entries(base).get(folder) is not Entry.FOLDER:
                return None
            base = f"{base}/{folder}"
        return self.entries(base).get(name)

    def is_file(self, base: str, path: str) -> bool:
        return self.entry(base, path) is Entry.FILE

    def is_folder(self, base: str, path: str) -> bool:
        return self.entry(base, path) is Entry.FOLDER

    def files_below(self, folder: str, skipped: frozenset[str] = frozenset()) -> Iterator[str]:
        """The paths of all files, but for those in folders with some names."""
        waiting = [""]
        while waiting:
            inner = waiting.pop()
            for name, entry in self.entries(f"{folder}/{inner}".rstrip("/")).items():
                if entry is Entry.FILE:
                    yield inner + name
                elif entry is Entry.FOLDER and name not in skipped:
                    waiting.append(f"{inner}{name}/")

    def parsed(self, path: str, parse: Callable[[str], T]) -> T:
        """`parse` of a file's text, which is empty if there is no such file."""
        if (path, parse) not in self._parsed:
            status = status_of(path)
            if status is None or not stat.S_ISREG(status.st_mode):
                self._parsed[path, parse] = parse("")
            else:
                stamp = stamp_of(status)
                self._parsed[path, parse] = _kept_parse(path, parse, stamp) if stamp else _parse(path, parse)
        value: T = self._parsed[path, parse]
        return value


def _listing(folder: str) -> Mapping[str, Entry]:
    found = {}
    try:
        with os.scandir(folder) as entries:
            for each in entries:
                if each.is_symlink():
                    found[each.name] = Entry.LINK
                elif each.is_dir():
                    found[each.name] = Entry.FOLDER
                elif each.is_file():
                    found[each.name] = Entry.FILE
    except OSError:
        return {}
    return dict(sorted(found.items()))


def _parse(path: str, parse: Callable[[str], T]) -> T:
    return parse(decode(read_bytes(path, _LONGEST_MANIFEST) or b"").text)


@functools.lru_cache(4096)
def _kept_listing(folder: str, stamp: Stamp) -> Mapping[str, Entry]:
    return _listing(folder)


@functools.lru_cache(2048)
def _kept_parse(path: str, parse: Callable[[str], object], stamp: Stamp) -> object:
    return _parse(path, parse)
