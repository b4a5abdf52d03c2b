"""What reaches a terminal, a pipe and stderr."""

import base64
import json
import os
import signal
import subprocess

import psutil
import pytest

from tests.harness import Repo, wait_until
from whereat.protocol import launch_command

EVIL = "\x1b]0;title\x07\x1b[2J\x9b\u202e"


def test_a_terminal_gets_groups_and_colour_unless_told_not_to(shop, on_terminal):
    assert "\x1b[1;31mtax_rate\x1b[0m" in on_terminal(shop, "def", "tax_rate")
    assert on_terminal(shop, "grep", "class|total", "-A1", "-g", "shop/cart.py", "-n3", NO_COLOR="1") == (
        "shop/cart.py\n"
        " 4  class Basket:\n"
        " 5      def total(self, country):\n"
        " 6          return sum(self.prices) * (1 + tax_rate(country))\n"
        " 9  class GiftBasket(Basket):\n"
        "10      def total(self, country):\n"
        "note: There is more. Raise -n, or go on with --offset 3.\n"
    )


@pytest.mark.parametrize(
    "command",
    ["grep needle", "search needle", "symbols needle", "context needle", "map", "get", "outline", "status"],
)
def test_escape_codes_stay_text(repo, on_terminal, command):
    name = f"{EVIL}\n/a.py"
    repo.commit({name: f'def needle(x="{EVIL}"):\n    "{EVIL}"\n'})
    arguments = [*command.split(), *([name] if command in ("get", "outline", "status") else [])]

    for written in (repo.run(*arguments).stdout, on_terminal(repo, *arguments, NO_COLOR="1")):
        assert r"\x1b]0;title\x07" in written
        assert not set(written) & set("\x1b\x07\x9b\u202e")


def test_a_path_that_is_not_utf8_keeps_its_bytes(daemon, tmp_path):
    repo = Repo(tmp_path / os.fsdecode(b"r\xe9po"), daemon).init()
    repo.write({os.fsdecode(b"caf\xe9.py"): "def thé(): ...\n"})

    done = repo.run("symbols", "thé", text=False, env=repo.daemon.env | {"LC_ALL": "C"})
    hit = json.loads(repo.run("symbols", "thé", "--json").stdout)["results"][0]

    assert done.stdout == b"caf\xe9.py:1:5: " + "def thé(): ...\n".encode()
    assert base64.b64decode(hit["path_bytes"]) == b"caf\xe9.py"
    assert repo.run("get", os.fsdecode(b"caf\xe9.py")).stdout == "def thé(): ...\n"


def test_notes_say_what_an_answer_lacks(shop):
    assert "Ranked by words alone" in shop.run("search", "hash a password").stderr
    assert "Nothing matches well" in shop.run("search", "tea on the moons of distant planets").stderr
    refused = shop.run("search", "qwkejh zxcmn", "--cut", "calibrated").stderr
    assert refused.count("Nothing matches well") == 1
    assert "--everywhere" not in refused
    assert shop.run("symbols", "tax_rate").stderr == ""
    other = shop.run("symbols", "tax_rate", env=shop.daemon.env | {"WHEREAT_WATCHER": "none"})
    assert "another WHEREAT_WATCHER" in other.stderr


def test_waits_for_a_first_index_unless_told_not_to(repo):
    repo.write({f"m{n}.py": f"def only_{n}_here(): ...\n" * 50 for n in range(400)})

    assert "still being indexed" in repo.run("symbols", "only", "--wait-ms", "0").stderr
    assert len(repo.run("grep", "only_", "-n", "100000").stdout.splitlines()) == 400 * 50


def test_a_closed_pipe_ends_it_quietly(repo):
    repo.write({"big.txt": "needle\n" * 20_000})
    command = [*launch_command.command(), "grep", "needle", "-n", "20000"]

    with subprocess.Popen(
        command, cwd=repo.path, env=repo.daemon.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert process.stdout.readline() == b"big.txt:1:1: needle\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_ctrl_c_ends_it_quietly(new_daemon):
    daemon = new_daemon()
    os.kill(pid := daemon.pid, signal.SIGSTOP)
    try:
        with subprocess.Popen(
            [*launch_command.command(), "status"],
            env=daemon.env,
            stderr=subprocess.PIPE,
            # A shell's background job ignores Ctrl-C, and so would its children.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            wait_until(lambda: psutil.Process(process.pid).net_connections("unix"))
            process.send_signal(signal.SIGINT)
            assert (process.stderr.read(), process.wait()) == (b"", 130)
    finally:
        os.kill(pid, signal.SIGCONT)


def test_a_query_imports_nothing_heavy(shop):
    timed = shop.run("symbols", "tax_rate", env=shop.daemon.env | {"PYTHONPROFILEIMPORTTIME": "1"})

    imported = {line.rpartition("|")[2].strip() for line in timed.stderr.splitlines()}
    assert "msgpack" in imported
    assert imported.isdisjoint({"typing", "dataclasses", "pathlib", "json", "rich", "shutil", "subprocess"})
