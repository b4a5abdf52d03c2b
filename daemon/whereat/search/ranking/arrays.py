"""The numpy idioms of ranking."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whereat.store.arrays import Ints

Floats = NDArray[np.floating[Any]]

# So many values are sorted sooner than they are partitioned.
_FEW = 128


def added_up(places: Sequence[Ints], weights: Sequence[Floats], size: int) -> Floats:
    """The sum of some sparse arrays, as a dense one."""
    if not any(map(len, places)):
        return np.zeros(size)
    total: Floats = np.bincount(np.concatenate(places), np.concatenate(weights), size)  # type: ignore[assignment]
    return total


def largest(values: Floats | Ints, count: int) -> Ints:
    """The places of the `count` largest values, largest first, and among equals first come first."""
    if len(values) <= max(count, _FEW):
        return (-values).argsort(kind="stable")[:count]
    places: Ints = (values >= np.partition(values, -count)[-count]).nonzero()[0]
    return places[(-values[places]).argsort(kind="stable")[:count]]


def leading(values: Floats, count: int) -> Ints:
    """As `largest`, of the values above 0."""
    places = (values > 0).nonzero()[0]
    return places[largest(values[places], count)]


def relative(values: Floats) -> Floats:
    """Each value as a share of the best, so that queries can be compared."""
    return values / max(float(values.max(initial=0)), 1e-9)
