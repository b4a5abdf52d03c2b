"""Draws the daemon's progress on stderr, once a command has waited long enough to be noticed."""

from __future__ import annotations

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from rich.progress import Progress as Bars
    from rich.progress import TaskID

    from whereat.protocol.requests import indexes

_PATIENCE_SECONDS = 0.3


class Progress:
    def __init__(self, with_vectors: bool) -> None:
        # Each bar's title, and the fields of a notification that say how much is left, and of how much.
        self._tiers: list[tuple[str, Literal["files", "vectors"], Literal["files", "chunks"]]]
        self._tiers = [("Indexing files", "files", "files")]
        if with_vectors:
            self._tiers.append(("Embedding chunks", "vectors", "chunks"))
        self._due = time.monotonic() + _PATIENCE_SECONDS
        self._bars: Bars | None = None
        self._tasks: dict[str, TaskID] = {}

    def update(self, method: str, state: indexes.Progress) -> None:
        """Take a notification of the daemon's."""
        if method != "progress" or time.monotonic() < self._due:
            return
        for title, pending, whole in self._tiers:
            left = state["pending"][pending]
            if not left and title not in self._tasks:
                continue
            self._bars = self._bars or _start_bars()
            total = max(state[whole], left)
            if title not in self._tasks:
                self._tasks[title] = self._bars.add_task(title, total=total, completed=total - left)
            self._bars.update(self._tasks[title], total=total, completed=total - left)

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *exception: object) -> None:
        self._tiers = []
        if self._bars:
            self._bars.stop()


def _start_bars() -> Bars:
    from rich import console, progress

    bars = progress.Progress(
        "{task.description}",
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(compact=True),
        "left",
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bars.start()
    return bars
