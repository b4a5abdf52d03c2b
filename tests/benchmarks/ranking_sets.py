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


@dataclass(frozen=True)
class Case:
    corpus: str
    group: str  # The set for Django and the notes, and the repository for semble's benchmark.
    query: str
    scope: str = "all"
    relevant: tuple[str, ...] = ()
    secondary: tuple[str, ...] = ()
    lines: tuple[int, ...] = ()
    kind: str = ""
    language: str = ""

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
        first, last = self.lines
        return [
            hit["line"] <= last and hit["end_line"] >= first and hit["end_line"] - hit["line"] < LONGEST_SPAN
            for hit in hits
            if hit["path"] in self.relevant
        ]


def read(name, corpus="django", scope="all"):
    """The cases of one of the files here."""
    cases = []
    for row in map(json.loads, (HERE / f"{name}.jsonl").read_text().splitlines()):
        labels = (tuple(row.get(key, ())) for key in ("relevant", "secondary", "lines"))
        cases.append(Case(corpus, name, row["query"], scope, *labels, row["kind"]))
    return cases


def read_semble(labels):
    """The cases in a copy of the `benchmarks` labels of MinishLab/semble (MIT, Thomas van Dongen)."""
    cases = []
    for repository in json.loads((labels / "repos.json").read_text()):
        name, top = repository["name"], (repository.get("benchmark_root") or "") + "/"
        for row in json.loads((labels / "labels" / f"{name}.json").read_text()):
            relevant, secondary = (
                tuple(
                    (each if isinstance(each, str) else each["path"]).removeprefix(top)
                    for each in row.get(key, ())
                )
                for key in ("relevant", "secondary")
            )
            kind, language = row.get("category", ""), repository["language"]
            cases.append(Case(name, name, row["query"], "code", relevant, secondary, (), kind, language))
    return cases


def semble_roots(labels, clones, work):
    """A repository for each `benchmark_root` alone."""
    roots = {}
    for repository in json.loads((labels / "repos.json").read_text()):
        name = repository["name"]
        roots[name] = root = work / "corpora" / name
        if not root.exists():
            source = clones / name / (repository.get("benchmark_root") or "")
            shutil.copytree(source, root, symlinks=True, ignore=shutil.ignore_patterns(".git"))
            subprocess.run(["git", "init", "-q", root], check=True)
    return roots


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
