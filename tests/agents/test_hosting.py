"""The tools under a host other than stdio, which has names of its own and may be slow."""

import contextlib
import threading

import anyio
from anyio.from_thread import start_blocking_portal
from mcp import Client

from tests.agents.client import Agent
from tests.harness import wait_until
from whereat.agents.access import Repository
from whereat.agents.server import build


class Host:
    """Serves one repository as `acme/shop`. While `ready` is clear, it is as if still being indexed."""

    def __init__(self, repo):
        self.repo, self.offered = repo, Repository("acme/shop", str(repo.path), branch="main")
        self.ready, self.closed = threading.Event(), threading.Event()

    def call(self, method, params):
        if method == "status" and not self.ready.is_set():
            return {"files": 1, "pending": {"files": 3}}
        self.ready.wait()
        with self.repo.daemon.connect() as connection:
            return connection.call(method, params)

    def resolve(self, name):
        return self.offered

    def repositories(self):
        return [self.offered]

    def close(self):
        self.closed.set()


@contextlib.contextmanager
def agent_of(host):
    client = Client(build(lambda: host, with_web=False))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Agent(portal, client)


def test_reports_progress_and_shows_no_local_path(repo):
    host, reports = Host(repo.commit({"a.py": "def rate(): ...\n"})), []

    async def progress(done, total, message):
        reports.append((done, total))
        host.ready.set()

    with agent_of(host) as agent:
        result = agent.result("repository_context", progress=progress)

    assert reports == [(1, 4)]
    assert result.content[0].text.startswith("root acme/shop | main, commit ")
    assert str(repo.path) not in result.model_dump_json()


def test_a_cancelled_call_stops_its_requests(repo):
    host = Host(repo.commit())

    async def give_up(client):
        with anyio.CancelScope() as scope:

            async def cancel(*progress):
                scope.cancel()

            await client.call_tool("find_symbol", {"query": "rate"}, progress_callback=cancel)

    with agent_of(host) as agent:
        agent.portal.call(give_up, agent.client)
        wait_until(host.closed.is_set)
        host.ready.set()
