"""Tells the editor each root's branch and how far indexing has got."""

import asyncio
import contextlib
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

_REPORT_SECONDS = 0.3


def _stage(status: Mapping[str, Any]) -> tuple[str, int] | None:
    """What is being done, and its percentage; None when nothing is."""
    pending = status.get("pending", {})
    for title, left, total in (("Indexing", "files", "files"), ("Embedding", "vectors", "chunks")):
        if pending.get(left):
            return title, 100 - 100 * pending[left] // max(status[total], pending[left])
    return None


class StatusReporter:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._latest: dict[Path, Mapping[str, Any]] = {}
        self._bars: dict[Path, asyncio.Task[None]] = {}

    def update(self, root: Path, uri: str, status: Mapping[str, Any]) -> None:
        """Pass on the daemon's progress, or an `error` in its place."""
        stage = _stage(status)
        told = {name: status.get(name) for name in ("branch", "commit", "files", "pending", "error")}
        told |= {
            "root": str(root),
            "uri": uri,
            "activity": stage and {"title": stage[0], "percentage": stage[1]},
        }
        self._server.protocol.notify("whereat/didChangeStatus", told)
        self._latest[root] = status
        window = self._server.client_capabilities.window
        if stage and window and window.work_done_progress and root not in self._bars:
            self._bars[root] = asyncio.create_task(self._show_progress(root))

    def forget(self, root: Path) -> None:
        self._latest.pop(root, None)

    async def _show_progress(self, root: Path) -> None:
        # The wait keeps a bar from flashing at every save.
        await asyncio.sleep(_REPORT_SECONDS)
        with contextlib.suppress(JsonRpcException):
            while stage := _stage(self._latest.get(root, {})):
                await self._show_stage(root, *stage)
        del self._bars[root]

    async def _show_stage(self, root: Path, title: str, percentage: int) -> None:
        progress, token = self._server.work_done_progress, str(uuid.uuid4())
        await progress.create_async(token)
        progress.begin(
            token, types.WorkDoneProgressBegin(title=f"{title} {root.name}", percentage=percentage)
        )
        while (stage := _stage(self._latest.get(root, {}))) and stage[0] == title:
            if stage[1] > percentage:
                percentage = stage[1]
                progress.report(token, types.WorkDoneProgressReport(percentage=percentage))
            await asyncio.sleep(_REPORT_SECONDS)
        progress.end(token, types.WorkDoneProgressEnd())
