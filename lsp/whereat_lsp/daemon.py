"""The daemon as one editor sees it: the same across restarts, and with the editor's unsaved buffers."""

import asyncio
import contextlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from whereat.protocol import client
from whereat.protocol.errors import WhereatError
from whereat.protocol.methods import Method
from whereat_lsp.connection import AnswerT, Connection, Listener

_LOOK_AGAIN_SECONDS = 1


class File(NamedTuple):
    """A file as the daemon names it."""

    root: Path
    path: str

    def to_wire(self) -> dict[str, object]:
        return {"root": str(self.root), "path": self.path}


class Daemon:
    def __init__(self, on_progress: Listener, on_connection: Callable[[bool], None]) -> None:
        self._on_progress = on_progress
        self._on_connection = on_connection
        self._connection: Connection | None = None
        self._connecting = asyncio.Lock()
        self._watch: asyncio.Task[None] | None = None
        self._unsaved: dict[File, str] = {}
        self._unsent: set[File] = set()

    def overlay(self, file: File, text: str | None) -> None:
        """Set or drop a file's unsaved text. It goes with the next request, so typing costs no parsing."""
        if text != self._unsaved.pop(file, None):
            self._unsent.add(file)
        if text is not None:
            self._unsaved[file] = text

    async def call(self, method: Method[object, AnswerT], params: Mapping[str, object]) -> AnswerT:
        """Ask the daemon, starting it if need be, and once more if it goes away meanwhile."""
        try:
            return await self._call_once(method, params)
        except WhereatError as error:
            if error.code != "disconnected":
                raise
        return await self._call_once(method, params)

    async def _call_once(self, method: Method[object, AnswerT], params: Mapping[str, object]) -> AnswerT:
        connection = await self._connect(client.connect)
        assert connection
        while self._unsent:
            file = self._unsent.pop()
            # A text too large to send is far too large to be indexed.
            with contextlib.suppress(WhereatError):
                connection.notify("buffer", {**file.to_wire(), "text": self._unsaved.get(file)})
        return await connection.call(method, params)

    async def _connect(self, find: Callable[[], client.Client | None]) -> Connection | None:
        async with self._connecting:
            if self._connection and not self._connection.closed.is_set():
                return self._connection
            if not (blocking := await asyncio.to_thread(find)):
                return None
            connection = Connection(self._on_progress)
            await connection.adopt(blocking)
            self._connection, self._unsent = connection, set(self._unsaved)
            if self._watch and self._watch is not asyncio.current_task():
                self._watch.cancel()
            self._watch = asyncio.create_task(self._rejoin(connection))
            self._on_connection(True)
            return connection

    async def _rejoin(self, connection: Connection) -> None:
        """Join the next daemon. Only a request starts one, so that `whereat daemon stop` holds."""
        await connection.closed.wait()
        self._on_connection(False)
        while self._connection is connection:
            await asyncio.sleep(_LOOK_AGAIN_SECONDS)
            with contextlib.suppress(WhereatError, OSError):
                await self._connect(client.running)
