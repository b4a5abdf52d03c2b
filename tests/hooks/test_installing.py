"""The user's own hooks run as before, and come back byte for byte."""

import json
import os
import sys

import pytest

from tests.harness import wait_until

RECORD = 'echo "${0##*/} $1 $(wc -l | tr -d " ")" >> ran\n'
PYTHON = """import os, sys
open("ran", "a").write(f"{os.path.basename(sys.argv[0])} {sys.argv[1]} {len(sys.stdin.readlines())}\\n")
sys.exit(open(os.path.join(os.path.dirname(sys.argv[0]), "status")).read() == "1")
"""
THEIRS = {
    "exit": f"#!/bin/sh -e\n{RECORD}wait\nexit 1",
    "exec": f"#!/usr/bin/env bash\nset -eu\n{RECORD}exec false\n",
    "no shebang": f"{RECORD}exit 1\n",
    "python": f"#!{sys.executable}\n{PYTHON}",
    "python through sh": f"#!/bin/sh\n'''exec' {sys.executable} \"$0\" \"$@\"\n' '''\n{PYTHON}",
}


def snapshot(checkout):
    return {
        path: (
            path.lstat().st_mode,
            os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes(),
        )
        for path in checkout.root.rglob("*")
        if "hooks" in str(path.relative_to(checkout.root))
    }


@pytest.mark.parametrize("kind", [*THEIRS, "link"])
def test_their_hook_keeps_its_name_arguments_stdin_and_status(checkout, listener, kind):
    checkout.write(".git/hooks/status", "1")
    for name in ("post-checkout", "post-rewrite"):
        if kind == "link":
            checkout.write("tracked-hooks/all", THEIRS["exit"])
            (checkout.hooks / name).symlink_to("../../tracked-hooks/all")
        else:
            checkout.write(f".git/hooks/{name}", THEIRS[kind])
    before, head = snapshot(checkout), checkout.git("rev-parse", "HEAD").stdout.strip()

    for _ in range(2):
        assert checkout.whereat("hooks", "install").returncode == 0
    switched = checkout.git("checkout", "-qb", "next", check=False)
    wait_until(lambda: listener.requests)
    checkout.commit("--amend")

    assert (switched.returncode, switched.stderr) == (1, "")
    assert (checkout.root / "ran").read_text() == f"post-checkout {head} 0\npost-rewrite amend 1\n"
    assert checkout.whereat("hooks", "uninstall").returncode == 0
    assert snapshot(checkout) == before


def test_install_twice_then_uninstall_leaves_nothing(checkout):
    checkout.write(".git/hooks/post-merge", "#!/bin/sh\n")
    before = snapshot(checkout)

    checkout.whereat("hooks", "install")
    once = snapshot(checkout)
    checkout.whereat("hooks", "install")
    assert snapshot(checkout) == once
    assert json.loads(checkout.whereat("hooks", "status", "--json").stdout)["installed"]

    checkout.whereat("hooks", "uninstall")
    assert snapshot(checkout) == before
    assert not json.loads(checkout.whereat("hooks", "status", "--json").stdout)["installed"]


def test_a_hook_that_was_switched_off_stays_off(checkout, listener):
    checkout.write(".git/hooks/post-commit", "#!/bin/sh\ntouch ran\n", mode=0o644)

    checkout.whereat("hooks", "install")
    checkout.commit()

    wait_until(lambda: listener.requests)
    assert not (checkout.root / "ran").exists()


def test_a_link_to_another_hook_runs_that_ones_line(checkout):
    checkout.write(".git/hooks/post-merge", "#!/bin/sh\ntouch ran\n")
    (checkout.hooks / "post-checkout").symlink_to("post-merge")
    before = snapshot(checkout)

    assert json.loads(checkout.whereat("hooks", "install", "--json").stdout)["installed"]
    checkout.whereat("hooks", "uninstall")

    assert snapshot(checkout) == before


def test_a_hook_that_cannot_be_set_aside_is_refused_whole(checkout):
    checkout.write(".git/hooks/post-merge", THEIRS["python"])
    (checkout.hooks / "pre-push").symlink_to("post-merge")
    before = snapshot(checkout)

    done = checkout.whereat("hooks", "install")

    assert done.returncode == 2
    assert "pre-push links to it" in done.stderr
    assert snapshot(checkout) == before


def test_lines_that_the_user_adds_to_our_hook_are_kept(checkout):
    checkout.whereat("hooks", "install")
    with open(checkout.hooks / "post-commit", "a") as hook:
        hook.write("make tags\n")

    checkout.whereat("hooks", "uninstall")

    assert (checkout.hooks / "post-commit").read_text() == "#!/bin/sh\nmake tags\n"


def test_finds_its_hook_after_pre_commit_has_renamed_it(checkout):
    checkout.whereat("hooks", "install")
    (checkout.hooks / "post-commit").rename(checkout.hooks / "post-commit.legacy")
    theirs = checkout.write(".git/hooks/post-commit", "#!/usr/bin/env bash\n# pre-commit\n")

    checkout.whereat("hooks", "install")
    assert theirs.read_text() == "#!/usr/bin/env bash\n# pre-commit\n"
    checkout.whereat("hooks", "uninstall")
    assert not (checkout.hooks / "post-commit.legacy").exists()


@pytest.mark.parametrize("kind", ["tracked", "global", "husky", "linked folder"])
def test_shared_hooks_are_left_alone_and_the_line_is_printed(checkout, listener, kind):
    hook = checkout.write(
        ".husky/post-commit" if kind == "husky" else "team-hooks/post-commit", "#!/bin/sh\n"
    )
    if kind == "linked folder":
        checkout.hooks.rename(checkout.root / ".git/samples")
        checkout.hooks.symlink_to("../team-hooks")
    elif kind == "husky":
        checkout.write(".husky/_/post-commit", '#!/bin/sh\nsh -e "${0%/*}/../post-commit"\n')
        checkout.git("config", "core.hooksPath", ".husky/_")
    else:
        checkout.git(
            "config", *(["--global"] if kind == "global" else []), "core.hooksPath", str(hook.parent)
        )

    done = checkout.whereat("hooks", "install")

    assert f"{hook.parent} may be tracked or shared" in done.stderr
    assert hook.read_text() == "#!/bin/sh\n"
    assert not hook.with_name("post-merge").exists()
    hook.write_text(edited := f"#!/bin/sh\n{done.stdout.splitlines()[-1]}\n")
    checkout.commit()
    wait_until(lambda: listener.requests)
    checkout.whereat("hooks", "uninstall")
    assert hook.read_text() == edited


def test_shared_hooks_are_edited_when_asked(checkout):
    hook = checkout.write("team-hooks/post-commit", "#!/bin/sh\n")
    checkout.git("config", "core.hooksPath", "team-hooks")
    before = snapshot(checkout)

    checkout.whereat("hooks", "install", "--force")
    assert "whereat" in hook.read_text()
    checkout.whereat("uninstall")
    assert snapshot(checkout) == before


def test_outside_a_repository_says_what_to_do(checkout):
    done = checkout.whereat("hooks", "install", "-C", str(checkout.home))

    assert done.returncode == 2
    assert "inside a git repository" in done.stderr
