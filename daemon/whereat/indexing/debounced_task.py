"""Background work that many events ask for, and that one run can do for all of them."""

import threading
from collections.abc import Callable


class DebouncedTask:
    """`work` runs on a thread at least once after each `ask`, and never twice at the same time."""

    def __init__(self, name: str, work: Callable[[], None], delay: float = 0) -> None:
        self.wanted = self.running = False
        self._name, self._work, self._delay = name, work, delay
        self._lock = threading.Lock()
        self._stopped = threading.Event()

    def ask(self) -> None:
        with self._lock:
            self.wanted = True
            if not self.running:
                self.running = True
                threading.Thread(target=self._run, name=self._name, daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _run(self) -> None:
        while not self._stopped.wait(self._delay):
            with self._lock:
                self.running, self.wanted = self.wanted, False
                if not self.running:
                    return
            self._work()
