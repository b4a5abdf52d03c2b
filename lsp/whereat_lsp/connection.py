"""One connection to the daemon, with many requests in flight."""

import asyncio
import contextlib
import itertools
from collections.abc import Callable, Mapping
from typing import Any

from whereat.protocol import framing
from whereat.protocol.client import Client
from whereat.protocol.errors import WhereatError

Listener = Callable[[str, dict[str, Any]], None]


class Connection(asyncio.Protocol):
    _transport: asyncio.Transport

    def __init__(self, on_notification: Listener) -> None:
        self.closed = asyncio.Event()
        self._on_notification = on_notification
        self._unpacker = framing.unpacker()
        self._ids = itertools.count(1)
        self._replies: dict[int, asyncio.Future[Any]] = {}

    async def adopt(self, client: Client) -> None:
        """Take over the socket of a blocking client, which has found the daemon and checked its version."""
        loop = asyncio.get_running_loop()
        self._transport, _ = await loop.create_unix_connection(lambda: self, sock=client.socket)

    async def call(self, method: str, params: Mapping[str, object]) -> Any:
        """The request's result. Cancelling the caller cancels the work in the daemon."""
        if self.closed.is_set():
            raise _lost()
        number = next(self._ids)
        self._send([framing.REQUEST, number, method, [params]])
        self._replies[number] = asyncio.get_running_loop().create_future()
        try:
            return await self._replies[number]
        except asyncio.CancelledError:
            self.notify("cancel", {"id": number})
            raise
        finally:
            del self._replies[number]

    def notify(self, method: str, params: Mapping[str, object]) -> None:
        self._send([framing.NOTIFICATION, method, [params]])

    def _send(self, message: list[object]) -> None:
        data = framing.pack(message)
        if len(data) > framing.MAX_REQUEST_BYTES:
            raise WhereatError("too_large", "The message is larger than 16 MiB.", "Send less at once.")
        if not self.closed.is_set():
            self._transport.write(data)

    def data_received(self, data: bytes) -> None:
        self._unpacker.feed(data)
        for message in self._unpacker:
            if message[0] == framing.NOTIFICATION:
                self._on_notification(message[1], message[2][0])
            elif (reply := self._replies.get(message[1])) and not reply.done():
                if error := message[2]:
                    reply.set_exception(WhereatError(error["code"], error["message"], error["hint"]))
                else:
                    reply.set_result(message[3])

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()
        for reply in self._replies.values():
            with contextlib.suppress(asyncio.InvalidStateError):
                reply.set_exception(_lost())


def _lost() -> WhereatError:
    return WhereatError(
        "disconnected", "The daemon closed the connection.", "Try again, or run `whereat doctor`."
    )
