"""Hooks tell the daemon of git's work, and are never in git's way."""

import shutil
import subprocess
import sys

import pytest

from tests.harness import wait_until


@pytest.fixture(autouse=True)
def installed(checkout):
    checkout.whereat("hooks", "install")


def test_each_kind_of_operation_asks_for_an_index(checkout, listener):
    operations = [
        ("checkout", "-qb", "next"),
        ("commit", "--allow-empty", "-m", "next"),
        ("checkout", "main"),
        ("merge", "next"),
    ]
    for count, operation in enumerate(operations, 1):
        checkout.git(*operation)
        wait_until(lambda count=count: len(listener.requests) == count)

    assert listener.requests == [("index", {"root": str(checkout.root), "wait": "none"})] * 4


def test_a_linked_worktree_names_itself(checkout, listener, tmp_path):
    checkout.git("worktree", "add", str(tmp_path / "linked"))

    wait_until(lambda: listener.requests)
    assert listener.requests[0][1]["root"] == str(tmp_path / "linked")


def test_works_with_an_empty_path_and_a_repository_that_shadows_our_modules(checkout, listener):
    checkout.write("msgpack.py", "raise SystemExit")

    done = checkout.git("checkout", "-qb", "next", PATH="/nonexistent")

    assert (done.stdout, done.stderr) == ("", "")
    wait_until(lambda: listener.requests)


def test_a_hung_daemon_holds_up_one_notifier_and_never_git(checkout, listener):
    listener.answering.clear()

    said = [checkout.commit() for _ in range(10)]

    assert {done.stdout + done.stderr for done in said} == {""}
    wait_until(lambda: listener.connections)
    listener.answering.set()
    wait_until(lambda: listener.requests)
    assert listener.connections == 1


@pytest.mark.parametrize("gone", ["program", "home"])
def test_git_succeeds_in_silence_once_whereat_is_gone(checkout, gone):
    script = checkout.home / "data/hooks/notify.sh"
    script.write_text(script.read_text().replace(sys.executable, "/nonexistent/python"))
    if gone == "home":
        shutil.rmtree(checkout.home)

    done = checkout.git("checkout", "-qb", "next")

    assert (done.stdout, done.stderr) == ("", "")


def test_a_killed_notifier_does_not_silence_later_hooks(checkout, listener):
    (dead := subprocess.Popen(["true"])).wait()
    (checkout.home / f"data/hooks/{checkout.root.name}.pid").write_text(f"{dead.pid} {checkout.root}\n")

    checkout.commit()

    wait_until(lambda: listener.requests)


def test_a_rebase_of_200_commits_is_one_process_and_one_sync(checkout, listener):
    def commit(branch, name):
        return f"commit refs/heads/{branch}\ncommitter t <t@example.com> 0 +0000\ndata 1\nc\n{name}"

    def change(name):
        return f"M 644 inline {name}\ndata 1\nx\n"

    stream = commit("long", "from main^0\n" + change(0)) + "".join(
        commit("long", change(n)) for n in range(1, 200)
    )
    stream += commit("base", "from main^0\n" + change("base"))
    subprocess.run(["git", "fast-import", "--quiet"], cwd=checkout.root, input=stream, text=True, check=True)

    checkout.git("rebase", "base", "long")

    assert checkout.git("rev-list", "--count", "base..long").stdout == "200\n"
    wait_until(lambda: listener.requests and not checkout.notifiers())
    assert (listener.connections, len(listener.requests)) == (1, 1)


def test_starts_a_daemon_that_indexes_unasked_but_not_after_a_stop(checkout):
    (checkout.home / "config.toml").write_text('watcher = "none"\n[model]\nenabled = false\n')
    checkout.write("shop.py", "def rate(): ...\n")

    checkout.git("checkout", "-qb", "next")

    wait_until(lambda: list(checkout.home.rglob("content.db")))
    checkout.whereat("daemon", "stop")
    checkout.commit()
    wait_until(lambda: not checkout.notifiers())
    assert checkout.whereat("daemon", "status").returncode == 1
