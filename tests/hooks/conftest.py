"""A real repository to put hooks in, and a listener in the daemon's place that counts what they send."""

import os
import shutil
import socketserver
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest

from tests.harness import GIT_ENVIRONMENT
from whereat.protocol import VERSION, framing

GIT = shutil.which("git")


class Checkout:
    def __init__(self, root, home):
        self.root, self.home, self.hooks = root, home, root / ".git/hooks"
        self.environment = {"HOME": str(root.parent), "PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        root.mkdir()
        (root.parent / ".gitconfig").write_text(Path(GIT_ENVIRONMENT["GIT_CONFIG_GLOBAL"]).read_text())
        self.git("init", "-q", "-b", "main")
        self.git("config", "user.name", "test")
        self.git("config", "user.email", "test@example.com")
        self.git("config", "gc.auto", "0")
        self.commit()

    def git(self, *arguments, check=True, **variables):
        """Git never has WHEREAT_HOME, as in a GUI."""
        environment = self.environment | variables
        return subprocess.run(
            [GIT, *arguments],
            cwd=self.root,
            env=environment,
            capture_output=True,
            text=True,
            check=check,
            timeout=60,
        )

    def commit(self, *options):
        return self.git("commit", "-q", "--allow-empty", "-m", "change", *options)

    def whereat(self, *arguments):
        environment = self.environment | {"WHEREAT_HOME": str(self.home)}
        command = [sys.executable, "-m", "whereat", *arguments]
        return subprocess.run(command, cwd=self.root, env=environment, capture_output=True, text=True)

    def write(self, path, text, mode=0o755):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        file.chmod(mode)
        return file

    def notifiers(self):
        """The claims of the notifiers that have yet to send."""
        return list(self.home.glob("data/hooks/*.pid"))


class Listener(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True

    def __init__(self, path):
        super().__init__(str(path), Conversation)
        self.requests, self.connections, self.answering = [], 0, threading.Event()
        self.answering.set()


class Conversation(socketserver.BaseRequestHandler):
    def handle(self):
        self.server.connections += 1
        self.server.answering.wait()
        unpacker = framing.unpacker()
        while data := self.request.recv(65536):
            unpacker.feed(data)
            for _, number, method, (params,) in unpacker:
                if method != "hello":
                    self.server.requests.append((method, params))
                self.request.sendall(framing.pack([framing.RESPONSE, number, None, {"version": VERSION}]))


@pytest.fixture
def checkout(tmp_path):
    # Short enough to hold the socket, and with a name that a shell could misread.
    with tempfile.TemporaryDirectory(prefix="it's $(a) ", dir="/tmp", ignore_cleanup_errors=True) as home:
        checkout = Checkout(tmp_path / "my repo", Path(home).resolve())
        yield checkout
        checkout.whereat("daemon", "stop")


@pytest.fixture
def listener(checkout):
    (checkout.home / "run").mkdir(mode=0o700)
    with Listener(checkout.home / "run/daemon.sock") as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.answering.set()
        server.shutdown()
