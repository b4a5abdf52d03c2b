"""`whereat mcp`: the tools on stdio, for the client's roots or else the current folder."""

import os
from typing import Annotated
from urllib.parse import unquote, urlsplit

from mcp.server.mcpserver import Context, ListRoots, Resolve
from mcp.types import ListRootsResult

from whereat.agents.local import LocalAccess
from whereat.agents.server import build
from whereat.protocol import client


def run() -> None:
    with client.connect() as daemon:
        with_web = "web" in daemon.hello["features"]
    build(_access, with_web).run()


def _roots(context: Context) -> ListRoots | ListRootsResult:
    capabilities = context.client_capabilities
    return ListRoots() if capabilities and capabilities.roots else ListRootsResult(roots=[])


def _access(listed: Annotated[ListRootsResult, Resolve(_roots)]) -> LocalAccess:
    paths = [unquote(urlsplit(str(root.uri)).path, errors="surrogateescape") for root in listed.roots]
    return LocalAccess(paths or [os.getcwd()])
