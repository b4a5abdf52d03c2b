"""One model's vectors in memory, and which chunk has which."""

import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whereat.store.arrays import Ints, runs, with_room
from whereat.store.reader import ContentReader
from whereat.store.records import NO_CARD

# The row of a key that has no vector yet, such as `CARD_NOT_MADE`.
_UNKNOWN = -1


class Recipe(NamedTuple):
    """How chunks become vectors: the model's identity, and the version of the cards that it is given."""

    model: str
    cards: int

    @property
    def model_id(self) -> int:
        return zlib.crc32(self.model.encode())

    @property
    def name(self) -> str:
        return f"{self.model}:{self.cards}"


def quantize(vectors: NDArray[np.float32]) -> list[bytes]:
    """Each row as an int8 blob in sqlite-vec's format, scaled to the full range; cosines need no scale."""
    largest = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-9)
    return [row.tobytes() for row in np.rint(vectors * (127 / largest)).astype(np.int8)]


def _sign_bits(vectors: NDArray[np.int8] | NDArray[np.float32]) -> NDArray[np.uint64]:
    """The signs of each row, 64 to a word."""
    positive = np.zeros((len(vectors), vectors.shape[1] + -vectors.shape[1] % 64), np.bool_)
    positive[:, : vectors.shape[1]] = vectors > 0
    return np.packbits(positive, axis=1).view(np.uint64)


class VectorTable:
    """Row 0 is the zero vector, a chunk's until it has its own. It is changed under the catalog's lock."""

    def __init__(
        self, recipe: Recipe, reader: ContentReader, analyses: NDArray[np.void], chunks: int
    ) -> None:
        self.recipe = recipe
        self.count = 1
        self.generation = 0
        self.matrix = np.zeros((1, 0), np.int8)
        # One array for each 64 dimensions, since numpy is slow along short rows.
        self._signs: list[NDArray[np.uint64]] = []
        self.inverse_norms = np.zeros(1, np.float32)
        self.row_of_chunk = np.zeros(0, np.int32)
        # By analysis: how many chunks have their vector or need none, and whether the first is one of them.
        self.done = np.zeros(0, np.int32)
        self.first_done = np.zeros(0, np.bool_)
        # The keys in order, and the row of each. A dict would take ten times the memory.
        self._keys, self._rows = np.array([NO_CARD], np.int64), np.zeros(1, np.int32)
        self.fit(analyses, chunks)
        [(stored,)] = reader.rows("SELECT count(*) FROM vectors")
        for keys, vectors in reader.vectors(recipe.model_id):
            self._append(keys, vectors, stored)
        carded, counts, keys = reader.cards(recipe.name)
        live = (carded < len(analyses)) & (analyses["chunks"].take(carded, mode="clip") > 0)
        self._assign(carded[live], keys[live.repeat(counts)])

    def fit(self, analyses: NDArray[np.void], chunks: int) -> None:
        self._analyses = analyses
        self.row_of_chunk = with_room(self.row_of_chunk, chunks)
        self.done = with_room(self.done, len(analyses))
        self.first_done = with_room(self.first_done, len(analyses))

    def add(self, cards: Mapping[int, Sequence[int]], vectors: Mapping[int, bytes]) -> None:
        given = np.fromiter(vectors, np.int64)
        if len(new := given[self._rows_of(given) == _UNKNOWN]):
            added = np.frombuffer(b"".join(map(vectors.__getitem__, new.tolist())), np.int8)
            self._append(new, added.reshape(len(new), -1))
        live = [analysis for analysis in cards if self._analyses["chunks"][analysis]]
        keys = [key for analysis in live for key in cards[analysis]]
        self._assign(np.array(live, np.intp), np.array(keys, np.int64))

    def cosines(self, rows: Ints, query: NDArray[np.float32]) -> NDArray[np.float32]:
        """The exact cosine of a unit query with each of some rows."""
        if self.count == 1:
            return np.zeros(len(rows), np.float32)
        dots: NDArray[np.float32] = self.matrix.take(rows, axis=0).astype(np.float32) @ query
        return dots * self.inverse_norms[rows]

    def differing_signs(self, query: NDArray[np.float32]) -> Ints:
        """For each row, in how many dimensions its sign is not the query's."""
        count = self.count
        total = np.zeros(count, np.int16)
        for signs, word in zip(self._signs, _sign_bits(query[None])[0], strict=False):
            total += np.bitwise_count(signs[:count] ^ word)
        return total

    def _rows_of(self, keys: Ints) -> Ints:
        places = np.minimum(self._keys.searchsorted(keys), len(self._keys) - 1)
        return np.where(self._keys[places] == keys, self._rows[places], _UNKNOWN)

    def _append(self, keys: Ints, added: NDArray[np.int8], expected: int = 0) -> None:
        signs, end = _sign_bits(added).T, self.count + len(added)
        room = max(end, expected)
        if self.count == 1:
            self.matrix, self._signs = np.zeros_like(added[:1]), list(np.zeros_like(signs[:, :1]))
        self.matrix, self._signs = (
            with_room(self.matrix, room),
            [with_room(each, room) for each in self._signs],
        )
        self.inverse_norms = with_room(self.inverse_norms, room)
        self.matrix[self.count : end] = added
        for known, words in zip(self._signs, signs, strict=True):
            known[self.count : end] = words
        norms = np.sqrt(np.einsum("ij,ij->i", added, added, dtype=np.float32))
        self.inverse_norms[self.count : end] = 1 / np.maximum(norms, 1)
        order = keys.argsort()
        places = self._keys.searchsorted(keys[order])
        self._keys = np.insert(self._keys, places, keys[order])
        self._rows = np.insert(self._rows, places, self.count + order)
        self.count = end

    def _assign(self, analyses: Ints, keys: Ints) -> None:
        if not len(analyses):
            return
        rows, found = self._rows_of(keys), self._analyses[analyses]
        starts = np.cumsum(found["chunks"]) - found["chunks"]
        self.row_of_chunk[runs(found["first_chunk"], found["chunks"])] = np.maximum(rows, 0)
        self.done[analyses] = np.add.reduceat((rows >= 0).astype(np.int32), starts)
        self.first_done[analyses] = rows[starts] >= 0
        self.generation += 1
