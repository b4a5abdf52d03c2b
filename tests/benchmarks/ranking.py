"""Prints how well search ranks, points and abstains; docs/ranking.md explains the figures.

    python -m tests.benchmarks.ranking --django DIR --queries DIR --clones DIR --work DIR [--fit]

`--queries` holds `issues.jsonl`, from SWE-bench Verified (MIT; Jimenez and others), and `semble/`, with the
`repos.json` and `labels/` of the benchmark of MinishLab/semble (MIT, Thomas van Dongen). `--clones` holds a
clone of each repository that those and `training-repositories.jsonl` name, under its short name, and at its
revision where one is given. Indexes stay in `--work`, so that a second run embeds nothing.

Every figure comes from real searches, with weights that were fitted without the query's repository.
`--fit` also writes the weights that are shipped, which are fitted on all.
"""

import argparse
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from tests.benchmarks import fitting, ranking_fit
from tests.benchmarks.ranking_corpora import Corpora
from tests.benchmarks.ranking_sets import estimate, read
from whereat.analysis.roles import Role
from whereat.search.ranking.corpus import Corpus
from whereat.search.ranking.fusion import WEIGHTS_FILE
from whereat.search.ranking.semantic import VectorScores

METHODS = {
    "Chunk BM25": {"fusion": "rrf", "mode": "text"},
    "Vectors": {"fusion": "rrf", "mode": "semantic"},
    "RRF of the two": {"fusion": "rrf"},
    "whereat, no vectors": {"mode": "text"},
    "whereat": {},
}
COMPARED = ("semble", "django-docs", "django-code", "issues", "notes")
# Django has a fold to itself. The other repositories, and the notes' queries, are dealt into so many.
FOLDS = 5
LONG_QUERY = 5000


def table(title, header, rows):
    print(f"\n| {title} | {' | '.join(header)} |\n|{' --- |' * (len(header) + 1)}")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(map(str, cells))} |")


def folds_of(cases):
    """The repositories with issues are dealt first, so that each fold's weights have seen many of those."""
    by_issues = sorted(cases, key=lambda case: (case.group != "issues", case.repository))
    others = dict.fromkeys(
        case.repository for case in by_issues if case.repository not in ("django", "notes")
    )
    numbers = {name: place % FOLDS for place, name in enumerate(others)} | {"django": FOLDS}
    return {case: numbers.get(case.repository, place % FOLDS) for place, case in enumerate(cases)}


def held_out_answers(corpora, observed, work):
    """For each way of asking, each case's answer."""
    answers = defaultdict(dict)
    folds = folds_of(corpora.cases + read("django-lacks"))
    for number in sorted(set(folds.values())):
        unseen = [examples for case, examples in observed.items() if folds[case] != number]
        fitting.write(ranking_fit.fit(unseen), weights := work / f"weights-{number}.json")
        cases = [case for case, fold in folds.items() if fold == number and case.group != "foreign"]
        calibrated = set()
        with ranking_fit.weights_in(weights):
            for case in corpora.in_turn(cases):
                if case.group in COMPARED and not case.commit and case.corpus not in calibrated:
                    corpora.service.call("calibrate", {"root": str(corpora.root(case.corpus))})
                    calibrated.add(case.corpus)
                for name, options in ways_to_ask(case).items():
                    answers[name][case] = corpora.ask(case, **options)
    return answers


def ways_to_ask(case):
    if case.group in ("django-none", "django-lacks"):
        return {name: METHODS[name] for name in ("whereat", "whereat, no vectors")}
    ways = dict(METHODS) if case.group in COMPARED else {"whereat": {}}
    if case.group == "issues":
        ways |= {"Ten places": {"per_file": 10}}
    return ways | ({"whereat, knee": {"cut": "knee"}} if case.group == "notes" else {})


