"""How often `definition` lands where jedi or the TypeScript compiler does in a library, and how fast.

    python -m tests.benchmarks.libraries PROJECT [--tsconfig FILE] [--names N] [--cache FILE] [--misses]

PROJECT is a git repository with its packages installed, in `.venv` or, with `--tsconfig`, in `node_modules`.
Uses of the language's own built-ins are counted apart: jedi takes them to stubs that it brings itself, and
the compiler to its own `lib.*.d.ts`.
"""

import argparse
import contextlib
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.benchmarks.measuring import p50, p95, seconds
from tests.harness import Daemon, Repo


def by_jedi(repo, options):
    import jedi
    import parso

    names = []
    for path in repo.git("ls-files", "*.py").split("\n"):
        leaf = parso.parse((repo.path / path).read_text("utf-8")).get_first_leaf()
        while leaf:
            if leaf.type == "name":
                names.append((str(repo.path / path), leaf.line, leaf.column + 1))
            leaf = leaf.get_next_leaf()
    project = jedi.Project(repo.path, environment_path=str(repo.path / ".venv"))
    for path, line, column in sorted(
        random.Random(options.seed).sample(names, min(options.names, len(names)))
    ):
        # jedi fails on some code, and such a use is not judged.
        with contextlib.suppress(Exception):
            found = jedi.Script(path=path, project=project).goto(line, column - 1, follow_imports=True)
            homes = [str(each.module_path or "/jedi/") for each in found]
            if found and all("/.venv/" in home or not home.startswith(str(repo.path)) for home in homes):
                yield {
                    "place": (path, line, column),
                    "definitions": [(home, each.line or 1) for home, each in zip(homes, found, strict=True)],
                    "builtin": all("/jedi/" in home for home in homes),
                }


def by_compiler(repo, options):
    script = Path(__file__).parent / "oracles/library_uses.cjs"
    command = ["node", script, repo.path / "node_modules/typescript", options.tsconfig]
    uses = json.loads(subprocess.check_output(command, cwd=repo.path))
    return sorted(random.Random(options.seed).sample(uses, min(options.names, len(uses))), key=str)


def ask(repo, place):
    return repo.hits("definition", path=place[0], line=place[1], column=place[2], libraries=True)


def judge(repo, uses, show_misses):
    verdicts, landed = Counter(), []
    for use in uses:
        hits = [hit for hit in ask(repo, use["place"]) if hit["certainty"] != "name_only"]
        ours = {(f"{hit.get('root', repo.path)}/{hit['path']}", hit["line"]) for hit in hits}
        verdict = "same" if ours & set(map(tuple, use["definitions"])) else "elsewhere" if ours else "none"
        verdicts[verdict] += 1
        if verdict == "same":
            landed.append(use["place"])
        elif show_misses:
            path, line, column = use["place"]
            text = Path(path).read_text().split("\n")[line - 1]
            marked = (text[: column - 1] + "»" + text[column - 1 :]).strip()[:110]
            short = [
                [f"{at[-45:]}:{number}" for at, number in some][:1] for some in (use["definitions"], ours)
            ]
            print(verdict, f"{Path(path).name}:{line}", marked, *short)
    print(
        f"{len(uses)} uses: "
        + ", ".join(f"{count / len(uses):.1%} {name}" for name, count in verdicts.items())
    )
    return landed


def watches(daemon):
    notes = Path(f"/proc/{daemon.pid}/fdinfo").glob("*")
    total = 0
    for note in notes:
        with contextlib.suppress(OSError):
            total += note.read_text().count("inotify wd:")
    return total


def time_answers(repo, places, options):
    """Each first answer starts with an empty store of libraries, and the project indexed."""
    python = [sys.executable, "-c", "import socket, msgpack, argparse"]
    drawn = random.Random(options.seed).sample(places, min(20, len(places)))
    first = []
    for place in drawn:
        repo.daemon.call("gc"), repo.daemon.call("gc")
        first.append(seconds(ask, repo, place) / seconds(subprocess.run, python))
    print(f"first answer: {p50(first):.1f} times Python's start at p50, {p95(first):.1f} at p95")

    symbols = [hit for path in {place[0] for place in places} for hit in repo.hits("outline", path=path)]
    names = sorted({hit["name"] for hit in symbols if hit["kind"] in ("function", "method", "class")})
    used = (repo.hits("references", name=name, min_certainty="resolved", limit=1) for name in names[:60])
    local = [(hit["path"], hit["line"], hit["column"]) for hits in used for hit in hits][:20]

    def by_command(repo, place):
        repo.run("def", "{}:{}:{}".format(*place))

    for title, answer, rounds in (("socket", ask, 10), ("command", by_command, 1)):
        pairs = list(zip(drawn, local, strict=False))
        for pair in pairs:
            ask(repo, pair[0]), ask(repo, pair[1])
        times = [[seconds(answer, repo, place) for place in pair] for pair in pairs * rounds]
        there, here = map(p50, zip(*times, strict=True))
        print(f"later, by {title}: {there * 1000:.1f} ms, {there / here:.1f} times a local one")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--tsconfig", help="judge by the compiler, with this configuration")
    parser.add_argument("--names", type=int, default=1500, help="how many names to draw")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cache", type=Path, help="keep the oracle's answers in this file")
    parser.add_argument("--misses", action="store_true", help="list the uses that land elsewhere or nowhere")
    parser.add_argument("--no-times", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, Daemon(home) as daemon:
        repo = Repo(options.project, daemon)
        if options.cache and options.cache.exists():
            uses = json.loads(options.cache.read_text())
        else:
            uses = list((by_compiler if options.tsconfig else by_jedi)(repo, options))
            if options.cache:
                options.cache.write_text(json.dumps(uses))
        files = repo.call("index", wait="text") and repo.call("status")["files"]
        before = watches(daemon)
        print(f"{sum(use['builtin'] for use in uses)} uses of built-ins are not judged")
        landed = judge(repo, [use for use in uses if not use["builtin"]], options.misses)
        print(f"indexed files: {files}, then {repo.call('status')['files']}")
        print(f"watches: {before}, then {watches(daemon)}")
        if not options.no_times:
            time_answers(repo, landed, options)


if __name__ == "__main__":
    main()
