"""Weighs signals into scores, with the weights in `weights.json`. The ranking benchmark fits those."""

import functools
import json
from collections.abc import Sequence
from operator import itemgetter
from pathlib import Path

import numpy as np

from whereat.search.ranking.arrays import Floats

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS_VERSION = 1

Signals = dict[str, Floats]
# The signals of one item.
Row = dict[str, float]
# A signal has one weight for each gate, such as the query's length, and they add up.
Table = dict[str, list[float]]


class Linear:
    def __init__(self, table: Table) -> None:
        self.names = list(table)
        self._weights = np.array(list(table.values()))

    def parts(self, signals: Signals, gates: Floats | None = None) -> Floats:
        """A row for each signal and a column for each item. `gates` has a row for each gate."""
        weights = self._weights if gates is None else self._weights @ gates
        parts: Floats = np.array([signals[name] for name in self.names]) * weights
        return parts

    def of_rows(self, rows: Sequence[Row]) -> list[float]:
        """The scores of a few items, for which an array for each signal would cost more than it saves."""
        values = np.array(list(map(itemgetter(*self.names), rows)), np.float64)
        scores: list[float] = (values @ self._weights[:, 0]).tolist()
        return scores

    def total(self, signals: Signals) -> float:
        """The score of a single item."""
        return float(self.parts(signals).sum())


@functools.cache
def fitted(model: str) -> Linear:
    return Linear(json.loads(WEIGHTS_FILE.read_bytes())["models"][model])
