"""Looks up a view's files and folders by whole path, or by how the path ends."""

import bisect
import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence

from whereat.store.memo import derived_property
from whereat.store.paths import PathTable


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def join(*parts: str) -> str:
    """A normalised path from the root, which is itself `""`."""
    path = posixpath.normpath("/".join(filter(None, parts)))
    return "" if path == "." else path


def ancestors(path: str) -> Iterator[str]:
    """The folders around a path, from the nearest to the root."""
    while path:
        path = folder_of(path)
        yield path


def is_inside(path: str, folder: str) -> bool:
    return not folder or path.startswith(folder + "/")


def nearest(paths: Iterable[str], origin: str) -> str | None:
    """The path that shares most folders with `origin`; of those, the shortest."""

    def distance(path: str) -> tuple[int, int, str]:
        return -posixpath.commonprefix([path + "/", origin]).count("/"), path.count("/"), path

    return min(paths, key=distance, default=None)


class Endings:
    """Some paths, searched by their last parts."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._reversed = sorted(path[::-1] + "/" for path in paths)

    def __call__(self, ending: str) -> list[str]:
        start = bisect.bisect_left(self._reversed, ending[::-1] + "/")
        stop = bisect.bisect_left(self._reversed, ending[::-1] + "0", start)
        return [path[-2::-1] for path in self._reversed[start:stop]]


class Tree:
    def __init__(self, paths: PathTable) -> None:
        self.names = paths.names
        self.slots = paths.slots

    @derived_property
    def files_ending(self) -> Endings:
        return Endings(self.names)

    @derived_property
    def folders(self) -> Mapping[str, Sequence[str]]:
        """The files directly in each folder that has some."""
        found: dict[str, list[str]] = {}
        for path in self.names:
            found.setdefault(folder_of(path), []).append(path)
        return found

    def first(self, candidates: Iterable[str]) -> str | None:
        return next((path for path in candidates if path in self.slots), None)

    def files(self, *paths: str | None) -> tuple[int, ...]:
        """The slots of those paths that exist."""
        return tuple(self.slots[path] for path in paths if path is not None and path in self.slots)
