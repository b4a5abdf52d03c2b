"""How near a query's vector is to chunks: roughly to all, by sign bits, and exactly to the nearest."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from whereat.search.ranking.arrays import Floats, relative
from whereat.store.arrays import Ints, Mask
from whereat.store.vectors import Recipe, VectorTable

_RESCORED = 320
_MOST_EXACT = 384
_WORDS_IN_COSINE = 0.3


class Model(NamedTuple):
    """How a query becomes a vector, and which stored vectors it can be compared with."""

    recipe: Recipe
    embed: Callable[[str], Floats]
    knows: Callable[[str], bool]  # Whether its vocabulary has a word.


class Targets(NamedTuple):
    """The chunks that a search may return and that have a vector. A handicap is taken off a cosine."""

    table: VectorTable
    all_rows: Ints  # Of every chunk of the view.
    chunks: Ints
    rows: Ints
    handicaps: Floats


class VectorScores:
    """`chunks` are the few hundred nearest targets, and `scores` their cosines less their handicaps."""

    def __init__(self, targets: Targets, vector: Floats) -> None:
        self._table, self._rows = targets.table, targets.all_rows
        self._vector = vector.astype(np.float32, copy=False)
        self._differing = self._table.differing_signs(self._vector)
        # Near a right angle, a cosine changes by pi / dimension with each bit.
        far = targets.handicaps * np.float32(len(vector) / np.pi) + self._differing.take(targets.rows)
        most = max(_RESCORED, len(far) // 100)
        near = np.arange(len(far))
        if len(far) > most:
            edge = np.partition(far, most)[most]
            near = np.flatnonzero(far <= edge)
            # Many chunks can have one vector, such as a licence's.
            near = near[np.argsort(far[near] == edge, kind="stable")[:most]]
        self.chunks = targets.chunks[near]
        self.scores = self._table.cosines(targets.rows[near], self._vector) - targets.handicaps[near]

    def embedded(self, chunks: Ints) -> Mask:
        return self._rows.take(chunks) > 0

    def cosines(self, chunks: Ints, bm25: Floats) -> Floats:
        """Exact for the nearest and the best by words, and else from sign bits; 0 with no vector."""
        rows = self._rows.take(chunks)
        if len(chunks) <= _MOST_EXACT:
            return self._table.cosines(rows, self._vector)
        found: Floats = np.cos(self._differing.take(rows) * np.float32(np.pi / len(self._vector))) * (
            rows > 0
        )
        near = np.argpartition(found + _WORDS_IN_COSINE * relative(bm25), -_MOST_EXACT)[-_MOST_EXACT:]
        found[near] = self._table.cosines(rows[near], self._vector)
        return found
