"""A lock file that the daemon holds for life, and makes again if a cleaner deletes it."""

import fcntl
import os
import time

from whereat.protocol import locks, places
from whereat.protocol.locks import Holder

# A client that looks whether a daemon lives takes the lock for an instant.
_PATIENCE_SECONDS = 1


class HeldLock:
    def __init__(self, path: str, holder: Holder) -> None:
        self._path, self._holder = path, holder
        self._descriptor = self._take()

    def renew(self) -> None:
        """Raises if another daemon has come first. A folder that is gone is left gone."""
        try:
            if os.path.samestat(os.stat(self._path), os.fstat(self._descriptor)):
                return
        except FileNotFoundError:
            if not os.path.isdir(os.path.dirname(self._path)):
                return
        earlier, self._descriptor = self._descriptor, self._take()
        os.close(earlier)

    def _take(self) -> int:
        try:
            descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o600)
        except OSError as error:
            raise places.unwritable(os.path.dirname(self._path), error.strerror) from error
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() > deadline:
                    os.close(descriptor)
                    raise locks.taken(self._path, locks.holder(self._path)) from None
                time.sleep(0.01)
        os.ftruncate(descriptor, 0)
        os.write(descriptor, self._holder.text())
        return descriptor
