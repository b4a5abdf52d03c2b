"""The watcher starts work early, costs nothing for ignored files, and survives its limits."""

import os
import signal
import sys
import time
from pathlib import Path

import apsw
import pytest

from tests.harness import Repo, wait_until
from whereat.settings import Settings
from whereat.sources.git import Git
from whereat.sources.portable_watcher import Watchdog
from whereat.sources.rules import Rules
from whereat.sources.tree import Tree

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="inotify is Linux's")


def stored_symbols(indexes):
    store = apsw.Connection(str(indexes / "content.db"), flags=apsw.SQLITE_OPEN_READONLY)
    return {name for (name,) in store.execute("SELECT name FROM symbols")}


def watches(daemon):
    infos = Path(f"/proc/{daemon.pid}/fdinfo").iterdir()
    return sum(info.read_text().count("inotify wd:") for info in infos if info.exists())


def test_a_save_is_analysed_before_any_request(tree):
    if tree.daemon.env["WHEREAT_WATCHER"] == "none":
        assert tree.call("status")["watcher"] == "none"
        return
    indexes = tree.indexes
    tree.write({"pkg/b.py": "def unasked(): ...\n"})
    wait_until(lambda: "unasked" in stored_symbols(indexes))


@linux_only
def test_ignored_files_get_no_watch_and_no_work(new_daemon, new_repo):
    repo = new_repo({".gitignore": "build/\n", "src/a.py": "a\n"}, daemon=new_daemon())
    before = repo.call("status")["analyzed"], watches(repo.daemon)
    for folder in range(100):
        (repo.path / f"build/{folder}").mkdir(parents=True)
        for file in range(500):
            os.close(os.open(repo.path / f"build/{folder}/{file}.o", os.O_CREAT))
    repo.assert_current()
    assert (repo.call("status")["analyzed"], watches(repo.daemon)) == before


@linux_only
def test_an_overflowing_queue_brings_one_rescan(new_daemon, new_repo):
    repo = new_repo({".gitignore": "*.o\n", "a.py": "before\n"}, daemon=new_daemon())
    repo.write({"0.o": "", "1.o": ""}).assert_current()
    pid = repo.daemon.pid
    os.kill(pid, signal.SIGSTOP)
    for number in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())):
        os.utime(repo.path / f"{number % 2}.o")
    repo.write({"a.py": "after the overflow\n", "new/b.py": "unseen\n"})
    os.kill(pid, signal.SIGCONT)
    repo.assert_current()
    repo.write({"new/b.py": "watched\n"}).assert_current()
    assert repo.call("status")["watcher"] == "inotify"


@pytest.mark.parametrize(
    ("limit", "value", "named"),
    [("max_inotify_watches", 3, "max_user_watches"), ("max_inotify_instances", 0, "max_user_instances")],
)
def test_running_out_of_watches_means_polling_and_doctor_names_the_limit(
    new_daemon, new_repo, limit, value, named
):
    daemon = new_daemon().start_confined(f"echo {value} > /proc/sys/user/{limit}")
    repo = new_repo({f"{number}/a.py": f"file {number}\n" for number in range(8)}, daemon=daemon)
    repo.assert_current()
    repo.write({"7/a.py": "changed\n", "7/new/b.py": "new\n"}).assert_current()
    assert repo.call("status")["watcher"] == "polling"
    doctor = repo.run("doctor")
    assert (doctor.returncode, f"sysctl fs.inotify.{named}" in doctor.stdout) == (2, True)


def test_a_file_system_that_is_not_known_to_be_local_is_compared(new_daemon, new_repo):
    repo = new_repo({"a.py": "a\n"}, daemon=new_daemon())
    (repo.path / "mounted").mkdir()
    repo.daemon.start_confined(f"mount -t ramfs none {repo.path}/mounted")
    assert repo.call("status")["watcher"] == "polling"
    Path(f"/proc/{repo.daemon.pid}/root{repo.path}/mounted/b.py").write_text("b\n")
    assert repo.indexed_lines() == {("a.py", 1, "a"), ("mounted/b.py", 1, "b")}


def test_changes_while_the_daemon_is_down_are_caught_up_not_rebuilt(new_daemon, new_repo):
    repo = new_repo({f"{number}.py": f"x = {number}\n" for number in range(20)}, daemon=new_daemon())
    assert repo.call("index", wait="text")["analyzed"] == 20
    repo.daemon.stop()
    repo.write({"0.py": "x = 'changed'\n", "1.py": None, "new.py": "new = 1\n"}).assert_current()
    assert repo.call("status")["analyzed"] == 2


