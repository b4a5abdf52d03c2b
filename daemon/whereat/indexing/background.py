"""Workers for what nobody has asked for yet, at the lowest priority.

On a busy machine such a worker gets next to no time, and a process cannot raise its priority again. So once
somebody waits for a job, its worker is ended, and the job starts again in one of normal priority.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from whereat.indexing.workers import Workers

T = TypeVar("T")

_LOWEST_PRIORITY = 19


class _Awaited(Exception):
    pass


class Background:
    def __init__(self, foreground: Workers) -> None:
        self._foreground, self._own = foreground, Workers(_LOWEST_PRIORITY)

    def run(
        self,
        function: Callable[..., T],
        *arguments: Any,
        is_awaited: Callable[[], bool],
        check: Callable[[], None] = lambda: None,
    ) -> T:
        """As `Workers.run`. The job must be one that can run twice."""

        def check_both() -> None:
            check()
            if is_awaited():
                raise _Awaited

        try:
            check_both()
            return self._own.run(function, *arguments, lane="bulk", check=check_both)
        except _Awaited:
            return self._foreground.run(function, *arguments, lane="bulk", check=check)

    def close(self) -> None:
        self._own.close()
