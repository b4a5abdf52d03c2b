"""BM25 of chunks and of files, from the postings and statistics of one view."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from whereat.analysis.terms import NAME_WORD, WHOLE_NAME
from whereat.search.ranking.arrays import Floats, added_up
from whereat.store.arrays import Ints
from whereat.store.memo import Memo
from whereat.store.view import View

_K1 = 1.2
_CHUNK_B = 0.6
_FILE_B = 0.6
_CACHED_POSTINGS = 1_500_000


class Term(NamedTuple):
    """Where a term is, and what it adds to the score of each such chunk and file."""

    idf: float
    chunks: Ints
    in_chunks: Floats
    files: Ints
    in_files: Floats


class Lexicon:
    """One for each unfiltered view, so that a filter does not move a score."""

    def __init__(self, view: View) -> None:
        self._chunks = chunks = view.chunks
        self._files = len(view.paths)
        self._present = int(view.present.sum())
        self.file_lengths = np.bincount(chunks.file, chunks.length, self._files)
        self._chunk_damping = _damping(chunks.length, len(chunks.length), _CHUNK_B)
        self._file_damping = _damping(self.file_lengths, self._present, _FILE_B)
        self._terms = Memo(_CACHED_POSTINGS)
        self._absent = self._score(np.zeros(0, np.int32), np.zeros(0, np.int32))

    def term(self, view: View, term: str) -> Term:
        """The view is passed in, since holding it would keep it from being freed."""
        return self._terms.get(term, lambda: self._read(view, term), lambda found: len(found.chunks) + 100)

    def _read(self, view: View, term: str) -> Term:
        # Most pairs of words are no identifier, and what is nowhere in the text is in no name.
        named = term.startswith(NAME_WORD) and not term.startswith(WHOLE_NAME)
        if named and not len(self.term(view, term[1:]).chunks):
            return self._absent
        chunks, counts = view.postings(term)
        return self._score(chunks, counts) if len(chunks) else self._absent

    def _score(self, chunks: Ints, counts: Ints) -> Term:
        idf = _idf(len(chunks), len(self._chunk_damping))
        times = counts.astype(np.float32)
        by_file = np.bincount(self._chunks.file[chunks], times)
        files = by_file.nonzero()[0]
        in_files = _saturated(by_file[files], self._file_damping[files]) * _idf(len(files), self._present)
        return Term(idf, chunks, _saturated(times, self._chunk_damping[chunks]) * idf, files, in_files)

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
