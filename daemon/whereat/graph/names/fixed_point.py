"""Computes each step of a resolution once, even where steps need each other, as recursive functions do.

A step that needs one that is still running gets a placeholder. All that was made from a placeholder is
provisional. When the first step of the cycle ends (found as in Tarjan's algorithm for strongly connected
components), the cycle is run again with the last round's results as the placeholders, until a round changes
nothing. Only then are they kept, so a result does not depend on which step was asked for first.
"""

import logging
import sys
from collections.abc import Callable, Hashable
from typing import Any

# Each level takes up to about ten Python frames.
MAX_DEPTH = 60
# Most cycles settle in the second round. Each further one lets a value go around once more.
MAX_ROUNDS = 5
_NO_STEP = sys.maxsize

log = logging.getLogger(__name__)


class Solver:
    """Not for several threads, nor for use after a step has raised."""

    def __init__(self) -> None:
        self.results: dict[Hashable, Any] = {}
        # The running and the provisional steps, in the order of their starts, each with its place in it.
        self._open: dict[Hashable, tuple[int, Any]] = {}
        self._last_round: dict[Hashable, Any] = {}
        # The earliest open step whose value the running one has used.
        self._earliest = _NO_STEP
        self._depth = 0
        self._was_cut = False

    def solve(
        self, key: Hashable, fallback: Any, step: Callable[..., Any], arguments: tuple[Any, ...]
    ) -> Any:
        """`step(*arguments)`, for a key that is not in `results`."""
        opened = self._open
        if key in opened:
            place, value = opened[key]
            self._earliest = min(self._earliest, place)
            return value
        if self._depth >= MAX_DEPTH:
            # All the running steps now rest on a placeholder, which no further round would replace.
            self._was_cut, self._earliest = True, 0
            return fallback
        place, outer, rounds = len(opened), self._earliest, 0
        self._depth += 1
        while True:
            opened[key] = place, self._last_round.get(key, fallback) if self._last_round else fallback
            self._earliest, rounds = _NO_STEP, rounds + 1
            value = step(*arguments)
            if self._earliest == _NO_STEP:
                del opened[key]
                self.results[key] = value
                break
            opened[key] = place, value
            if self._earliest < place:
                outer = min(outer, self._earliest)
                break
            if self._end_round(key, place, rounds):
                break
        self._depth -= 1
        self._earliest = outer
        return value

    def _end_round(self, first: Hashable, place: int, rounds: int) -> bool:
        """Close the cycle that starts with a step. False if it has to be run again."""
        closed = (self._open.popitem() for _ in range(len(self._open) - place))
        values = {key: value for key, (_, value) in closed}
        if self._was_cut and not place:
            log.debug("a resolution went deeper than %d steps", MAX_DEPTH)
            # The others would get further if they were asked for themselves.
            self.results[first], self._was_cut, self._last_round = values[first], False, {}
            return True
        if not values.items() <= self._last_round.items():
            if rounds < MAX_ROUNDS:
                self._last_round |= values
                return False
            log.debug("a cycle of %d steps did not settle in %d rounds", len(values), MAX_ROUNDS)
        self.results |= values
        if not place:
            self._last_round = {}
        return True
