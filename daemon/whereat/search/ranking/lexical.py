"""BM25 of chunks and of files, from the postings and statistics of one view."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from whereat.analysis.analyze import TYPE
from whereat.analysis.terms import WHOLE_NAME
from whereat.search.ranking.arrays import Floats, added_up
from whereat.store.arrays import Ints
from whereat.store.memo import Memo
from whereat.store.view import View

_K1 = 1.2
_CHUNK_B = 0.6
_FILE_B = 0.6
_STRETCH = 1500
_CACHED_POSTINGS = 1_000_000


class Term(NamedTuple):
    """Where a term is, and what it adds to the score of each such chunk and file."""

    idf: float
    chunks: Ints
    in_chunks: Floats
    files: Ints
    in_files: Floats
    repeats: Floats  # How much more often each file has it than chance would give; it does not level off.


class Lexicon:
    """One for each unfiltered view, so that a filter does not move a score."""

    def __init__(self, view: View) -> None:
        self._chunks = chunks = view.chunks
        self._files = len(view.paths)
        self._present = int(view.present.sum())
        self.file_lengths = np.bincount(chunks.file, chunks.length, self._files)
        self._total_length = max(float(self.file_lengths.sum()), 1)
        self._filled = np.flatnonzero(view.table["chunks"])
        self._chunk_damping = _damping(chunks.length, len(chunks.length), _CHUNK_B)
        self._file_damping = _damping(self.file_lengths, self._present, _FILE_B)
        self._terms = Memo(_CACHED_POSTINGS)
        self._absent = self._score(np.zeros(0, np.int32), np.zeros(0, np.int32))

    def term(self, view: View, term: str) -> Term:
        """The view is passed in, since holding it would keep it from being freed."""
        return self._terms.get(term, lambda: self._read(view, term), lambda found: len(found.chunks) + 100)

    def definers(self, view: View, name: str) -> tuple[Ints, Floats]:
        """The files that define a whole name, and how prominently. A common name counts for less."""
        key = WHOLE_NAME + name
        return self._terms.get(
            key, lambda: self._definers(*view.postings(key)), lambda found: len(found[0]) + 100
        )

    def _definers(self, chunks: Ints, prominence: Ints) -> tuple[Ints, Floats]:
        best = dict(sorted(zip(self._chunks.file[chunks].tolist(), prominence.tolist(), strict=True)))
        scale = TYPE * max(len(chunks), 1) ** 0.25
        return np.fromiter(best, np.intp), np.fromiter(best.values(), np.float32) / scale

    def _read(self, view: View, term: str) -> Term:
        chunks, counts = view.postings(term)
        return self._score(chunks, counts) if len(chunks) else self._absent

    def _score(self, chunks: Ints, counts: Ints) -> Term:
        idf = _idf(len(chunks), len(self._chunk_damping))
        times = counts.astype(np.float32)
        by_file = np.bincount(self._chunks.file[chunks], times)
        files = by_file.nonzero()[0]
        in_files = _saturated(by_file[files], self._file_damping[files]) * _idf(len(files), self._present)
        expected = (times.sum() + 1) * _STRETCH / self._total_length
        in_chunks = _saturated(times, self._chunk_damping[chunks]) * idf
        return Term(idf, chunks, in_chunks, files, in_files, np.log1p(by_file[files] / expected))

    def best_by_file(self, by_chunk: Floats) -> Floats:
        best = np.zeros(self._files)
        if len(by_chunk):
            best[self._filled] = np.maximum.reduceat(by_chunk, self._chunks.start[self._filled])
        return best

    def by_chunk(self, terms: Iterable[Term]) -> Floats:
        found = list(terms)
        return added_up([t.chunks for t in found], [t.in_chunks for t in found], len(self._chunk_damping))

    def by_file(self, terms: Iterable[Term]) -> Floats:
        found = list(terms)
        return added_up([t.files for t in found], [t.in_files for t in found], self._files)


def _damping(lengths: Floats | Ints, count: int, slope: float) -> Floats:
    mean = max(float(lengths.sum()) / max(count, 1), 1)
    return (_K1 * (1 - slope + slope * lengths / mean)).astype(np.float32)


def _saturated(counts: Floats | Ints, damping: Floats) -> Floats:
    return counts * (_K1 + 1) / (counts + damping)


def _idf(holding: int, total: int) -> float:
    return math.log(1 + (total - holding + 0.5) / (holding + 0.5))
