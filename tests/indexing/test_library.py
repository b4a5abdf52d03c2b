"""Each repository opens and closes by itself, and only once."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import apsw
import psutil
import pytest

from tests.harness import PATIENT_MS, wait_until
from whereat.protocol.errors import WhereatError
from whereat.server.service import Service


def names(client, repo):
    with client:
        params = {"root": str(repo.path), "query": "one", "wait_ms": PATIENT_MS}
        return [hit["name"] for hit in client.call("symbols", params)["results"]]


def test_a_slow_open_holds_up_no_other_repository(new_daemon, new_repo):
    daemon = new_daemon()
    slow, loaded, new = (new_repo({"a.py": "def one(): ...\n"}, daemon=daemon) for _ in range(3))
    path = str(slow.indexes / "content.db")
    daemon.stop()
    loaded.assert_current()
    process = psutil.Process(daemon.pid)
    with contextlib.closing(apsw.Connection(path)) as other_program, ThreadPoolExecutor() as threads:
        other_program.execute("PRAGMA locking_mode = exclusive; BEGIN EXCLUSIVE").fetchall()
        waiting = [threads.submit(names, daemon.connect(), slow) for _ in range(3)]
        wait_until(lambda: path in {file.path for file in process.open_files()})
        assert [names(daemon.connect(), repo) for repo in (loaded, new)] == [["one"]] * 2
        assert daemon.call("forget", root=str(new.path))["forgotten"]
        assert not any(each.done() for each in waiting)
        other_program.close()
        assert [each.result() for each in waiting] == [["one"]] * 3


def test_repositories_that_are_dropped_and_opened_at_once_give_true_answers(new_daemon, new_repo):
    daemon = new_daemon(WHEREAT_IDLE_SECONDS="0.01")
    repos = [new_repo({"a.py": "def one(): ...\n"}, daemon=daemon) for _ in range(2)]

    def ask(turn):
        if turn % 5 == 0:
            with daemon.connect() as client:
                client.call("forget", {"root": str(repos[turn % 2].path)})
        try:
            return names(daemon.connect(), repos[turn % 2])
        except WhereatError as error:
            return [error.code]

    with ThreadPoolExecutor(4) as threads:
        answers = {name for answer in threads.map(ask, range(60)) for name in answer or ["nothing"]}
    assert answers - {"unloaded"} == {"one"}


def test_nothing_is_opened_after_the_stop(new_repo, tmp_path):
    repo, service = new_repo({"a.py": "a\n"}), Service(str(tmp_path / "cache"), str(tmp_path / "data"))
    service.close()
    with pytest.raises(WhereatError, match="stopping"):
        service.library.acquire(str(repo.path))
