"""One client's connection: reads its messages, runs them side by side, and sends one reply to each.

One thread reads the socket. It carries out a notification itself, so that a buffer or a cancellation holds
for every later request. It hands each request to a pool of threads, and each of those writes its own reply
under a lock.
"""

import logging
import socket
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import msgpack

from whereat.logs import tolerating
from whereat.protocol import framing
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.indexes import BufferNotice, CancelNotice
from whereat.server import validation, wire
from whereat.server.call import Call
from whereat.server.service import Service
from whereat.server.session import Session

_RUNNING_AT_ONCE = 16
# Past this the client's messages stay in its socket, so one that never reads holds little memory here.
_ACCEPTED_AT_ONCE = 4096
_LONGEST_ARRAY, _LARGEST_MAP = 100_000, 1000
_SHAPE = "Send MessagePack-RPC: `[0, id, method, [params]]`, where params is one map."

log = logging.getLogger(__name__)


class Connection:
    def __init__(self, peer: socket.socket, service: Service) -> None:
        self._peer, self._service = peer, service
        self._session = Session(self._notify)
        self._sending = threading.Lock()
        self._calls: dict[Call, object] = {}
        self._room = threading.Semaphore(_ACCEPTED_AT_ONCE)

    def serve(self) -> None:
        """Returns when the client has hung up, or has sent something after which nothing can be read."""
        with self._peer, ThreadPoolExecutor(_RUNNING_AT_ONCE, "request") as self._threads:
            try:
                self._read()
            except WhereatError as error:
                self._send([framing.RESPONSE, None, error.to_wire(), None])
            except OSError as error:
                log.debug("a client went away: %r", error)
            finally:
                self._session.closed = True

    def _read(self) -> None:
        unpacker = framing.unpacker(
            max_buffer_size=2 * framing.MAX_REQUEST_BYTES,
            max_array_len=_LONGEST_ARRAY,
            max_map_len=_LARGEST_MAP,
        )
        received = complete = 0
        while data := self._peer.recv(1 << 16):
            unpacker.feed(data)
            received += len(data)
            try:
                for message in unpacker:
                    complete = unpacker.tell()
                    self._accept(message)
            except (ValueError, msgpack.UnpackException) as error:
                if isinstance(error, msgpack.StackError) or "exceeds" in str(error):
                    raise WhereatError("too_large", "The message is too deep or too long.", _SHAPE) from error
                raise WhereatError("bad_request", "The bytes are not MessagePack.", _SHAPE) from error
            if received - complete > framing.MAX_REQUEST_BYTES:
                raise WhereatError("too_large", "The message is larger than 16 MiB.", "Send less at once.")

    def _accept(self, message: Any) -> None:
        match message:
            case [framing.REQUEST, int() | str() as request_id, *rest]:
                match rest:
                    case [str() as method, [] | [_] as params]:
                        self._room.acquire()
                        call = self._service.new_call(self._session)
                        self._calls[call] = request_id
                        self._threads.submit(
                            self._answer, call, request_id, method, params[0] if params else {}
                        )
                    case _:
                        error = WhereatError("bad_request", "The request is malformed.", _SHAPE)
                        self._send([framing.RESPONSE, request_id, error.to_wire(), None])
            case [framing.NOTIFICATION, str() as method, [params]]:
                try:
                    self._take_notice(method, params)
                except WhereatError as error:
                    self._notify("error", {"method": method, **error.to_wire()})
            case _:
                raise WhereatError("bad_request", "The message is no request or notification.", _SHAPE)

    def _take_notice(self, method: str, params: object) -> None:
        """On the reading thread, so that it holds for every later request."""
        if method == "cancel":
            wanted = validation.parse(CancelNotice, params).id
            for call, request_id in self._calls.copy().items():
                call.cancelled |= request_id == wanted
        elif method == "buffer":
            notice = validation.parse(BufferNotice, params)
            self._session.buffers.set(self._service.library.top(notice.root), notice.path, notice.text)
        else:
            raise WhereatError(
                "unknown_method", "There is no such notification.", "There are: buffer, cancel."
            )

    def _answer(self, call: Call, request_id: object, method: str, params: object) -> None:
        try:
            reply = wire.pack([framing.RESPONSE, request_id, None, self._service.run(call, method, params)])
        except WhereatError as error:
            reply = wire.pack([framing.RESPONSE, request_id, error.to_wire(), None])
        except Exception as error:
            log.exception("cannot answer %s", method)
            failure = WhereatError(
                "internal", repr(error), "This is a bug. The daemon's log has the details."
            )
            reply = wire.pack([framing.RESPONSE, request_id, failure.to_wire(), None])
        del self._calls[call]
        self._write(reply)
        self._room.release()

    def _notify(self, method: str, params: Mapping[str, object]) -> None:
        self._send([framing.NOTIFICATION, method, [params]])

    def _send(self, message: list[object]) -> None:
        self._write(wire.pack(message))

    def _write(self, data: bytes) -> None:
        with self._sending, tolerating(OSError):
            self._peer.sendall(data)
