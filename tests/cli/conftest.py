"""The shop, and a way to run the command on a terminal."""

import contextlib
import os
import pty
import subprocess
import termios

import pytest

from tests.shop import make_shop
from whereat.protocol import launch_command


@pytest.fixture(scope="module")
def shop(tmp_path_factory, daemon):
    return make_shop(tmp_path_factory.mktemp("shop"), daemon)


@pytest.fixture
def on_terminal():
    """Runs a command with a terminal as its stdout and stderr, and returns all that it wrote there."""

    def run(repo, *arguments, size=(0, 0), **variables):
        inherited = {name: value for name, value in repo.daemon.env.items() if name != "NO_COLOR"}
        ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, size)
        command = [*launch_command.command(), *arguments]
        environment = inherited | {"TERM": "xterm"} | variables
        with subprocess.Popen(command, cwd=repo.path, env=environment, stdout=theirs, stderr=theirs):
            os.close(theirs)
            written = b""
            with contextlib.suppress(OSError):
                while data := os.read(ours, 65536):
                    written += data
        os.close(ours)
        return written.decode().replace("\r\n", "\n")

    return run
