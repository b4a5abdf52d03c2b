"""Work that nobody has asked for yields the processor, and work that somebody waits for does not."""

import os
import signal

import psutil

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
