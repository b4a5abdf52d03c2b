"""How near a query's vector is to chunks: roughly to all, by sign bits, and exactly to the nearest."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from whereat.search.ranking.arrays import Floats, relative
from whereat.store.arrays import Ints
from whereat.store.vectors import Recipe, sign_bits
from whereat.store.view import View

_RESCORED = 320
_MOST_EXACT = 384
_WORDS_IN_COSINE = 0.3
_BLOCK = 2048


class Model(NamedTuple):
    """How a query becomes a vector, and which stored vectors it can be compared with."""

    recipe: Recipe
    embed: Callable[[str], Floats]


class Nearness:
    def __init__(self, view: View, recipe: Recipe, vector: Floats) -> None:
        self._table, self._rows = view.vectors(recipe)
        self._vector = vector.astype(np.float32, copy=False)
        self.embedded = self._rows > 0
        self._agreeing = self._agreeing_bits() if self.embedded.any() else np.zeros(len(self._rows), np.int16)

    def nearest(self, handicaps: Floats) -> tuple[Ints, Floats]:
        """Some hundred chunks with their cosines. A handicap is taken off a cosine; infinity excludes."""
        # Near a right angle, a cosine changes by pi / dimension with each bit.
        rough = self._agreeing - handicaps * np.float32(len(self._vector) / np.pi)
        chunks = np.flatnonzero(self.embedded & (rough > -np.inf))
        if len(chunks) > (most := max(_RESCORED, len(chunks) // 100)):
            chunks = chunks[np.argpartition(rough[chunks], -most)[-most:]]
        return chunks, self._table.cosines(self._rows[chunks], self._vector)

    def cosines(self, chunks: Ints, bm25: Floats) -> Floats:
        """Exact for the nearest and the best by words, and else from sign bits; 0 with no vector."""
        if len(chunks) <= _MOST_EXACT:
            return self._table.cosines(self._rows[chunks], self._vector)
        agreeing = self._agreeing[chunks]
        found: Floats = -np.cos(agreeing * np.float32(np.pi / len(self._vector))) * self.embedded[chunks]
        near = np.argpartition(found + _WORDS_IN_COSINE * relative(bm25), -_MOST_EXACT)[-_MOST_EXACT:]
        found[near] = self._table.cosines(self._rows[chunks[near]], self._vector)
        return found

    def _agreeing_bits(self) -> Ints:
        signs = self._table.signs[: self._table.count]
        # numpy is slow along short rows, so the query is repeated to fill a block that stays in cache.
        query = np.tile(sign_bits(self._vector[None]), (min(_BLOCK, len(signs)), 1))
        differing = np.empty(signs.shape, np.uint8)
        for start in range(0, len(signs), _BLOCK):
            block = signs[start : start + _BLOCK]
            np.bitwise_count(block ^ query[: len(block)], out=differing[start : start + _BLOCK])
        agreeing: Ints = len(self._vector) - np.ascontiguousarray(differing.T).sum(axis=0, dtype=np.int16)
        agreeing[0] = 0
        return agreeing.take(self._rows)
