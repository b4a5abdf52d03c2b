"""Kills, full disks and damaged files lose no finished work and never give a wrong answer."""

import contextlib
import shutil
from pathlib import Path

import apsw
import psutil
import pytest

from tests.harness import has_exited, wait_until
from tests.indexing import ordeals
from whereat.protocol.errors import WhereatError


def test_a_daemon_killed_at_random_moments_ends_as_a_clean_one(new_daemon, tmp_path):
    repo = ordeals.two_branches(tmp_path / "repo", new_daemon(model=True), 80)
    assert ordeals.crash_and_compare(repo, kills=4, seed=1) == 4


def test_many_clients_get_true_answers_while_branches_switch(new_daemon, tmp_path):
    repo = ordeals.two_branches(tmp_path / "repo", new_daemon(), 40)
    counts = ordeals.query_while_switching(repo, 40, clients=32, enough=lambda switches: switches == 6)
    assert counts["checked exactly"] > 0


def test_a_killed_worker_costs_nothing_and_workers_end_with_their_daemon(new_daemon, tmp_path):
    repo = ordeals.two_branches(tmp_path / "repo", new_daemon(), 400)
    repo.call("index")
    with contextlib.suppress(psutil.NoSuchProcess):
        wait_until(repo.daemon.workers)[0].kill()
    repo.assert_current()
    assert len(repo.hits("symbols", query="On_", limit=1000)) == 400
    workers = repo.daemon.workers()
    repo.daemon.kill()
    wait_until(lambda: all(has_exited(worker.pid) for worker in workers))


def test_a_full_disk_is_a_clear_error_and_work_resumes(new_daemon, new_repo):
    daemon = new_daemon()
    daemon.start_confined(f"mkdir {daemon.home}/cache; mount -t tmpfs -o size=16m none {daemon.home}/cache")
    repo = new_repo({"a.py": "def kept(): ...\n"}, daemon=daemon)
    repo.call("index", wait="text")
    ballast = Path(f"/proc/{daemon.pid}/root{daemon.home}/cache/ballast")
    with pytest.raises(OSError):
        ballast.write_bytes(bytes(17 * 1024 * 1024))
    repo.write({f"{n}.py": "".join(f"def f_{n}_{k}(): ...\n" for k in range(100)) for n in range(100)})
    with pytest.raises(WhereatError) as raised:
        repo.call("symbols", query="kept")
    assert (raised.value.code, "Free some disk space" in raised.value.hint) == ("disk_full", True)
    ballast.unlink()
    repo.assert_current()


def truncate(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def overwrite(path):
    path.write_bytes(b"not a database, but long enough to be read as one" * 100)


def spoil_the_pages_of_symbols(path):
    with contextlib.closing(apsw.Connection(str(path))) as db:
        sql = "SELECT rootpage FROM sqlite_schema WHERE tbl_name IN ('symbols', 'files')"
        pages = db.execute(sql).fetchall()
    with path.open("r+b") as file:
        for (page,) in pages:
            file.seek((page - 1) * 4096)
            file.write(b"\xff" * 4096)


@pytest.mark.parametrize("damage", [truncate, overwrite, spoil_the_pages_of_symbols])
def test_damaged_files_are_set_aside_and_made_again_once(new_daemon, new_repo, damage):
    repo = new_repo({"a.py": "def survivor(): ...\n"}, daemon=new_daemon())
    indexes = Path(repo.call("index", wait="text")["folder"])
    repo.daemon.stop()
    files = list(indexes.rglob("*.db"))
    for path in files:
        damage(path)
    assert repo.run("doctor", cwd=indexes).stdout.count("is damaged") == len(files) == 3
    assert (
        repo.paths("symbols", query="survivor")
        == repo.paths("symbols", query="survivor", branch="main")
        == ["a.py"]
    )
    assert len(list(indexes.rglob("*.damaged"))) == 3
    repo.daemon.stop()
    assert repo.call("status")["analyzed"] == 0


def test_the_cache_folder_is_emptied_under_a_running_daemon(new_daemon, new_repo):
    repo = new_repo({"a.py": "a\n"}, daemon=new_daemon())
    shutil.rmtree(Path(repo.call("index", wait="text")["folder"]).parent)
    repo.write({"b.py": "b\n"}).assert_current()


def test_an_index_of_a_newer_version_is_left_whole(new_daemon, new_repo):
    repo = new_repo({"a.py": "a\n"}, daemon=new_daemon())
    store = repo.indexes / "content.db"
    repo.daemon.stop()
    with contextlib.closing(apsw.Connection(str(store))) as db:
        db.pragma("user_version", 999)
    before = store.read_bytes()
    with pytest.raises(WhereatError) as raised:
        repo.call("status")
    repo.daemon.call("gc")
    assert (raised.value.code, "Upgrade" in raised.value.hint, store.read_bytes()) == (
        "newer_format",
        True,
        before,
    )
