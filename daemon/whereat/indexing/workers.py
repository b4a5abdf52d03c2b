"""Worker processes, so that a crash or a hang costs one job, and bulk work does not share the GIL."""

import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, Literal, TypeVar

from whereat import settings
from whereat.logs import tolerating
from whereat.protocol import installation
from whereat.protocol.errors import WhereatError

T = TypeVar("T")
# Each lane has its own places, so that a save or a query never queues behind a bulk job.
Lane = Literal["bulk", "save", "query"]

_CHECK_SECONDS = 0.05
_SPARE_SECONDS = 1.5
_EXIT_SECONDS = 5


class WorkerDied(WhereatError):
    def __init__(self, status: int) -> None:
        super().__init__("worker_died", f"A worker process ended with status {status}.", "Try again.")
        self.status = status


def stopping() -> WhereatError:
    return WhereatError("unavailable", "The daemon is stopping.", "Try again.")


def worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return settings.load_or_default().workers or cores or 1


class _Worker:
    def __init__(self, niceness: int) -> None:
        # It would run other code than the daemon does, if any.
        if installation.has_changed():
            raise installation.broken()
        ours, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "whereat.indexing.worker", str(theirs.fileno()), str(niceness)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
            )
        self.connection = Connection(ours.detach())
        self.idle_since = 0.0
        # A bulk job or a query leaves caches or a model behind.
        self.is_small = True

    def end(self) -> int:
        self.connection.close()
        self.process.kill()
        return self.process.wait()

    def status(self) -> int:
        """For one that has hung up, and may still be on its way out."""
        with tolerating(subprocess.TimeoutExpired):
            self.process.wait(_EXIT_SECONDS)
        return self.end()


class Workers:
    """Processes are started when jobs need them, and let go when none has come for a while.

    Starting one takes a hundred times as long as analysing a saved file. So one small worker may stand by.
    """

    def __init__(self, niceness: int = 0) -> None:
        self._niceness = niceness
        self._changed = threading.Condition()
        self._running: dict[Lane, int] = {"bulk": 0, "save": 0, "query": 0}
        self._idle: list[_Worker] = []
        self._all: set[_Worker] = set()
        self._reaping = False
        self._closed = False
        self._warm_up: Callable[[], object] | None = None

    def stand_by(self, warm_up: Callable[[], object] | None) -> None:
        """From now on keep a worker that has run `warm_up`, or with None no longer."""
        with self._changed:
            self._warm_up = warm_up
            if not self._all:
                self._start_standby()
            self._start_reaping()

    def run(
        self,
        function: Callable[..., T],
        *arguments: Any,
        lane: Lane = "query",
        check: Callable[[], None] = lambda: None,
    ) -> T:
        """`function(*arguments)` in a worker. `check` is called while it runs, and ends it by raising."""
        worker = self._take(lane, check)
        sound = False
        try:
            worker.connection.send((function, arguments))
            while not worker.connection.poll(_CHECK_SECONDS):
                check()
            failure, result = worker.connection.recv()
            sound = True
        except (EOFError, OSError) as error:
            if self._closed:
                raise stopping() from error
            # Python's own status, for a module that a worker lacks. A crash in a job is a signal.
            if (status := worker.status()) == 1:
                raise installation.broken("a worker did not start") from error
            raise WorkerDied(status) from error
        finally:
            self._give_back(worker, lane, sound)
        if failure:
            raise failure
        return result  # type: ignore[no-any-return]

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            for worker in self._all:
                worker.process.kill()
                worker.process.wait()

    def _take(self, lane: Lane, check: Callable[[], None]) -> _Worker:
        places = worker_count()
        with self._changed:
            while self._running[lane] >= places and not self._closed:
                self._changed.wait(_CHECK_SECONDS)
                check()
            if self._closed:
                raise stopping()
            while self._idle and self._idle[-1].process.poll() is not None:
                self._end(self._idle.pop())
            worker = self._idle.pop() if self._idle else _Worker(self._niceness)
            worker.is_small &= lane == "save"
            self._all.add(worker)
            self._running[lane] += 1
            return worker

    def _give_back(self, worker: _Worker, lane: Lane, sound: bool) -> None:
        with self._changed:
            self._running[lane] -= 1
            if sound:
                worker.idle_since = time.monotonic()
                self._idle.append(worker)
                self._start_reaping()
            else:
                self._end(worker)
            self._changed.notify_all()

    def _end(self, worker: _Worker) -> None:
        worker.end()
        self._all.discard(worker)

    def _start_standby(self) -> None:
        if warm_up := self._warm_up:

            def start() -> None:
                # The next save meets the same error, and has somebody to tell.
                with tolerating(Exception):
                    self.run(warm_up, lane="save")

            threading.Thread(target=start, name="standby", daemon=True).start()

    def _start_reaping(self) -> None:
        if self._idle and not self._reaping:
            self._reaping = True
            threading.Thread(target=self._reap, name="reap-workers", daemon=True).start()

    def _reap(self) -> None:
        with self._changed:
            while self._idle and not self._closed:
                patience = settings.load_or_default().worker_idle_seconds
                # One is kept for the next job. The others only hold memory.
                if len(self._idle) > 1:
                    patience = min(patience, _SPARE_SECONDS)
                left = self._idle[0].idle_since + patience - time.monotonic()
                if left > 0:
                    self._changed.wait(left)
                elif self._warm_up and self._idle[0].is_small and len(self._idle) == 1:
                    break
                else:
                    self._end(self._idle.pop(0))
                    if not self._all:
                        self._start_standby()
            self._reaping = False
