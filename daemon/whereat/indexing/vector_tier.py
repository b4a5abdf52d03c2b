"""Fills in vectors behind the text tier, most useful first."""

import contextlib
import functools
import logging
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

import numpy as np

from whereat.indexing import vector_jobs
from whereat.indexing.background import Background
from whereat.indexing.changes import Changes
from whereat.indexing.model_keeper import LocalModel, ModelKeeper
from whereat.indexing.text_tier import TextTier
from whereat.indexing.workers import WorkerDied, worker_count
from whereat.protocol.errors import WhereatError
from whereat.store import coverage, roles
from whereat.store.content import ContentStore
from whereat.store.records import Embedded
from whereat.store.view import View

# The more cards a job sorts by length, the less of its batches is padding.
_BATCH_CARDS = 512
_DEATHS_IN_A_ROW = 3

log = logging.getLogger(__name__)

# An analysis, whether all of its chunks are wanted or only the first, and how many cards that makes.
_Work = tuple[int, bool, int]


class SharedVectors(Protocol):
    """Vectors by key that several machines keep in common, so that each text is embedded once among them."""

    def get(self, keys: list[int]) -> dict[int, bytes]: ...

    def put(self, vectors: dict[int, bytes]) -> None: ...


class VectorTier:
    def __init__(
        self,
        store: ContentStore,
        workers: Background,
        model: ModelKeeper,
        shared: SharedVectors | None,
        text: TextTier,
        changed: Changes,
        done: Counter[str],
        views: Callable[[], Iterable[View]],
    ) -> None:
        self.failure: Exception | None = None
        self._store, self._workers, self._model, self._shared = store, workers, model, shared
        self._text, self._changed, self._done, self._views = text, changed, done, views
        self._lock = threading.Lock()
        self._plan: deque[_Work] = deque()
        self._planned_for: LocalModel | None = None
        self._in_flight: set[int] = set()
        self._feeders = self._hurrying = self._deaths = 0
        self._stopped = False

    @property
    def busy(self) -> bool:
        return self._feeders > 0

    def wake(self) -> None:
        """Plan anew, and work until no view lacks a vector."""
        with self._lock:
            self._planned_for, self.failure = None, None
            while self._feeders < self._places() and not self._stopped:
                self._feeders += 1
                threading.Thread(target=self._feed, name="vectors", daemon=True).start()

    @contextlib.contextmanager
    def hurried(self) -> Iterator[None]:
        """While somebody waits for the vectors, they may use every core, at normal priority."""
        with self._lock:
            self._hurrying += 1
        try:
            self.wake()
            yield
        finally:
            with self._lock:
                self._hurrying -= 1

    def stop(self) -> None:
        self._stopped = True

    def _places(self) -> int:
        return worker_count() + 1 if self._hurrying else max(1, min(worker_count() // 4, 2))

    def _feed(self) -> None:
        while taken := self._take():
            found, work = taken
            try:
                self._embed(found, work)
            except Exception as error:  # noqa: BLE001 - logged there
                self._fail(found, error)
            with self._lock:
                self._in_flight.difference_update(analysis for analysis, _ in work)
            self._changed.announce()

    def _embed(self, found: LocalModel, work: list[tuple[int, bool]]) -> None:
        run = functools.partial(self._workers.run, is_awaited=lambda: self._hurrying > 0)
        model = found.recipe.model
        # Only the default model is known to rank as well by condensed cards. They do lower its cosines,
        # by which a vague query about notes is told from one that has no answer.
        condenses = found.settings.is_pinned and not any(view.about.collection for view in self._views())
        keys, cards = run(vector_jobs.make_cards, self._store.path, model, work, condenses)
        vectors = self._shared.get(list(cards)) if self._shared and cards else {}
        if cards := {key: card for key, card in cards.items() if key not in vectors}:
            made = run(vector_jobs.embed, found.settings, found.files, model, cards)
            if self._shared:
                self._shared.put(made)
            vectors |= made
            with self._lock:
                self._done["embedded"] += len(made)
        self._store.add_vectors(found.recipe, Embedded(keys, vectors))
        self._deaths = 0

    def _fail(self, found: LocalModel, error: Exception) -> None:
        self._deaths += 1
        if isinstance(error, WhereatError) and error.code == "no_model":
            self._model.failed(found, error)
        elif not self._stopped and not (isinstance(error, WorkerDied) and self._deaths < _DEATHS_IN_A_ROW):
            log.error("embedding stopped", exc_info=error)
            self.failure = error
        else:
            log.debug("a batch of vectors failed: %r", error)

    def _take(self) -> tuple[LocalModel, list[tuple[int, bool]]] | None:
        with self._lock:
            try:
                # The text tier has the cores first, and wakes this one when it is done.
                paused = self._stopped or self.failure or self._text.busy or self._feeders > self._places()
                if not paused and (found := self._model.found()) and (work := self._next_work(found)):
                    return found, work
            except Exception as error:  # noqa: BLE001 - logged
                log.log(
                    logging.DEBUG if self._stopped else logging.WARNING, "cannot plan the vectors: %r", error
                )
                self.failure = error
            self._feeders -= 1
            return None

    def _next_work(self, found: LocalModel) -> list[tuple[int, bool]]:
        if self._planned_for != found or not self._plan:
            self._plan, self._planned_for = self._make_plan(found), found
        work, cards = [], 0
        while self._plan and cards < _BATCH_CARDS:
            analysis, whole, count = self._plan.popleft()
            if analysis not in self._in_flight:
                self._in_flight.add(analysis)
                work.append((analysis, whole))
                cards += count
        return work

    def _make_plan(self, found: LocalModel) -> deque[_Work]:
        """The latest saves, then one vector for each file, then the other chunks."""
        # After a restart the views are not to be had at once, and the first answer needs this too.
        self._store.catalog.vectors(found.recipe)
        find = self._store.catalog.find
        recent = [analysis for key in self._text.recent.copy() if isinstance(analysis := find(key), int)]
        saves: list[_Work] = []
        firsts: list[_Work] = []
        rests: list[_Work] = []
        for view in self._views():
            lack = coverage.lack(view, found.recipe)
            files = coverage.most_useful_first(view)
            roles.keep(view)
            coverage.keep(view, found.recipe, lack)
            files = files[lack.missing[files] > 0]
            analyses = view.layers[0].analyses[files]
            columns = (
                analyses,
                np.isin(analyses, recent),
                lack.first[files],
                lack.whole[files],
                lack.missing[files],
            )
            for analysis, is_recent, first, whole, count in zip(*(c.tolist() for c in columns), strict=True):
                if is_recent:
                    saves.append((analysis, whole, count))
                elif first:
                    firsts.append((analysis, False, 1))
                else:
                    rests.append((analysis, True, count))
        return deque(saves or firsts or rests)
