"""Git as it is set up on people's machines: strict about owners and bare repositories, with other formats."""

import os
import shutil

import psutil
import pytest

from tests.harness import Repo, wait_until
from whereat.protocol.errors import WhereatError

OLD, NEW = {("a.py", 1, "old")}, {("a.py", 1, "new")}


def by_variables(key, value):
    return {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": key, "GIT_CONFIG_VALUE_0": value}


def test_a_bare_root_works_though_git_wants_it_named(new_daemon, new_repo, tmp_path):
    origin = new_repo({"a.py": "old\n"}, new_daemon(**by_variables("safe.bareRepository", "explicit")))
    origin.git("clone", "-q", "--bare", ".", tmp_path / "bare.git")
    bare = Repo(tmp_path / "bare.git", origin.daemon)
    assert (bare.indexed_lines(), bare.run("hooks", "status").returncode) == (OLD, 0)


@pytest.mark.skipif(os.getuid() != 0, reason="only root can give a repository away")
def test_a_safe_directory_that_a_variable_gives_holds_and_nothing_else_does(new_daemon, new_repo):
    repo = new_repo({"a.py": "old\n"})
    for path in (repo.path, repo.path / ".git"):
        os.chown(path, 12345, 12345)
    with pytest.raises(WhereatError, match="dubious ownership"):
        repo.call("status")
    trusted = Repo(repo.path, new_daemon(**by_variables("safe.directory", str(repo.path))))
    assert trusted.indexed_lines() == trusted.indexed_lines(branch="main") == OLD


@pytest.mark.parametrize("option", ["--object-format=sha256", "--ref-format=reftable"])
def test_a_query_starts_no_git_and_still_follows_every_ref(new_daemon, tmp_path, option):
    calls, wrapper = tmp_path / "calls", tmp_path / "bin/git"
    wrapper.parent.mkdir()
    wrapper.write_text(f'#!/bin/sh\necho "$*" >>{calls}\nexec {shutil.which("git")} "$@"\n')
    wrapper.chmod(0o755)
    repo = Repo(tmp_path / "repo", new_daemon(PATH=f"{wrapper.parent}:{os.environ['PATH']}"))
    repo.path.mkdir()
    if not repo.git("init", "-b", "main", option, check=False):
        pytest.skip("needs git 2.45")
    repo.commit({"a.py": "old\n"}).commit({"a.py": "new\n"})
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
    repo.git("worktree", "add", "-q", tmp_path / "linked")
    linked, names = Repo(tmp_path / "linked", repo.daemon), ("main", "origin", "HEAD", "main~0")

    def starts_no_git():
        calls.write_text("")
        assert repo.indexed_lines() == linked.indexed_lines() == NEW
        assert all(repo.indexed_lines(branch=name) == NEW for name in names)
        return not calls.read_text()

    wait_until(starts_no_git, seconds=30)
    linked.git("switch", "-q", "--detach", "HEAD~1")
    assert (linked.call("status")["branch"], linked.indexed_lines(branch="HEAD")) == (None, OLD)
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD~1")
    assert repo.indexed_lines(branch="origin") == OLD
    repo.git("pack-refs", "--all")
    assert repo.indexed_lines(branch="main") == NEW
    repo.git("reset", "-q", "--hard", "HEAD~1")
    repo.git("pack-refs", "--all")
    assert all(repo.indexed_lines(branch=name) == OLD for name in names)


@pytest.mark.parametrize("asked", [True, False])
def test_packs_that_git_gc_deleted_are_let_go(new_daemon, new_repo, asked):
    repo = new_repo({"a.py": "old\n"}, new_daemon(WHEREAT_IDLE_SECONDS="3600" if asked else "0.2"))
    repo.git("gc", "-q")
    assert repo.commit({"a.py": "new\n"}).indexed_lines(branch="HEAD~1") == OLD
    # A subscriber keeps the root loaded.
    repo.call("subscribe")
    packs = {path.stem for path in repo.path.glob(".git/objects/pack/*.pack")}
    repo.git("gc", "-q")
    if asked:
        assert repo.indexed_lines(branch="main") == NEW
    process = psutil.Process(repo.daemon.pid)

    def held():
        maps = getattr(process, "memory_maps", list)()
        return [file.path for file in (*maps, *process.open_files()) if any(p in file.path for p in packs)]

    wait_until(lambda: not held(), seconds=30)
