"""BM25 of chunks and of files, from the postings and statistics of one view."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from whereat.analysis.analyze import TYPE
from whereat.analysis.terms import WHOLE_NAME
from whereat.search.ranking.arrays import Floats, added_up
from whereat.store.arrays import Ints
from whereat.store.freezing import frozen
from whereat.store.memo import SpareMemo
from whereat.store.view import View

_K1 = 1.2
_CHUNK_B = 0.6
_FILE_B = 0.6
_STRETCH = 1500
_CACHED_POSTINGS = 1_000_000


class Term(NamedTuple):
    """Where a term is, and what it adds to the score of each such chunk and file.

    For a whole name, that is how prominently each defines it; to a file, a common name counts for less.
    """

    idf: float
    chunks: Ints
    in_chunks: Floats
    files: Ints
    in_files: Floats
    repeats: Floats  # How much more often each file has it than chance would give; it does not level off.


class Bm25:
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
        self.highest_idf = _idf(1, len(chunks.length))
        self._terms = SpareMemo(_CACHED_POSTINGS)
        nowhere, nothing = np.zeros(0, np.int32), np.zeros(0, np.float32)
        self._absent = frozen(Term(_idf(0, len(chunks.length)), nowhere, nothing, nowhere, nothing, nothing))

    def terms(self, view: View, terms: Iterable[str]) -> dict[str, Term]:
        """Read in one go. The view is passed in, since holding it would keep it from being freed."""
        found = self._terms.get_all(
            terms,
            lambda lacking: list(map(self._score, lacking, view.postings(lacking))),
            lambda term: 100 + (len(term.chunks) if term else 0),
        )
        return {text: term or self._absent for text, term in found.items()}

    def _score(self, term: str, postings: tuple[Ints, Ints]) -> Term | None:
        chunks, counts = postings
        if not len(chunks):
            return None
        times = counts.astype(np.float32)
        if term.startswith(WHOLE_NAME):
            best = np.zeros(self._files, np.float32)
            np.maximum.at(best, self._chunks.file.take(chunks), times)
            files = (best > 0).nonzero()[0]
            scale = TYPE * len(chunks) ** 0.25
            return self._absent._replace(
                chunks=chunks, in_chunks=times, files=files, in_files=best[files] / scale
            )
        idf = _idf(len(chunks), len(self._chunk_damping))
        by_file = np.bincount(self._chunks.file.take(chunks), times)
        files = (by_file > 0).nonzero()[0]
        by_file = by_file.take(files)
        in_files = _saturated(by_file, self._file_damping.take(files), _idf(len(files), self._present))
        expected = (float(times.sum()) + 1) * _STRETCH / self._total_length
        in_chunks = _saturated(times, self._chunk_damping.take(chunks), idf)
        return Term(idf, chunks.astype(np.int32), in_chunks, files, in_files, np.log1p(by_file / expected))

    def best_by_file(self, by_chunk: Floats) -> Floats:
        best = np.zeros(self._files)
        if len(by_chunk):
            best[self._filled] = np.maximum.reduceat(by_chunk, self._chunks.start[self._filled])
        return best

    def by_chunk(self, terms: Iterable[Term], weights: Sequence[float] | None = None) -> Floats:
        terms = list(terms)
        scores = _weighted([term.in_chunks for term in terms], weights)
        return added_up([term.chunks for term in terms], scores, len(self._chunk_damping))

    def by_file(self, terms: Iterable[Term], weights: Sequence[float] | None = None) -> Floats:
        terms = list(terms)
        scores = _weighted([term.in_files for term in terms], weights)
        return added_up([term.files for term in terms], scores, self._files)


def _weighted(scores: list[Floats], weights: Sequence[float] | None) -> list[Floats]:
    return [each * weight for each, weight in zip(scores, weights, strict=True)] if weights else scores


def _damping(lengths: Floats | Ints, count: int, slope: float) -> Floats:
    mean = max(float(lengths.sum()) / max(count, 1), 1)
    return (_K1 * (1 - slope + slope * lengths / mean)).astype(np.float32)


def _saturated(counts: Floats | Ints, damping: Floats, idf: float) -> Floats:
    return counts * ((_K1 + 1) * idf) / (counts + damping)


def _idf(holding: int, total: int) -> float:
    return math.log(1 + (total - holding + 0.5) / (holding + 0.5))
