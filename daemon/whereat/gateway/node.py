"""One gateway process: the shared state, and its own clones, indexes and sync."""

import contextlib
import fcntl
import os
from collections.abc import Iterator
from typing import NamedTuple

from whereat.gateway import settings
from whereat.gateway.clones import Clones
from whereat.gateway.state import State
from whereat.gateway.sync import Syncer
from whereat.logs import tolerating
from whereat.protocol import places
from whereat.protocol.errors import WhereatError
from whereat.server.service import Service


class Node(NamedTuple):
    state: State
    service: Service
    clones: Clones


@contextlib.contextmanager
def running() -> Iterator[Node]:
    places.make_private(folder := settings.cache_folder())
    with open(os.path.join(folder, "lock"), "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            hint = "Stop it, or give each node a WHEREAT_HOME of its own."
            raise WhereatError("already_running", f"Another gateway is using {folder}.", hint) from None
        with State() as state, contextlib.closing(Service(folder, folder, state.vectors)) as service:
            clones = Clones(os.path.join(folder, "clones"))
            syncer = Syncer(state, service, clones)
            syncer.start()
            try:
                yield Node(state, service, clones)
            finally:
                # With the database out of reach, the leases run out by themselves.
                with tolerating(WhereatError):
                    syncer.stop()
