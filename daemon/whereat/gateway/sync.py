"""Keeps this node's clones and indexes current.

The node that holds a repository's job fetches it, publishes its refs, and indexes and embeds each branch. The
others follow once it has finished, and so find the vectors made; a request makes them fetch sooner.
"""

import logging
import threading
import time
from collections.abc import Callable

from whereat.gateway import settings
from whereat.gateway.clones import Clones
from whereat.gateway.jobs import BranchState, Report
from whereat.gateway.repositories import Connected
from whereat.gateway.state import State
from whereat.indexing import housekeeping
from whereat.pool.text import printable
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
        self._held: dict[str, threading.Thread] = {}
        self._following: dict[str, threading.Thread] = {}
        self._indexed: dict[str, str] = {}  # The published refs that this node has caught up with.
        self._known: dict[str, dict[tuple[str, str], BranchState]] = {}
        self._next_try: dict[str, float] = {}

    def start(self) -> None:
        self._spawn(self._repeat, self._tick, _TICK_SECONDS)
        self._spawn(
            self._repeat, lambda: housekeeping.look_around(self._service.library), _LOOK_AROUND_SECONDS
        )

    def stop(self) -> None:
        self._stopped.set()
        for repository in list(self._held):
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
        self._held = {name: thread for name, thread in self._held.items() if thread.is_alive()}
        self._following = {name: thread for name, thread in self._following.items() if thread.is_alive()}
        for held in self._held:
            jobs.renew(held)
        while len(self._held) < _AT_ONCE and (claimed := jobs.claim()) and claimed not in self._held:
            self._held[claimed] = self._spawn(self._lead, claimed)

        stored = self._clones.stored()
        connected = {each.id: each for each in self._state.repositories.all()}
        idle = {*stored, *connected} - {*self._held, *self._following}
        for gone in idle - connected.keys():
            self._following[gone] = self._spawn(self._drop, gone)
        for repository in map(connected.__getitem__, idle & connected.keys() & jobs.at_rest()):
            behind = repository.refs != self._indexed.get(repository.id, "")
            due = time.monotonic() >= self._next_try.get(repository.id, 0)
            if behind and due and len(self._following) < _AT_ONCE:
                self._following[repository.id] = self._spawn(self._follow, repository)

    def _lead(self, repository: str) -> None:
        """A job. One that cannot even report is taken up again when its lease ends."""
        jobs = self._state.jobs
        report, rest = jobs.report(repository), settings.configured().poll_seconds
        try:
            while (connected := self._state.repositories.by_id(repository)) and self._pass(connected, report):
                pass
        except Exception as error:  # noqa: BLE001 - logged
            self._log(error)
            if self._stopped.is_set():
                return
            code = error.code if isinstance(error, WhereatError) else "internal"
            report.error = str(error) if code == "fetch_failed" else f"The last sync failed ({code})."
            rest = min(rest, _RETRY_SECONDS) if code == "unavailable" else rest
            jobs.write_report(repository, report)
        jobs.release(repository, None if self._stopped.is_set() else rest)

    def _pass(self, repository: Connected, report: Report) -> bool:
        """Fetch, and index until that is done or it is time to fetch again, which gives True."""
        jobs, refs = self._state.jobs, self._clones.fetch(repository)
        self._state.repositories.publish(repository.id, refs)
        if refs != self._indexed.get(repository.id) or report.state != "ready":
            report.branches = self._branches(repository.id)
        report.fetched_at, report.error = time.time(), ""
        next_poll = time.monotonic() + settings.configured().poll_seconds
        while jobs.write_report(repository.id, report):
            if not self._advance(repository.id, report.branches):
                self._indexed[repository.id] = refs
                return False
            if jobs.take_push(repository.id) or time.monotonic() >= next_poll:
                return True
        return False

    def _follow(self, repository: Connected) -> None:
        self._next_try[repository.id] = time.monotonic() + settings.configured().poll_seconds
        if self._clones.refs(repository.id) != repository.refs:
            self._clones.fetch(repository)
        branches = self._branches(repository.id)
        while self._advance(repository.id, branches):
            pass
        self._indexed[repository.id] = repository.refs
        del self._next_try[repository.id]

    def _branches(self, repository: str) -> list[BranchState]:
        """The default branch, then the most recently changed. One that has not moved keeps its state."""
        listing = self._service.call(
            methods.BRANCHES, {"root": self._clones.path(repository), "limit": MAX_LIMIT}
        )
        known, eager = self._known.get(repository, {}), settings.configured().max_branches
        found = {}
        for place, each in enumerate(sorted(listing["results"], key=lambda each: not each["current"])):
            name, commit = printable(each["name"]), each["commit"]
            # A name that cannot be stored as it is would not be found again.
            wanted = place < eager and name == each["name"]
            state = known.get((name, commit)) if wanted else None
            if not state or state.state == "on demand":
                state = BranchState(name, commit, "waiting" if wanted else "on demand")
            found[name, commit] = state
        self._known[repository] = found
        return list(found.values())

    def _advance(self, repository: str, branches: list[BranchState]) -> bool:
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
        branch.note(status["files"], status["pending"]["files"], status["pending"]["vectors"] * embeds)
        return True

    def _drop(self, repository: str) -> None:
        self._clones.remove(repository)
        self._service.call(methods.FORGET, {"root": self._clones.path(repository)})
        self._known.pop(repository, None)

    def _log(self, error: Exception) -> None:
        if self._stopped.is_set():
            log.debug("a sync ended with %r", error)
        else:
            log.warning("%s", error, exc_info=None if isinstance(error, WhereatError) else error)
