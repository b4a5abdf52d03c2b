"""MCP over streamable HTTP. It keeps no sessions, so any node can answer any request."""

import contextlib
from collections.abc import AsyncIterator

from mcp.server.mcpserver import Context
from mcp.server.transport_security import TransportSecuritySettings
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from whereat.agents.server import build
from whereat.gateway.http.endpoints import MAX_BODY_BYTES, Asked
from whereat.gateway.node import Node
from whereat.gateway.reach import Reach

_REACH = "whereat.reach"


class McpEndpoint:
    def __init__(self, node: Node) -> None:
        self._node = node
        # A namespace with provider keys of its own has the web's tools even where the others do not.
        self._servers = {with_web: build(_reach_of, with_web) for with_web in (False, True)}
        for server in self._servers.values():
            server.streamable_http_app(
                json_response=True,
                stateless_http=True,
                max_request_body_size=MAX_BODY_BYTES,
                # The guard has checked Host and Origin.
                transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
            )

    @contextlib.asynccontextmanager
    async def running(self, app: object) -> AsyncIterator[None]:
        async with self._servers[False].session_manager.run(), self._servers[True].session_manager.run():
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope[_REACH], with_web = await run_in_threadpool(self._admit, Asked(Request(scope), b""))
        await self._servers[with_web].session_manager.handle_request(scope, receive, send)

    def _admit(self, asked: Asked) -> tuple[Reach, bool]:
        key = self._node.state.keys.by_secret(asked.bearer)
        self._node.state.meters.spend(key, "mcp")
        reach = Reach(self._node, key, asked.base_url)
        return reach, reach.pool_is_on


def _reach_of(context: Context) -> Reach:
    request = context.request_context.request
    assert request is not None
    reach: Reach = request.scope[_REACH]
    return reach
