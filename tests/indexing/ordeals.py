"""Crashes and load, run briefly by the tests and at length by the stress benchmark."""

import contextlib
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import apsw

from tests.harness import PATIENT_MS, Repo

WORDS = ["invoice", "garden", "engine", "ticket", "harbor", "signal", "pepper", "window", "ladder", "forest"]


def two_branches(path, daemon, files):
    """A repository whose branches `main` and `side` differ in most files."""
    repo = Repo(path, daemon).init()
    for branch in ("main", "side"):
        repo.git("switch", "-qC", branch)
        repo.commit({f"pkg{n % 7}/m{n}.py": _module(n, branch if n % 4 else "both") for n in range(files)})
    repo.git("switch", "-q", "main")
    return repo


def _module(number, branch):
    word = WORDS[number % len(WORDS)]
    return (
        f'"""The {word} of {branch}."""\nfrom pkg0.m0 import shared\n\n\n'
        + ("def shared(): ...\n" if number == 0 else "")
        + f"class On_{branch}_{number}:\n    def {word}(self):\n        return shared()\n"
    )


def everything(repo):
    """The files, symbols, references and embedded texts of the finished index."""
    status = repo.call("index", wait="all")
    symbols = [
        (hit["path"], hit["name"], hit["line"]) for hit in repo.hits("symbols", query="On_", limit=100_000)
    ]
    references = [(hit["path"], hit["line"]) for hit in repo.hits("references", name="shared", limit=100_000)]
    repo.daemon.call("gc")
    with contextlib.closing(apsw.Connection(str(repo.indexes / "content.db"))) as store:
        assert store.pragma("integrity_check") == "ok"
        embedded = {key for (key,) in store.execute("SELECT key FROM vectors")}
    assert symbols and references and embedded
    return repo.indexed_lines(), sorted(symbols), sorted(references), embedded, status["symbols"]


def crash_and_compare(repo, kills, seed):
    """Kill the daemon at random moments of a first index and of a switch; it must end as a clean one does."""
    dice, clean, seconds = random.Random(seed), {}, {}

    def start_over():
        repo.daemon.call("forget", root=str(repo.path))
        repo.git("switch", "-q", "main")

    start_over()
    for branch in ("main", "side"):
        repo.daemon.stop()
        repo.git("switch", "-q", branch)
        repo.daemon.call("hello")
        began = time.monotonic()
        repo.call("index", wait="all")
        seconds[branch] = time.monotonic() - began
        clean[branch] = everything(repo)
    for _ in range(kills // 2):
        start_over()
        for branch in ("main", "side"):
            repo.git("switch", "-q", branch)
            with repo.daemon.connect() as hurrying:
                hurrying._send([0, 0, "index", [{"root": str(repo.path), "wait": "all"}]])
                time.sleep(dice.uniform(0, 1) ** 2 * seconds[branch])
                repo.daemon.kill()
            assert everything(repo) == clean[branch]
    return kills // 2 * 2


def query_while_switching(repo, files, clients, enough):
    """Clients ask until `enough(switches)` while branches switch. Returns the counts of what happened."""
    truth = {b: {f"On_{b if n % 4 else 'both'}_{n}" for n in range(files)} for b in ("main", "side")}
    state, done = {"settled": (0, "main")}, threading.Event()

    def ask(seed):
        dice, counts = random.Random(seed), [0, 0]
        with repo.daemon.connect() as client:
            while not done.is_set():
                branch, before = dice.choice([None, None, "main", "side"]), state["settled"]
                params = {"root": str(repo.path), "branch": branch, "wait_ms": PATIENT_MS, "limit": 2 * files}
                method, own = dice.choice([("symbols", {"query": "On_"}), ("grep", {"pattern": "^class"})])
                answer = client.call(method, params | own)
                names = {hit["text"].removeprefix("class ").rstrip(":") for hit in answer["results"]}
                expected = branch or (before and before == state["settled"] and before[1])
                assert names == truth[expected] if expected else names <= truth["main"] | truth["side"]
                client.call("search", params | {"query": dice.choice(WORDS), "limit": 10})
                counts[0] += 2
                counts[1] += bool(expected)
        return counts

    switches = 0
    with ThreadPoolExecutor(clients) as pool:
        askers = [pool.submit(ask, seed) for seed in range(clients)]
        try:
            while not enough(switches) and not any(asker.done() for asker in askers):
                switches += 1
                state["settled"] = None
                repo.git("switch", "-q", branch := ("main", "side")[switches % 2])
                state["settled"] = switches, branch
                for _ in range(10):
                    assert {hit["name"] for hit in repo.hits("symbols", query="On_", limit=files)} == truth[
                        branch
                    ]
        finally:
            done.set()
    answers, exact = map(sum, zip(*(asker.result() for asker in askers), strict=True))
    return {"answers": answers, "checked exactly": exact, "switches": switches}
