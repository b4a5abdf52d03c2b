"""The queue of contents that wait to be analysed, and the threads that feed them to workers.

Saves and bulk changes have a queue each. A feeder takes a batch of keys that an index still waits for, reads
their bytes, has a worker analyse them, and commits the result. Then every index that waits for one of those
keys takes it up.
"""

import contextlib
import logging
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator

from whereat import settings
from whereat.indexing.changes import Changes
from whereat.indexing.drafts import DraftCompleter
from whereat.indexing.index import Index
from whereat.indexing.preparing import prepare
from whereat.indexing.workers import Lane, Workers, worker_count
from whereat.protocol.reasons import Reason
from whereat.store.content import ContentStore
from whereat.store.records import Key

# A large batch is cheaper to write. Batches shrink with the queue, so that all workers end together.
_FEWEST_FILES, _MOST_FILES = 16, 256
_BATCH_BYTES = 2 * 1024 * 1024
# With fewer files waiting, drafts would save less time than their second parse is worth.
_FEWEST_FOR_DRAFTS = 200

log = logging.getLogger(__name__)


class TextTier:
    def __init__(
        self,
        store: ContentStore,
        workers: Workers,
        changed: Changes,
        done: Counter[str],
        indexes: Callable[[], Iterable[Index]],
        on_idle: Callable[[], None],
    ) -> None:
        # What stopped the work, such as a full disk. The next request tries again.
        self.failure: Exception | None = None
        # The keys of the latest saves, whose vectors come first.
        self.recent: deque[Key] = deque(maxlen=256)
        self._store, self._workers, self._changed, self._done = store, workers, changed, done
        self._indexes, self._on_idle = indexes, on_idle
        self._queues: dict[Lane, deque[tuple[Index, Key]]] = {"save": deque(), "bulk": deque()}
        self._feeders: dict[Lane, int] = {"save": 0, "bulk": 0}
        self._in_flight: set[Key] = set()
        self._stopped = False
        self.completer = DraftCompleter(store, workers, changed, self._go_on)
        # Whether a request that takes drafts has come during this bulk, and how many wait that take none.
        self._are_drafts_wanted, self._waiting_for_all = False, 0
        self._is_large_bulk = False

    @property
    def busy(self) -> bool:
        return any(self._feeders.values()) or self.completer.busy

    @contextlib.contextmanager
    def awaited(self, takes_drafts: bool) -> Iterator[None]:
        """Around a request's wait for files, so that they are analysed as far as it needs, and no further."""
        with self._changed:
            self._are_drafts_wanted |= takes_drafts
            self._waiting_for_all += not takes_drafts
        try:
            yield
        finally:
            with self._changed:
                self._waiting_for_all -= not takes_drafts
                self._are_drafts_wanted &= self._feeders["bulk"] > 0

    def submit(self, index: Index, keys: list[Key], is_save: bool) -> None:
        lane: Lane = "save" if is_save else "bulk"
        with self._changed:
            self._queues[lane].extend((index, key) for key in keys)
            self.recent.extend(keys if is_save else ())
            self._is_large_bulk |= len(self._queues["bulk"]) >= _FEWEST_FOR_DRAFTS
            # One more than there are workers, so that none stands idle while a batch is written.
            wanted = min(1 if is_save else worker_count() + 1, -(-len(self._queues[lane]) // _FEWEST_FILES))
            while self._feeders[lane] < wanted and not self._stopped:
                self._feeders[lane] += 1
                threading.Thread(target=self._feed, args=(lane,), name=f"text-{lane}", daemon=True).start()
            self._go_on()

    def resume(self) -> None:
        with self._changed:
            if self.failure:
                self.failure = None
                for index in self._indexes():
                    self.submit(index, list(index.waiting), is_save=False)

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self.completer.stop()

    def _go_on(self) -> None:
        """Under the lock: once the queues are empty, complete the drafts, and then let other tiers begin."""
        if not self._feeders["bulk"] and not self.failure:
            self.completer.wake()
        if not self.busy:
            self._on_idle()

    def _feed(self, lane: Lane) -> None:
        while taken := self._take(lane):
            index, files = taken
            try:
                self._analyse(lane, index, files)
            except Exception as error:
                if self._stopped:
                    log.debug("indexing ended with %r", error)
                else:
                    log.exception("indexing stopped")
                self.failure = error
            self._finish(lane, [key for _, key in files])

    def _take(self, lane: Lane) -> tuple[Index, list[tuple[str, Key]]] | None:
        """The next keys that one index still waits for, each with a path that holds it."""
        with self._changed:
            queue, files = self._queues[lane], list[tuple[str, Key]]()
            if self.failure or self._stopped:
                queue.clear()
            owner, most = None, min(max(len(queue) // (2 * self._feeders[lane]), _FEWEST_FILES), _MOST_FILES)
            while queue and len(files) < most and (not files or queue[0][0] is owner):
                owner, key = queue.popleft()
                owner.settle([key])
                if key in owner.waiting and key not in self._in_flight:
                    self._in_flight.add(key)
                    files.append((min(owner.waiting[key]), key))
            if owner and files:
                return owner, files
            self._feeders[lane] -= 1
            self._changed.announce()
            if not self._feeders["bulk"]:
                self._is_large_bulk = False
            self._go_on()
            return None

    def _analyse(self, lane: Lane, index: Index, files: list[tuple[str, Key]]) -> None:
        batch: list[tuple[Key, bytes]] = []
        size = 0
        for (_, key), data in zip(files, index.load(files), strict=True):
            if isinstance(data, Reason):
                index.skip(key, data)
            elif data is not None:
                batch.append((key, data))
                size += len(data)
            if size >= _BATCH_BYTES:
                self._write(lane, index, batch)
                batch, size = [], 0
        self._write(lane, index, batch)

    def _write(self, lane: Lane, index: Index, batch: list[tuple[Key, bytes]]) -> None:
        seconds = settings.load_or_default().parse_seconds
        as_drafts = self._is_large_bulk and self._are_drafts_wanted and not self._waiting_for_all
        records = prepare(self._workers, lane, batch, self._store.path, seconds, as_drafts and lane == "bulk")
        self._store.add(records)
        with self._changed:
            self._done["analyzed"] += sum(record.analysis is not None for record in records)
        for key in {key for key, _ in batch} - {record.key for record in records}:
            index.skip(key, Reason.FAILED)

    def _finish(self, lane: Lane, keys: list[Key]) -> None:
        with self._changed:
            self._in_flight.difference_update(keys)
            for index in self._indexes():
                index.settle(keys)
                # Another index may hold a blob that the first one's file had lost before it was read.
                self._queues[lane].extend((index, key) for key in keys if key in index.waiting)
            self._changed.announce()
