"""Has a worker complete each worktree's table of edges, once text, vectors and trigrams are in.

Each job's results are added to the table of the view that they were made for. If a save has come meanwhile,
that table is carried over to the new view like any other. While a request waits, its view goes first, and
jobs run at normal priority on every core.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any

from whereat.graph.edges import keeping, table_file
from whereat.graph.edges.records import FileEdges
from whereat.graph.edges.table import EdgeTable
from whereat.indexing import edge_jobs
from whereat.indexing.background import Background
from whereat.indexing.changes import Changes
from whereat.indexing.debounced_task import DebouncedTask
from whereat.indexing.index import Index
from whereat.indexing.workers import worker_count
from whereat.store.view import View

# Saves and switches come in bursts, and each would undo work.
_QUIET_SECONDS = 3.0
_CHECK_SECONDS = 0.1
# Each a second or two of work.
_BYTES_OF_A_JOB, _NAMES_OF_A_JOB = 400_000, 1500
# A table on disk that is behind by fewer results than this costs less to bring up to date than to write.
_RESULTS_WORTH_A_WRITE = 100
# A long build is written as it goes, which frees its memory and outlasts a restart.
_FILES_IN_MEMORY = 300

log = logging.getLogger(__name__)


class _Stopped(Exception):
    pass


class EdgeTier:
    def __init__(
        self,
        workers: Background,
        changed: Changes,
        worktrees: Callable[[], Iterable[Index]],
        has_work_ahead: Callable[[], bool],
    ) -> None:
        self._workers = workers
        self._changed, self._worktrees, self._has_work_ahead = changed, worktrees, has_work_ahead
        self._task = DebouncedTask("edges", self._work)
        self._stopped = threading.Event()
        # The views that requests have asked for, under `changed`.
        self._wanted: list[View] = []
        self._woken_at = 0.0
        self._unwritten = 0

    @property
    def busy(self) -> bool:
        return self._task.running

    def wake(self) -> None:
        self._woken_at = time.monotonic()
        self._task.ask()

    def stop(self) -> None:
        self._stopped.set()
        self._task.stop()

    def wait_for(self, view: View, deadline: float, check: Callable[[], None]) -> bool:
        """Whether a view of saved files has a complete table by the deadline. The work goes on after it."""
        if view.about.pending_files or not keeping.is_within_budget(view):
            return False
        with self._changed:
            if view not in self._wanted:
                # An earlier view of the same root is of use to nobody now.
                self._wanted = [*(each for each in self._wanted if each.about != view.about), view]
            self._task.ask()
            while view in self._wanted and not self._stopped.is_set() and time.monotonic() < deadline:
                self._changed.wait(_CHECK_SECONDS)
                check()
            if view in self._wanted:
                return False
        return keeping.table_of(view).is_complete(view)

    def _work(self) -> None:
        try:
            # Early, while the source on disk is still the one that runs.
            table_file.rules_digest()
            while self._serve_request() or self._step_behind():
                self._check()
        except Exception as error:  # noqa: BLE001 - logged; a closed store fails in many ways
            log.log(
                logging.DEBUG if self._stopped.is_set() else logging.WARNING, "resolving stopped: %r", error
            )

    def _check(self) -> None:
        if self._stopped.is_set():
            raise _Stopped

    def _serve_request(self) -> bool:
        with self._changed:
            view = next(iter(self._wanted), None)
        if view is None:
            return False
        try:
            table: EdgeTable | None = keeping.table_of(view)
            # Held here, as a view that has been replaced keeps nothing.
            while table and view in self._wanted:
                table = self._step(view, table, worker_count())
        finally:
            with self._changed:
                self._wanted = [each for each in self._wanted if each is not view]
                self._changed.notify_all()
        return True

    def _step_behind(self) -> bool:
        """False when nothing is left to do."""
        if self._has_work_ahead() or time.monotonic() < self._woken_at + _QUIET_SECONDS:
            self._stopped.wait(_CHECK_SECONDS)
            return True
        views = (index.view() for index in self._worktrees())
        return any(
            self._step(view, keeping.table_of(view), 1)
            for view in views
            if not (view.about.pending_files or view.drafts()) and keeping.is_within_budget(view)
        )

    def _step(self, view: View, table: EdgeTable, jobs: int) -> EdgeTable | None:
        """The table with the results of some jobs more; None if it was complete."""

        def run(
            function: Callable[..., dict[str, Any]], batches: Iterable[tuple[object, ...]]
        ) -> dict[str, Any]:
            def job(arguments: tuple[object, ...]) -> dict[str, Any]:
                snapshot = edge_jobs.Snapshot.of(view)
                return self._workers.run(
                    function, snapshot, *arguments, is_awaited=lambda: bool(self._wanted), check=self._check
                )

            with ThreadPoolExecutor(jobs, "edges") as threads:
                results = {
                    key: each
                    for some in threads.map(job, islice(batches, jobs))
                    for key, each in some.items()
                }
            self._unwritten += len(results)
            return results

        if files := table.unresolved(view):
            table = table.with_files(run(edge_jobs.resolve, ((batch,) for batch in _by_size(view, files))))
        elif names := sorted(table.unmatched):
            table = table.with_names(run(edge_jobs.match, _by_count(table, names)))
        else:
            if self._unwritten >= _RESULTS_WORTH_A_WRITE:
                self._save(view, table)
            return None
        return (
            self._save(view, table)
            if files and self._unwritten >= _FILES_IN_MEMORY
            else keeping.publish(view, table)
        )

    def _save(self, view: View, table: EdgeTable) -> EdgeTable:
        self._unwritten = 0
        return keeping.save(view, table)


def _by_size(view: View, files: Sequence[int]) -> Iterator[list[int]]:
    batch, room = [], _BYTES_OF_A_JOB
    for file, size in zip(files, view.table["size"][files].tolist(), strict=True):
        batch.append(file)
        if (room := room - size) <= 0:
            yield batch
            batch, room = [], _BYTES_OF_A_JOB
    if batch:
        yield batch


def _by_count(table: EdgeTable, names: Sequence[str]) -> Iterator[tuple[object, ...]]:
    uses = {path: FileEdges(b"", b"", each.packed) for path, each in table.files.items()}
    for start in range(0, len(names), _NAMES_OF_A_JOB):
        yield uses, {name: table.names.get(name) for name in names[start : start + _NAMES_OF_A_JOB]}
