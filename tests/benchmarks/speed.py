"""Speed, memory and disk on Django, and on Linux, beside ripgrep, ctags and semble in the same run.

python -m tests.benchmarks.speed DJANGO [--semble PYTHON] [--linux FOLDER] [--chart FILE]
"""

import argparse
import ast
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.measuring import (
    MIB,
    PeakMemory,
    Report,
    disk_bytes,
    p50,
    p95,
    resident_bytes,
    run,
    seconds,
)
from tests.harness import Daemon, Repo, wait_until
from whereat.embedding import model
from whereat.protocol.requests.base import MAX_LIMIT, MAX_WAIT_MS

HERE = Path(__file__).parent
RIPGREP, SEMBLE_P50, SEMBLE_FIRST = "ripgrep p50", "semble search p50", "semble first index"
NO_INOTIFY = "no inotify: "
IDENTIFIERS = 200


def queries(*sets):
    lines = (line for name in sets for line in (HERE / f"{name}.jsonl").read_text().splitlines())
    return [json.loads(line)["query"] for line in lines]


def draw_identifiers(repo, glob):
    """Names of functions and types that ctags finds, at random. They owe nothing to our own index."""
    files = sorted(repo.git("ls-files", glob).split("\n"))
    files = random.Random(1).sample(files, min(len(files), 3000))
    kinds = ["--kinds-Python=cfm", "--kinds-C=fs", "--extras=-{anonymous}"]
    tags = subprocess.check_output(
        [ctags(), "-x", *kinds, *files], cwd=repo.path, text=True, errors="replace"
    )
    return random.Random(2).sample(sorted({line.split()[0] for line in tags.splitlines()}), IDENTIFIERS)


def ctags():
    return shutil.which("ctags-universal") or "ctags"


def time_each(repo, method, key, values, **params):
    times = []
    for value in values:
        began = time.perf_counter()
        answer = repo.call(method, **{key: value}, **params)
        times.append(time.perf_counter() - began)
        assert answer["pending"]["files"] == 0
        assert not (answer["truncated"] and params.get("limit"))
    return times


def time_ripgrep(repo, names):
    files = subprocess.check_output(["rg", "--files"], cwd=repo.path).count(b"\n")
    assert files > 0.9 * len(repo.git("ls-files").split("\n")), "an ignore rule hides the files from ripgrep"
    return p50([seconds(run, "rg", "-n", "-F", name, ".", cwd=repo.path) for name in names[:21]][1:])


def time_saves(repo, paths, template):
    """From the start of the write to an answer that has it."""
    times = []
    for number, path in enumerate(paths):
        before, name = (repo.path / path).read_bytes(), f"just_saved_{number}"
        began = time.perf_counter()
        (repo.path / path).write_bytes(before + template.format(name).encode())
        assert name in [hit["name"] for hit in repo.hits("symbols", query=name, limit=1)]
        times.append(time.perf_counter() - began)
        (repo.path / path).write_bytes(before)
        repo.call("status")
        time.sleep(0.05)
    return p50(times)


def some_files(repo, glob):
    return random.Random(3).sample(sorted(repo.git("ls-files", glob).split("\n")), 31)


def index(repo, wait):
    return seconds(repo.call, "index", wait=wait, wait_ms=MAX_WAIT_MS)


def text_megabytes(repo):
    files = [repo.path / path for path in repo.git("grep", "-Ilz", "").split("\0") if path]
    return sum(size for path in files if (size := path.stat().st_size) <= 4 * MIB) / 1e6


def rest(repo, settings=""):
    """As a minute with no work would: until every worker is let go, but for any that stands by."""
    repo.daemon.configure(f"worker_idle_seconds = 1\n{settings}")
    # A save has the daemon read its settings, and a query makes the worker one that is not kept.
    time_saves(repo, some_files(repo, "*.py")[:1], f"\ndef {{}}(): return {time.time()}\n")
    index(repo, "all")
    repo.call("ast", pattern="x", language="python", limit=1, path=["no such file"])
    used = set(repo.daemon.workers())
    wait_until(lambda: used.isdisjoint(repo.daemon.workers()))
    time.sleep(3)


def resident_at_rest(repo):
    """In MiB, once the daemon's housekeeping, which comes every minute, has run."""
    rest(repo)
    time.sleep(65)
    return resident_bytes(repo.daemon.pid) / MIB


