"""A blocking connection to a daemon that is running. `client` adds starting one."""

from __future__ import annotations

# `socket` adds only conveniences to it, and would add a tenth to a whole command's time.
import _socket

from whereat.protocol import VERSION, framing, places
from whereat.protocol.errors import WhereatError

# So would `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    import socket
    from collections.abc import Callable, Mapping
    from typing import Any, TypeVar, overload

    from whereat.protocol.methods import Method
    from whereat.protocol.requests.indexes import Hello

    AnswerT = TypeVar("AnswerT")

_HELLO_SECONDS = 30


class Client:
    """One connection, for one thread at a time. Closing it cancels its requests and drops its buffers."""

    def __init__(self, path: str) -> None:
        self._socket = _socket.socket(_socket.AF_UNIX)
        self.on_notification: Callable[[str, Any], None] | None = None
        self._unpacker = framing.unpacker(max_buffer_size=0)
        self._last_id = 0
        try:
            self._socket.connect(path)
            self._socket.settimeout(_HELLO_SECONDS)
            self.hello: Hello = self.call("hello")
            self._socket.settimeout(None)
        except BaseException:
            self.close()
            raise

    if TYPE_CHECKING:

        @overload
        def call(
            self, method: Method[object, AnswerT], params: Mapping[str, object] | None = None
        ) -> AnswerT: ...
        @overload
        def call(self, method: str, params: Mapping[str, object] | None = None) -> Any: ...

    def call(self, method: str, params: Mapping[str, object] | None = None) -> Any:
        """Send a request and return its answer, or raise its error.

        The method is its name, or its row of `protocol.methods`, which gives the answer a type.
        """
        self._last_id += 1
        self._send([framing.REQUEST, self._last_id, method, [params or {}]])
        while True:
            match self._receive():
                case [framing.NOTIFICATION, name, [notice]] if self.on_notification:
                    self.on_notification(name, notice)
                # With no id, it is about a message that the daemon could not read.
                case [framing.RESPONSE, request_id, error, answer] if request_id in (self._last_id, None):
                    if error:
                        raise WhereatError(error["code"], error["message"], error["hint"])
                    return answer

    def notify(self, method: str, params: Mapping[str, object]) -> None:
        self._send([framing.NOTIFICATION, method, [params]])

    @property
    def socket(self) -> socket.socket:
        """The connection as an ordinary socket, such as asyncio takes."""
        import socket

        if not isinstance(self._socket, socket.socket):
            self._socket = socket.socket(fileno=self._socket.detach())
        return self._socket

    def interrupt(self) -> None:
        """From another thread: hang up, so that the call in progress raises `disconnected`."""
        self._socket.shutdown(_socket.SHUT_RDWR)

    def close(self) -> None:
        self._socket.close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _send(self, message: list[object]) -> None:
        data = framing.pack(message)
        if len(data) > framing.MAX_REQUEST_BYTES:
            raise WhereatError("too_large", "The message is larger than 16 MiB.", "Send less at once.")
        try:
            self._socket.sendall(data)
        except ConnectionError as error:
            raise _disconnected() from error

    def _receive(self) -> Any:
        while (message := next(self._unpacker, None)) is None:
            try:
                data = self._socket.recv(1 << 18)
            except ConnectionError as error:
                raise _disconnected() from error
            if not data:
                raise _disconnected()
            self._unpacker.feed(data)
        return message


def _disconnected() -> WhereatError:
    return WhereatError(
        "disconnected", "The daemon closed the connection.", f"Try again. Its log is {places.log_file()}."
    )


def running() -> Client | None:
    """A connection to the daemon, of whatever version, if one is up."""
    path = places.socket_path()
    places.make_private(path.rpartition("/")[0])
    try:
        return Client(path)
    except (FileNotFoundError, ConnectionError):
        return None
    except TimeoutError as error:
        raise WhereatError(
            "unavailable", "The daemon does not answer.", "Run `whereat daemon stop`."
        ) from error
    except WhereatError as error:
        if error.code == "disconnected":
            return None
        raise


def is_outdated(client: Client) -> bool:
    """Whether the daemon is older than this client, or has lost the installation that it runs from."""
    theirs, ours = ([int(part) for part in v.split(".")[:3]] for v in (client.hello["version"], VERSION))
    return theirs < ours or client.hello.get("uninstalled", False)
