"""Finds files by a few characters of their paths, as an editor's file picker does.

A path matches if it holds the characters of each word of the query in their order. Its score is that of the
best such alignment: characters earn most at the start of a word, next to each other and in the file's own
name, and gaps cost. All paths lie in one array, so each character of the query is one step of dynamic
programming over the places that hold it, in all paths at once.
"""

import enum
import heapq
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whereat.analysis.roles import Role
from whereat.protocol.results import Hit
from whereat.store import attributes, roles
from whereat.store.arrays import Ints
from whereat.store.hits import line_hit
from whereat.store.paths import PathTable
from whereat.store.view import View

# What a character of the query earns. Only the greatest of the first three counts.
_STARTS_A_NAME, _STARTS_A_WORD, _FOLLOWS_THE_LAST = 20, 16, 16
_IN_FILE_NAME = 4
# A gap costs this, and one more for each of its characters.
_GAP = 6
# Enough to put source before a test, a page or data that matches about as well.
_NOT_SOURCE = 6
# More than any score. Added for each earlier file, it keeps a running maximum within one path.
_FILE_STEP = 1 << 32


class Fit(enum.IntEnum):
    """How a path fits the whole query, best first."""

    PATH = 0
    NAME = 1  # With or without some of its folders.
    NAME_IN_OTHER_CASE = 2
    STEM = 3  # The same, but for the extension.
    FUZZY = 4


class _Paths(NamedTuple):
    """All paths end to end in lower case, each between a `/` and a NUL."""

    text: str
    codes: NDArray[np.uint8] | NDArray[np.uint32]
    ends: Ints  # Of each path, just past its NUL.
    name_starts: Ints
    signatures: NDArray[np.uint64]  # Of each path, the `_bits` of all its characters.
    bonus: NDArray[np.int8]  # For each character, what it earns by starting a name or a word.


class _Ranked(NamedTuple):
    rank: tuple[int, ...]
    view: View
    hit: Hit


def find_paths(
    views: Sequence[View], query: str, most: int, check: Callable[[], None]
) -> Iterator[tuple[View, Hit]]:
    """The best `most` files of each view, best first. An empty query lists the files by path."""
    merged = heapq.merge(*(_ranked(view, query, most, check) for view in views), key=lambda each: each.rank)
    return ((each.view, each.hit) for each in merged)


def _ranked(view: View, query: str, most: int, check: Callable[[], None]) -> Iterator[_Ranked]:
    typed = query.strip().removeprefix(view.about.root + "/").removeprefix("./").replace("\0", "\ufffd")
    files = np.flatnonzero(view.present)
    if not typed or not len(files):
        yield from (_Ranked((), view, _hit(view, file, 0)) for file in files[:most].tolist())
        return
    paths, scores = view.paths.cached(_laid_out), np.zeros(len(view.paths), np.int64)
    words = set(_lowered(typed).split())
    needed = np.bitwise_or.reduce(_bits(_codes("".join(words))))
    files = files[paths.signatures[files] & needed == needed]
    for word in words:
        check()
        files, earned = _aligned(paths, files, word)
        scores[files] += earned
    role = attributes.as_declared(view, roles.of_files(view))[files]
    fit, score = _fits(view, paths, typed)[files], scores[files] - _NOT_SOURCE * (role != Role.SOURCE)
    lengths = np.diff(paths.ends, prepend=0)[files]
    # Files of the very name differ only in their folders, of which the query says nothing.
    keys = np.array([fit, np.where(fit == Fit.FUZZY, -score, 0), role, lengths])
    for at in np.lexsort(keys[::-1])[:most].tolist():
        yield _Ranked(tuple(keys[:, at].tolist()), view, _hit(view, files.item(at), score.item(at)))


def _hit(view: View, file: int, score: int) -> Hit:
    path = view.path(file)
    return {
        **line_hit(path, 1, 1, 1, ""),
        "name": path.rpartition("/")[2],
        "kind": "file",
        "score": float(score),
    }


