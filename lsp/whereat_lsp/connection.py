"""One connection to the daemon, with many requests in flight."""

import asyncio
import contextlib
import itertools
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from whereat.protocol import framing
from whereat.protocol.client import Client
from whereat.protocol.errors import WhereatError
from whereat.protocol.methods import Method
from whereat.protocol.requests.indexes import Progress

AnswerT = TypeVar("AnswerT")
Listener = Callable[[Progress], None]


class Connection(asyncio.Protocol):
    _transport: asyncio.Transport

    def __init__(self, on_progress: Listener) -> None:
        self.closed = asyncio.Event()
        self._on_progress = on_progress
        self._unpacker = framing.unpacker()
        self._ids = itertools.count(1)
        self._replies: dict[int, asyncio.Future[Any]] = {}

    async def adopt(self, client: Client) -> None:
        """Take over the socket of a blocking client, which has found the daemon and checked its version."""
        loop = asyncio.get_running_loop()
        self._transport, _ = await loop.create_unix_connection(lambda: self, sock=client.socket)

    async def call(self, method: Method[object, AnswerT], params: Mapping[str, object]) -> AnswerT:
        """The request's result. Cancelling the caller cancels the work in the daemon."""
        if self.closed.is_set():
            raise _lost()
        number = next(self._ids)
        self._send([framing.REQUEST, number, method, [params]])
        reply: asyncio.Future[AnswerT] = asyncio.get_running_loop().create_future()
        self._replies[number] = reply
        try:
            return await reply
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
            match message:
                case [framing.NOTIFICATION, "progress", [progress]]:
                    self._on_progress(progress)
                case [framing.RESPONSE, number, error, answer]:
                    self._settle(number, error, answer)

    def _settle(self, number: int, error: Mapping[str, str] | None, answer: object) -> None:
        """A request that was cancelled meanwhile has nobody waiting for it."""
        if (reply := self._replies.get(number)) and not reply.done():
            if error:
                reply.set_exception(WhereatError(error["code"], error["message"], error["hint"]))
            else:
                reply.set_result(answer)

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()
        for reply in self._replies.values():
            with contextlib.suppress(asyncio.InvalidStateError):
                reply.set_exception(_lost())


def _lost() -> WhereatError:
    return WhereatError(
        "disconnected", "The daemon closed the connection.", "Try again, or run `whereat doctor`."
    )