def time_saves_after_a_rest(report, repo):
    for name, settings in (("", ""), (", no standby worker", "standby_worker = false")):
        times = []
        for path in some_files(repo, "*.py")[:5]:
            rest(repo, settings)
            times.append(time_saves(repo, [path], f"\ndef {{}}(): return {time.time()}\n"))
        report.add("first save after a rest" + name, p50(times), RIPGREP, None if settings else 1)
    repo.daemon.configure("")


def time_first_search(report, repo, query):
    """The whole command, with no daemon running and nothing stored."""
    began = time.perf_counter()
    answer = json.loads(repo.run("--json", "search", query).stdout)
    report.add("first search in a new clone", time.perf_counter() - began, "ctags -R", 6)
    assert answer["results"] and not answer["pending"]["files"]
    report.add("the references behind it", index(repo, "text"))
    repo.daemon.call("forget", root=str(repo.path))
    repo.daemon.stop()


def time_as_you_type(report, repo, names, asked):
    """Without inotify. The daemon is new, so that nothing has been asked of it twice."""
    repo.daemon.stop()
    index(repo, "all")
    repo.call("search", query="warm up")
    for method, values, params in (("search", asked, {}), ("symbols", names, {"limit": MAX_LIMIT})):
        times = time_each(repo, method, "query", values, trust_watcher=True, **params)
        report.add(f"{NO_INOTIFY}{method} as one types, p50", p50(times), f"{method} p50", 2)


def time_vectors_on_a_busy_machine(report, repo):
    """With a loop on each core. A fair share is half of the processor, so twice the time."""
    # Linux may share the processor out by session first, and then ignores a detached daemon's priorities.
    repo.daemon.stop()
    repo.daemon.configure("vector_budget = 0")
    command = [sys.executable, "-P", "-m", "whereat", "daemon", "run"]
    subprocess.Popen(command, env=repo.daemon.env, stderr=subprocess.DEVNULL)
    wait_until(lambda: os.path.exists(repo.daemon.socket_path))
    times = []
    for loops in (0, os.cpu_count()):
        repo.daemon.call("forget", root=str(repo.path))
        index(repo, "text")
        busy = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(loops)]
        try:
            times.append(index(repo, "all"))
        finally:
            for process in busy:
                process.kill()
    report.add("a vector for each file", times[0])
    report.add("the same on a busy machine", times[1], "a vector for each file")


def check_against_ast(repo):
    wanted, found = set(), set()
    for path in repo.git("ls-files", "-z", "*.py").strip("\0").split("\0"):
        try:
            tree = ast.parse((repo.path / path).read_bytes())
        except SyntaxError:
            continue
        kinds = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
        wanted |= {(path, node.name, node.lineno) for node in ast.walk(tree) if isinstance(node, kinds)}
        found |= {
            (path, hit["name"], hit["line"]) for hit in repo.hits("outline", path=path, limit=MAX_LIMIT)
        }
    print(f"Of {len(wanted):,} definitions that `ast` finds, {len(wanted & found):,} are at their line.")


def time_peers(report, repo, names, asked, semble):
    report.add(RIPGREP, time_ripgrep(repo, names))
    report.add("ctags -R", seconds(run, ctags(), "-R", "-f", os.devnull, cwd=repo.path))
    if semble:
        tokenizer = model.fetch(model.ModelSettings()).tokenizer
        command = [semble, "-P", HERE / "semble_timer.py", repo.path, tokenizer, "v5.1"]
        timed = json.loads(subprocess.check_output(command, input=json.dumps(asked), text=True))
        report.add(SEMBLE_FIRST, timed["first"])
        report.add(SEMBLE_P50, p50(timed["searches"]))
        report.add("semble search p95", p95(timed["searches"]))
        report.add("semble first switch", timed["switch"])


def switch(repo, branch):
    """The time of the checkout, and from its end to an answer about the new branch."""
    checkout, began = seconds(repo.git, "checkout", "-q", branch), time.perf_counter()
    found = [hit["name"] for hit in repo.hits("symbols", query="CompositePrimaryKey")]
    assert ("CompositePrimaryKey" in found) == (branch == "v5.2")
    return checkout, time.perf_counter() - began