def test_a_restart_judges_unchanged_files_anew(new_daemon, new_repo, tmp_path):
    files = dict.fromkeys(("a.py", "b.py", ".env", "linked.py", "lib/c.py"), "needle\n")
    repo = new_repo(files, daemon=new_daemon())
    os.link(repo.path / "linked.py", tmp_path / "other-name")
    # Only a stamp that is older than the clock's tick is trusted after a restart.
    wait_until(lambda: time.time() - (repo.path / "linked.py").stat().st_ctime > 2.2)
    assert set(repo.paths("grep", pattern="needle")) == {*files}
    repo.daemon.stop()

    repo.git("rm", "-q", "--cached", ".env")
    repo.daemon.configure('exclude = ["b.py"]')
    (repo.path / "lib").rename(tmp_path / "lib")
    (repo.path / "lib").symlink_to(tmp_path / "lib")
    assert repo.paths("grep", pattern="needle") == ["a.py", "linked.py"]
    assert repo.call("status")["analyzed"] == 0
    (tmp_path / "other-name").write_text("thread\n")
    assert repo.paths("grep", pattern="thread") == ["linked.py"]


def test_a_collection_follows_its_folder(each_daemon, tmp_path):
    notes = Repo(tmp_path / "notes", each_daemon)
    notes.write(
        {"a.md": "one\n", ".obsidian/x.json": "{}\n", ".gitignore": "*.log\n!\n[z-a]\n", "b.log": "log\n"}
    )
    each_daemon.call("register", root=str(notes.path), name=tmp_path.name, collection=True)
    assert {path for path, _, _ in notes.indexed_lines()} == {"a.md", ".gitignore"}
    notes.write({"a.md": None, "day/c.md": "two\n", ".gitignore": None})
    assert notes.indexed_lines() == {("day/c.md", 1, "two"), ("b.log", 1, "log")}
    hits = each_daemon.call("grep", pattern="two", in_=[tmp_path.name])["results"]
    assert [hit["path"] for hit in hits] == ["day/c.md"]


def test_the_portable_watcher_passes_over_ignored_files(new_repo, monkeypatch):
    repo = new_repo({".gitignore": "build/\n*.log\n", "src/a.py": "a\n"})
    repo.write({"build/old.o": "", "src/debug.log": ""})
    mattered, matters = [], Watchdog.matters

    def record(watcher, event):
        if matters(watcher, event):
            mattered.append(os.path.relpath(event.src_path, repo.path))

    monkeypatch.setattr(Watchdog, "matters", record)
    with repo.daemon.environment():
        tree = Tree(str(repo.path), Git(str(repo.path)), Rules(Settings(watcher="watchdog")), lambda: None)
        tree.changes()
    repo.write({"build/old.o": None, "build/deep/new.o": "x", "src/debug.log": "x", "src/a.py": "b\n"})
    repo.write({"src/new.py": ""})
    wait_until(lambda: "src/new.py" in mattered)
    tree.watcher.close()
    # FSEvents also tells of what happened just before it started.
    late = {"build", "src", "src/debug.log", ".gitignore", ".git", ".git/index.lock", ".git/index", "."}
    assert set(mattered) - (late if sys.platform == "darwin" else set()) == {"src/a.py", "src/new.py"}


@pytest.mark.parametrize("watcher", ["auto", "watchdog"])
def test_a_large_file_that_keeps_changing_rests_but_answers_have_it(new_daemon, new_repo, watcher):
    repo = new_repo({"a.py": "a\n"}, daemon=new_daemon(WHEREAT_WATCHER=watcher))
    indexes = repo.indexes

    def save(path, name, size=0):
        repo.write({path: f"def {name}(): ...\n" + f"# {'x' * 77}\n" * (size // 80)})

    def wait_for(name):
        wait_until(lambda: name in stored_symbols(indexes), seconds=30)

    def contents():
        store = apsw.Connection(str(indexes / "content.db"), flags=apsw.SQLITE_OPEN_READONLY)
        return store.execute("SELECT count(*) FROM contents").get

    save("huge.log", "first", 3_000_000)
    wait_until(lambda: contents() == 2, seconds=30)
    for name in ("second", "third"):
        with open(repo.path / "huge.log", "a") as log:
            print(name, file=log)
        save("a.py", f"after_{name}")
        wait_for(f"after_{name}")
    assert (contents(), repo.paths("grep", pattern="^third")) == (4, ["huge.log"])
    # Once it has rested, the last change is taken up with nobody asking.
    for name in ("early", "late"):
        save("large.py", name, 40_000)
        wait_for(name)
