"""The daemon's socket: accepts connections of its own user, each on a thread."""

import contextlib
import logging
import os
import socket
import struct
import sys
import threading
import time

from whereat.server.connection import Connection
from whereat.server.service import Service

log = logging.getLogger(__name__)


def listen(path: str) -> socket.socket:
    """The caller holds the daemon's lock, so a socket that is there already is a dead daemon's."""
    with contextlib.suppress(FileNotFoundError):
        os.unlink(path)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(path)
    os.chmod(path, 0o600)
    listener.listen(socket.SOMAXCONN)
    return listener


def accept_for_ever(listener: socket.socket, service: Service) -> None:
    while True:
        try:
            peer, _ = listener.accept()
            if peer_uid(peer) == os.getuid():
                threading.Thread(target=Connection(peer, service).serve, name="client", daemon=True).start()
            else:
                peer.close()
        except (OSError, RuntimeError) as error:
            # Out of descriptors or threads: some will come free.
            log.warning("cannot accept a client: %s", error)
            time.sleep(0.1)


def peer_uid(peer: socket.socket) -> int:
    if sys.platform == "linux":
        _pid, uid, _gid = struct.unpack("iII", peer.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    else:
        # macOS: the start of a `struct xucred`, at level SOL_LOCAL.
        _version, uid = struct.unpack_from("II", peer.getsockopt(0, socket.LOCAL_PEERCRED, 76))
    return int(uid)
