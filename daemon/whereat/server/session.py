"""What lasts as long as one client's connection."""

from collections.abc import Callable, Mapping

from whereat.indexing.buffers import Buffers


class Session:
    def __init__(
        self, notify: Callable[[str, Mapping[str, object]], None] = lambda method, params: None
    ) -> None:
        self.notify = notify
        self.buffers = Buffers()
        self.subscriptions: set[tuple[str, str | None]] = set()
        self.closed = False
