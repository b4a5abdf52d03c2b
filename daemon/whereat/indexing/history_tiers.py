"""Keeps one repository's history store, and fills it for the commits that have been asked about.

Nothing is opened or read before a question needs it. The graph comes first. Then three tiers read the
commits, newest first: `words` has messages and paths, `names` has hunks, and `vectors` has meanings.
"""

import contextlib
import functools
import logging
import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import numpy as np

from whereat.analysis import analyze
from whereat.history import wording
from whereat.indexing import history_jobs
from whereat.indexing.background import Background
from whereat.indexing.model_keeper import ModelKeeper
from whereat.indexing.workers import worker_count
from whereat.protocol.errors import WhereatError
from whereat.sources import commits
from whereat.sources.git import Git
from whereat.store import database
from whereat.store.arrays import Ints, Mask, with_room
from whereat.store.history import HistoryStore, Tier

T = TypeVar("T")

HISTORY_FILE = "history.db"
# Only so many of a branch's newest commits get vectors, and names unless a question needs more.
MOST_IN_DEPTH = 100_000
# In the order of their turns. A batch takes about half a second.
_BATCHES: dict[Tier, int] = {"words": 2000, "vectors": 256, "names": 300}
_CHECK_SECONDS = 0.1

log = logging.getLogger(__name__)


def newest(among: Mask) -> Mask:
    """The commits that the slower tiers read."""
    kept = among.copy()
    kept[np.flatnonzero(among)[:-MOST_IN_DEPTH]] = False
    return kept


