"""What the tiers of history have read, as arrays in memory. They change under the history store's lock."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whereat.store.arrays import Ints, Mask, with_room
from whereat.store.history_schema import Field
from whereat.store.paths import PathTable

# So many vectors at a time become floats within the processor's cache.
_ROWS_AT_ONCE = 512


class Numbered:
    """Strings, each with its number."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.numbers: dict[str, int] = {}

    def unknown(self, names: Iterable[str]) -> dict[str, int]:
        """Those that are not here, with the numbers that `add` would give them."""
        new = dict.fromkeys(name for name in names if name not in self.numbers)
        return {name: number for number, name in enumerate(new, len(self.names))}

    def add(self, names: Iterable[str]) -> None:
        for name in names:
            self.names.append(name)
            self.numbers[name] = len(self.names) - 1


class CommitTable:
    """The arrays go by a commit's number, and may be longer than the graph."""

    def __init__(self, count: int) -> None:
        self.paths, self.authors = Numbered(), Numbered()
        self.author = np.zeros(count, np.int32)
        self.lengths = np.zeros((count, len(Field)), np.float32)
        self.has_names = np.zeros(count, np.bool_)
        self.lacks_blobs = np.zeros(count, np.bool_)
        self.has_words = np.zeros(count, np.bool_)
        # A commit and a path at each place: one changed file.
        self.changes: tuple[Ints, Ints] = np.zeros(0, np.int32), np.zeros(0, np.int32)
        self._sorted_paths = PathTable(()), np.zeros(0, np.intp)

    def __len__(self) -> int:
        return len(self.has_words)

    def fit(self, count: int) -> None:
        for name in ("author", "lengths", "has_names", "lacks_blobs", "has_words"):
            setattr(self, name, with_room(getattr(self, name), count))

    def note_words(self, rows: Sequence[Sequence[Any]]) -> None:
        """Rows of the table `words`."""
        if not rows:
            return
        columns = np.array([row[:-1] for row in rows], np.int32)
        numbers, (commits, paths) = columns[:, 0], self.changes
        self.author[numbers], self.lengths[numbers, : Field.NAMES] = columns[:, 1], columns[:, 2:]
        added = np.frombuffer(b"".join(row[-1] for row in rows), "<i4")
        counts = [len(row[-1]) // added.itemsize for row in rows]
        self.changes = np.append(commits, numbers.repeat(counts)), np.append(paths, added)
        self.has_words[numbers] = True

    def note_names(self, rows: Sequence[tuple[int, int, bool]]) -> None:
        """Each commit with the length of its names, and whether a blob of it was absent."""
        numbers, lengths, absent = np.array(rows, np.int32).reshape(-1, 3).T
        self.lengths[numbers, Field.NAMES], self.lacks_blobs[numbers] = lengths, absent
        self.has_names[numbers] = True

    def paths_matching(self, globs: Sequence[str]) -> Mask:
        """By a path's number. It covers all of any `changes` that were taken before it."""
        table, slots = self._sorted_paths
        if len(table) < len(self.paths.names):
            table = PathTable(names := self.paths.names.copy())
            self._sorted_paths = table, (slots := np.array([table.slots[name] for name in names], np.intp))
        matching: Mask = table.matching(globs)[slots]
        return matching


class CommitVectors:
    """One model's vectors of commit messages."""

    def __init__(self, model: str) -> None:
        self.model = model
        self._numbers = np.zeros(0, np.int32)  # Each row's commit. It is replaced last, and says how many.
        self._matrix = np.zeros((0, 0), np.int8)
        self._inverse_norms = np.zeros(0, np.float32)

    def add(self, vectors: Mapping[int, bytes]) -> None:
        if not vectors:
            return
        added = np.frombuffer(b"".join(vectors.values()), np.int8).reshape(len(vectors), -1)
        start, end = len(self._numbers), len(self._numbers) + len(added)
        self._matrix = with_room(self._matrix if start else added[:0], end)
        self._matrix[start:end] = added
        norms = np.sqrt(np.einsum("ij,ij->i", added, added, dtype=np.float32))
        self._inverse_norms = np.append(self._inverse_norms, 1 / np.maximum(norms, 1))
        self._numbers = np.append(self._numbers, np.array(list(vectors), np.int32))

    def has(self, count: int) -> Mask:
        numbers, has = self._numbers, np.zeros(count, np.bool_)
        has[numbers[numbers < count]] = True
        return has

    def cosines(self, query: NDArray[np.float32], count: int) -> NDArray[np.float32]:
        """Of a unit vector with each of the first `count` commits. NaN for one that has no vector."""
        numbers = self._numbers
        matrix, dots = self._matrix[: len(numbers)], np.zeros(len(numbers), np.float32)
        for start in range(0, len(numbers), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            dots[rows] = matrix[rows].astype(np.float32) @ query
        cosines, wanted = np.full(count, np.nan, np.float32), numbers < count
        cosines[numbers[wanted]] = (dots * self._inverse_norms[: len(numbers)])[wanted]
        return cosines
