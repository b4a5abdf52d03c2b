"""History on a real repository of 30,000 commits or more: accuracy, speed against git, memory and disk.

    python -m tests.benchmarks.history CLONE --issues issues.jsonl

CLONE is checked out, holds Python, and is only read. `issues.jsonl` has bug reports as
`{commit, text, files}`, where the fix is the child of `commit`. Those of other repositories are left out. The
ranker's weights were chosen on the reports at even places, so the figure is that of the others.
"""

import argparse
import ast
import functools
import json
import random
import subprocess
import tempfile
import time
import warnings
from pathlib import Path
from statistics import mean

import psutil
import pygit2

from tests.benchmarks.measuring import MIB, Report, disk_bytes, p50
from tests.harness import Daemon, Repo

PAGE = 20
PARTS = ("speed", "fixes", "methods")


class Clock:
    """Wall time, or with `cpu` the processor time of this process, the daemon and all that they started."""

    def __init__(self, daemon, cpu):
        self._daemon, self._cpu = psutil.Process(daemon.pid), cpu

    def __call__(self, work, *arguments, **options):
        began = self._now()
        result = work(*arguments, **options)
        return self._now() - began, result

    def _now(self):
        while self._cpu:
            try:
                processes = psutil.Process(), self._daemon, *self._daemon.children(recursive=True)
                return sum(sum(process.cpu_times()[:4]) for process in processes)
            except psutil.NoSuchProcess:
                continue
        return time.perf_counter()


def git(repo, *arguments):
    return subprocess.run(["git", "-C", repo.path, *arguments], capture_output=True, check=True).stdout


def methods_in(source):
    """Each method's tree and lines, by `Class.name`. None if this Python cannot read the text."""
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(source)
    except (SyntaxError, ValueError):
        return None
    found = {}
    for holder in (node for node in module.body if isinstance(node, ast.ClassDef)):
        for node in holder.body:
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                found.setdefault(f"{holder.name}.{node.name}", []).append(node)
    return found


def sampled_methods(repo, seed, files, each):
    """`(path, name, node)` for a few methods of five lines or more, in source files of some age."""
    chance = random.Random(seed)
    paths = [path for path in repo.git("ls-files", "*.py").split("\n") if "test" not in path]
    chance.shuffle(paths)
    for path in paths:
        methods = methods_in((repo.path / path).read_bytes()) or {}
        long = [(n, nodes[0]) for n, nodes in methods.items() if nodes[0].end_lineno - nodes[0].lineno >= 4]
        if len(long) >= 2 * each and (files := files - 1) >= 0:
            yield from ((path, name, node) for name, node in chance.sample(long, each))


def changes_by_ast(repo, path, names):
    """The commits in which each method's tree changed at this path, and all commits that could be judged."""
    objects = pygit2.Repository(repo.path)

    @functools.lru_cache(4)
    def trees(blob):
        methods = methods_in(objects[blob].data) if blob else {}
        return methods if methods is None else {n: list(map(ast.dump, methods.get(n, ()))) for n in names}

    def trees_at(commit):
        return trees(commit.tree[path].id if path in commit.tree else None)

    changed, unreadable = {name: set() for name in names}, set()
    for id in repo.git("rev-list", "--no-merges", "HEAD", "--", path).split():
        new, old = (
            trees_at(objects[id]),
            trees_at(objects[id].parents[0]) if objects[id].parents else trees(None),
        )
        if new is None or old is None:
            unreadable.add(id)
        else:
            for name in (name for name in names if new[name] != old[name]):
                changed[name].add(id)
    return changed, unreadable


def accuracy_of_methods(repo, seed, files, verbose):
    """The oracle knows a method by its path and name alone, so it cannot judge what came before a move."""
    by_path = {}
    for path, name, _ in sampled_methods(repo, seed, files, 4):
        by_path.setdefault(path, []).append(name)
    right = true = judged = listed = 0
    for path, names in by_path.items():
        changed, unreadable = changes_by_ast(repo, path, names)
        for name in names:
            hits = repo.hits("log", target=f"{path}:{name}", limit=10_000)
            hits = [hit for hit in hits if hit["commit"] not in unreadable]
            places = ((hit["commit"], each) for hit in hits for each in (hit, hit.get("before")) if each)
            found = {
                id for id, at in places if (at["path"], f"{at['container']}.{at['name']}") == (path, name)
            }
            right, true = right + len(found & changed[name]), true + len(changed[name])
            judged, listed = judged + len(found), listed + len(hits)
            if verbose and found != changed[name]:
                print(
                    f"  {path}:{name} lacks {changed[name] - found or 0}, adds {found - changed[name] or 0}"
                )
    count = sum(map(len, by_path.values()))
    verdict(f"recall, {count} methods with {true:,} changes", right / true, 0.97)
    verdict("precision", right / judged, 0.85)
    print(f"{'  with all that precedes a move counted as wrong':<48}{right / listed:>13.3f}")


