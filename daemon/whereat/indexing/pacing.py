"""Keeps a large file that changes without end, such as a log, from being analysed anew at each change.

What a file costs, in CPU time and on disk, grows with its size. So after each analysis it rests for a time in
proportion to its size. Files that wait together share that rate. A request takes them all at once, so no
answer is ever older for it.
"""

import os
import threading
import time
from collections.abc import Callable

from whereat.indexing.index import FILES_IN_A_SAVE

_BYTES_A_SECOND = 12 * 1024
# A smaller file costs little, and the watcher's own pauses are enough for it.
_FEWEST_BYTES = 32 * 1024


class Pacing:
    """Its owner calls it under one lock. `on_due` is called on another thread, and must call `due`."""

    def __init__(self, root: str, max_bytes: int, on_due: Callable[[], None]) -> None:
        self._root, self._max_bytes, self._on_due = root, max_bytes, on_due
        self._rests_until: dict[str, float] = {}
        self._waiting: set[str] = set()
        self._timer: threading.Timer | None = None

    def due(self, changed: set[str]) -> set[str]:
        """Of the paths that have changed, now or earlier, those that background work may read now."""
        now, paths = time.monotonic(), changed | self.take_all()
        self._rests_until = {path: until for path, until in self._rests_until.items() if until > now}
        self._waiting = paths & self._rests_until.keys()
        self._rest(due := paths - self._waiting)
        if self._waiting:
            self._timer = threading.Timer(
                min(map(self._rests_until.__getitem__, self._waiting)) - now, self._on_due
            )
            self._timer.daemon = True
            self._timer.start()
        return due

    def asked(self, changed: set[str]) -> set[str]:
        """As `due`, for a request, which needs them all."""
        paths = changed | self.take_all()
        # A request does not wait for the sizes of a whole tree.
        self._rest(paths if len(paths) <= FILES_IN_A_SAVE else set())
        return paths

    def _rest(self, paths: set[str]) -> None:
        for path in paths:
            if _FEWEST_BYTES <= (size := self._size(path)) <= self._max_bytes:
                self._rests_until[path] = time.monotonic() + size / _BYTES_A_SECOND * (1 + len(self._waiting))

    def take_all(self) -> set[str]:
        """The paths that have changed while they rest."""
        if self._timer:
            self._timer.cancel()
        waiting, self._waiting, self._timer = self._waiting, set(), None
        return waiting

    def _size(self, path: str) -> int:
        try:
            return os.lstat(f"{self._root}/{path}").st_size
        except OSError:
            return 0
