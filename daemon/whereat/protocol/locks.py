"""The two files that a daemon keeps locked for as long as it lives, by which it is found without its socket.

One is beside the socket, and holds the pid. The other guards the cache, and also says where that pid counts,
since a home folder may be mounted on several hosts. Cleaners delete either, and seldom both.
"""

import fcntl
import os
from typing import NamedTuple

from whereat.protocol import places
from whereat.protocol.errors import WhereatError


class Holder(NamedTuple):
    """All but the pid is empty in the socket's lock, and in both of release 0.1.0."""

    pid: int
    host: str = ""
    pid_namespace: str = ""
    socket: str = ""

    @property
    def is_elsewhere(self) -> bool:
        return bool(self.host) and (self.host, self.pid_namespace) != _here()

    @property
    def is_ours(self) -> bool:
        """Whether it is this home's daemon: one that listens on our socket, or has lost its own."""
        serves_others = self.socket != places.socket_path() and os.path.exists(self.socket)
        return bool(self.host) and not self.is_elsewhere and not serves_others

    def text(self) -> bytes:
        return os.fsencode("\n".join(map(str, self)).rstrip("\n") + "\n")


def socket_lock() -> str:
    return places.socket_path() + ".lock"


def cache_lock() -> str:
    return os.path.join(places.cache_folder(), "lock")


def this_process() -> Holder:
    return Holder(os.getpid(), *_here(), places.socket_path())


def holder(path: str) -> Holder | None:
    """Who has a file locked. The pid is 0 for the instant before it is written."""
    try:
        with open(path, "rb") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                pid, *rest = os.fsdecode(lock.read()).removesuffix("\n").split("\n", 3)
                return Holder(int(pid) if pid.isdecimal() else 0, *rest)
    except OSError:
        return None
    return None


def taken(path: str, other: Holder | None) -> WhereatError:
    """Why no daemon can start while another holds a lock."""
    if not other or not other.host or other.is_ours:
        message = f"Another daemon holds {path}" + (f", with pid {other.pid}." if other else ".")
        return WhereatError("already_running", message, "Stop it first, with `whereat daemon stop`.")
    where = f"on the host or container `{other.host}`" if other.is_elsewhere else f"at {other.socket}"
    return WhereatError(
        "already_running",
        f"A daemon {where} uses the cache {os.path.dirname(path)}, with pid {other.pid}.",
        "Run `whereat daemon stop` there, or give each a cache of its own: set "
        f"{'WHEREAT_HOME' if places.home() else 'XDG_CACHE_HOME or WHEREAT_HOME'} to a local folder.",
    )


def _here() -> tuple[str, str]:
    namespace = "/proc/self/ns/pid"
    return os.uname().nodename or "unnamed", os.readlink(namespace) if os.path.islink(namespace) else ""