def reports(repo, file):
    """Each report's title, the children of its commit, and whether one of them changes the fix's file."""
    children = {}
    for commit, *parents in map(str.split, repo.git("rev-list", "--parents", "HEAD").split("\n")):
        for parent in parents:
            children.setdefault(parent, set()).add(commit)
    for row in map(json.loads, Path(file).read_text().splitlines()):
        if fixes := children.get(row["commit"]):
            is_sound = any(
                repo.git("diff-tree", "-r", row["commit"], fix, "--", *row["files"]) for fix in fixes
            )
            yield row["text"].partition("\n")[0], fixes, is_sound


def accuracy_of_fixes(repo, titles):
    """A child that leaves the fix's file alone is another commit that came between, and no fix."""
    outcomes = [
        (any(hit["commit"] in fixes for hit in repo.hits("log", query=title, limit=5)), is_sound)
        for title, fixes, is_sound in titles
    ]
    tuned, unseen = ([found for found, is_sound in outcomes[half::2] if is_sound] for half in (0, 1))
    verdict(f"the fix in the first five, {len(unseen)} unseen reports", mean(unseen), 0.80)
    for name, some in {
        f"on the {len(tuned)} that were tuned on": tuned,
        f"on all {len(outcomes[1::2])} unseen, sound or not": [found for found, _ in outcomes[1::2]],
    }.items():
        print(f"  {name:<46}{mean(some):>13.3f}")


def verdict(name, value, least):
    print(f"{name:<48}{value:>13.3f}{'met' if value >= least else 'MISSED':>46}: ≥ {least}", flush=True)


def speed_of_symbols(repo, report, clock, seed):
    """Each method is in another file, of which nothing has been read."""
    times = {"git log -L": [], "first": [], "again": []}
    for path, name, node in sampled_methods(repo, seed + 1, 12, 1):
        ask = functools.partial(repo.hits, "log", target=f"{path}:{name}", limit=PAGE)
        first, hits = clock(ask)
        times["first"].append(first)
        times["again"].append(clock(lambda ask=ask: [ask() for _ in range(5)])[0] / 5)
        lines = f"-L{node.lineno},{node.end_lineno}:{path}"
        times["git log -L"].append(clock(git, repo, "log", f"-n{len(hits)}", lines)[0])
    report.add("git log -L", p50(times["git log -L"]))
    report.add("a symbol's log, first time, p50", p50(times["first"]), "git log -L", 2)
    worst = max(ours / theirs for ours, theirs in zip(times["first"], times["git log -L"], strict=True))
    report.add("  the worst ratio of one method", worst, unit="×")
    report.add("a symbol's log, again, p50", p50(times["again"]), "git log -L", 0.1)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone")
    parser.add_argument("--issues", required=True)
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--home", help="a WHEREAT_HOME to keep; its history must be unread for `speed`")
    parser.add_argument("--cpu", action="store_true", help="time by processor use, for a busy machine")
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--files", type=int, default=25, help="whose methods are judged")
    parser.add_argument("--verbose", action="store_true")
    args = parser.parse_args()
    parts = args.only or PARTS
    # One vector for each file: those of the code are not what is measured.
    with (
        tempfile.TemporaryDirectory() as home,
        Daemon(args.home or home, True, WHEREAT_VECTOR_BUDGET="0", WHEREAT_EDGE_BUDGET="0") as daemon,
    ):
        repo, report, clock = Repo(args.clone, daemon), Report(), Clock(daemon, args.cpu)
        titles = list(reports(repo, args.issues))
        print(f"{int(repo.git('rev-list', '--count', 'HEAD')):,} commits")
        repo.call("index", wait="all", wait_ms=3_600_000)
        repo.call("search", query="how a request is answered")
        memory, disk = psutil.Process(daemon.pid).memory_info().rss, disk_bytes(repo.indexes)
        ask = functools.partial(repo.call, "log", wait_ms=None)
        if "speed" in parts:
            speed_of_symbols(repo, report, clock, args.seed)
            report.add("git log --name-only", clock(git, repo, "log", "--name-only")[0])
            first, answer = clock(ask, query=titles[0][0])
            assert answer["results"] and not answer["pending_commits"]["words"]
            report.add("the first query", first, "git log --name-only", 3)
        if "speed" in parts or "fixes" in parts:
            report.add("names and vectors, behind it", clock(ask, query="all", wait_ms=3_600_000)[0])
        if "speed" in parts:
            words = [max(title.split(), key=len) for title, *_ in titles[:9]]
            report.add(
                "git log --grep", p50([clock(git, repo, "log", "-F", f"--grep={w}")[0] for w in words])
            )
            later = [clock(ask, query=title)[0] for title, *_ in titles]
            report.add("later queries, p50", p50(later), "git log --grep", 0.2)
        if "fixes" in parts:
            accuracy_of_fixes(repo, titles)
        if "methods" in parts:
            accuracy_of_methods(repo, args.seed, args.files, args.verbose)
        if "speed" in parts:
            grown = psutil.Process(daemon.pid).memory_info().rss - memory
            report.add("more memory, of the daemon", grown / MIB, at_most=100, unit="MiB")
            report.add("more disk", (disk_bytes(repo.indexes) - disk) / 1e6, at_most=100, unit="MB")


if __name__ == "__main__":
    main()
