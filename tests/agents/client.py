"""Agents that talk to a real `whereat mcp` process: the SDK's client, and one with its own messages."""

import contextlib
import json
import subprocess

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
def agent_in(folder, daemon, roots=None, flags=(), **options):
    async def list_roots(context):
        return ListRootsResult(roots=[Root(uri=root.as_uri()) for root in roots])

    program, *arguments = launch_command.command()
    server = StdioServerParameters(
        command=program, args=[*arguments, "mcp", *flags], cwd=folder, env=daemon.env
    )
    client = Client(server, list_roots_callback=list_roots if roots else None, **options)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Agent(portal, client)


class Wire:
    """Sends what the SDK's client would not. `roots` is its answer to `roots/list`; None is silence."""

    def __init__(self, folder, daemon, *flags, roots=None):
        command = [*launch_command.command(), "mcp", *map(str, flags)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(command, cwd=folder, env=daemon.env, **pipes)
        self.roots, self.received, self._last_id = roots, [], 0

    def send(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def ask(self, method, **params):
        """The result, or else the error."""
        self._last_id += 1
        self.send(id=self._last_id, method=method, params=params)
        while (message := self.receive()).get("id") != self._last_id:
            assert "method" in message, "an answer to nothing that was asked"
            if message["method"] == "roots/list" and self.roots is not None:
                self.send(id=message["id"], **self.roots)
        return message.get("result", message.get("error"))

    def receive(self):
        self.received.append(json.loads(self.process.stdout.readline()))
        return self.received[-1]

    def greet(self, name="test", version="2025-06-18", **capabilities):
        client = {"name": name, "version": "1"}
        result = self.ask("initialize", protocolVersion=version, capabilities=capabilities, clientInfo=client)
        self.send(method="notifications/initialized")
        return result

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.__exit__(*exception)
