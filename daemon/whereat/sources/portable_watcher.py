"""The watchdog library as a watcher, for systems without inotify."""

import threading
from collections.abc import Callable

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

from whereat.sources.watchers import Watcher

_WRITES = ("created", "deleted", "modified", "moved")


class Watchdog(Watcher, FileSystemEventHandler):
    name = "watchdog"

    def __init__(self, root: str, on_change: Callable[[], None]) -> None:
        super().__init__(on_change)
        self._stirred = threading.Event()
        self._observer = Observer()
        self._observer.schedule(self, root, recursive=True)
        self._observer.start()
        self._start()

    def on_any_event(self, event: FileSystemEvent) -> None:
        if event.event_type in _WRITES:
            self._stirred.set()

    def close(self) -> None:
        super().close()
        self._stirred.set()
        self._observer.stop()

    def _wait(self) -> None:
        self._stirred.wait()
        self._stirred.clear()
