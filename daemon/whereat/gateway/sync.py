"""Keeps this node's clones and indexes current.

Each repository has one job, which one node at a time holds on a lease. That node fetches the repository,
publishes a digest of its refs, and indexes and embeds each branch in short slices, reporting after each. Any
other node sees that the digest differs from its own and catches up once the job has finished, when the
vectors are there to be taken. A request makes it fetch sooner.
"""

import logging
import threading
import time
from collections.abc import Callable

from whereat.gateway import settings
from whereat.gateway.clones import Clones
from whereat.gateway.jobs import BranchState, SyncReport
from whereat.gateway.repositories import ConnectedRepository
from whereat.gateway.state import State
from whereat.indexing import housekeeping
from whereat.pool.text import without_controls
from whereat.protocol import methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.base import MAX_LIMIT
from whereat.server.service import Service

_TICK_SECONDS = 0.5
_LOOK_AROUND_SECONDS = 60
_RETRY_SECONDS = 2  # After the database was out of reach.
_AT_ONCE = 8
# Between two slices a job reports, and looks for a push.
_SLICE_MS = 1000

log = logging.getLogger(__name__)


class Syncer:
    def __init__(self, state: State, service: Service, clones: Clones) -> None:
        self._state, self._service, self._clones = state, service, clones
        self._stopped = threading.Event()
        self._jobs: dict[str, threading.Thread] = {}
        self._catching_up: dict[str, threading.Thread] = {}
        self._indexed_refs: dict[str, str] = {}  # The published refs that this node has caught up with.
        self._branch_states: dict[str, dict[tuple[str, str], BranchState]] = {}
        self._next_try: dict[str, float] = {}

    def start(self) -> None:
        self._spawn(self._repeat, self._tick, _TICK_SECONDS)
        self._spawn(
            self._repeat, lambda: housekeeping.look_around(self._service.library), _LOOK_AROUND_SECONDS
        )

    def stop(self) -> None:
        self._stopped.set()
        for repository in list(self._jobs):
            self._state.jobs.release(repository, None)

    def _spawn(self, work: Callable[..., None], *arguments: object) -> threading.Thread:
        thread = threading.Thread(target=self._logged, args=(work, *arguments), name="sync", daemon=True)
        thread.start()
        return thread

    def _logged(self, work: Callable[..., None], *arguments: object) -> None:
        try:
            work(*arguments)
        except Exception as error:  # noqa: BLE001 - logged
            self._log(error)

    def _repeat(self, work: Callable[[], None], seconds: float) -> None:
        while not self._stopped.wait(seconds):
            self._logged(work)

    def _tick(self) -> None:
        jobs = self._state.jobs
        self._jobs = {name: thread for name, thread in self._jobs.items() if thread.is_alive()}
        self._catching_up = {name: thread for name, thread in self._catching_up.items() if thread.is_alive()}
        for held in self._jobs:
            jobs.renew(held)
        while len(self._jobs) < _AT_ONCE and (claimed := jobs.claim()) and claimed not in self._jobs:
            self._jobs[claimed] = self._spawn(self._run_job, claimed)

        stored = self._clones.stored()
        connected = {each.id: each for each in self._state.repositories.all()}
        idle = {*stored, *connected} - {*self._jobs, *self._catching_up}
        for gone in idle - connected.keys():
            self._catching_up[gone] = self._spawn(self._drop, gone)
        for repository in map(connected.__getitem__, idle & connected.keys() & jobs.finished()):
            behind = repository.refs != self._indexed_refs.get(repository.id, "")
            due = time.monotonic() >= self._next_try.get(repository.id, 0)
            if behind and due and len(self._catching_up) < _AT_ONCE:
                self._catching_up[repository.id] = self._spawn(self._catch_up, repository)

    def _run_job(self, repository: str) -> None:
        """Run a job to its end. One that cannot even report is taken up again when its lease ends."""
        jobs = self._state.jobs
        report, delay = jobs.report(repository), settings.configured().poll_seconds
        try:
            while (connected := self._state.repositories.by_id(repository)) and self._fetch_and_index(
                connected, report
            ):
                pass
        except Exception as error:  # noqa: BLE001 - logged
            self._log(error)
            if self._stopped.is_set():
                return
            code = error.code if isinstance(error, WhereatError) else "internal"
            report.error = str(error) if code == "fetch_failed" else f"The last sync failed ({code})."
            delay = min(delay, _RETRY_SECONDS) if code == "unavailable" else delay
            jobs.write_report(repository, report)
        jobs.release(repository, None if self._stopped.is_set() else delay)

    def _fetch_and_index(self, repository: ConnectedRepository, report: SyncReport) -> bool:
        """Returns whether to go round again: a push or the next poll came before the indexing was done."""
        jobs, refs = self._state.jobs, self._clones.fetch(repository)
        self._state.repositories.publish(repository.id, refs)
        if refs != self._indexed_refs.get(repository.id) or report.state != "ready":
            report.branches = self._branches(repository.id)
        report.fetched_at, report.error = time.time(), ""
        next_poll = time.monotonic() + settings.configured().poll_seconds
        while jobs.write_report(repository.id, report):
            if not self._index_slice(repository.id, report.branches):
                self._indexed_refs[repository.id] = refs
                return False
            if jobs.take_push(repository.id) or time.monotonic() >= next_poll:
                return True
        return False

    def _catch_up(self, repository: ConnectedRepository) -> None:
        self._next_try[repository.id] = time.monotonic() + settings.configured().poll_seconds
        if self._clones.refs(repository.id) != repository.refs:
            self._clones.fetch(repository)
        branches = self._branches(repository.id)
        while self._index_slice(repository.id, branches):
            pass
        self._indexed_refs[repository.id] = repository.refs
        del self._next_try[repository.id]

    def _branches(self, repository: str) -> list[BranchState]:
        """The default branch, then the most recently changed. One that has not moved keeps its state."""
        listing = self._service.call(
            methods.BRANCHES, {"root": self._clones.path(repository), "limit": MAX_LIMIT}
        )
        known, eager = self._branch_states.get(repository, {}), settings.configured().max_branches
        states = {}
        for place, each in enumerate(sorted(listing["results"], key=lambda each: not each["current"])):
            name, commit = without_controls(each["name"]), each["commit"]
            # A name that cannot be stored as it is would not be found again.
            wanted = place < eager and name == each["name"]
            state = known.get((name, commit)) if wanted else None
            if not state or state.state == "on demand":
                state = BranchState(name, commit, "waiting" if wanted else "on demand")
            states[name, commit] = state
        self._branch_states[repository] = states
        return list(states.values())

    def _index_slice(self, repository: str, branches: list[BranchState]) -> bool:
        """Do a slice of what is left, every branch's text before any vectors. False if nothing was."""
        unread = [branch for branch in branches if branch.state in ("waiting", "indexing")]
        branch = next(iter(unread or [each for each in branches if each.state == "embedding"]), None)
        if not branch or self._stopped.is_set():
            return False
        model = self._service.library.engines.model
        embeds = bool(model.found() or model.fetching)
        params = {"root": self._clones.path(repository), "branch": f"refs/heads/{branch.name}"}
        wait = "all" if embeds and not unread else "text"
        try:
            status = self._service.call(methods.INDEX, params | {"wait": wait, "wait_ms": _SLICE_MS})
        except WhereatError as error:
            if error.code != "no_model":
                raise
            # Its download has failed, and all but semantic ranking works without it.
            status, embeds = self._service.call(methods.INDEX, params), False
        branch.update(
            status["files"], status["pending"]["files"], status["pending"]["vectors"] if embeds else 0
        )
        return True

    def _drop(self, repository: str) -> None:
        self._clones.remove(repository)
        self._service.call(methods.FORGET, {"root": self._clones.path(repository)})
        self._branch_states.pop(repository, None)

    def _log(self, error: Exception) -> None:
        if self._stopped.is_set():
            log.debug("a sync ended with %r", error)
        else:
            log.warning("%s", error, exc_info=None if isinstance(error, WhereatError) else error)
