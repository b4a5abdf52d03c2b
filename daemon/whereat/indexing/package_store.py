"""The one content store for the files of installed libraries, which all repositories share.

It has no index. A file is found by the hash of its bytes, so any copy of a version is analysed once, and its
stamp only spares reading it again. What no question has reached for the grace period is collected.
"""

import gc
import hashlib
import os
import stat
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from whereat import settings
from whereat.graph.installed import disk
from whereat.graph.installed.ecosystem import InstalledPackage, PackageFile
from whereat.indexing.preparing import prepare
from whereat.indexing.workers import Workers, stopping, worker_count
from whereat.protocol import places
from whereat.protocol.reasons import Reason
from whereat.sources.rules import Rules
from whereat.store import collection, database, schema
from whereat.store.content import ContentStore
from whereat.store.layer import Layer, live_analyses
from whereat.store.paths import PathTable
from whereat.store.records import Key
from whereat.store.view import About, View

_CHECK_SECONDS = 0.1
_BATCH_FILES = 32
_KNOWN_FILES, _KEPT_VIEWS = 50_000, 4


class Analysed(NamedTuple):
    layer: Layer  # One slot for each file that was asked for.
    skipped: dict[str, Reason]  # By path. A file that is neither here nor in the layer is pending.


class PackageStore:
    def __init__(self, folder: str, workers: Workers) -> None:
        self.folder, self._workers = folder, workers
        self._path = os.path.join(folder, "content.db")
        self._rules = Rules(settings.Settings())
        self._store: ContentStore | None = None
        self._closed = False
        self._lock, self._collecting = threading.RLock(), threading.Lock()
        self._background = ThreadPoolExecutor(worker_count(), "libraries")
        self._under_way: dict[Key, Future[None]] = {}
        self._keys: LRUCache[str, tuple[disk.Stamp, Key | Reason]] = LRUCache(_KNOWN_FILES)
        self._views: LRUCache[tuple[str, str], View] = LRUCache(_KEPT_VIEWS)
        # The blobs that questions have reached since the last collection.
        self._reached: set[bytes] = set()

    def analysed(
        self, files: Sequence[PackageFile], check: Callable[[], None], deadline: float | None = None
    ) -> Analysed:
        """With a deadline, what is not done by then goes on in the background. Without, all is waited for."""
        store, keys = self._open(), []
        for file in files:
            check()
            keys.append(self._key(file))
        with self._lock:
            self._reached.update(key.blob for key in keys if isinstance(key, Key))
            new = {
                k: f
                for k, f in zip(keys, files, strict=True)
                if isinstance(k, Key) and not store.catalog.find(k)
            }
        if new and deadline is None:
            for batch in _batches(list(new.items())):
                check()
                self._analyse(store, batch)
        elif deadline is not None:
            self._wait_for(self._submit(store, new), deadline, check)
        with self._lock:
            found = [store.catalog.find(key) if isinstance(key, Key) else key for key in keys]
            layer = Layer(store, np.array([each if isinstance(each, int) else 0 for each in found], np.int32))
        return Analysed(
            layer, {f.path: why for f, why in zip(files, found, strict=True) if isinstance(why, Reason)}
        )

    def view(
        self,
        package: InstalledPackage,
        paths: Sequence[str],
        check: Callable[[], None],
        deadline: float | None,
    ) -> View:
        """Some or all of a package's files. While they stay the same, so does the view."""
        table = PathTable(paths)
        layer, skipped = self.analysed([PackageFile(package, path) for path in table.names], check, deadline)
        about = About(
            root=package.root,
            library=(package.name, package.version),
            pending_files=len(table) - len(skipped) - int(np.count_nonzero(layer.analyses)),
            why_absent=skipped.get,
        )
        with self._lock:
            last = self._views.get(key := (package.root, package.name))
            if last and last.about == about and last.paths.names == table.names:
                same_store = last.layers[0].catalog is layer.catalog
                if same_store and np.array_equal(last.layers[0].analyses, layer.analyses):
                    return last
            view = View(about, table, [layer])
            if len(table) > 1:
                self._views[key] = view
            return view

    def collect(self, grace: float) -> int:
        """Delete what was not reached since the last collection, once that has lasted. Says how much."""
        if not os.path.exists(self._path):
            return 0
        with self._collecting:
            store = self._open()
            with self._lock:
                reached, self._reached = self._reached, set()
            if unused := collection.find_unused(store, reached, grace):
                with self._lock:
                    self._views.clear()
                gc.collect()
                with self._lock:
                    # A question that is waiting for other files has no layer for these yet.
                    unused = set() if self._reached else unused - live_analyses(store)
                    store.catalog.retire(unused)
                collection.delete(store, sorted(unused), None)
                collection.shrink(store, thoroughly=not grace)
            while any(map(store.merge, schema.FULL_TEXT_TABLES)):
                pass
            return len(unused)

    def discard(self) -> None:
        """For a store that is damaged. All that it holds can be made again."""
        with self._lock:
            self._let_go()
            database.remove(self._path)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._background.shutdown(wait=False, cancel_futures=True)
            self._let_go()

    def _let_go(self) -> None:
        if self._store:
            self._store.close()
        self._store = None
        self._views.clear()

    def _open(self) -> ContentStore:
        with self._lock:
            if self._closed:
                raise stopping()
            # Anybody may empty a cache folder, at any time.
            if self._store is None or not os.path.exists(self._path):
                self._let_go()
                for folder in (os.path.dirname(self.folder), self.folder):
                    places.make_private(folder)
                self._store = ContentStore(self._path)
            return self._store

    def _key(self, file: PackageFile) -> Key | Reason:
        if not (status := disk.status_of(file.absolute)) or not stat.S_ISREG(status.st_mode):
            return Reason.MISSING
        stamp = disk.stamp_of(status)
        with self._lock:
            known = self._keys.get(file.absolute)
        if known and known[0] == stamp:
            return known[1]
        key = Reason.TOO_LARGE if status.st_size > self._rules.max_bytes else self._read(file)[0]
        if stamp:
            with self._lock:
                self._keys[file.absolute] = stamp, key
        return key

    def _read(self, file: PackageFile) -> tuple[Key | Reason, bytes]:
        if refusal := self._rules.refusal(file.path, tracked=False):
            return refusal, b""
        if (data := disk.read_bytes(file.absolute, self._rules.max_bytes + 1)) is None:
            return Reason.UNREADABLE, b""
        key = Key(hashlib.sha256(data).digest(), *self._rules.reading(file.path))
        return self._rules.refusal_of_bytes(file.path, data) or key, data

    def _analyse(
        self, store: ContentStore, batch: Sequence[tuple[Key, PackageFile]], bulk: bool = False
    ) -> None:
        """A file that has changed since it was hashed is left to the next question."""
        read = ((key, *self._read(file)) for key, file in batch)
        files = [(key, data) for key, now, data in read if now == key]
        seconds = settings.load_or_default().parse_seconds
        store.add(prepare(self._workers, "bulk" if bulk else "query", files, store.path, seconds))

    def _submit(self, store: ContentStore, new: dict[Key, PackageFile]) -> set[Future[None]]:
        with self._lock:
            self._under_way = {key: job for key, job in self._under_way.items() if not job.done()}
            for batch in _batches([pair for pair in new.items() if pair[0] not in self._under_way]):
                job = self._background.submit(self._analyse, store, batch, bulk=True)
                self._under_way |= {key: job for key, _ in batch}
            return {self._under_way[key] for key in new}

    def _wait_for(self, jobs: set[Future[None]], deadline: float, check: Callable[[], None]) -> None:
        while jobs and (left := deadline - time.monotonic()) > 0:
            check()
            done, jobs = wait(jobs, min(left, _CHECK_SECONDS))
            for job in done:
                job.result()


def _batches(files: list[tuple[Key, PackageFile]]) -> list[list[tuple[Key, PackageFile]]]:
    return [files[start : start + _BATCH_FILES] for start in range(0, len(files), _BATCH_FILES)]
