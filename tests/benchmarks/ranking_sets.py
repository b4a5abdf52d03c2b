"""The labelled queries of the ranking benchmark, and the measures taken on them."""

import json
import math
import shutil
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
LONGEST_SPAN = 80
# The endings of the corpora that are one folder of a repository, and that are asked at many commits.
CUT_DOWN, HISTORY = " (library)", " (history)"


@dataclass(frozen=True)
class Case:
    corpus: str  # Which root is searched.
    group: str  # Which set the query is from.
    query: str
    scope: str = "all"
    relevant: tuple[str, ...] = ()
    secondary: tuple[str, ...] = ()
    symbols: tuple[tuple[int, int], ...] = ()  # The first and last line of each answer in `relevant[0]`.
    kind: str = ""
    language: str = ""
    commit: str | None = None

    @property
    def repository(self):
        return self.corpus.removesuffix(CUT_DOWN).removesuffix(HISTORY)

    def rank(self, paths):
        """That of the first right file among the first ten, from 1, or infinity."""
        right = self.relevant + self.secondary
        return next((rank for rank, path in enumerate(paths[:10], 1) if path in right), math.inf)

    def ndcg(self, paths):
        right = {*self.relevant, *self.secondary}
        gain = sum(1 / math.log2(rank + 1) for rank, path in enumerate(paths[:10], 1) if path in right)
        return gain / sum(1 / math.log2(rank + 2) for rank in range(min(len(right), 10)))

    def spans(self, hits):
        """For each hit in the relevant file, whether it is short and overlaps the answer."""
        return [_overlaps(hit, self.symbols[0]) for hit in hits if hit["path"] in self.relevant]

    def finds_every_symbol(self, hits):
        own = [hit for hit in hits[:10] if hit["path"] in self.relevant]
        return all(any(_overlaps(hit, lines) for hit in own) for lines in self.symbols)


def _overlaps(hit, lines):
    is_short = hit["end_line"] - hit["line"] < LONGEST_SPAN
    return is_short and hit["line"] <= lines[1] and hit["end_line"] >= lines[0]


def rows_of(path):
    return list(map(json.loads, path.read_text().splitlines()))


def read(name, corpus="django", scope="all"):
    """The cases of one of the files here. A row may name its own repository."""
    return [
        Case(
            row.get("repository", corpus),
            name,
            row["query"],
            scope,
            tuple(row.get("relevant", ())),
            tuple(row.get("secondary", ())),
            (tuple(row["lines"]),) if "lines" in row else (),
            row["kind"],
        )
        for row in rows_of(HERE / f"{name}.jsonl")
    ]


def read_issues(path):
    """Bug reports from SWE-bench Verified (MIT; Jimenez and others), with what their fixes changed."""
    cases = []
    for row in rows_of(path):
        corpus = row["id"].partition("__")[2].rpartition("-")[0] + HISTORY
        symbols = tuple(tuple(function["lines"]) for function in row["functions"])
        files = tuple(row["files"])
        cases.append(
            Case(corpus, "issues", row["text"], "code", files, symbols=symbols, commit=row["commit"])
        )
    return cases


def read_semble(labels, whole=False):
    """The cases in a copy of the `benchmarks` labels of MinishLab/semble (MIT, Thomas van Dongen).

    They were made for one folder of each repository. With `whole` they are asked of all of it, with no scope.
    """
    cases = []
    for repository in json.loads((labels / "repos.json").read_text()):
        name, folder = repository["name"], repository.get("benchmark_root")
        top = f"{folder}/" if folder else ""
        for row in json.loads((labels / "labels" / f"{name}.json").read_text()):
            # Some paths start at the repository's top, and some at that folder.
            relevant, secondary = (
                tuple(
                    top * whole + (each if isinstance(each, str) else each["path"]).removeprefix(top)
                    for each in row.get(key, ())
                )
                for key in ("relevant", "secondary")
            )
            corpus, group, scope = (name, "whole", "all") if whole else (name + CUT_DOWN, "semble", "code")
            kind, language = row.get("category", ""), repository["language"]
            cases.append(Case(corpus, group, row["query"], scope, relevant, secondary, (), kind, language))
    return cases


def semble_roots(labels, clones, work):
    """A repository for each `benchmark_root` alone."""
    roots = {}
    for repository in json.loads((labels / "repos.json").read_text()):
        name = repository["name"]
        roots[name + CUT_DOWN] = root = work / "corpora" / name
        if not root.exists():
            source = clones / name / (repository.get("benchmark_root") or "")
            shutil.copytree(source, root, symlinks=True, ignore=shutil.ignore_patterns(".git"))
            subprocess.run(["git", "init", "-q", root], check=True)
    return roots


def write_notes(folder):
    for note in rows_of(HERE / "notes-texts.jsonl"):
        (folder / note["path"]).parent.mkdir(parents=True, exist_ok=True)
        (folder / note["path"]).write_text(note["text"])
    return folder


def estimate(values, groups=None):
    """The mean with its 95% bootstrap interval. With `groups`, the mean of their means, drawn by group."""
    if groups:
        by_group = defaultdict(list)
        for group, value in zip(groups, values, strict=True):
            by_group[group].append(value)
        values = list(map(np.mean, by_group.values()))
    means = np.random.default_rng(0).choice(np.array(values, float), (5000, len(values))).mean(axis=1)
    low, high = np.quantile(means, [0.025, 0.975])
    return f"{np.mean(values):.3f} ({low:.2f}–{high:.2f})"
