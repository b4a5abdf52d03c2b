"""Linux's inotify. The kernel queues an event before the write returns, so a drained queue is a proof."""

import errno
import os
import select
import threading
from collections.abc import Callable

from inotify_simple import INotify, flags

from whereat.logs import tolerating
from whereat.sources.watchers import Event, Watcher

_LOCAL_FILE_SYSTEMS = {"ext2", "ext3", "ext4", "xfs", "btrfs", "bcachefs", "f2fs", "zfs", "tmpfs", "overlay"}
_CHANGES = flags.CREATE | flags.DELETE | flags.MODIFY | flags.CLOSE_WRITE | flags.ATTRIB
_MASK = _CHANGES | flags.MOVED_FROM | flags.MOVED_TO | flags.ONLYDIR | flags.DONT_FOLLOW | flags.EXCL_UNLINK
_IS_FOLDER, _GONE, _LOST = int(flags.ISDIR), int(flags.IGNORED), int(flags.Q_OVERFLOW | flags.UNMOUNT)


def sees_all_writes(root: str) -> bool:
    """Whether the root, and all that is mounted in it, is local: another machine's writes send no event."""
    with open("/proc/self/mounts", "rb") as table:
        rows = [line.split() for line in table]
    mounts = {
        os.fsdecode(row[1].decode("unicode_escape").encode("latin-1")).rstrip("/") + "/": row[2].decode()
        for row in rows
    }
    above = max((point for point in mounts if (root + "/").startswith(point)), key=len, default="")
    inside = [point for point in mounts if point.startswith(root + "/")]
    return all(mounts.get(point) in _LOCAL_FILE_SYSTEMS for point in (above, *inside))


class Inotify(Watcher):
    """Its owner calls `watch`, `unwatch`, `drain` and `close` under one lock."""

    name = "inotify"

    def __init__(self, root: str, git_dir: str | None, on_change: Callable[[], None]) -> None:
        super().__init__(on_change)
        self._root = root
        self._queue = INotify(nonblocking=True)
        self._folders: dict[int, str] = {}
        self._watches: dict[str, int] = {}
        self._wake = os.eventfd(0, os.EFD_CLOEXEC)
        self._ended = threading.Lock()
        if git_dir:
            # Only to start work early: its events belong to no folder.
            with tolerating(OSError):
                self._queue.add_watch(git_dir, flags.MOVED_TO | flags.DELETE)
        self._start()

    def watch(self, folder: str) -> None:
        if self.limit:
            return
        try:
            watch = self._queue.add_watch(os.path.join(self._root, folder), _MASK)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.ENOMEM):
                self._give_up()
            return
        self._folders[watch], self._watches[folder] = folder, watch

    def unwatch(self, folder: str) -> None:
        watch = self._watches.pop(folder, 0)
        # A folder that was moved keeps its watch, which may by now be known under the new name.
        if self._folders.get(watch) == folder:
            del self._folders[watch]
            with tolerating(OSError):
                self._queue.rm_watch(watch)

    def drain(self) -> list[Event] | None:
        events, lost = [], bool(self.limit)
        while batch := self._queue.read(timeout=0):
            for watch, mask, _, name in batch:
                folder = self._folders.get(watch)
                lost |= bool(mask & _LOST)
                if folder is not None and (name or mask & _GONE):
                    events.append(Event(f"{folder}/{name}".strip("/"), bool(mask & (_IS_FOLDER | _GONE))))
        return None if lost else events

    def is_silent(self) -> bool:
        # Until it has to poll, the proof costs no more than the guess.
        return bool(self.limit)

    def close(self) -> None:
        if not self._closed.is_set():
            super().close()
            os.eventfd_write(self._wake, 1)
            with self._ended:
                self._queue.close()
                os.close(self._wake)

    def _give_up(self) -> None:
        """Hand the watches back to the user's other programs, and poll."""
        self.name, self.limit = "polling", "fs.inotify.max_user_watches"
        for folder in list(self._watches):
            self.unwatch(folder)
        os.eventfd_write(self._wake, 1)

    def _wait(self) -> None:
        if self.limit:
            return super()._wait()
        with self._ended:
            if not self._closed.is_set():
                poll = select.poll()
                for descriptor in (self._queue.fileno(), self._wake):
                    poll.register(descriptor, select.POLLIN)
                poll.poll()
        return None
