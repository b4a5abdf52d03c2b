"""`whereat mcp`: the tools on stdio, for the client's roots or else the current folder."""

import contextlib
import os
from typing import Annotated
from urllib.parse import unquote, urlsplit

from mcp.server.mcpserver import Context, ListRoots, Resolve
from mcp.types import ListRootsResult

from whereat.agents.local import LocalAccess
from whereat.agents.server import build
from whereat.protocol import client, methods
from whereat.protocol.errors import WhereatError


def run() -> None:
    build(_access, with_web=_pool_is_on()).run()


def _pool_is_on() -> bool:
    # With no daemon or with bad settings the server must still start: an agent sees only a tool's errors.
    with contextlib.suppress(WhereatError), client.connect() as daemon:
        return bool(daemon.call(methods.WEB_STATUS)["enabled"])
    return False


def _roots(context: Context) -> ListRoots | ListRootsResult:
    capabilities = context.client_capabilities
    return ListRoots() if capabilities and capabilities.roots else ListRootsResult(roots=[])


def _access(listed: Annotated[ListRootsResult, Resolve(_roots)]) -> LocalAccess:
    paths = [unquote(urlsplit(str(root.uri)).path, errors="surrogateescape") for root in listed.roots]
    return LocalAccess(paths or [os.getcwd()])
