"""After any edit, with any watcher or none, the very next answer equals the tree."""

import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness import Repo
from whereat.protocol.requests.base import MAX_WAIT_MS


def test_each_way_to_save(tree):
    path = tree.path / "a.py"
    path.write_text("def two(): ...\n")
    assert tree.paths("symbols", query="two") == ["a.py", "pkg/b.py"]
    (tree.path / "a.py.tmp").write_text("def ten(): ...\n")
    (tree.path / "a.py.tmp").rename(path)
    tree.assert_current()
    path.unlink()
    path.write_text("def new(): ...\n")
    tree.assert_current()
    path.unlink()
    tree.assert_current()


def test_saves_within_one_tick_at_one_size_and_with_the_old_time(tree):
    path = tree.path / "a.py"
    before = path.stat()
    for number in range(30):
        path.write_text(f"def f{number:02}(): ...\n")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert [hit["name"] for hit in tree.hits("outline", path="a.py")] == [f"f{number:02}"]


def test_folders_that_move_are_followed_and_watched(tree, tmp_path):
    def step(edited):
        tree.assert_current()
        tree.write({edited: f"# edited {edited}\n", edited + ".new": "new\n"}).assert_current()

    (tree.path / "pkg").rename(tree.path / "lib")
    step("lib/sub/c.py")
    (tree.path / "lib").rename(tmp_path / "outside")
    (tmp_path / "outside/b.py").write_text("changed while away\n")
    step("a.py")
    (tmp_path / "outside").rename(tree.path / "pkg")
    step("pkg/sub/c.py")
    shutil.rmtree(tree.path / "pkg")
    tree.write({"pkg/sub/c.py": "made again\n", "x/y/z/deep.py": "filled at once\n"})
    step("x/y/z/deep.py")
    step("pkg/sub/c.py")


def test_two_folders_swap_names(tree):
    tree.write({"other/b.py": "other\n", "other/sub/c.py": "other c\n"}).assert_current()
    for old, new in (("pkg", "spare"), ("other", "pkg"), ("spare", "other")):
        (tree.path / old).rename(tree.path / new)
    tree.assert_current()
    tree.write({"pkg/sub/c.py": "one\n", "other/sub/c.py": "two\n"}).assert_current()


def test_a_file_and_a_folder_replace_each_other(tree):
    tree.write({"a.py": None}).write({"a.py/inner.txt": "inner\n"}).assert_current()
    shutil.rmtree(tree.path / "pkg")
    tree.write({"pkg": "a file now\n"}).assert_current()


def test_ignore_rules_are_gits_at_once(tree, tmp_path):
    tree.write({name: f"{name}\n" for name in ("x.log", "pkg/keep.log", "out/y.txt", "z.tmp", "w.bak")})
    steps = [
        lambda: tree.write({".gitignore": "*.log\nout/\n"}),
        lambda: tree.write({"pkg/.gitignore": "!keep.log\n"}),
        lambda: tree.write({"pkg/.gitignore": "!none.log\n"}),
        lambda: tree.write({".git/info/exclude": "*.tmp\n"}),
        lambda: tree.git("config", "core.excludesFile", tmp_path / "global"),
        lambda: (tmp_path / "global").write_text("*.bak\n"),
        lambda: tree.git("add", "-f", "x.log", "out/y.txt"),
        lambda: tree.write({"out/y.txt": "tracked, in an ignored folder\n", "out/other.txt": "ignored\n"}),
        lambda: tree.git("rm", "-qf", "--cached", "x.log"),
        lambda: tree.write({".gitignore": None}),
        lambda: tree.write({"out/other.txt": "counts again\n"}),
    ]
    for step in steps:
        step()
        tree.assert_current()
    assert tree.reason("z.tmp") == "ignored"


