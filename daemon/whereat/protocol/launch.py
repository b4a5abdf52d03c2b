"""Starts and stops the daemon's process."""

import contextlib
import fcntl
import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator

from whereat.protocol import locks, places
from whereat.protocol.connection import Client, is_outdated, running
from whereat.protocol.environment import without_git_locations
from whereat.protocol.errors import WhereatError

_START_SECONDS = 60
_STOP_SECONDS = 15


def start() -> Client:
    """Connect to a daemon of this version or a newer one, starting it if need be."""
    with one_at_a_time():
        if client := running():
            if not is_outdated(client):
                return client
            client.close()
        _end_daemon()
        if (other := locks.holder(locks.cache_lock())) and other.host:
            raise locks.taken(locks.cache_lock(), other)
        return _spawn()


def stop() -> bool:
    """Stop the daemon, and keep hooks from starting another. Returns, once it has exited, whether one ran."""
    with one_at_a_time():
        places.make_private(places.data_folder())
        with open(places.stop_marker(), "w"):
            return _end_daemon()


@contextlib.contextmanager
def one_at_a_time() -> Iterator[None]:
    """Held while a daemon starts, so that no client takes one that does not listen yet for a dead one."""
    places.make_private(os.path.dirname(places.socket_path()))
    with open(places.socket_path() + ".start", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _end_daemon() -> bool:
    """Find the daemon by either of its locks or by its socket, whichever is left, and wait for its exit."""
    # Its pid would be another process's here.
    if (other := locks.holder(locks.cache_lock())) and other.is_elsewhere:
        raise locks.taken(locks.cache_lock(), other)

    def by_socket_lock() -> int | None:
        holder = locks.holder(locks.socket_lock())
        return holder.pid if holder else None

    def by_cache_lock() -> int | None:
        holder = locks.holder(locks.cache_lock())
        return holder.pid if holder and holder.is_ours else None

    ended = _end(by_socket_lock) | _end(by_cache_lock)
    if client := running():
        with client:
            return _end(lambda: None if select.select([client.socket], [], [], 0)[0] else client.hello["pid"])
    return ended


def _end(living: Callable[[], int | None]) -> bool:
    """Signal the pid that `living` gives, until it gives None."""
    began, sent = time.monotonic(), None
    while (pid := living()) is not None:
        due = signal.SIGTERM if time.monotonic() - began < _STOP_SECONDS else signal.SIGKILL
        if pid and due != sent:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, due)
            sent = due
        time.sleep(0.005)
    return sent is not None


def _spawn() -> Client:
    places.make_private(os.path.dirname(places.log_file()))
    environment = without_git_locations()
    # glibc would give each thread an arena of its own, and keep tens of MiB of freed memory in them.
    environment.setdefault("MALLOC_ARENA_MAX", "1")
    if top := places.home():
        environment["WHEREAT_HOME"] = top
    with open(places.log_file() + ".start", "w+") as output:
        # -P: a repository's own `msgpack.py` in the current folder must not be imported.
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "whereat.server", "--detach"],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd="/",
            env=environment,
            start_new_session=True,
        )
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_START_SECONDS)
        if client := running():
            return client
        output.seek(0)
        said = output.read().strip().splitlines() or ["it gave no reason"]
    raise WhereatError(
        "unavailable",
        f"The daemon did not start: {said[-1]}",
        "Run `whereat doctor`, or `whereat daemon run`.",
    )
