"""The numpy idioms of the store: arrays that grow, and runs of consecutive numbers."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]

T = TypeVar("T", bound=np.generic)


def with_room(array: NDArray[T], size: int) -> NDArray[T]:
    """The array, or a longer copy padded with zeros. Readers of the old one are not disturbed."""
    if size <= len(array):
        return array
    grown = np.zeros((size + size // 8, *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown


def runs(starts: Ints, counts: Ints) -> Ints:
    """`start, start + 1, …` for `count` numbers, for each pair, end to end."""
    ends = np.cumsum(counts)
    numbers: Ints = np.repeat(starts - ends + counts, counts) + np.arange(ends[-1] if len(ends) else 0)
    return numbers
