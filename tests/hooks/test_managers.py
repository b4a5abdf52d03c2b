"""The real husky, lefthook, pre-commit and Git LFS work beside our hooks, whichever comes first."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.e2e.programs import program
from tests.harness import wait_until

PRE_COMMIT = """\
repos:
- repo: local
  hooks:
  - {id: ran, name: ran, entry: touch ran, language: system, always_run: true, stages: [post-commit]}
"""


def run(checkout, *command):
    done = subprocess.run(
        command, cwd=checkout.root, env=checkout.environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


def hooks(checkout, *arguments):
    done = checkout.whereat("hooks", *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["installed"]


def theirs_runs(checkout):
    (checkout.root / "ran").unlink(missing_ok=True)
    assert "Traceback" not in checkout.commit().stderr
    return (checkout.root / "ran").exists()


def both_run(checkout, listener):
    wait_until(lambda: not checkout.notifiers())
    listener.requests.clear()
    return theirs_runs(checkout) and wait_until(lambda: listener.requests, seconds=30)


def traces(checkout):
    files = (path for path in checkout.root.rglob("*") if path.is_file())
    marked = [path for path in files if b"whereat's line" in path.read_bytes()]
    return marked + list(checkout.root.rglob("*.before-whereat"))


@pytest.mark.parametrize("linked", [False, True])
def test_husky(checkout, listener, linked):
    run(checkout, program("husky"))
    hook = checkout.write("shared.sh" if linked else ".husky/post-commit", "touch ran", mode=0o644)
    if linked:
        (checkout.root / ".husky/post-commit").symlink_to(hook)
    assert hooks(checkout, "install", "--force") and both_run(checkout, listener)
    hooks(checkout, "uninstall")
    assert (hook.read_text(), hook.stat().st_mode & 0o777, traces(checkout)) == ("touch ran", 0o644, [])
    assert theirs_runs(checkout)


@pytest.mark.parametrize("ours_first", [True, False])
@pytest.mark.parametrize("manager", ["lefthook", "pre-commit"])
def test_a_manager_that_sets_our_hook_aside(checkout, listener, manager, ours_first):
    if manager == "lefthook":
        checkout.write("lefthook.yml", "post-commit:\n  commands:\n    ran:\n      run: touch ran\n")
        install, uninstall = ([program("lefthook"), action] for action in ("install", "uninstall"))
    else:
        checkout.write(".pre-commit-config.yaml", PRE_COMMIT)
        start = [sys.executable, "-m", "pre_commit"]
        install, uninstall = ([*start, action, "-t", "post-commit"] for action in ("install", "uninstall"))
    if ours_first:
        hooks(checkout, "install")
    run(checkout, *install)
    assert theirs_runs(checkout)
    if manager == "pre-commit" or not ours_first:
        assert hooks(checkout, "install") and both_run(checkout, listener)
    hooks(checkout, "uninstall")
    assert (traces(checkout), theirs_runs(checkout)) == ([], True)
    run(checkout, *uninstall)
    assert not list(checkout.hooks.glob("post-commit*"))


@pytest.mark.parametrize("first", ["lfs", "ours", "ours, before there was LFS"])
def test_git_lfs(checkout, listener, first):
    lfs = Path(program("git-lfs"))
    if "before" in first:
        folders = (each for each in os.get_exec_path() if not Path(each, lfs.name).exists())
        path, checkout.environment["PATH"] = checkout.environment["PATH"], os.pathsep.join(folders)
        checkout.whereat("hooks", "install")
        checkout.environment["PATH"] = path
    if first != "lfs":
        assert hooks(checkout, "install")
        checkout.commit()
        wait_until(lambda: listener.requests, seconds=30)
    checkout.git("lfs", "install")
    theirs = (checkout.hooks / "post-commit").read_bytes()
    assert hooks(checkout, "install")
    checkout.git("lfs", "install")
    assert hooks(checkout, "status")

    # LFS's hook makes a lockable file read-only.
    checkout.git("lfs", "track", "--lockable", "*.bin")
    locked = checkout.write("a.bin", "large", mode=0o644)
    checkout.git("add", "-A")
    wait_until(lambda: not checkout.notifiers())
    listener.requests.clear()
    checkout.commit()
    assert wait_until(lambda: listener.requests, seconds=30) and not locked.stat().st_mode & 0o200
    hooks(checkout, "uninstall")
    assert (checkout.hooks / "post-commit").read_bytes() == theirs
