"""What the pool asks of a database. A store holds one pool, and is safe to call from many threads."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from whereat.pool.entries import Entry

Vector = NDArray[np.float32]
Outcome = Literal["exact", "similar", "live", "stale", "failed"]

# `nearest` picks so many entries by the signs of their vectors, and scores only those exactly.
SHORTLIST = 64


@dataclass(frozen=True)
class Usage:
    entries: int
    bytes: int
    tallies: dict[tuple[int, Outcome], int]  # by the `size_class` of the pool at the time


def size_class(entries: int) -> int:
    """The power of two at or below a pool's size, so that the tallies stay few."""
    return 1 << entries.bit_length() >> 1


class Store(Protocol):
    """Every method raises WhereatError where the database cannot be used."""

    def put(self, entries: Sequence[Entry]) -> int:
        """Keep each entry, all or none, and return how many changed the pool.

        One question (by `wording.key`) has one entry: the newer stays. An id that is there already only
        has its record replaced, and only if question and time are the same and it is not yet distilled.
        """

    def get(self, entry: str) -> Entry | None: ...

    def entries(self, limit: int, offset: int = 0) -> list[Entry]:
        """Newest first."""

    def forget(self, entries: Collection[str] | None) -> int:
        """Delete these entries and their vectors, or with None all entries and rejections; say how many."""

    def lookup(self, key: str, signature: str, limit: int) -> list[Entry]:
        """The entry with this `wording.key`, then the newest with this `wording.signature`."""

    def nearest(self, model: str, vector: Vector, limit: int) -> list[tuple[Entry, float]]:
        """Entries and their cosines, best first, among those that have a vector of this model."""

    def unembedded(self, model: str, limit: int) -> list[Entry]:
        """Entries with no vector of this model, newest first. Called at every question, so it is quick."""

    def put_vectors(self, model: str, vectors: Mapping[str, Vector]) -> None:
        """Keep vectors by entry id, passing over ids that are gone. Other models' vectors may be dropped."""

    def reject(self, pairs: Collection[tuple[str, str]]) -> None:
        """Remember for each question's key an entry's id, or another question's key, that does not fit it."""

    def rejected(self, key: str) -> set[str]: ...

    def click(self, entry: str, source: str) -> None:
        """Log the entry, the source's address, its host and the time. It goes when the entry does."""

    def clicks(self, entries: Collection[str]) -> dict[str, Counter[str]]:
        """For each entry that has had clicks, how many by source."""

    def tally(self, outcome: Outcome) -> None: ...

    def usage(self) -> Usage: ...

    def close(self) -> None: ...
