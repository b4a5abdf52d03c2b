"""Where a request's time went, for the log. Its parameters are never logged: a query may hold a secret."""

import logging
import time
from collections.abc import Iterable
from typing import Literal

from whereat import logs

# `queue` is the wait for a thread, `open` loads a repository, `refresh` brings its index up to date,
# `buffers` analyses unsaved text, `model` loads the embedding model, and `answer` is all the rest.
Phase = Literal["queue", "open", "refresh", "buffers", "model", "answer"]

# A gateway calls it for a second at a time, for as long as it indexes.
_WAITS_BY_DESIGN = "index"

log = logging.getLogger(__name__)


class Timing:
    """For one request. `with timing.phase(name):` counts a block's time for that phase."""

    def __init__(self) -> None:
        self._seconds: dict[Phase, float] = {}
        self._phase: Phase = "queue"
        self._since = time.monotonic()

    def phase(self, phase: Phase) -> "Timing":
        now = time.monotonic()
        self._seconds[self._phase] = self._seconds.get(self._phase, 0) + now - self._since
        self._phase, self._since = phase, now
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, *failure: object) -> None:
        self.phase("answer")

    def report(self, method: str, roots: Iterable[str], outcome: str) -> None:
        """Log a slow request; at the debug level, any."""
        self.phase("answer")
        total_ms = 1000 * sum(self._seconds.values())
        is_slow = total_ms >= logs.follow_settings().slow_ms and method != _WAITS_BY_DESIGN
        if log.isEnabledFor(level := logging.INFO if is_slow else logging.DEBUG):
            what = " ".join([*(["slow"] if is_slow else []), method, *roots])
            phases = ", ".join(f"{phase} {1000 * seconds:.1f}" for phase, seconds in self._seconds.items())
            log.log(level, "%s: %s in %.1f ms (%s)", what, outcome, total_ms, phases)
