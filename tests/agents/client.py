"""An agent: the SDK's client, talking to a real `whereat mcp` process."""

import contextlib

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.types import ListRootsResult, Root

from whereat.protocol import launch_command


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def result(self, tool, progress=None, **arguments):
        return self.portal.call(lambda: self.client.call_tool(tool, arguments, progress_callback=progress))

    def text(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert not result.is_error, result.content[0].text
        return result.content[0].text

    def data(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    def error(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert result.is_error, result.content[0].text
        return result.content[0].text


@contextlib.contextmanager
def agent_in(folder, daemon, roots=None, **options):
    async def list_roots(context):
        return ListRootsResult(roots=[Root(uri=root.as_uri()) for root in roots])

    program, *arguments = launch_command.command()
    server = StdioServerParameters(command=program, args=[*arguments, "mcp"], cwd=folder, env=daemon.env)
    client = Client(server, list_roots_callback=list_roots if roots else None, **options)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Agent(portal, client)
