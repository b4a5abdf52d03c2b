"""What paths tell: each file's role, and which file and folder names a query's words match."""

import functools
import math
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from whereat.analysis.roles import Role, is_about_the_project, is_prose, role_of
from whereat.analysis.terms import stem, terms, words
from whereat.search.ranking.arrays import Floats, added_up
from whereat.store.arrays import Ints
from whereat.store.memo import SpareMemo, derived_property
from whereat.store.paths import PathTable

_MOST_REMEMBERED = 1 << 17
# Such a file goes by the name of its folder.
_NAMELESS = frozenset({"__init__", "index", "init", "mod", "readme"})
SUPERSEDED = frozenset({"compat", "legacy", "deprecated", "old", "obsolete", "archived"})
_HEADER = (".h", ".hpp", ".hh", ".d.ts", ".pyi")
_VERSION = re.compile(r"((?:.*/)?(?:[\w-]+[-_])??)(?:v|(?<=version-))(\d{1,3}(?:\.\d{1,3}){0,2})(?:\.x)?/")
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
        self._matches = SpareMemo(200_000)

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


class PathTerms:
    """The terms of whole paths, for a report: it has too many words to match each as `Names` does."""

    def __init__(self, rows: Sequence["_Row"]) -> None:
        holders = defaultdict(list)
        for file, row in enumerate(rows):
            for term in {*terms(row.folder), *map(stem, row.words)}:
                holders[term].append(file)
        self._holders = {term: np.array(files, np.int32) for term, files in holders.items()}
        self._files = len(rows)

    def scores(self, counts: Mapping[str, int]) -> Floats:
        """For each file, the sum of the terms in its path, each weighing its rarity times its log count."""
        held = [(self._holders[term], count) for term, count in counts.items() if term in self._holders]
        weights = [
            np.full(len(files), math.log(1 + self._files / len(files)) * (1 + math.log(count)))
            for files, count in held
        ]
        return added_up([files for files, _ in held], weights, self._files)


class PathFacts:
    """Arrays by slot, made once for a table of paths."""

    def __init__(self, table: PathTable) -> None:
        self._rows = rows = list(map(_read, table.names))
        folders = {folder: place for place, folder in enumerate(dict.fromkeys(row.folder for row in rows))}
        self.folder = np.array([folders[row.folder] for row in rows], np.intp)
        self.file_names = Names(row.words for row in rows)
        folder_words = [tuple(words(folder)) for folder in folders]
        self.folder_names = Names(folder_words)
        flags = np.array([row.flags for row in rows], np.int8).reshape(-1, 5).T
        self.role, prose, superseded, self.header, self.about_the_project = flags
        self.prose = prose > 0
        old_folders = np.array([not SUPERSEDED.isdisjoint(each) for each in folder_words], np.int8)
        self.superseded = superseded | (old_folders | _older_versions(list(folders)))[self.folder]
        self.depth = np.array([folder.count("/") + bool(folder) for folder in folders], np.int32)[self.folder]

    @derived_property
    def path_terms(self) -> PathTerms:
        return PathTerms(self._rows)


class _Row(NamedTuple):
    folder: str
    words: tuple[str, ...]  # Of the file's name.
    flags: tuple[Role, bool, bool, bool, bool]  # In the order of the arrays of `PathFacts`.


@functools.lru_cache(_MOST_REMEMBERED)
def _read(path: str) -> _Row:
    folder, _, name = path.rpartition("/")
    name = name.rpartition(".")[0] or name
    own = words(folder.rpartition("/")[2] if folder and name.lower() in _NAMELESS else name)
    # A page on legacy databases is not itself legacy.
    superseded, header = not (SUPERSEDED.isdisjoint(own) or is_prose(path)), path.endswith(_HEADER)
    flags = role_of(path), is_prose(path), superseded, header, is_about_the_project(path)
    return _Row(sys.intern(folder), tuple(own), flags)


def _older_versions(folders: list[str]) -> Ints:
    """Which folders are a copy for an older version: `v3` beside `v4`, or `docs-v3` beside `docs`."""
    versions = [_VERSION.match(folder + "/") for folder in folders]
    newest: dict[str, tuple[int, ...]] = {}
    for found in filter(None, versions):
        newest[found[1]] = max(newest.get(found[1], ()), _number(found))
    every = {folder[: end.start()] for folder in folders for end in re.finditer("/", folder + "/")}

    def is_older(found: re.Match[str]) -> bool:
        current = found[1].removesuffix("/version-").replace("versioned_", "").rstrip("-_")
        return current in every or _number(found) < newest[found[1]]

    return np.array([bool(found and is_older(found)) for found in versions], np.int8)


def _number(version: re.Match[str]) -> tuple[int, ...]:
    return tuple(map(int, version[2].split(".")))
