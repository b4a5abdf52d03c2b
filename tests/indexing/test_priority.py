"""Whoever waits gets a worker: none that is starved, and for a save none that has yet to start."""

import contextlib
import os
import signal

import psutil
import pytest

from tests.harness import wait_until

FILES = {f"m{n}.py": f"def fire_kiln_{n}():\n    return {n}\n" for n in range(300)}


def test_a_wait_for_vectors_does_not_depend_on_a_starved_worker(new_daemon, new_repo):
    daemon = new_daemon(model=True)
    repo = new_repo(FILES, daemon=daemon)
    repo.call("index", wait="none")
    ours = psutil.Process().nice()
    [starved, *_] = wait_until(lambda: [each for each in daemon.workers() if each.nice() > ours])
    # It gets no time at all, which is what a busy machine comes close to.
    os.kill(starved.pid, signal.SIGSTOP)
    assert repo.call("status")["pending"]["vectors"]
    assert repo.call("index", wait="all")["pending"]["vectors"] == 0
    assert not starved.is_running()


@pytest.mark.skipif(not psutil.LINUX, reason="reads the maps of a process")
def test_a_small_worker_stands_by_for_the_next_save(new_daemon, new_repo):
    daemon = new_daemon(WHEREAT_WORKERS="1")
    repo = new_repo(FILES, daemon=daemon)

    def only_worker(unlike=()):
        """Once it has loaded the grammar."""
        workers = daemon.workers()
        with contextlib.suppress(psutil.Error):
            is_new = len(workers) == 1 and workers[0] not in unlike
            return is_new and any("tree_sitter_python" in each.path for each in workers[0].memory_maps())

    repo.call("index", wait="text")
    bulk = daemon.workers()
    daemon.configure("worker_idle_seconds = 0.1")
    repo.call("ast", pattern="return $X", language="python")
    wait_until(lambda: only_worker(unlike=bulk))
    standing_by = daemon.workers()
    repo.write({"m1.py": "def saved(): ...\n"})
    assert repo.paths("symbols", query="saved") == ["m1.py"]
    assert set(standing_by) <= set(daemon.workers())

    daemon.stop()
    repo.call("status")
    wait_until(only_worker)
