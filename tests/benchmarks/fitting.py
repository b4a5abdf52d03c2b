"""Fits a linear model that chooses among items, by the softmax loss, and writes the ranker's weights."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from whereat.search.ranking.arrays import Floats
from whereat.search.ranking.fusion import WEIGHTS_VERSION, Signals, Table

# A weight is held nearer to 0 for a gate than for all queries, since few queries speak for each gate.
_PENALTY = 0.2
_GATE_PENALTY = 1.0
_MOST_STEPS = 100
_LONGEST_STEP = 1.5
_SETTLED = 1e-3


class Choice(NamedTuple):
    """Some items, such as a query's candidate files, and how right it is to choose each."""

    signals: Signals
    gates: Floats
    rightness: Floats
    weight: float = 1.0
    offset: Floats | float = 0.0  # The part of each item's score that is not fitted.


def verdict(signals: Signals, right: bool, weight: float) -> Choice:
    """A yes or no, as the choice between an item and one with no signals: that is logistic regression."""
    both = {name: np.append(value, 0.0) for name, value in signals.items()}
    return Choice(both, np.ones((1, 2)), np.array([right, not right], np.float64), weight)


def fit(choices: Sequence[Choice]) -> Table:
    """Minimises the softmax loss by Newton's method."""
    choices = [choice for choice in choices if choice.rightness.any()]
    names, gate_count = list(choices[0].signals), len(choices[0].gates)
    rows = np.concatenate([_gated(choice, names) for choice in choices])
    wanted = np.concatenate([choice.rightness / choice.rightness.sum() for choice in choices])
    offsets = np.concatenate([choice.offset + np.zeros(len(choice.rightness)) for choice in choices])
    owner = np.repeat(np.arange(len(choices)), [len(choice.rightness) for choice in choices])
    first = np.flatnonzero(np.diff(owner, prepend=-1))
    emphasis = np.array([choice.weight for choice in choices])[owner]
    penalty = np.tile([_PENALTY] + [_GATE_PENALTY] * (gate_count - 1), len(names))
    weights = np.zeros(len(penalty))
    for _ in range(_MOST_STEPS):
        scores = rows @ weights + offsets
        odds = np.exp(scores - np.maximum.reduceat(scores, first)[owner])
        chances = odds / np.add.reduceat(odds, first)[owner]
        slope = rows.T @ (emphasis * (chances - wanted)) + penalty * weights
        centred = rows - np.add.reduceat(rows * chances[:, None], first)[owner]
        step = np.linalg.solve((centred.T * (emphasis * chances)) @ centred + np.diag(penalty), slope)
        length = float(np.abs(step).max())
        if length < _SETTLED:
            break
        weights -= step * min(1, _LONGEST_STEP / length)
    return dict(zip(names, weights.reshape(-1, gate_count).round(2).tolist(), strict=True))


def write(models: dict[str, Table], path: Path) -> None:
    tables = [
        f'  "{model}": {{\n'
        + ",\n".join(f'    "{name}": {json.dumps(row)}' for name, row in table.items())
        + "\n  }"
        for model, table in models.items()
    ]
    path.write_text(f'{{"version": {WEIGHTS_VERSION}, "models": {{\n' + ",\n".join(tables) + "\n}}\n")


def _gated(choice: Choice, names: list[str]) -> Floats:
    signals = np.array([choice.signals[name] for name in names])
    gated: Floats = (signals[:, None] * choice.gates).reshape(-1, len(choice.rightness)).T
    return gated
