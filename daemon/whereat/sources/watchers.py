"""File watchers. Each starts work early; only inotify can also prove that nothing else has changed."""

import logging
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

_SETTLE_SECONDS = 0.1
_PAUSE_SECONDS = 1.5
_LONGEST_DELAY_SECONDS = 5
_POLL_SECONDS = 2

log = logging.getLogger(__name__)


class Event(NamedTuple):
    path: str
    is_folder: bool


class Watcher:
    """As it stands, no watcher at all."""

    name = "none"
    # The system limit that a better watcher ran into.
    limit: str | None = None

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._closed = threading.Event()

    def watch(self, folder: str) -> None:
        """Report what happens directly in a folder, given relative to the root."""

    def unwatch(self, folder: str) -> None:
        pass

    def drain(self) -> list[Event] | None:
        """Everything that happened since the last call, or None if that is not known."""
        return None

    def is_silent(self) -> bool:
        """Whether it would soon hear of a change, and has heard of none since `drain`. That is no proof."""
        return False

    def close(self) -> None:
        self._closed.set()

    def _start(self) -> None:
        threading.Thread(target=self._run, name=f"watch-{self.name}", daemon=True).start()

    def _wait(self) -> None:
        """Returns when something may have changed, or the watcher is closed."""
        self._closed.wait(_POLL_SECONDS)

    def _run(self) -> None:
        delay = _SETTLE_SECONDS
        while True:
            began = time.monotonic()
            self._wait()
            # A file that is written without a pause, such as a log, must not keep a core busy.
            busy = time.monotonic() - began < _PAUSE_SECONDS
            delay = min(1.5 * delay, _LONGEST_DELAY_SECONDS) if busy else _SETTLE_SECONDS
            if self._closed.wait(delay):
                return
            self.report()

    def report(self) -> None:
        """Have the owner look for changes, on this thread."""
        try:
            self._on_change()
        except Exception as error:  # noqa: BLE001 - logged
            log.log(
                logging.DEBUG if self._closed.is_set() else logging.WARNING,
                "could not follow a change: %r",
                error,
            )
            self._closed.wait(_POLL_SECONDS)


class Polling(Watcher):
    name = "polling"

    def __init__(self, on_change: Callable[[], None], limit: str | None = None) -> None:
        super().__init__(on_change)
        self.limit = limit
        self._start()

    def is_silent(self) -> bool:
        return True
