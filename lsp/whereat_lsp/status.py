"""Tells the editor each root's branch and how far indexing has got."""

import asyncio
import contextlib
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from whereat.protocol.requests.indexes import Progress

_REPORT_SECONDS = 0.3


class _Stage(NamedTuple):
    title: str
    percentage: int


def _stage(progress: Progress) -> _Stage | None:
    """What the daemon is doing; None when it has nothing left to do."""
    for title, left, total in (
        ("Indexing", progress["pending"]["files"], progress["files"]),
        ("Embedding", progress["pending"]["vectors"], progress["chunks"]),
    ):
        if left:
            return _Stage(title, 100 - 100 * left // max(total, left))
    return None


class StatusReporter:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._stages: dict[Path, _Stage | None] = {}
        self._bars: dict[Path, asyncio.Task[None]] = {}

    def update(self, root: Path, uri: str, status: Progress | str) -> None:
        """Pass on the daemon's progress, or in its place a sentence that says what went wrong."""
        stage = None if isinstance(status, str) else _stage(status)
        known: Mapping[str, object] = {"error": status} if isinstance(status, str) else status
        told = {name: known.get(name) for name in ("branch", "commit", "files", "pending", "error")}
        told |= {"root": str(root), "uri": uri, "activity": stage and stage._asdict()}
        self._server.protocol.notify("whereat/didChangeStatus", told)
        self._stages[root] = stage
        window = self._server.client_capabilities.window
        if stage and window and window.work_done_progress and root not in self._bars:
            self._bars[root] = asyncio.create_task(self._show_progress(root))

    def forget(self, root: Path) -> None:
        self._stages.pop(root, None)

    async def _show_progress(self, root: Path) -> None:
        # The wait keeps a bar from flashing at every save.
        await asyncio.sleep(_REPORT_SECONDS)
        with contextlib.suppress(JsonRpcException):
            while stage := self._stages.get(root):
                await self._show_stage(root, *stage)
        del self._bars[root]

    async def _show_stage(self, root: Path, title: str, percentage: int) -> None:
        progress, token = self._server.work_done_progress, str(uuid.uuid4())
        await progress.create_async(token)
        progress.begin(
            token, types.WorkDoneProgressBegin(title=f"{title} {root.name}", percentage=percentage)
        )
        while (stage := self._stages.get(root)) and stage.title == title:
            if stage.percentage > percentage:
                percentage = stage.percentage
                progress.report(token, types.WorkDoneProgressReport(percentage=percentage))
            await asyncio.sleep(_REPORT_SECONDS)
        progress.end(token, types.WorkDoneProgressEnd())
