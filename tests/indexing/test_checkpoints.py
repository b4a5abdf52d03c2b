"""After a clean stop a tree goes on from its checkpoint, unless its list of files may have changed."""

import os
import time

import apsw
import pytest

from tests.harness import wait_until
from whereat.settings import Settings
from whereat.sources.checkpoint import Checkpoint
from whereat.sources.git import Git
from whereat.sources.rules import Rules
from whereat.sources.tree import Tree

FILES = {".gitignore": "out/\n", "a.py": "a\n", "pkg/.gitignore": "x\n", "pkg/b.py": "b\n", "out/c.py": "c\n"}
OUTDATING = {
    "a new file": lambda repo: repo.write({"pkg/new.py": "new\n"}),
    "a deleted file": lambda repo: repo.write({"pkg/b.py": None}),
    "an ignore file": lambda repo: repo.write({"pkg/.gitignore": "y\n"}),
    "git's own excludes": lambda repo: repo.write({".git/info/exclude": "*.py\n"}),
    "git's index": lambda repo: repo.git("add", "-f", "out/c.py"),
}


def settle(repo):
    """Only a stamp that is older than the clock's tick is trusted."""
    times = [os.lstat(path).st_ctime_ns for path in (repo.path, *repo.path.rglob("*"))]
    tick = 0.06 if all(each % 10_000_000 for each in times) else 2.2
    wait_until(lambda: time.time() - max(times) / 1e9 > tick)


def tree_of(repo, **settings):
    return Tree(str(repo.path), Git(str(repo.path)), Rules(Settings(**settings)), lambda: None)


def read_all(tree):
    for path in tree.changes():
        tree.identify(path)


def closed(tree):
    checkpoint = tree.checkpoint()
    tree.watcher.close()
    return checkpoint and Checkpoint.unpacked(checkpoint.packed())


@pytest.fixture
def repo(new_repo):
    made = new_repo(FILES).write({".git/info/exclude": ""})
    settle(made)
    return made


@pytest.mark.parametrize("watcher", ["auto", "watchdog"])
def test_only_the_files_that_were_written_are_read_again(repo, watcher):
    read_all(first := tree_of(repo, watcher=watcher))
    settle(repo.write({"pkg/later.py": "later\n"}))
    read_all(first)
    checkpoint = closed(first)
    repo.write({"a.py": "changed\n", "out/d.py": "ignored\n"})

    second = tree_of(repo, watcher=watcher)
    assert second.resume(checkpoint, first.stamps) == {"a.py"}
    assert second.listed == first.listed
    second.identify("a.py")
    repo.write({"pkg/new.py": "new\n"})
    assert second.changes() - {"a.py"} == {"pkg/new.py"}
    second.watcher.close()


@pytest.mark.parametrize("change", [*OUTDATING, "the settings"])
def test_a_checkpoint_is_not_used_after_a_change_of(repo, change):
    read_all(first := tree_of(repo))
    checkpoint = closed(first)
    OUTDATING.get(change, id)(repo)
    second = tree_of(repo, **({} if change in OUTDATING else {"exclude": ["a.py"]}))
    assert second.resume(checkpoint, first.stamps) is None
    listed = repo.git("ls-files", "--cached", "--others", "--exclude-standard").split("\n")
    assert second.changes() == set(listed)
    second.watcher.close()


def test_a_change_that_was_not_followed_leaves_no_checkpoint(repo):
    read_all(tree := tree_of(repo))
    repo.write({"pkg/new.py": "new\n"})
    assert closed(tree) is None


def test_a_daemon_resumes_and_survives_a_damaged_checkpoint(new_daemon, new_repo, tmp_path):
    repo = new_repo(FILES | {"linked.py": "one\n", "picture": b"\0\1"}, daemon=new_daemon())
    os.link(repo.path / "linked.py", tmp_path / "other-name")
    settle(repo)
    lines, [file] = repo.indexed_lines(), (repo.indexes / "worktrees").glob("*.db")
    stored = "SELECT count(*) FROM meta WHERE key = 'checkpoint'"
    repo.daemon.stop()
    db = apsw.Connection(str(file))
    assert db.execute(stored).get == 1

    repo.write({"a.py": "changed\n"})
    assert repo.indexed_lines() ^ lines == {("a.py", 1, "a"), ("a.py", 1, "changed")}
    assert (repo.call("status")["analyzed"], repo.reason("picture")) == (1, "binary")
    assert db.execute(stored).get == 0
    (tmp_path / "other-name").write_text("two\n")
    assert ("linked.py", 1, "two") in (lines := repo.indexed_lines())
    repo.daemon.stop()

    db.execute("UPDATE meta SET value = substr(value, 1, 40) WHERE key = 'checkpoint'")
    assert (db.changes(), repo.indexed_lines()) == (1, lines)


def test_the_first_answer_after_a_restart_counts_the_vectors_that_are_lacking(new_daemon, new_repo):
    functions = "".join(f"def glaze_{n}():\n    return 'a coat of colour, number {n}'\n" for n in range(99))
    repo = new_repo({"a.py": functions}, daemon=new_daemon(model=True))
    repo.daemon.configure("vector_budget = 0")
    repo.call("index", wait="all")
    [file] = (repo.indexes / "worktrees").glob("*.db")
    db = apsw.Connection(str(file))
    wait_until(lambda: db.execute("SELECT value FROM meta WHERE key = 'note:covered'").get)
    repo.daemon.stop()
    assert repo.call("symbols", query="glaze")["pending"]["vectors"] == 0
    repo.daemon.stop()
    repo.daemon.configure("")
    assert repo.call("symbols", query="glaze")["pending"]["vectors"] > 0