def time_switches_back(report, repo, prefix=""):
    def work_done():
        status = repo.call("index", wait="all", wait_ms=MAX_WAIT_MS)
        return status["analyzed"], status["embedded"]

    before = work_done()
    checkouts, answers = zip(*(time.sleep(2) or switch(repo, b) for b in ("v5.1", "v5.2") * 4), strict=True)
    assert work_done() == before
    report.add("git checkout", p50(checkouts))
    report.add(prefix + "switch back, to a current answer", p50(answers), "git checkout", 1)


def time_hooks(report, repo):
    """A checkout's time varies by more than a hook takes, so hooks are timed on one that moves no file."""

    def idle_checkouts():
        return p50([time.sleep(0.3) or seconds(repo.git, "checkout", "-q", "-B", "v5.2") for _ in range(21)])

    without = idle_checkouts()
    repo.run("hooks", "install")
    report.add("hooks add to a checkout", max(idle_checkouts() - without, 0), "git checkout", 0.05)
    repo.run("hooks", "uninstall")


def time_command(report, repo, names, prefix):
    program = str(Path(sys.executable).with_name("whereat"))
    options = {"cwd": repo.path, "env": repo.daemon.env}
    pairs = [
        (
            seconds(run, sys.executable, "-c", "import socket, msgpack, argparse", **options),
            seconds(run, program, "symbols", name, **options),
        )
        for name in names[:40]
    ]
    report.add("python's start", p50([floor for floor, _ in pairs]))
    report.add(
        prefix + "the command `whereat symbols`", p50([ours for _, ours in pairs]), "python's start", 2
    )


def time_queries(report, repo, names, asked, prefix=""):
    repo.call("search", query="warm up")
    searches = time_each(repo, "search", "query", asked)
    report.add(
        prefix + "search p50", p50(searches), SEMBLE_P50 if SEMBLE_P50 in report.figures else RIPGREP, 1
    )
    report.add(prefix + "search p95", p95(searches), "semble search p95", 1)
    for method, key, against, at_most in (
        ("symbols", "query", SEMBLE_P50, 1 / 3),
        ("grep", "pattern", RIPGREP, 0.2),
        ("references", "name", RIPGREP, 0.2),
    ):
        times = time_each(repo, method, key, names, limit=MAX_LIMIT)
        report.add(f"{prefix}{method} p50", p50(times), against, at_most)
        report.add(f"{prefix}{method} p95", p95(times))
    time_command(report, repo, names, prefix)
    saves = time_saves(repo, some_files(repo, "*.py"), "\ndef {}(): ...\n")
    report.add(prefix + "save to an answer", saves, RIPGREP, 1)


def measure_django(report, repo, semble):
    names, asked = draw_identifiers(repo, "*.py"), queries("django-code", "django-docs")
    time_peers(report, repo, names, asked, semble)
    time_first_search(report, repo, asked[0])
    memory = PeakMemory(repo.daemon.pid)
    text = index(repo, "text")
    report.add("first index, to the text tier", text, SEMBLE_FIRST, 0.6)
    report.add("text tier for each MB", text / text_megabytes(repo))
    report.add("first index, all vectors", text + index(repo, "all"), SEMBLE_FIRST, 5)

    report.add("resolving all edges, behind that", index(repo, "edges"))
    time_queries(report, repo, names, asked)
    report.add("resident", resident_at_rest(repo), at_most=250, unit="MiB")
    standby = sum(worker.memory_info().rss for worker in repo.daemon.workers())
    report.add("of that, the standby worker", standby / MIB, unit="MiB")
    rested = time_each(repo, "search", "query", queries("django-lacks")[:1])
    report.add("first search after that rest", rested[0], RIPGREP)
    report.add("disk", (disk := disk_bytes(repo.indexes)) / 1e6, at_most=110, unit="MB")
    time_saves_after_a_rest(report, repo)

    repo.daemon.call("gc")
    disk = disk_bytes(repo.indexes)
    repo.git("switch", "-qc", "ten-files")
    repo.commit(
        {path: (repo.path / path).read_text() + "# edited\n" for path in some_files(repo, "*.py")[:10]}
    )
    index(repo, "all")
    repo.git("switch", "-q", "v5.2")
    index(repo, "all")
    report.add(
        "disk for a branch of ten edits", (disk_bytes(repo.indexes) - disk) / 1e6, at_most=2, unit="MB"
    )
    report.add("first switch, to the text tier", switch(repo, "v5.1")[1], "semble first switch", 2 / 3)
    index(repo, "all")
    switch(repo, "v5.2")
    time_switches_back(report, repo)
    time_hooks(report, repo)
    report.add("peak over all processes", memory.peak / MIB, at_most=700, unit="MiB")
    check_against_ast(repo)

    repo.daemon.configure('watcher = "watchdog"')
    time_queries(report, repo, names[:60], asked, NO_INOTIFY)
    time_switches_back(report, repo, NO_INOTIFY)
    time_as_you_type(report, repo, names, asked)
    repo.daemon.configure("")

    repo.daemon.call("forget", root=str(repo.path))
    index(repo, "text")
    wait_until(lambda: repo.call("status")["embedded"])
    repo.call("search", query="warm up")
    busy = [time.sleep(0.02) or time_each(repo, "search", "query", [query])[0] for query in asked]
    assert repo.call("status")["pending"]["vectors"]
    report.add("search p95 while vectors are built", p95(busy), "search p95", 3)
    time_vectors_on_a_busy_machine(report, repo)


