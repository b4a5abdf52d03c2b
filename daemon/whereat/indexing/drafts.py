"""Completes the drafts of a store: analyses that have their terms and symbols, and no uses of names yet.

A search needs no more than a draft, which takes about half the time. So while only such requests wait for a
bulk of files, the text tier writes drafts, and this parses each once more when the bulk is done.
"""

import logging
import threading
from collections import deque
from collections.abc import Callable

from whereat import settings
from whereat.indexing.changes import Changes
from whereat.indexing.preparing import complete
from whereat.indexing.workers import Workers, worker_count
from whereat.store.content import ContentStore

# About a fifth of a second of work, so that all workers end together.
_BATCH_BYTES = 512 * 1024

log = logging.getLogger(__name__)


class DraftCompleter:
    def __init__(
        self, store: ContentStore, workers: Workers, changed: Changes, on_idle: Callable[[], None]
    ) -> None:
        # What stopped the work, such as a full disk. `wake` tries again.
        self.failure: Exception | None = None
        self._store, self._workers, self._changed, self._on_idle = store, workers, changed, on_idle
        self._queue: deque[int] = deque()
        self._feeders = 0
        self._stopped = False

    @property
    def busy(self) -> bool:
        return self._feeders > 0

    def wake(self) -> None:
        """Work until the store has no draft."""
        with self._changed:
            if self._store.drafts and not (self.busy or self._stopped):
                self._queue, self.failure = deque(sorted(self._store.drafts)), None
                for _ in range(worker_count() + 1):
                    self._feeders += 1
                    threading.Thread(target=self._feed, name="drafts", daemon=True).start()

    def stop(self) -> None:
        self._stopped = True

    def _feed(self) -> None:
        while batch := self._take():
            try:
                seconds = settings.load_or_default().parse_seconds
                self._store.complete(complete(self._workers, batch, self._store.path, seconds))
            except Exception as error:  # noqa: BLE001 - logged, and raised to whoever waits
                log.log(logging.DEBUG if self._stopped else logging.ERROR, "completing stopped: %r", error)
                self.failure = error
            self._changed.announce()

    def _take(self) -> list[int]:
        with self._changed:
            batch, room = [], _BATCH_BYTES
            sizes = self._store.catalog.analyses["size"]
            while self._queue and room > 0 and not (self.failure or self._stopped):
                batch.append(draft := self._queue.popleft())
                room -= int(sizes.take(draft, mode="clip"))
            if not batch:
                self._feeders -= 1
                self._changed.announce()
                if not (self.busy or self.failure):
                    self._on_idle()
            return batch
