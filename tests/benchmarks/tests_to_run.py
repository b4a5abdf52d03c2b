"""The tests that `impact` lists for each function, against those that a profiler saw run it.

    python -m tests.benchmarks.tests_to_run PACKAGE --python ITS_PYTHON [--profile FILE] [--tests FOLDER]

PACKAGE is a git repository that is installed, editable, in an environment with pytest. Its test suite is run
unless the profile's file exists. docs/graph.md has the figures.
"""

import argparse
import functools
import json
import math
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

from tests.harness import Daemon, Repo
from whereat.analysis.roles import Role, role_of

PROFILER = Path(__file__).parent / "oracles" / "profiled_pytest.py"
FUNCTIONS = 300


def drawn(profile, symbols_of):
    """Functions of the source that some test ran, at random: each one's target, and those test files."""
    functions = []
    for path, first_line, name, test_files in profile:
        if role_of(path) == Role.SOURCE:
            lines = [line for own, line in symbols_of(path) if own == name and line >= first_line]
            if lines:
                functions.append((f"{path}:{min(lines)}", set(test_files)))
    return random.Random(1).sample(functions, min(len(functions), FUNCTIONS))


def report(functions, listed_for):
    pairs = [(ran, listed_for(target)) for target, ran in functions]
    right = [len(ran.intersection(listed)) for ran, listed in pairs]
    everything = set().union(*(ran for ran, _ in pairs))
    figures = {
        "share listed, over all pairs": sum(right) / sum(len(ran) for ran, _ in pairs),
        "share listed, mean of functions": statistics.mean(
            n / len(ran) for n, (ran, _) in zip(right, pairs, strict=True)
        ),
        "one of the first three runs it": statistics.mean(
            not ran.isdisjoint(listed[:3]) for ran, listed in pairs
        ),
        "one of three at random does": statistics.mean(
            1 - math.comb(len(everything - ran), 3) / math.comb(len(everything), 3) for ran, _ in pairs
        ),
        "listed files that run it": sum(right) / sum(len(listed) for _, listed in pairs),
        "files listed, mean": statistics.mean(len(listed) for _, listed in pairs),
        "files that run it, mean": statistics.mean(len(ran) for ran, _ in pairs),
    }
    print(f"{len(pairs)} functions, {len(everything)} test files")
    for label, figure in figures.items():
        print(f"  {label:<34}{figure:6.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path)
    parser.add_argument("--python", default="python")
    parser.add_argument("--profile", type=Path)
    parser.add_argument("--tests", default="tests")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Daemon(Path(folder, "home")) as daemon:
        profile, repo = (args.profile or Path(folder, "profile.json")).resolve(), Repo(args.package, daemon)
        if not profile.exists():
            subprocess.run([args.python, PROFILER, profile, args.tests], cwd=repo.path, check=True)
        repo.call("index", wait="edges")
        tracked = set(repo.git("ls-files").split("\n"))

        @functools.cache
        def symbols_of(path):
            hits = repo.hits("outline", path=path, limit=100_000) if path in tracked else []
            return [(hit["name"], hit["line"]) for hit in hits]

        def listed_for(target):
            return [test["path"] for test in repo.call("impact", target=target, limit=1)["tests"]]

        report(drawn(json.loads(profile.read_text()), symbols_of), listed_for)


if __name__ == "__main__":
    main()
