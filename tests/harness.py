"""A real daemon and real repositories, for tests and benchmarks."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import textwrap
import threading
import time
from pathlib import Path
from unittest import mock

import psutil

from whereat.protocol import client, launch, places

PATIENT_MS = 120_000
_ENVIRONMENT_LOCK = threading.RLock()
GIT_ENVIRONMENT = {
    # CI runs some tests a second time, with `git3.config`.
    "GIT_CONFIG_GLOBAL": os.environ.get("TEST_GIT_CONFIG", os.devnull),
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "test",
    "GIT_AUTHOR_EMAIL": "test@example.com",
    "GIT_COMMITTER_NAME": "test",
    "GIT_COMMITTER_EMAIL": "test@example.com",
}


def wait_until(condition, seconds=120):
    """Return the condition's value once it is true."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
    return value


def split_files(text):
    """Several files from one string, in which `#- path` starts each."""
    parts = ("\n" + textwrap.dedent(text)).split("\n#- ")[1:]
    return {path: body.rstrip("\n") + "\n" for path, _, body in (part.partition("\n") for part in parts)}


def has_exited(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def _command_line(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


class Daemon:
    """The daemon of one home, which its first client starts. The model is off unless asked for."""

    # Is given the method and the answer of each call. Tests set it, and benchmarks do not pay for it.
    check_answer = None

    def __init__(self, home, model=False, **variables):
        self.home = Path(home)
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("WHEREAT_", "GIT_"))}
        own = {"WHEREAT_HOME": str(home)} | ({} if model else {"WHEREAT_MODEL_ENABLED": "false"})
        self.env = inherited | GIT_ENVIRONMENT | own | variables
        self._client = None

    @contextlib.contextmanager
    def environment(self):
        """A context in which this process is a client of this daemon."""
        with _ENVIRONMENT_LOCK, mock.patch.dict(os.environ, self.env, clear=True):
            yield

    @property
    def socket_path(self):
        with self.environment():
            return places.socket_path()

    @property
    def pid(self):
        return self.call("hello")["pid"]

    def connect(self):
        with self.environment():
            return client.connect()

    def call(self, method, **params):
        self._client = self._client or self.connect()
        answer = self._client.call(method, {key.rstrip("_"): value for key, value in params.items()})
        if Daemon.check_answer:
            Daemon.check_answer(method, answer)
        return answer

    def run(self, *arguments, cwd=None, **options):
        """Run the `whereat` command."""
        command = [sys.executable, "-P", "-m", "whereat", *map(str, arguments)]
        defaults = {"capture_output": True, "text": True, "env": self.env}
        return subprocess.run(command, cwd=cwd, **defaults | options)

    def configure(self, toml):
        self.home.mkdir(parents=True, exist_ok=True)
        (self.home / "config.toml").write_text(textwrap.dedent(toml))

    def start_confined(self, script="true", user=0):
        """Run the daemon in namespaces of its own, after a script that sets limits or mounts there."""
        self.home.mkdir(parents=True, exist_ok=True)
        unshare = ["unshare", "--user", f"--map-user={user}", f"--map-group={user}", "--mount"]
        if not shutil.which("unshare") or subprocess.run([*unshare, "true"], capture_output=True).returncode:
            import pytest

            pytest.skip("needs Linux's user namespaces")
        command = [*unshare, "sh", "-ec", f'{script}; exec "$0" -P -m whereat daemon run', sys.executable]
        process = subprocess.Popen(command, env=self.env, stderr=subprocess.DEVNULL)
        wait_until(lambda: process.poll() is not None or os.path.exists(self.socket_path))
        assert process.poll() is None
        return self

    def workers(self):
        children = psutil.Process(self.pid).children()
        return [child for child in children if "whereat.indexing.worker" in _command_line(child)]

    def kill(self):
        pid = self.pid
        os.kill(pid, signal.SIGKILL)
        self._hang_up()
        wait_until(lambda: has_exited(pid))

    def stop(self):
        self._hang_up()
        with self.environment():
            launch.stop()

    def _hang_up(self):
        if self._client:
            self._client.close()
        self._client = None

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()


class Repo:
    """A folder, as a user edits it and asks a daemon about it."""

    def __init__(self, path, daemon):
        self.path = Path(path).resolve()
        self.daemon = daemon

    def init(self, *options):
        self.path.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main", *options)
        return self

    def git(self, *arguments, check=True):
        command = ["git", "-C", self.path, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, env=self.daemon.env)
        assert not (check and done.returncode), done.stderr
        return os.fsdecode(done.stdout).strip()

    def write(self, files):
        """Save `{path: text or bytes}`, or one string for `split_files`. None deletes a file."""
        for name, content in (split_files(files) if isinstance(files, str) else files).items():
            path = self.path / name
            if content is None:
                with contextlib.suppress(FileNotFoundError):
                    path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def commit(self, files=None, message="change"):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self

    def call(self, method, **params):
        return self.daemon.call(method, **{"root": str(self.path), "wait_ms": PATIENT_MS} | params)

    def hits(self, method, **params):
        return self.call(method, **params)["results"]

    def paths(self, method, **params):
        return [hit["path"] for hit in self.hits(method, **params)]

    def run(self, *arguments, **options):
        return self.daemon.run(*arguments, **{"cwd": self.path} | options)

    @property
    def indexes(self):
        """The folder of this repository's indexes."""
        return Path(self.call("status", wait_ms=0)["folder"])

    def indexed_lines(self, **params):
        """All that the daemon holds, as `{(path, line number, text)}` without the empty lines."""
        answer = self.call("grep", pattern=".", limit=100_000, **params)
        assert (answer["pending"]["files"], answer["truncated"]) == (0, False)
        hits = answer["results"]
        return {(os.fsdecode(hit.get("path_bytes", hit["path"])), hit["line"], hit["text"]) for hit in hits}

    def true_lines(self):
        """The same, read from the files that git lists."""
        listed = self.git("ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
        files = [name for name in listed if (self.path / name).is_file()]
        return {
            (name, number, text)
            for name in files
            if (self.path / name).resolve() == self.path / name
            for number, text in enumerate((self.path / name).read_text().split("\n"), 1)
            if text
        }

    def assert_current(self):
        assert self.indexed_lines() == self.true_lines()

    def reason(self, path, **params):
        """Why a file is not indexed, or has text only."""
        return self.call("status", path=path, **params)["file"]["reason"]