class HistoryTiers:
    def __init__(self, folder: str, workers: Background, model: ModelKeeper) -> None:
        self._path = os.path.join(folder, HISTORY_FILE)
        self._attributes_file = os.path.join(folder, "history.attributes")
        self._workers, self._model = workers, model
        self._reading_graph = threading.Lock()
        # For all that follows.
        self._changed = threading.Condition()
        self._store: HistoryStore | None = None
        self._root = ""
        self._cut_off = frozenset[str]()
        self._wanted: dict[Tier, Mask] = {}
        self._in_flight: dict[Tier, set[int]] = {}
        self._failures: dict[Tier, Exception] = {}
        self._awaited = Counter[Tier]()
        self._feeders = 0
        self._stopped = False

    @property
    def busy(self) -> bool:
        return self._feeders > 0

    def using(self, git: Git, work: Callable[[HistoryStore], T]) -> T:
        """`work(store)`. A store that turns out to be damaged is made anew, once."""
        try:
            return work(self._open(git))
        except database.DAMAGE:
            with self._changed:
                self._close()
                database.set_aside(self._path)
            return work(self._open(git))

    @property
    def exists(self) -> bool:
        """Whether anybody has asked about history."""
        return os.path.exists(self._path)

    def numbers(self, store: HistoryStore, tips: Iterable[str]) -> dict[str, int]:
        """The numbers of some commits, once they and their ancestors are in the graph."""
        tips = set(tips)
        if lacking := tips - (known := store.numbers(tips)).keys():
            with self._reading_graph:
                if read := commits.graph(self._root, lacking, store.ids(store.graph.heads())):
                    store.add_commits(read)
            return store.numbers(tips)
        return known

    def follow(self, git: Git, tip: str) -> None:
        """Read a branch's new commits, if some question has needed all commits."""
        if self.exists:
            self.using(
                git,
                lambda store: (
                    self.read(store, self.ancestors(store, tip)) if store.setting("asked") else None
                ),
            )

    def ancestors(self, store: HistoryStore, tip: str) -> Mask:
        number = self.numbers(store, [tip])[tip]
        return store.graph.ancestors(number)

    def read(self, store: HistoryStore, among: Mask) -> None:
        """Start all tiers on some commits."""
        if not store.setting("asked"):
            store.set("asked", "yes")
        self.want(store, "words", among)
        self.want(store, "names", latest := newest(among))
        if found := self._model.found():
            store.vectors(found.recipe.model)
            self.want(store, "vectors", latest)

    def want(self, store: HistoryStore, tier: Tier, among: Mask) -> None:
        store.done(tier, 0)  # It may have to be loaded, which is not for under the lock.
        with self._changed:
            if store is not self._store:
                return
            lacking = among & ~store.done(tier, len(among))
            lacking[[number for number in self._in_flight.get(tier, ()) if number < len(among)]] = False
            if lacking.any():
                self._wanted[tier] = with_room(self._wanted.get(tier, lacking[:0]), len(lacking))
                self._wanted[tier][: len(lacking)] |= lacking
                self._failures.pop(tier, None)
                self._start_feeders()

    def wait(self, tier: Tier, among: Mask, deadline: float, check: Callable[[], None]) -> None:
        """Until what is wanted of some commits has been read, with every core."""
        with self.hurried(tier), self._changed:
            while self._is_ahead(tier, among) and (left := deadline - time.monotonic()) > 0:
                self._changed.wait(min(left, _CHECK_SECONDS))
                check()
            if failure := self._failures.get(tier):
                raise failure

    @contextlib.contextmanager
    def hurried(self, tier: Tier) -> Iterator[None]:
        with self._changed:
            self._awaited[tier] += 1
            if tier in self._wanted:
                self._start_feeders()
        try:
            yield
        finally:
            with self._changed:
                self._awaited[tier] -= 1

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._close()

    def _open(self, git: Git) -> HistoryStore:
        """Deepening a shallow clone gives commits other parents, so the store then starts anew."""
        cut_off = commits.cut_off(git)
        with self._changed:
            if self._stopped:
                raise WhereatError("unloaded", f"{git.root} was unloaded during the request.", "Try again.")
            if not self._store or cut_off != self._cut_off or not self.exists:
                self._close()
                basis = f"{wording.VERSION} {analyze.VERSION} {' '.join(sorted(cut_off))}"
                self._store = HistoryStore(self._path)
                if self._store.setting("basis") not in (basis, None):
                    self._close()
                    database.remove(self._path)
                    self._store = HistoryStore(self._path)
                self._store.set("basis", basis)
                Path(self._attributes_file).write_text(wording.attributes())
            self._root, self._cut_off = git.root, cut_off
            return self._store

    def _close(self) -> None:
        if self._store:
            self._store.close()
        self._store, self._wanted, self._in_flight, self._failures = None, {}, {}, {}
        self._changed.notify_all()

    def _is_ahead(self, tier: Tier, among: Mask) -> bool:
        wanted = self._wanted.get(tier, among[:0])[: len(among)]
        in_flight = [number for number in self._in_flight.get(tier, ()) if number < len(among)]
        return bool((wanted & among[: len(wanted)]).any() or among[in_flight].any())

    def _places(self) -> int:
        # One more than the cores, since a feeder also spends time on storing.
        return worker_count() + 1 if self._awaited.total() or "words" in self._wanted else 1

    def _start_feeders(self) -> None:
        while self._feeders < self._places():
            self._feeders += 1
            threading.Thread(target=self._feed, name="history", daemon=True).start()

    def _feed(self) -> None:
        while taken := self._take():
            store, tier, batch = taken
            failure = None
            try:
                self._read_batch(store, tier, batch.tolist())
            except Exception as error:  # noqa: BLE001 - logged, and raised to whoever waits
                log.log(logging.DEBUG if store.closed else logging.WARNING, "history stopped: %r", error)
                failure = error
            with self._changed:
                if store is self._store:
                    self._in_flight[tier].difference_update(batch.tolist())
                    if failure:
                        self._failures[tier] = failure
                        self._wanted.pop(tier, None)
                self._changed.notify_all()

    def _take(self) -> tuple[HistoryStore, Tier, Ints] | None:
        with self._changed:
            tiers = [tier for tier in _BATCHES if tier in self._wanted]
            awaited = [tier for tier in tiers if tier == "words" or self._awaited[tier]]
            # Background work would slow the batches that somebody waits for.
            if not (self._store and tiers) or self._feeders > (self._places() if awaited else 1):
                self._feeders -= 1
                return None
            tier = (awaited or tiers)[0]
            batch = np.flatnonzero(self._wanted[tier])[: -_BATCHES[tier] - 1 : -1]
            self._wanted[tier][batch] = False
            if not self._wanted[tier].any():
                del self._wanted[tier]
            self._in_flight.setdefault(tier, set()).update(batch.tolist())
            return self._store, tier, batch

    def _read_batch(self, store: HistoryStore, tier: Tier, batch: list[int]) -> None:
        asked = self._root, dict(zip(store.ids(batch), batch, strict=True))
        run = functools.partial(
            self._workers.run, is_awaited=lambda: tier == "words" or self._awaited[tier] > 0
        )
        if tier == "words":
            store.add_words(*run(history_jobs.read_words, *asked, self._cut_off))
        elif tier == "names":
            read = run(history_jobs.read_names, *asked, self._cut_off, self._attributes_file)
            store.add_names(*read)
        elif found := self._model.found():
            model = found.recipe.model
            store.add_vectors(model, run(history_jobs.embed, *asked, found.settings, found.files, model))
