"""Answers what a client asks as it starts, without the SDK and without the daemon.

The SDK takes a second to import, and Codex goes on without a server that has not listed its tools by then.
"""

from collections.abc import Callable, Iterable, Iterator

from whereat.agents import catalog
from whereat.agents.stdio import wire
from whereat.agents.stdio.pool_switch import PoolSwitch
from whereat.agents.stdio.wire import Message, envelope, part
from whereat.protocol import VERSION

# A test holds these to the SDK's, which serves the rest of the session.
HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
MODERN_VERSIONS = ("2026-07-28",)
# The SDK must see a handshake too. Its answer, which has this id, is not for the client.
REPLAY_ID = "whereat-replay"

_SERVER = {"name": "whereat", "version": VERSION}
_MODERN_RESULT = {
    "resultType": "complete",
    "cacheScope": "private",
    "ttlMs": 0,
    "_meta": {"io.modelcontextprotocol/serverInfo": _SERVER},
}


class Opening:
    def __init__(self, on_listed: Callable[[], None]) -> None:
        self.handshake: Message | None = None  # The parameters of the client's `initialize`.
        self._pool = PoolSwitch(on_change=self._announce_change)
        self._on_listed = on_listed

    def unanswered(self, messages: Iterable[Message | str]) -> Iterator[Message | str]:
        """The messages that are left for the SDK."""
        replay: list[Message] = []
        sdk_runs = False
        for message in messages:
            method = part(message, "method")
            if (
                isinstance(message, dict)
                and "id" in message
                and (result := self._result(message)) is not None
            ):
                wire.send(id=message["id"], result=result)
                if method == "initialize":
                    replay = _replay(result["protocolVersion"], part(self.handshake, "clientInfo", "name"))
                elif method == "tools/list":
                    self._on_listed()
            # Until a tool is called, no notification has anything to act on.
            elif sdk_runs or not str(method).startswith("notifications/"):
                yield from replay
                replay, sdk_runs = [], True
                yield message

    def _result(self, request: Message) -> Message | None:
        version = envelope(request, "protocolVersion")
        is_modern = version in MODERN_VERSIONS
        match request.get("method"):
            case "initialize" if isinstance(wanted := part(request, "params", "protocolVersion"), str):
                self.handshake = request["params"]
                return {
                    "protocolVersion": wanted if wanted in HANDSHAKE_VERSIONS else HANDSHAKE_VERSIONS[-1],
                    "capabilities": {"tools": {"listChanged": True}},
                    "serverInfo": _SERVER,
                    "instructions": catalog.INSTRUCTIONS,
                }
            case "server/discover" if is_modern:
                return _MODERN_RESULT | {
                    "supportedVersions": MODERN_VERSIONS,
                    "capabilities": {"tools": {"listChanged": False}},
                    "instructions": catalog.INSTRUCTIONS,
                }
            case "tools/list" if is_modern or (self.handshake and version is None):
                return {"tools": catalog.listing(self._pool.is_on()), **(_MODERN_RESULT if is_modern else {})}
            case "ping" if version is None:
                return {}
        return None

    def _announce_change(self) -> None:
        if self.handshake:
            wire.send(method="notifications/tools/list_changed")


def _replay(version: str, client: object) -> list[Message]:
    params = {
        "protocolVersion": version,
        "capabilities": {},
        "clientInfo": {"name": str(client), "version": ""},
    }
    return [
        {"jsonrpc": "2.0", "id": REPLAY_ID, "method": "initialize", "params": params},
        {"jsonrpc": "2.0", "method": "notifications/initialized"},
    ]