def test_a_write_through_another_hard_link(tree, tmp_path):
    (tmp_path / "elsewhere.py").write_text("before\n")
    os.link(tmp_path / "elsewhere.py", tree.path / "linked.py")
    tree.assert_current()
    (tmp_path / "elsewhere.py").write_text("after\n")
    tree.assert_current()
    tree.write({".gitignore": "*.bak\n"}).assert_current()
    for old, new in (("a.py", "twin.py"), ("pkg/b.py", "ignored.bak")):
        os.link(tree.path / old, tree.path / new)
        for text in ("through the new name\n", "and again\n"):
            tree.write({new: text}).assert_current()


def test_a_repository_made_in_a_tracked_folder_changes_nothing(tree):
    tree.git("init", "-q", "pkg")
    (tree.path / "pkg/new").mkdir()
    tree.assert_current()
    tree.write({"pkg/new/f.txt": "listed by git\n"}).assert_current()


def test_the_root_is_replaced_by_renaming_its_parent(each_daemon, tmp_path):
    first = Repo(tmp_path / "live/repo", each_daemon).init().commit({"a.py": "first\n"})
    Repo(tmp_path / "next/repo", each_daemon).init().commit({"b.py": "second\n"})
    first.assert_current()
    (tmp_path / "live").rename(tmp_path / "old")
    (tmp_path / "next").rename(tmp_path / "live")
    assert first.indexed_lines() == {("b.py", 1, "second")}
    first.write({"b.py": "third\n"}).assert_current()


def test_a_tracked_folder_that_becomes_a_link_is_not_followed(tree, tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/b.py").write_text("outside the root\n")
    shutil.rmtree(tree.path / "pkg")
    (tree.path / "pkg").symlink_to(tmp_path / "private")
    assert tree.indexed_lines() == {("a.py", 1, "def one(): ...")}


@pytest.mark.parametrize("hooks", [False, True])
def test_git_operations(tree, hooks, tmp_path):
    if hooks:
        assert tree.run("hooks", "install").returncode == 0
    tree.git("switch", "-qc", "side")
    tree.commit({"a.py": "def side(): ...\n", "side/new.py": "side\n"}).commit({"pkg/b.py": None})
    tree.git("clone", "-q", ".", tmp_path / "upstream")
    Repo(tmp_path / "upstream", tree.daemon).commit({"pulled.py": "pulled\n"})
    steps = [
        "switch -q main",
        {"a.py": "def main(): ...\n", "untracked.py": "untracked\n"},
        "stash -qu",
        "stash pop -q",
        "clean -qf",
        "commit -qam main",
        "merge side",
        "merge --abort",
        "cherry-pick side",
        "reset -q --hard HEAD~1",
        "rebase -X theirs side",
        "switch -q --detach side~1",
        "restore --source main .",
        "switch -qf side",
        f"pull -q --ff-only {tmp_path / 'upstream'}",
    ]
    for step in steps:
        tree.write(step) if isinstance(step, dict) else tree.git(*step.split(), check=step != "merge side")
        tree.assert_current()
        status = tree.call("status")
        assert status["commit"] == tree.git("rev-parse", "HEAD")
        assert status["branch"] == (tree.git("branch", "--show-current") or None)


def test_a_file_that_never_rests_holds_up_no_answer(tree):
    done = threading.Event()

    def write_log():
        with open(tree.path / "busy.log", "ab", buffering=0) as log:
            while not done.wait(0.001):
                log.write(b"one more line\n")

    def keep_asking():
        """Each of these looks puts a file that was just saved in doubt again."""
        with tree.daemon.connect() as client:
            while not done.is_set():
                client.call("symbols", {"root": str(tree.path), "query": "round", "wait_ms": 0})

    tree.write({"busy.log": "a line of a long log\n" * 20_000})
    with ThreadPoolExecutor() as pool:
        others = [pool.submit(write_log), pool.submit(keep_asking)]
        try:
            for number in range(20):
                tree.write({"a.py": f"def round_{number}(): ...\n"})
                assert tree.paths("symbols", query=f"round_{number}", wait_ms=MAX_WAIT_MS) == ["a.py"]
        finally:
            done.set()
    for other in others:
        other.result()
    tree.assert_current()
