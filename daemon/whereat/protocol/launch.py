"""Starts and stops the daemon's process."""

import contextlib
import fcntl
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator

from whereat.protocol import places
from whereat.protocol.connection import Client, is_outdated, running
from whereat.protocol.environment import without_git_locations
from whereat.protocol.errors import WhereatError

_START_SECONDS = 60
_STOP_SECONDS = 15


def daemon_lock() -> str:
    """The file that a daemon keeps locked for as long as it lives, with its pid inside."""
    return places.socket_path() + ".lock"


def start() -> Client:
    """Connect to a daemon of this version or a newer one, starting it if need be."""
    with one_at_a_time():
        if client := running():
            if not is_outdated(client):
                return client
            client.close()
        _end_daemon()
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
    with open(daemon_lock(), "a+") as lock:
        began, sent = time.monotonic(), None
        while True:
            with contextlib.suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                lock.truncate(0)
                return sent is not None
            due = signal.SIGTERM if time.monotonic() - began < _STOP_SECONDS else signal.SIGKILL
            lock.seek(0)
            if due != sent and (pid := lock.read()):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(int(pid), due)
                sent = due
            time.sleep(0.005)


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
