"""Repositories whose answers are short, for tests that each editor says so."""

import contextlib
import threading

import psutil

_STEPS = [f"step{number}" for number in range(60)]
FILES = {
    # Once all their signatures change, the search for broken calls has more files to read than it may.
    "steps.py": "".join(f"def {step}(): ...\n" for step in _STEPS),
    **{f"uses/{number}.py": f"print({', '.join(_STEPS)})\n" for number in range(60)},
    # `A.put`, on line 2, has one sure use, and one that only shares its name.
    "till.py": "class A:\n def put(self): ...\nclass B:\n def put(self): ...\n"
    "def use(x): x.put(); A().put()\n",
}
CHANGE = {"steps.py": FILES["steps.py"].replace("()", "(pace)")}
STOPPED_EARLY = "the uses of some symbols were not followed"


@contextlib.contextmanager
def one_file_pending(repo):
    """Saves a file, and keeps the daemon's workers from analysing it."""
    daemon, done, held = psutil.Process(repo.daemon.pid), threading.Event(), set()

    def hold_workers():
        for child in daemon.children():
            with contextlib.suppress(psutil.Error):
                if "whereat.indexing.worker" in child.cmdline():
                    child.suspend()
                    held.add(child)

    def keep_holding():
        while not done.wait(0.02):
            hold_workers()

    hold_workers()
    (holder := threading.Thread(target=keep_holding)).start()
    try:
        repo.write({"late.py": f"# {repo.path}\ndef late(): ...\n"})
        yield
    finally:
        done.set()
        holder.join()
        for worker in held:
            with contextlib.suppress(psutil.Error):
                worker.resume()
