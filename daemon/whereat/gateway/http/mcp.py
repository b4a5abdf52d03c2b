"""MCP over streamable HTTP. It keeps no sessions, so any node can answer any request."""

import contextlib
from collections.abc import AsyncIterator

from mcp.server.transport_security import TransportSecuritySettings
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from whereat.agents.server import build
from whereat.gateway.http.endpoints import MAX_BODY_BYTES, HttpRequest
from whereat.gateway.key_access import KeyAccess
from whereat.gateway.node import Node

_ACCESS = "whereat.access"


class McpEndpoint:
    def __init__(self, node: Node) -> None:
        self._node = node
        # A namespace with provider keys of its own has the web's tools even where the others do not.
        self._servers = {with_web: build(_access_of, with_web) for with_web in (False, True)}
        for server in self._servers.values():
            server.streamable_http_app(
                json_response=True,
                stateless_http=True,
                max_request_body_size=MAX_BODY_BYTES,
                # The middleware has checked Host and Origin.
                transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
            )

    @contextlib.asynccontextmanager
    async def running(self, app: object) -> AsyncIterator[None]:
        async with self._servers[False].session_manager.run(), self._servers[True].session_manager.run():
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope[_ACCESS], with_web = await run_in_threadpool(self._admit, HttpRequest(Request(scope), b""))
        await self._servers[with_web].session_manager.handle_request(scope, receive, send)

    def _admit(self, request: HttpRequest) -> tuple[KeyAccess, bool]:
        key = self._node.state.keys.by_secret(request.bearer)
        self._node.state.meters.spend(key, "mcp")
        access = KeyAccess(self._node, key, request.base_url)
        return access, access.pool_is_on


def _access_of(request: Request) -> KeyAccess:
    access: KeyAccess = request.scope[_ACCESS]
    return access
