"""Lets callers that want the same thing at the same time share one attempt."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Generic, TypeVar

T = TypeVar("T")


class SingleFlight(Generic[T]):
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: dict[Hashable, Future[T]] = {}

    def share(self, key: Hashable, work: Callable[[], T]) -> tuple[T, bool]:
        """The result of `work`, and whether it was another caller that did it. A failure is shared too."""
        own: Future[T] = Future()
        with self._lock:
            flight = self._running.setdefault(key, own)
        if flight is own:
            try:
                own.set_result(work())
            except BaseException as error:  # noqa: BLE001 - raised below, for each waiter
                own.set_exception(error)
            finally:
                with self._lock:
                    del self._running[key]
        return flight.result(), flight is not own
