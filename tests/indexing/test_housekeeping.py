"""What nothing names is collected, and what is still named is kept."""

import contextlib
import random

import apsw
import psutil
import pytest

from tests.harness import Repo, wait_until


def noise(seed, lines=300):
    dice = random.Random(seed)
    return "".join(f"def name_{dice.getrandbits(64):x}(): ...\n" for _ in range(lines))


def count(indexes, table):
    with contextlib.closing(apsw.Connection(str(indexes / "content.db"))) as store:
        store.set_busy_timeout(10_000)
        return store.execute(f"SELECT count(*) FROM {table}").get


def test_gc_frees_old_saves_and_their_vectors_and_keeps_branches(new_daemon, new_repo):
    repo = new_repo({"a.py": "def committed(): ...\n"}, daemon=new_daemon(model=True))
    for seed in range(10):
        repo.write({"a.py": noise(seed, 100)}).call("index", wait="all")
    before = repo.write({"a.py": "def last(): ...\n"}).call("index", wait="all")
    result = repo.daemon.call("gc")
    assert (result["contents"], result["freed_bytes"] > 0) == (10, True)
    assert [
        count(repo.indexes, table) for table in ("contents", "symbols", "vectors", "terms", "trigrams")
    ] == [2] * 5
    assert (
        repo.paths("search", query="committed", branch="main")
        == repo.paths("search", query="last")
        == ["a.py"]
    )
    assert repo.call("index", wait="all") == before
    repo.write({"a.py": noise(0, 100)}).assert_current()


def test_collection_runs_by_itself_after_the_grace_period(new_daemon, new_repo, tmp_path):
    daemon = new_daemon(WHEREAT_IDLE_SECONDS="0.1")
    repo = new_repo({"a.py": "main\n"}, daemon=daemon)
    indexes = repo.indexes
    with daemon.connect() as editor:
        editor.call("subscribe", {"root": str(repo.path)})
        repo.git("worktree", "add", "-qb", "side", tmp_path / "side")
        Repo(tmp_path / "side", daemon).commit({"a.py": "side\n"}).call("index", wait="text")
        repo.git("worktree", "remove", tmp_path / "side")
        repo.git("branch", "-D", "side")
        wait_until(
            lambda: (indexes / "collected").unlink(missing_ok=True) or len(list(indexes.glob("*/*.db"))) == 2
        )
        assert count(indexes, "contents") == 2
        daemon.configure("grace_days = 0")
        wait_until(lambda: count(indexes, "contents") == 1)
    repo.assert_current()


def test_trigrams_are_built_although_queries_never_stop(new_repo):
    repo = new_repo({f"{seed}.py": noise(seed, 3000) for seed in range(4)})
    indexes = repo.indexes
    wait_until(lambda: repo.hits("symbols", query="name") and count(indexes, "trigrams") == 4)
    assert repo.paths("grep", pattern=noise(2, 1)[4:20]) == ["2.py"]


def test_the_wal_stays_bounded_under_a_reader_that_never_leaves(new_repo):
    repo, dice = new_repo({"a.txt": "a\n"}), random.Random(0)
    wordless = bytes((b"!#%&()*+,-./:;<=>?[]^{|}~ \n" * 10)[:256])
    with repo.daemon.connect() as reader:
        for _ in range(24):
            repo.write({"noise.txt": dice.randbytes(1_500_000).translate(wordless)}).call(
                "index", wait="text"
            )
            assert reader.call("get", {"root": str(repo.path), "path": "a.txt"})["results"]
            assert (repo.indexes / "content.db-wal").stat().st_size < 12_000_000
    assert (repo.indexes / "content.db").stat().st_size > 16_000_000


def test_forget_drops_indexes_and_names_even_of_a_repository_that_is_gone(new_daemon, new_repo, tmp_path):
    daemon = new_daemon()
    kept, present, gone = (new_repo({"a.py": "a\n"}, daemon=daemon) for _ in range(3))
    folders = [repo.indexes for repo in (kept, present, gone)]
    daemon.call("register", root=str(present.path))
    gone.path.rename(tmp_path / "away")
    assert [daemon.run("forget", path).returncode for path in (present.path, gone.path, gone.path)] == [
        0,
        0,
        1,
    ]
    assert [folder.exists() for folder in folders] == [True, False, False]
    assert daemon.call("registered")["results"] == []
    present.assert_current()


def test_an_idle_daemon_lets_go_of_workers_and_repositories(new_daemon, new_repo):
    daemon = new_daemon(WHEREAT_IDLE_SECONDS="0.2", WHEREAT_WORKER_IDLE_SECONDS="0.2")
    repo = new_repo({"a.py": "a\n"}, daemon=daemon)
    repo.assert_current()
    process = psutil.Process(daemon.pid)
    wait_until(lambda: not daemon.workers() and not any(".db" in file.path for file in process.open_files()))
    repo.write({"a.py": "b\n"}).assert_current()


@pytest.mark.parametrize("table", ["symbols", "vectors"])
def test_a_file_can_be_undone_to_a_content_whose_collection_failed(new_daemon, new_repo, table):
    """A trigger makes the collection fail before it has deleted the content, or after."""
    repo = new_repo(daemon=new_daemon(model=table == "vectors"))
    for name in ("first", "second"):
        repo.write({"a.py": f"def {name}(): ...\n"}).call(
            "index", wait="all" if table == "vectors" else "text"
        )
    with contextlib.closing(apsw.Connection(str(repo.indexes / "content.db"))) as store:
        store.set_busy_timeout(10_000)
        store.execute(f"CREATE TRIGGER fail BEFORE DELETE ON {table} BEGIN SELECT raise(ABORT, 'no'); END")
        repo.daemon.call("gc")
        assert count(repo.indexes, table) == 2
        store.execute("DROP TRIGGER fail")
    answer = repo.write({"a.py": "def first(): ...\n"}).call("symbols", query="first", wait_ms=20_000)
    assert ([hit["name"] for hit in answer["results"]], answer["pending"]["files"]) == (["first"], 0)
    assert repo.daemon.call("gc")["contents"] == 1
    repo.assert_current()
