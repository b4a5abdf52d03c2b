"""Python's imports against grimp's, and the time of the graph's methods beside ripgrep's, on Django.

    python -m tests.benchmarks.graph DJANGO_CLONE OLD_REVISION

The clone is not changed. docs/graph.md has the figures.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import grimp
import psutil

from tests.benchmarks.measuring import MIB, Report, p50, resident_bytes, seconds
from tests.benchmarks.speed import RIPGREP, time_ripgrep
from tests.harness import Daemon, Repo

FILTERS = "django/template/defaultfilters.py"
SAVED = "django/utils/text.py"
COMMON_METHODS = [
    "QuerySet.filter",
    "QuerySet.get",
    "QuerySet.create",
    "Model.save",
    "Client.get",
    "Field.clean",
    "Template.render",
]
CORE_FILES = [
    f"django/{name}.py"
    for name in ("db/models/query", "db/models/base", "http/request", "forms/fields", "utils/functional")
]


def module_of(path):
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def compare_imports(repo):
    sys.path.insert(0, str(repo.path))
    oracle = grimp.build_graph("django", cache_dir=None)
    files = [
        path for path in repo.git("ls-files", "django/*.py").split("\n") if module_of(path) in oracle.modules
    ]
    theirs = {
        (name, other) for name in oracle.modules for other in oracle.find_modules_directly_imported_by(name)
    }
    theirs = {(name, other) for name, other in theirs if name != other}
    ours = {(module_of(f), module_of(path)) for f in files for path in repo.paths("dependencies", target=f)}
    print(f"imports: {len(ours)} ours, {len(theirs)} grimp's, {len(ours & theirs)} in both")
    for edge in sorted(ours ^ theirs):
        print("  ours" if edge in ours else "  grimp's", *edge)


def timed(repo, label, method, **params):
    daemon = psutil.Process(repo.daemon.pid)
    before = sum(daemon.cpu_times()[:2])
    answer = repo.call(method, **params)
    spent = sum(daemon.cpu_times()[:2]) - before
    print(f"{label:<44}{spent:6.2f} s", answer.get("summary", ""), answer.get("unfollowed", ""))


def time_wide_questions(repo):
    """Each is asked for the first time, with the default page of 1,000 hits."""
    report = Report()
    report.add(RIPGREP, time_ripgrep(repo, [name.partition(".")[2] for name in COMMON_METHODS]))
    report.add("resolving all edges", seconds(repo.call, "index", wait="edges", wait_ms=900_000))
    for method, key, values, at_most in (
        ("references", "name", COMMON_METHODS, 1),
        ("impact", "target", CORE_FILES, 3),
    ):
        times = [seconds(repo.call, method, **{key: value}) for value in values]
        for value, spent in zip(values, times, strict=True):
            report.add(f"{method} {value}", spent, RIPGREP)
        report.add(f"{method} p50", p50(times), RIPGREP, at_most)
    path = repo.path / CORE_FILES[0]
    text = path.read_text()
    path.write_text(text.replace("    def explain(", "    def just_saved(self): ...\n\n    def explain("))
    report.add(
        "impact after a save of that file", seconds(repo.call, "impact", target=CORE_FILES[0]), RIPGREP
    )
    path.write_text(text)
    report.add("resident", resident_bytes(repo.daemon.pid) / MIB, unit="MiB")
    leaves = [
        hit
        for hit in repo.hits("outline", path=FILTERS)
        if hit["kind"] == "function" and not hit["container"]
    ]
    counts = [
        repo.call("impact", target=f"{FILTERS}:{hit['line']}", limit=1)["summary"]["tests"] for hit in leaves
    ]
    few = sum(0 < count <= 20 for count in counts)
    print(f"Of {len(counts)} template filters and their helpers, {few} name 1 to 20 test files.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("old")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Daemon(Path(folder, "home")) as daemon:
        source, repo = Repo(args.clone, daemon), Repo(Path(folder, "django"), daemon)
        old = source.git("rev-parse", args.old)
        source.git("clone", "-q", "--shared", ".", repo.path)
        # Background work would count as the methods' own, so all of it is waited for.
        for branch in (old, "HEAD", None):
            repo.call("index", wait="all", branch=branch, wait_ms=900_000)
        timed(repo, "importance, with the graph to build", "importance", limit=20)
        time_wide_questions(repo)
        text = (repo.path / SAVED).read_text()
        repo.write(
            {SAVED: text.replace("def slugify(value,", "def slugify(value, *,") + "import django.conf\n"}
        )
        timed(repo, "importance after a save that adds an import", "importance", limit=20)
        timed(repo, "diff of that save", "diff", base="HEAD")
        repo.write({SAVED: text})
        for target in ("django.utils.text.slugify", "django/core/paginator.py", "django/db/models/query.py"):
            timed(repo, f"impact {target}", "impact", target=target)
        timed(repo, "cycles", "cycles")
        timed(repo, "packages", "packages")
        timed(repo, f"diff {args.old}", "diff", base=old, direct=True)
        compare_imports(repo)


if __name__ == "__main__":
    main()