class Figures:
    def __init__(self, answers):
        self.answers = answers

    def hits(self, group, way="whereat"):
        return {case: answer["results"] for case, answer in self.answers[way].items() if case.group == group}

    def ranks(self, hits):
        return np.array([case.rank(paths_of(own)) for case, own in hits.items() if case.relevant])

    def ndcg(self, hits):
        return estimate([c.ndcg(paths_of(own)) for c, own in hits.items()], [c.corpus for c in hits])

    def spans(self, hits):
        return estimate([span for case, own in hits.items() if case.symbols for span in case.spans(own)])

    def reports(self):
        rows = {}
        for way in METHODS:
            ranks = self.ranks(self.hits("issues", way))
            rows[way] = [estimate(ranks == 1), estimate(ranks <= 5), ""]
        places = self.hits("issues", "Ten places")
        rows["whereat"][-1] = estimate([case.finds_every_symbol(own) for case, own in places.items()])
        table("Bug reports", ["File first", "File in five", "Every function in ten"], rows)
        rows = {}
        for name, hits in split(self.hits("issues"), lambda case: case.repository).items():
            ranks, every = self.ranks(hits), [case.finds_every_symbol(places[case]) for case in hits]
            rows[name] = [len(hits), *(f"{np.mean(each):.2f}" for each in (ranks == 1, ranks <= 5, every))]
        table("Bug reports by repository", ["Reports", "File first", "File in five", "Every function"], rows)

    def questions(self):
        rows = {}
        for way in METHODS:
            rows[way] = [self.ndcg(self.hits("semble", way))]
            for group in ("django-docs", "django-code"):
                ranks = self.ranks(self.hits(group, way))
                rows[way] += [estimate(ranks <= 10), estimate(1 / ranks)]
            rows[way].append(self.spans(self.hits("django-code", way)))
        header = ["semble NDCG@10", "docs hit@10", "docs MRR", "code hit@10", "code MRR", "code span"]
        table("Short queries", header, rows)
        whole = split(self.hits("whole"), lambda case: case.repository)
        rows = {
            name: [
                f"{np.mean([c.ndcg(paths_of(own)) for c, own in each.items()]):.3f}"
                for each in (hits, whole[name])
            ]
            + [f"{np.mean(self.ranks(each) == 1):.2f}" for each in (hits, whole[name])]
            for name, hits in split(self.hits("semble"), lambda case: case.repository).items()
        }
        table("semble by repository", ["NDCG@10, library", "whole", "File first, library", "whole"], rows)

    def default_scope(self):
        own = self.hits("training-queries")
        sets = {
            "semble's repositories, whole": self.hits("whole"),
            "Django, short queries": self.hits("unscoped"),
            "Django 5.2, bug reports": self.hits("unscoped-issues"),
            **split(own, lambda case: f"Training repositories, {'code' if case.symbols else 'docs'}"),
            **split(self.hits("commits"), lambda case: f"Commits, the {case.kind}"),
            **split(self.hits("pastes"), lambda case: f"Pasted {case.kind}"),
        }
        rows = {}
        for name, hits in sets.items():
            ranks, has_symbols = self.ranks(hits), any(case.symbols for case in hits)
            rows[name] = [
                len(hits),
                estimate(ranks == 1),
                estimate(ranks <= 5),
                self.spans(hits) if has_symbols else "",
            ]
        table("Whole repositories", ["Queries", "File first", "File in five", "Span"], rows)

    def confidence(self):
        repeated = ("pastes", "unscoped", "unscoped-issues")
        asked = {
            case: answer for case, answer in self.answers["whereat"].items() if case.group not in repeated
        }
        names = {"issues": "Bug reports", "commits": "Commit messages"}
        rows = {}
        for name, answers in split(asked, lambda case: names.get(case.group, "Short queries")).items():
            rows[name] = []
            for level in ("high", "low", "none"):
                right = [
                    c.rank(paths_of(a["results"])) == 1
                    for c, a in answers.items()
                    if a["confidence"] == level
                ]
                rows[name].append(f"{np.mean(right):.2f} of {len(right)}" if right else "")
        table("First hit right, by confidence", ["high", "low", "none"], rows)

    def abstention(self):
        """`cut=calibrated` returns nothing just when `confidence` is `none`."""
        sets = {
            "Django, kept": lambda case: case.group in ("django-docs", "django-code"),
            "Django, refused": lambda case: case.group == "django-none",
            "Features that Django lacks, refused": lambda case: case.group == "django-lacks",
            "semble, kept": lambda case: case.group == "semble",
            "Bug reports, kept": lambda case: case.group == "issues",
            "Notes, kept": lambda case: case.group == "notes" and case.relevant,
            "Notes, refused": lambda case: case.group == "notes" and not case.relevant,
        }
        rows = {}
        for name, belongs in sets.items():
            rightly = [
                [
                    (a["confidence"] != "none") == bool(c.relevant)
                    for c, a in self.answers[way].items()
                    if belongs(c)
                ]
                for way in ("whereat", "whereat, no vectors")
            ]
            rows[name] = [len(rightly[0]), *map(estimate, rightly)]
        table("cut=calibrated", ["Queries", "With vectors", "Without"], rows)

    def known_items(self):
        rows = {}
        for way in (*METHODS, "whereat, knee"):
            hits = {case: own for case, own in self.hits("notes", way).items() if case.relevant}
            noise = [
                sum(path not in case.relevant for path in paths_of(own)) / 10 for case, own in hits.items()
            ]
            rows[way] = [estimate(self.ranks(hits) == 1), estimate(self.ranks(hits) <= 10), estimate(noise)]
        table("Notes", ["Recall@1", "Recall@10", "Noise in ten places"], rows)

    def print_all(self):
        self.reports()
        self.questions()
        self.default_scope()
        self.confidence()
        self.abstention()
        self.known_items()


