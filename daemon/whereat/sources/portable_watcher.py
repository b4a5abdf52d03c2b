"""The watchdog library as a watcher, for systems without inotify."""

import os
import threading
from collections.abc import Callable

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

from whereat.protocol.worktrees import folded
from whereat.sources.listers import IGNORE_FILE
from whereat.sources.watchers import Watcher

_WRITES = ("created", "deleted", "modified", "moved")
_OF_GIT = (".git/index", ".git/HEAD")


class Watchdog(Watcher, FileSystemEventHandler):
    """It hears of the whole tree, and each change that it reports costs a comparison of all files."""

    name = "watchdog"

    def __init__(self, root: str, on_change: Callable[[], None], is_listed: Callable[[str], bool]) -> None:
        super().__init__(on_change)
        self._top, self._is_listed = root.rstrip("/") + "/", is_listed
        self._folders: set[str] = set()
        self._stirred = threading.Event()
        self._heard = False
        self._observer = Observer()
        self._observer.schedule(self, root, recursive=True)
        self._observer.start()
        self._start()

    def on_any_event(self, event: FileSystemEvent) -> None:
        if self.matters(event):
            self._heard = True
            self._stirred.set()

    def drain(self) -> None:
        self._heard = False

    def is_silent(self) -> bool:
        return not self._heard

    def matters(self, event: FileSystemEvent) -> bool:
        """False in an ignored folder, and for a write to an ignored file."""
        ends = filter(None, (event.src_path, event.dest_path))
        paths = [os.fsdecode(path).removeprefix(self._top) for path in ends]
        if event.event_type == "modified":
            return not event.is_directory and any(self._is_listed(p) or self._has_rules(p) for p in paths)
        return event.event_type in _WRITES and any(p in _OF_GIT or self._is_watched(p) for p in paths)

    def _is_watched(self, path: str) -> bool:
        return folded(path.rpartition("/")[0]) in self._folders

    def _has_rules(self, path: str) -> bool:
        return path.rpartition("/")[2] == IGNORE_FILE and self._is_watched(path)

    def watch(self, folder: str) -> None:
        self._folders.add(folded(folder))

    def unwatch(self, folder: str) -> None:
        self._folders.discard(folded(folder))

    def close(self) -> None:
        super().close()
        self._stirred.set()
        self._observer.stop()

    def _wait(self) -> None:
        self._stirred.wait()
        self._stirred.clear()