def measure_linux(report, repo):
    names, asked = draw_identifiers(repo, "*.c"), queries("linux")
    report.add(ripgrep := "Linux: ripgrep p50", time_ripgrep(repo, names))
    repo.daemon.configure("vector_budget = 0")
    memory = PeakMemory(repo.daemon.pid)
    report.add("Linux: first index, to the text tier", text := index(repo, "text"))
    report.add("Linux: text tier for each MB", text / text_megabytes(repo), "text tier for each MB", 1.5)
    report.add("Linux: a vector for each file; trigrams", index(repo, "all"), "first index, all vectors", 15)
    repo.daemon.configure("")
    report.add("Linux: the other vectors of the default budget", index(repo, "all"))
    measure_linux_queries(report, repo, names, asked, ripgrep)
    report.add("Linux: peak over all processes", memory.peak / MIB, at_most=2560, unit="MiB")


def measure_linux_queries(report, repo, names, asked, ripgrep):
    repo.call("search", query="warm up")
    for method, key, values, params in (
        ("search", "query", asked, {}),
        ("symbols", "query", names, {"limit": MAX_LIMIT}),
        ("grep", "pattern", names, {"limit": MAX_LIMIT}),
    ):
        times = time_each(repo, method, key, values, **params)
        report.add(f"Linux: {method} p50", p50(times), ripgrep, 0.1)
        report.add(f"Linux: {method} p95", p95(times))
    saves = time_saves(repo, some_files(repo, "*.c"), "\nint {}(void) {{ return 0; }}\n")
    report.add("Linux: save to an answer", saves, "save to an answer", 2)
    report.add("Linux: resident", resident_at_rest(repo), at_most=1536, unit="MiB")
    report.add("Linux: disk", disk_bytes(repo.indexes) / 1e6, unit="MB")
    first, *later = (time_restart(repo, name) for name in names[:6])
    report.add("Linux: first answer after a restart", first, ripgrep, 3)
    # These find the index in the page cache, as ripgrep finds the files.
    report.add("Linux: five more restarts in a row, p50", p50(later), ripgrep)


def time_restart(repo, name):
    repo.daemon.stop()
    return time_each(repo, "symbols", "query", [name])[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("django", help="a repository with Django 5.1 and 5.2 as the branches v5.1 and v5.2")
    parser.add_argument("--semble", metavar="PYTHON", help="a Python that has semble")
    parser.add_argument("--linux", metavar="FOLDER", help="the kernel's source, as a git repository")
    parser.add_argument("--chart", metavar="FILE", help="where to draw the figures against their targets")
    options, report = parser.parse_args(), Report()
    model.fetch(model.ModelSettings())
    with tempfile.TemporaryDirectory() as scratch:
        with Daemon(f"{scratch}/home", model=True) as daemon:
            run("git", "clone", "-qb", "v5.2", options.django, f"{scratch}/django", check=True)
            repo = Repo(f"{scratch}/django", daemon)
            repo.git("branch", "v5.1", "origin/v5.1")
            measure_django(report, repo, options.semble)
        if options.linux:
            with Daemon(f"{scratch}/linux-home", model=True) as daemon:
                measure_linux(report, Repo(options.linux, daemon))
    if options.chart:
        Path(options.chart).write_text(report.chart())


if __name__ == "__main__":
    main()
