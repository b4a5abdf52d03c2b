"""A blocking client of the daemon's socket."""

from __future__ import annotations

import socket

from whereat.protocol import VERSION, framing, places
from whereat.protocol.errors import WhereatError

# Importing `typing` would add a tenth to a whole command's time.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

_HELLO_SECONDS = 30


class Client:
    """One connection, for one thread at a time. Closing it cancels its requests and drops its buffers."""

    def __init__(self, path: str) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        self.on_notification: Callable[[str, dict[str, Any]], None] | None = None
        self._unpacker = framing.unpacker(max_buffer_size=0)
        self._last_id = 0
        try:
            self.socket.connect(path)
            self.socket.settimeout(_HELLO_SECONDS)
            self.hello: dict[str, Any] = self.call("hello")
            self.socket.settimeout(None)
        except BaseException:
            self.close()
            raise

    def call(self, method: str, params: Mapping[str, object] | None = None) -> Any:
        """Send a request and return its result, or raise its error."""
        self._last_id += 1
        self._send([framing.REQUEST, self._last_id, method, [params or {}]])
        while True:
            message = self._receive()
            if message[0] == framing.NOTIFICATION:
                if self.on_notification:
                    self.on_notification(message[1], message[2][0])
            elif message[1] in (self._last_id, None):
                if error := message[2]:
                    raise WhereatError(error["code"], error["message"], error["hint"])
                return message[3]

    def notify(self, method: str, params: Mapping[str, object]) -> None:
        self._send([framing.NOTIFICATION, method, [params]])

    def close(self) -> None:
        self.socket.close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _send(self, message: list[object]) -> None:
        data = framing.pack(message)
        if len(data) > framing.MAX_REQUEST_BYTES:
            raise WhereatError("too_large", "The message is larger than 16 MiB.", "Send less at once.")
        try:
            self.socket.sendall(data)
        except ConnectionError as error:
            raise _disconnected() from error

    def _receive(self) -> Any:
        while (message := next(self._unpacker, None)) is None:
            try:
                data = self.socket.recv(1 << 18)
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
    theirs, ours = ([int(part) for part in v.split(".")[:3]] for v in (client.hello["version"], VERSION))
    return theirs < ours


def connect() -> Client:
    """A connection to the daemon, which is started, or replaced if it is older than this client."""
    client = running()
    if client and not is_outdated(client):
        return client
    if client:
        client.close()
    from whereat.protocol import launch

    return launch.start()
