"""What paths tell: each file's role, and which file and folder names a query's words match."""

import functools
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from whereat.analysis.roles import Role, is_prose, role_of
from whereat.analysis.terms import stem, words
from whereat.search.ranking.arrays import Floats
from whereat.store.arrays import Ints
from whereat.store.memo import Memo
from whereat.store.paths import PathTable

_MOST_REMEMBERED = 1 << 17
# Such a file goes by the name of its folder.
_NAMELESS = frozenset({"__init__", "index", "init", "mod", "readme"})
SUPERSEDED = frozenset({"compat", "legacy", "deprecated", "old", "obsolete", "archived"})
_HEADER = (".h", ".hpp", ".hh", ".d.ts", ".pyi")
_VERSION = re.compile(r"(.*/)?v(\d{1,3})(?:/.*)?")
_MOST_AIDS = 2
_ABBREVIATION, _INSIDE = 0.6, 0.7


class Holders(NamedTuple):
    """The names that have a word, how well each matches from 0 to 1, and how much of each the word is."""

    places: Ints
    fit: Floats
    share: Floats


class Names:
    """Finds the names that have a word: as a word, shortened (`config`), or run together (`urlparse`)."""

    def __init__(self, names: Iterable[tuple[str, ...]]) -> None:
        holders = defaultdict(list)
        lengths = []
        for place, name in enumerate(names):
            lengths.append(sum(map(len, name)) or 1)
            for word in name:
                holders[word].append(place)
        self._lengths = np.array(lengths, np.float32)
        self._holders = dict(holders)
        self._vocabulary = "\n" + "\n".join(holders) + "\n"
        self._matches = Memo(200_000)

    def __len__(self) -> int:
        return len(self._lengths)

    def matching(self, word: str) -> Holders:
        return self._matches.get(word, lambda: self._match(word), lambda found: len(found[0]) + 100)

    def _match(self, word: str) -> Holders:
        root = stem(word)
        found = {word[:size]: (_ABBREVIATION, size) for size in range(3, len(word) - 1)}
        # A stem can end in a letter that its word lacks, as `queri` does.
        shared = root if word.startswith(root) else root[:-1]
        for other in self._containing(shared if len(shared) >= 4 or not word.isascii() else "\n" + shared):
            if other.startswith(shared) and stem(other) == root:
                found[other] = 1, len(other)
            elif len(word) >= 4 or not word.isascii():
                found[other] = _INSIDE, min(len(word), len(other))
        # Best last, so that it is what stays for a name that matches twice.
        ordered = sorted((match, other) for other, match in found.items() if other in self._holders)
        best = {place: match for match, other in ordered for place in self._holders[other]}
        places, (fit, size) = np.fromiter(best, np.intp), np.array(list(best.values())).reshape(-1, 2).T
        return Holders(places, fit, fit * size / self._lengths[places])

    def _containing(self, piece: str) -> Iterable[str]:
        text, end = self._vocabulary, 0
        while (at := text.find(piece, end)) >= 0 and (end := text.find("\n", at + 1)) >= 0:
            yield text[text.rfind("\n", 0, at + 1) + 1 : end]


class PathFacts:
    """Arrays by slot, made once for a table of paths."""

    def __init__(self, table: PathTable) -> None:
        rows = list(map(_read, table.names))
        folders = {folder: place for place, folder in enumerate(dict.fromkeys(row[0] for row in rows))}
        self.folder = np.array([folders[row[0]] for row in rows], np.intp)
        self.file_names = Names(row[1] for row in rows)
        folder_words = [tuple(words(folder)) for folder in folders]
        self.folder_names = Names(folder_words)
        roles, prose, superseded, self.header = np.array([row[2:] for row in rows], np.int8).reshape(-1, 4).T
        roles[_testing_aids(table.names, roles)] = Role.SOURCE
        self.role, self.prose = roles, prose > 0
        old_folders = np.array([not SUPERSEDED.isdisjoint(each) for each in folder_words], np.int8)
        self.superseded = superseded | (old_folders | _older_versions(list(folders)))[self.folder]
        self.depth = np.array([folder.count("/") + bool(folder) for folder in folders], np.int32)[self.folder]


@functools.lru_cache(_MOST_REMEMBERED)
def _read(path: str) -> tuple[str, tuple[str, ...], int, bool, bool, bool]:
    folder, _, name = path.rpartition("/")
    name = name.rpartition(".")[0] or name
    own = words(folder.rpartition("/")[2] if folder and name.lower() in _NAMELESS else name)
    superseded = not SUPERSEDED.isdisjoint(own)
    return sys.intern(folder), tuple(own), role_of(path), is_prose(path), superseded, path.endswith(_HEADER)


def _testing_aids(paths: Sequence[str], roles: Ints) -> list[int]:
    """A lone `test_utils.py` among source files, with no `utils.py` to test, is an aid to tests."""
    parts = {file: paths[file].rpartition("/") for file in np.flatnonzero(roles == Role.TEST).tolist()}
    lone = {
        file: name.removeprefix("test_")
        for file, (folder, _, name) in parts.items()
        if folder and name.startswith("test_") and role_of(folder + "/x") != Role.TEST
    }
    if len(lone) > _MOST_AIDS:
        return []
    return [
        file for file, tested in lone.items() if not any(f"/{path}".endswith("/" + tested) for path in paths)
    ]


def _older_versions(folders: list[str]) -> Ints:
    """Which folders lie under a `v3` that has a `v4` beside it."""
    versions = [_VERSION.fullmatch(folder) for folder in folders]
    newest: dict[str, int] = {}
    for found in filter(None, versions):
        newest[found[1]] = max(newest.get(found[1], 0), int(found[2]))
    return np.array([bool(found and int(found[2]) < newest[found[1]]) for found in versions], np.int8)
