"""The long runs of what the tests run briefly: python -m tests.benchmarks.stress [model] [crashes] [load]"""

import sys
import tempfile
import time

from tests.harness import Daemon
from tests.indexing import ordeals
from tests.indexing.conftest import WATCHERS
from tests.indexing.freshness_model import check_freshness


def model(scratch):
    for number, watcher in enumerate(WATCHERS, 1):
        with Daemon(f"{scratch}/{watcher}", WHEREAT_WATCHER=watcher) as daemon:
            steps = check_freshness(daemon, 1250, first_seed=10_000 * number)
        print(f"watcher {watcher}: true answers after each of {steps:,} steps", flush=True)


def crashes(scratch):
    with Daemon(f"{scratch}/home", model=True) as daemon:
        kills = ordeals.crash_and_compare(ordeals.two_branches(f"{scratch}/repo", daemon, 200), 100, seed=0)
    print(f"{kills} kills, and the same index as a clean one after each", flush=True)


def load(scratch):
    with Daemon(f"{scratch}/home", model=True) as daemon:
        repo, end = ordeals.two_branches(f"{scratch}/repo", daemon, 200), time.monotonic() + 60
        counts = ordeals.query_while_switching(repo, 200, 32, enough=lambda _: time.monotonic() > end)
    print("32 clients for a minute, with no error and no wrong answer:", counts, flush=True)


if __name__ == "__main__":
    runs = {run.__name__: run for run in (model, crashes, load)}
    for name in sys.argv[1:] or runs:
        with tempfile.TemporaryDirectory() as folder:
            runs[name](folder)
