"""Picks the few dozen files that are worth measuring closely: the best by words, meaning and anchors."""

import copy
from collections.abc import Sequence

import numpy as np

from whereat.search.anchors.evidence import Anchors
from whereat.search.ranking.arrays import Floats, leading
from whereat.search.ranking.matches import Matches
from whereat.search.ranking.semantic import VectorScores
from whereat.store.arrays import Ints, Mask, runs

_BY_WORDS = 40
_BY_MEANING = 24
_BY_ANCHORS = 24


class Candidates:
    """Some files, and their chunks end to end. Those of the nth start at `first[n]`.

    `bm25` and `cosines` have a value for each chunk, against the query or a report's first line.
    `body_bm25` and `body_cosines` are the same against all of a report.
    """

    def __init__(
        self, matches: Matches, vectors: Sequence[VectorScores], rough: Floats, anchors: Anchors | None
    ) -> None:
        """`rough` is a first score by words for each file, and 0 where words do not make it a candidate."""
        self.matches, self.anchors = matches, anchors
        chunks, worth = matches.corpus.view.chunks, matches.corpus.worth
        by_words = leading(rough, _BY_WORDS)
        files, self.rough = [by_words], rough
        for scores in vectors:
            by_meaning = np.zeros(len(rough), np.float32)
            np.maximum.at(by_meaning, chunks.file[scores.chunks], scores.scores + 1)
            files.append(leading(by_meaning, max(_BY_MEANING, _BY_WORDS - len(by_words))))
            self.rough = self.rough + by_meaning
        if anchors:
            kinds = (
                anchors.pinned,
                anchors.frames,
                anchors.cited,
                anchors.paths,
                anchors.modules,
                anchors.messages,
                anchors.copies,
            )
            for kind in filter(None, (*kinds, *anchors.decisive.values())):
                files.append(leading(anchors.by_file(kind) * worth * (1 + rough), _BY_ANCHORS))
        self._vectors = vectors
        self._measure(np.concatenate(files))

    def others(self, files: Ints) -> "Candidates":
        """The same measures of other files, for a page that reaches past these."""
        others = copy.copy(self)
        others._measure(files)
        return others

    def _measure(self, files: Ints) -> None:
        matches, vectors, chunks = self.matches, self._vectors, self.matches.corpus.view.chunks
        self.files = np.unique(files)
        self.counts = chunks.start[self.files + 1] - chunks.start[self.files]
        self.first = np.cumsum(self.counts) - self.counts
        self.chunks = runs(chunks.start[self.files], self.counts)
        self.bm25 = matches.head.chunks[self.chunks]
        self.body_bm25 = matches.body.chunks[self.chunks] if matches.body else self.bm25
        self.cosines = self.body_cosines = np.zeros(len(self.chunks), np.float32)
        self.embedded = np.zeros(len(self.chunks), np.bool_)
        if vectors:
            self.cosines = self.body_cosines = vectors[0].cosines(self.chunks, self.bm25)
            self.embedded = vectors[0].embedded(self.chunks)
        if vectors[1:]:
            self.body_cosines = vectors[1].cosines(self.chunks, self.body_bm25)
        self.vector_counts = self.total(self.embedded)
        self.has_vectors = bool(self.embedded.any())

    def best(self, by_chunk: Floats) -> Floats:
        return np.maximum.reduceat(by_chunk, self.first)

    def total(self, by_chunk: Floats | Mask) -> Floats:
        return np.add.reduceat(by_chunk, self.first, dtype=np.float64)

    def chunks_of(self, candidate: int) -> slice:
        return slice(self.first.item(candidate), self.first.item(candidate) + self.counts.item(candidate))

    def candidate_of(self, file: int) -> int | None:
        place = int(self.files.searchsorted(file))
        return place if place < len(self.files) and self.files[place] == file else None
