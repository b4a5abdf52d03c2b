"""Precision and recall of `references`, against jedi, the TypeScript compiler, javac and go/types.

    python -m tests.benchmarks.references FOLDER... [--typescript NODE_MODULES/typescript]

A folder is a project or a package. `java` and `go` must be on the PATH for theirs.
docs/references.md has the method.
"""

import argparse
import re
import shutil
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.benchmarks.oracles import compiled, python, typescript
from tests.harness import Daemon, Repo

SOURCES = (".py", ".pyi", ".ts", ".tsx", ".java", ".go", ".mod", ".json", ".toml", ".yaml")
ORACLES = (python, typescript, compiled.java, compiled.go)


def copy_sources(folder, root):
    """A package keeps its name, by which it imports itself."""
    top = root / folder.name if (folder / "__init__.py").exists() else root
    for file in folder.rglob("*"):
        relative = file.relative_to(folder)
        if file.suffix in SOURCES and file.is_file() and "node_modules" not in relative.parts:
            (top / relative).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, top / relative)


def words_by_spelling(root, suffixes):
    places = {}
    for file in (file for file in root.rglob("*") if file.suffix in suffixes):
        path = str(file.relative_to(root))
        for number, line in enumerate(file.read_text("utf-8").split("\n"), 1):
            for word in re.finditer(r"[\w$]+", line):
                places.setdefault(word[0], set()).add((path, number, word.start() + 1))
    return places


def score(tally, case, found):
    found -= case.unjudged
    tally.update(symbols=1, right=len(found & case.uses), found=len(found), uses=len(case.uses))


def report(title, tally):
    precision, recall = (tally["right"] / max(tally[total], 1) for total in ("found", "uses"))
    print(f"  {title:<46}{tally['symbols']:>8}{tally['uses']:>7}{precision:>11.3f}{recall:>8.3f}")


def measure(repo, folder, options):
    suffixes = Counter(file.suffix for file in repo.path.rglob("*"))
    oracle = max(ORACLES, key=lambda oracle: suffixes[oracle.SUFFIXES[0]])
    cases = oracle.cases(repo.path, options)
    spelled = words_by_spelling(repo.path, oracle.SUFFIXES)
    repo.call("index", wait="text")
    tallies, times = {}, []
    for case in cases:
        path, line, column = case.definition
        began = time.perf_counter()
        hits = repo.hits("references", path=path, line=line, column=column, limit=100_000)
        times.append(time.perf_counter() - began)
        found = {(hit["path"], hit["line"], hit["column"]) for hit in hits}
        every = repo.hits(
            "references", path=path, line=line, column=column, limit=100_000, min_certainty="name_only"
        )
        answers = {
            "whereat": found,
            "whereat, resolved only": {
                (hit["path"], hit["line"], hit["column"]) for hit in hits if hit["certainty"] == "resolved"
            },
            "whereat, name_only too": {(hit["path"], hit["line"], hit["column"]) for hit in every},
            "by name": set(spelled.get(case.name, ())),
        }
        for how, places in answers.items():
            for group in ("", ", several definitions")[: 1 + case.shares_name]:
                score(tallies.setdefault(how + group, Counter()), case, set(places))
        if options.misses:
            show_misses(repo, case, found)
    print(f"{folder.name + ' against ' + oracle.NAME:<48} symbols   uses  precision  recall")
    for title, tally in tallies.items():
        report(title, tally)
    print(f"  p50 {statistics.median(times) * 1000:.1f} ms, slowest {max(times) * 1000:.0f} ms", flush=True)


def show_misses(repo, case, found):
    for word, places in (("false", found - case.uses - case.unjudged), ("missed", case.uses - found)):
        for path, line, _ in sorted(places)[:2]:
            text = (repo.path / path).read_text("utf-8").split("\n")[line - 1].strip()
            print(f"{len(places)} {word} {case.name} {case.definition[:2]}: {path}:{line}: {text[:100]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--symbols", type=int, default=300, help="how many to draw from each folder")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--typescript", default="typescript", help="the folder of npm's typescript package")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir(), "whereat-oracles"))
    parser.add_argument("--misses", action="store_true", help="print examples of false and missed hits")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Daemon(Path(scratch, "home")) as daemon:
        for number, folder in enumerate(options.folders):
            repo = Repo(Path(scratch, str(number)), daemon).init()
            copy_sources(folder.resolve(), repo.path)
            measure(repo, folder.resolve(), options)


if __name__ == "__main__":
    main()
