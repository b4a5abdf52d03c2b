"""Judges `rename`, and the broken calls of `diff`, by a project's own compiler or tests.

    python -m tests.benchmarks.edits rename CLONE FOLDER --check "go vet ./..."
    python -m tests.benchmarks.edits broken CLONE FOLDER --check "go vet ./..." --parameter "extra int"

Symbols are drawn from FOLDER. The command must pass before any edit. CLONE is edited and reset, so it must
be a copy with no work in it. docs/refactoring.md has the method.
"""

import argparse
import random
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from tests.harness import Daemon, Repo
from whereat.analysis.roles import Role, role_of
from whereat.protocol.errors import WhereatError

FUNCTIONS = ("function", "method")
RENAMED = (*FUNCTIONS, "class", "struct", "interface", "trait", "enum", "type", "field", "constant")


def symbols(repo, options, kinds):
    paths = [
        path for path in repo.git("ls-files", options.folder).splitlines() if role_of(path) == Role.SOURCE
    ]
    hits = [hit for path in paths for hit in repo.hits("outline", path=path) if hit["kind"] in kinds]
    random.Random(options.seed).shuffle(hits)
    return hits


def errors(repo, command):
    """What the command prints if it fails. The clone is then reset."""
    done = subprocess.run(command, shell=True, cwd=repo.path, text=True, capture_output=True)
    repo.git("reset", "-q", "--hard")
    return (done.stdout + done.stderr or "failed") if done.returncode else ""


def new_name(hit):
    """As long as the old, so that no rename moves the place of another."""
    return hit["name"][:-1] + "9"


def failures(repo, hits, command, tally):
    """Tries renames together. Those that the errors name have failed, and the others are tried again."""
    moved, made = {}, []
    for hit in hits:
        target = f"{moved.get(hit['path'], hit['path'])}:{hit['line']}:{hit['column']}"
        try:
            answer = repo.call("rename", target=target, new_name=new_name(hit), patch=True)
        except WhereatError as error:
            tally["refused"] += 1
            print(f"refused {target}: {error.message}")
            continue
        made.append((hit, answer))
        patch = b"".join(file["diff"] for file in answer["patch"])
        subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch, cwd=repo.path, check=True)
        for move in answer["moves"]:
            moved[move["path"]] = str(Path(move["path"]).with_name(move["new_name"]))
    repo.git("add", "-A")
    if not (output := errors(repo, command)):
        tally["passed"] += len(made)
        return
    rest = []
    for hit, answer in made:
        named = rf"\b{re.escape(new_name(hit))}\b|(?:['`]|symbol: +\w+ ){re.escape(hit['name'])}\b"
        if lines := re.findall(rf".*(?:{named}).*", output) or (len(made) == 1 and output.splitlines()):
            summary = answer["summary"]
            is_warned = summary["guessed"] or summary["uncertain"] or answer["warnings"]
            tally["failed, with a warning" if is_warned else "failed, with none"] += 1
            print(f"failed {hit['path']}:{hit['line']}:{hit['column']} {summary}", *lines[:4], sep="\n    ")
        else:
            rest.append(hit)
    for group in filter(None, [rest] if len(rest) < len(made) else [rest[::2], rest[1::2]]):
        failures(repo, group, command, tally)


def renames(repo, options):
    drawn = {new_name(hit): hit for hit in symbols(repo, options, RENAMED) if len(hit["name"]) > 1}
    tally = Counter()
    failures(repo, list(drawn.values())[: options.count], options.check, tally)
    return tally


def broken_calls(repo, options):
    """Some functions get one more parameter. The compiler's errors about arguments are the true breaks."""
    hits = {}
    for hit in symbols(repo, options, FUNCTIONS):
        header = re.compile(rf"\b{re.escape(hit['name'])}\((?:&?(?:mut )?self,? ?)?")
        found = header.match(hit["text"], hit["column"] - 1)
        if found and hit["name"] not in hits and len(hits) < options.count and hit["text"][found.end() :]:
            hits[hit["name"]] = hit
            lines = (repo.path / hit["path"]).read_text().split("\n")
            before, after = hit["text"][: found.end()], hit["text"][found.end() :]
            added = f"{', ' * before.endswith('self')}{options.parameter}{', ' * (after[0] != ')')}"
            lines[hit["line"] - 1] = before + added + after
            repo.write({hit["path"]: "\n".join(lines)})
    found = repo.call("diff", base="HEAD", limit=99_999)["broken"]
    judged = set(repo.git("ls-files", options.folder).splitlines())
    listed = {(Path(hit["path"]).name, hit["line"]): hit for hit in found if hit["path"] in judged}
    output = errors(repo, options.check)
    about_calls = re.findall(
        r"([\w.-]+\.\w+)[:(](\d+).*(?:argument(?!s$)|applied to|no suitable)", output, re.M
    )
    true = {(name, int(line)) for name, line in about_calls}
    sure = {place for place, hit in listed.items() if hit["problem"] == "call"}
    for place in sorted(sure - true):
        print(
            "no error at", *place, listed[place]["name"], listed[place]["reason"], listed[place]["certainty"]
        )
    for name, line in sorted(true - listed.keys()):
        print("not listed", re.search(rf"{re.escape(name)}[:(]{line}\b.*", output)[0][:200])
    counts = {"errors": true, "listed": true & listed.keys(), "broken": sure, "broken rightly": sure & true}
    return {"functions": len(hits)} | {name: len(places) for name, places in counts.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("rename", "broken"))
    parser.add_argument("clone", type=Path)
    parser.add_argument("folder")
    parser.add_argument("--check", required=True, help="a shell command, run at the clone's top")
    parser.add_argument("--parameter", default="int extra", help="the one to add, for `broken`")
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, Daemon(home, WHEREAT_EDGE_BUDGET="0") as daemon:
        repo = Repo(options.clone, daemon)
        if repo.git("status", "--short"):
            parser.error("the clone has changes, which would be lost")
        if output := errors(repo, options.check):
            parser.error(f"the check fails before any edit:\n{output[-2000:]}")
        print(dict(renames(repo, options) if options.what == "rename" else broken_calls(repo, options)))


if __name__ == "__main__":
    main()
