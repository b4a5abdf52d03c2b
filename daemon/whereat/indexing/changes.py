"""The lock over one repository's indexes, which also tells waiters that they have changed."""

import threading


class Changes(threading.Condition):
    count = 0

    def announce(self) -> None:
        with self:
            self.count += 1
            self.notify_all()

    def wait_past(self, count: int, seconds: float) -> None:
        with self:
            self.wait_for(lambda: self.count != count, seconds)
