"""A real `whereat gateway run`, and its operator's commands."""

import contextlib
import io
import json
import subprocess
import sys
from unittest import mock

import httpx
import httpx2
import tomlkit
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.agents.client import Agent
from tests.harness import Daemon, wait_until
from whereat.cli.main import main
from whereat.protocol.replacing import replace_file


def bearer(key):
    return {"Authorization": f"Bearer {key}"} if key else {}


def launch(home, *arguments, cwd=None):
    """Start a command that serves, and return it with the address that it prints."""
    with open(home.home / "stderr", "a") as log:
        command = [sys.executable, "-P", "-m", "whereat", *map(str, arguments)]
        process = subprocess.Popen(
            command, env=home.env, cwd=cwd, stdout=subprocess.PIPE, stderr=log, text=True
        )
    with process.stdout:
        url = process.stdout.readline().strip()
    assert url, (home.home / "stderr").read_text()
    return process, url


class Gateway(Daemon):
    """A home with a gateway. Its `[pool]` is always given, so that no provider is left at its default."""

    def __init__(self, home, pool, model=False, variables=(), **settings):
        super().__init__(home, model, **dict(variables))
        self.tables = {"pool": pool, "gateway": {"git_hosts": ["127.0.0.1"], **settings}}
        self._save(self.tables)
        self.process = self.http = None

    def _save(self, tables):
        replace_file(str(self.home / "config.toml"), tomlkit.dumps(tables).encode())

    @contextlib.contextmanager
    def settings(self, pool=None, **gateway):
        self._save({"pool": pool or self.tables["pool"], "gateway": self.tables["gateway"] | gateway})
        try:
            yield
        finally:
            self._save(self.tables)

    def start(self, *options, verify=True):
        self.process, self.url = launch(self, "gateway", "run", "--port", 0, *options)
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False, verify=verify)
        return self

    def command(self, *arguments, stdin=""):
        """`whereat gateway … --json`, in this process, which spares the imports."""
        stdout = io.TextIOWrapper(io.BytesIO())
        with (
            self.environment(),
            contextlib.redirect_stdout(stdout),
            mock.patch("sys.stdin", io.StringIO(stdin)),
        ):
            main(["gateway", *map(str, arguments), "--json"])
        stdout.flush()
        return json.loads(stdout.buffer.getvalue())

    def key(self, namespace, *options):
        return self.command("key", "create", "--namespace", namespace, *options)["key"]

    def add(self, repo, namespace, name, *options):
        return self.command(
            "repo", "add", repo.path.as_uri(), "--namespace", namespace, "--name", name, *options
        )

    def post(self, key, method, **params):
        return self.http.post(f"/v1/{method}", json=params, headers=bearer(key))

    def ask(self, key, method, **params):
        response = self.post(key, method, **params)
        assert response.status_code == 200, response.text
        return response.json()

    def paths(self, key, pattern, repository=None):
        answer = self.ask(key, "grep", pattern=pattern, repository=repository, wait_ms=60_000)
        return [hit["path"] for hit in answer["results"]]

    def state(self, key, name):
        return next(each for each in self.ask(key, "repositories")["results"] if each["name"] == name)

    def wait_for(self, key, name, repo):
        """Until every branch is ready at its tip."""
        lines = repo.git("for-each-ref", "--format=%(refname:short) %(objectname) ready", "refs/heads")
        wanted = {tuple(line.split()) for line in lines.split("\n")}
        wait_until(
            lambda: (
                wanted == {(b["name"], b["commit"], b["state"]) for b in self.state(key, name)["branches"]}
            )
        )

    @contextlib.contextmanager
    def agent(self, key, route="/mcp", headers=None, **options):
        http = httpx2.AsyncClient(headers=bearer(key) | (headers or {}), trust_env=False, timeout=120)
        client = Client(streamable_http_client(self.url + route, http_client=http), **options)
        with (
            start_blocking_portal() as portal,
            portal.wrap_async_context_manager(http),
            portal.wrap_async_context_manager(client),
        ):
            yield Agent(portal, client)

    def kill(self):
        self.process.kill()
        self.stop()

    def stop(self):
        if self.process:
            self.http.close()
            self.process.terminate()
            self.process.wait(60)

    def stored_bytes(self):
        files = [file for file in self.home.rglob("*") if file.name != "config.toml"]
        found = b""
        for file in files:
            with contextlib.suppress(OSError):
                found += file.read_bytes()
        return found