def paths_of(hits):
    """Each file once, since a trace may have several frames in one."""
    return list(dict.fromkeys(hit["path"] for hit in hits))


def split(by_case, key):
    parts = defaultdict(dict)
    for case, value in by_case.items():
        parts[key(case)][case] = value
    return dict(sorted(parts.items()))


def latency(corpora):
    """Short queries and long ones take turns, on Django 5.2, and each is asked for the first time."""
    short = [case for case in corpora.cases if case.group == "django-code"]
    reports = [case.query for case in corpora.cases if case.group == "issues" and case.repository == "django"]
    text = "\n".join(reports)
    starts = [text.index(report) for report in reports]
    starts = [
        start
        for place, start in enumerate(starts)
        if not place or start // LONG_QUERY > starts[place - 1] // LONG_QUERY
    ]
    long = [replace(short[0], query=text[start : start + LONG_QUERY]) for start in starts[:-1]]
    seconds = {"Short": [], f"{LONG_QUERY:,} characters": []}
    for pair in zip(list(corpora.in_turn(short)), long, strict=False):
        for times, case in zip(seconds.values(), pair, strict=True):
            start = time.perf_counter()
            corpora.ask(case, wait_ms=60_000)
            times.append(time.perf_counter() - start)
    rows = {
        name: [f"{1000 * v:.1f}" for v in np.quantile(times[1:], [0.5, 0.95])]
        for name, times in seconds.items()
    }
    table("Django, in process", ["p50, ms", "p95, ms"], rows)


def scan_recall(corpora):
    cases, shares = [case for case in corpora.cases if case.group in ("django-docs", "django-code")], []
    for case in corpora.in_turn(cases):
        view, query = corpora.view(case), corpora.model.embed(case.query)
        vectors, rows = view.vectors(corpora.model.recipe)
        targets = Corpus(view, view.present, frozenset(Role)).targets(corpora.model.recipe)
        tenth = np.sort(vectors.cosines(rows, query))[-10]
        shares.append(min(np.count_nonzero(VectorScores(targets, query).scores >= tenth - 1e-6), 10) / 10)
    print(f"\nRecall@10 of the scan by sign bits against the exact one, on Django: {estimate(shares)}")


def parser_of(description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("django", "queries", "clones", "work"):
        parser.add_argument(f"--{name}", type=lambda path: Path(path).resolve(), required=True)
    return parser


def main():
    parser = parser_of(__doc__)
    parser.add_argument("--fit", action="store_true")
    args = parser.parse_args()
    corpora = Corpora(args.django, args.queries, args.clones, args.work)
    try:
        cases = corpora.in_turn(corpora.cases)
        observed = {case: ranking_fit.observe(corpora.view(case), corpora.model, case) for case in cases}
        if args.fit:
            fitting.write(ranking_fit.fit(observed.values()), WEIGHTS_FILE)
        Figures(held_out_answers(corpora, observed, args.work)).print_all()
        latency(corpora)
        scan_recall(corpora)
    finally:
        corpora.service.close()


if __name__ == "__main__":
    main()