def _fits(view: View, paths: _Paths, typed: str) -> Ints:
    """The `Fit` of each path."""
    fits = np.full(len(paths.ends), Fit.FUZZY)
    typed = typed.removeprefix("/")
    for match in re.finditer(re.escape("/" + _lowered(typed)) + r"(\.[^/.\0]*)?\0", paths.text):
        file = int(paths.ends.searchsorted(match.start(), "right"))
        if match[1]:
            fits[file] = Fit.STEM
        elif view.path(file).endswith(typed):
            fits[file] = Fit.PATH if view.path(file) == typed else Fit.NAME
        else:
            fits[file] = Fit.NAME_IN_OTHER_CASE
    return fits


def _aligned(paths: _Paths, files: Ints, word: str) -> tuple[Ints, Ints]:
    """Those of the files whose paths hold a word's characters in order, and the best score of each."""
    lengths, chosen = np.diff(paths.ends, prepend=0), np.zeros(len(paths.ends), np.bool_)
    chosen[files] = True
    kept = chosen.repeat(lengths)
    ends = np.cumsum(lengths[files])
    name_starts = ends - (paths.ends - paths.name_starts)[files]
    matching, scores = _best_scores(paths.codes[kept], paths.bonus[kept], ends, name_starts, word)
    return files[matching], scores


def _best_scores(
    codes: NDArray[np.uint8 | np.uint32], bonuses: NDArray[np.int8], ends: Ints, name_starts: Ints, word: str
) -> tuple[Ints, Ints]:
    """As `_aligned`, for paths that lie end to end in `codes`. A file is its place in `ends`."""
    # The places where the characters so far can end, with the file of each and the best score up to there.
    places = np.flatnonzero(codes == ord(word[0]))
    files = np.repeat(np.arange(len(ends)), np.diff(places.searchsorted(ends), prepend=0))
    scores = bonuses[places] + _IN_FILE_NAME * (places >= name_starts[files])
    for character in word[1:]:
        if not len(places):
            break
        following = np.flatnonzero(codes == ord(character))
        last = places.searchsorted(following) - 1
        in_same_path = (last >= 0) & (following < ends[files[last]])
        following, last = following[in_same_path], last[in_same_path]
        offsets, bonus = files * _FILE_STEP, bonuses[following]
        best_before = np.maximum.accumulate(scores + places + offsets) - offsets
        after_gap = best_before[last] - (following - 1) - _GAP + bonus
        adjoining = np.maximum(after_gap, scores[last] + np.maximum(bonus, _FOLLOWS_THE_LAST))
        scores = np.where(places[last] == following - 1, adjoining, after_gap)
        places, files = following, files[last]
        scores += _IN_FILE_NAME * (places >= name_starts[files])
    firsts = np.flatnonzero(np.diff(files, prepend=-1))
    return files[firsts], np.maximum.reduceat(scores, firsts)


def _laid_out(table: PathTable) -> _Paths:
    text = unicodedata.normalize("NFC", "".join(f"/{name}\0" for name in table.names))
    lowered = _lowered(text)
    codes = _codes(lowered)
    capital = _codes(text) != codes
    digit = (codes >= ord("0")) & (codes <= ord("9"))
    letter = ((codes >= ord("a")) & (codes <= ord("z"))) | (codes > 127)
    slash = codes == ord("/")
    bonus = np.zeros(len(codes), np.int8)
    bonus[1:][~(letter | digit)[:-1] | (capital[1:] & ~capital[:-1]) | (digit[1:] & letter[:-1])] = (
        _STARTS_A_WORD
    )
    bonus[1:][slash[:-1]] = _STARTS_A_NAME
    ends, slashes = np.flatnonzero(codes == 0) + 1, np.flatnonzero(slash)
    signatures = np.bitwise_or.reduceat(_bits(codes), ends - np.diff(ends, prepend=0))
    return _Paths(lowered, codes, ends, slashes[slashes.searchsorted(ends) - 1] + 1, signatures, bonus)


def _bits(codes: NDArray[np.uint8] | NDArray[np.uint32]) -> NDArray[np.uint64]:
    """One of 64 bits for each character: a path that lacks a bit of the query's cannot match."""
    return np.uint64(1) << (codes % 64).astype(np.uint8)


def _lowered(text: str) -> str:
    """Keeps each character of a composed text in its place: `İ` alone would become two."""
    return unicodedata.normalize("NFC", text).replace("İ", "i").lower().replace("ς", "σ")


def _codes(text: str) -> NDArray[np.uint8] | NDArray[np.uint32]:
    if text.isascii():
        return np.frombuffer(text.encode(), np.uint8)
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
