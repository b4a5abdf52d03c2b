"""Prints how well search ranks, points and abstains; docs/ranking.md explains the figures.

    python -m tests.benchmarks.ranking --django DIR --labels DIR --clones DIR --work DIR [--fit]

`--labels` holds `repos.json` and `labels/` from the benchmark of MinishLab/semble (MIT, Thomas van Dongen),
and `--clones` each of its repositories at its revision. Indexes stay in `--work`, so that a second run
embeds nothing. `--fit` writes the ranker's weights anew first.
"""

import argparse
import json
import os
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from tests.benchmarks import ranking_fit
from tests.benchmarks.ranking_sets import HERE, estimate, read, read_semble, semble_roots
from whereat.analysis.roles import Role
from whereat.protocol.requests.base import MAX_WAIT_MS, ViewRequest
from whereat.search.ranking.candidates import Corpus
from whereat.search.ranking.semantic import Model, Nearness
from whereat.server.service import Service
from whereat.server.session import Session

METHODS = {
    "Chunk BM25": {"fusion": "rrf", "mode": "text"},
    "Vectors": {"fusion": "rrf", "mode": "semantic"},
    "RRF of the two": {"fusion": "rrf"},
    "Learned, no vectors": {"mode": "text"},
    "Learned": {},
}
QUALITY = ["semble NDCG@10", "docs hit@10", "docs MRR", "code hit@10", "code MRR", "code span"]


def table(title, header, rows):
    print(f"\n| {title} | {' | '.join(header)} |\n|{' --- |' * (len(header) + 1)}")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |")


def quality(ranked, spans=()):
    """The cells of `QUALITY`, from each case's paths."""
    semble = [case for case in ranked if case.language]
    cells = [estimate([case.ndcg(ranked[case]) for case in semble], [case.group for case in semble])]
    for group in ("django-docs", "django-code"):
        ranks = np.array([case.rank(paths) for case, paths in ranked.items() if case.group == group])
        cells += [estimate(ranks <= 10), estimate(1 / ranks)]
    return [*cells, estimate(spans) if spans else ""]


class Bench:
    def __init__(self, service, roots):
        self.service, self.roots = service, roots
        call = service.new_call(Session())
        for root in roots.values():
            service.call("index", {"root": str(root), "wait": "all", "wait_ms": MAX_WAIT_MS})
        self.views = {name: call.view(ViewRequest(root=str(root))) for name, root in roots.items()}
        self.model = Model(call.model().recipe, call.model().embedder.embed_query)

    def ask(self, case, **options):
        params = {"root": str(self.roots[case.corpus]), "query": case.query, "scope": case.scope}
        return self.service.call("search", params | options)["results"]

    def paths(self, case, **options):
        return [hit["path"] for hit in self.ask(case, **options)]

    def latency(self, cases):
        rows = {}
        for name in ("Asked for the first time", "Asked again"):
            seconds = []
            for case in cases:
                start = time.perf_counter()
                self.ask(case)
                seconds.append(time.perf_counter() - start)
            rows[name] = [f"{1000 * value:.1f}" for value in np.quantile(seconds, [0.5, 0.95])]
        table("Django, in process", ["p50, ms", "p95, ms"], rows)

    def ranking(self, cases, examples):
        rows = {}
        for name, options in METHODS.items():
            hits = {case: self.ask(case, **options) for case in cases}
            spans = [span for case in cases if case.lines for span in case.spans(hits[case])]
            rows[name] = quality({case: [hit["path"] for hit in hits[case]] for case in cases}, spans)
        for name, model in (("Held out, no vectors", "files_by_words"), ("Held out", "files")):
            ranked = dict.fromkeys(cases, ())
            for example, scores in ranking_fit.held_out(examples[model]):
                if example.case in ranked:
                    ranked[example.case] = [example.paths[place] for place in np.argsort(-scores)]
            rows[name] = quality(ranked)
        table("Method", QUALITY, rows)
        for key in ("language", "kind"):
            parts = defaultdict(list)
            for case in (case for case in cases if case.language):
                parts[getattr(case, key)].append(case.ndcg(ranked[case]))
            rows = {name: [str(len(values)), estimate(values)] for name, values in sorted(parts.items())}
            table(f"semble by {key}, held out", ["Queries", "NDCG@10"], rows)

    def abstention(self, sets, examples):
        def right(cases, **options):
            return estimate(
                [bool(self.ask(c, cut="calibrated", **options)) == bool(c.relevant) for c in cases]
            )

        for name in self.roots:
            self.service.call("calibrate", {"root": str(self.roots[name])})
        unseen = {
            each.case: (scores[0] >= 0) == bool(each.case.relevant)
            for each, scores in ranking_fit.held_out(examples["evidence"])
        }
        rows = {}
        for name, cases in sets.items():
            held = [unseen[case] for case in cases if case in unseen]
            rows[name] = [
                str(len(cases)),
                right(cases),
                right(cases, mode="text"),
                estimate(held) if held else "",
            ]
        table("cut=calibrated", ["Queries", "Calibrated", "No vectors", "Held out, uncalibrated"], rows)

    def known_items(self, cases):
        rows = {}
        for name, options in (METHODS | {"Learned, knee": {"cut": "knee"}}).items():
            found = [self.paths(case, **options) for case in cases]
            ranks = np.array([case.rank(paths) for case, paths in zip(cases, found, strict=True)])
            noise = [
                sum(p not in case.relevant for p in paths) / 10
                for case, paths in zip(cases, found, strict=True)
            ]
            rows[name] = [estimate(ranks == 1), estimate(ranks <= 10), estimate(noise)]
        table("Notes", ["Recall@1", "Recall@10", "Noise in ten places"], rows)

    def scan_recall(self, cases):
        view, shares = self.views["django"], []
        vectors, rows = view.vectors(self.model.recipe)
        everything = Corpus(view, view.present, frozenset(Role))
        for case in cases:
            query = self.model.embed(case.query)
            tenth = np.sort(vectors.cosines(rows, query))[-10]
            cosines = Nearness(everything.targets(self.model.recipe), query).scores
            shares.append(min(np.count_nonzero(cosines >= tenth - 1e-6), 10) / 10)
        print(f"\nRecall@10 of the scan by sign bits against the exact one, on Django: {estimate(shares)}")


def write_notes(folder):
    for note in map(json.loads, (HERE / "notes-texts.jsonl").read_text().splitlines()):
        (folder / note["path"]).parent.mkdir(parents=True, exist_ok=True)
        (folder / note["path"]).write_text(note["text"])
    return folder


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("django", "labels", "clones", "work"):
        parser.add_argument(f"--{name}", type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("--fit", action="store_true")
    args = parser.parse_args()
    os.environ["WHEREAT_HOME"] = str(args.work / "home")

    django = read("django-docs", scope="docs") + read("django-code", scope="code")
    semble, nothing, notes = read_semble(args.labels), read("django-none"), read("notes", "notes")
    roots = semble_roots(args.labels, args.clones, args.work)
    # The other corpora need queries with no answer too, or evidence would be fitted for large ones alone.
    foreign = [
        replace(case, corpus=name, scope="code")
        for i, name in enumerate(roots)
        for case in nothing[i % 3 :: 3]
    ]
    foreign += [replace(case, scope=scope) for case in nothing for scope in ("code", "docs")]
    foreign += [replace(case, corpus="notes") for case in nothing if case.kind != "off-topic"]
    roots |= {"django": args.django, "notes": write_notes(args.work / "notes")}

    service = Service()
    try:
        service.call("register", {"root": str(roots["notes"]), "name": "notes", "collection": True})
        bench = Bench(service, roots)
        bench.latency(django)
        examples = ranking_fit.observe(bench.views, bench.model, django + semble + notes + nothing + foreign)
        if args.fit:
            ranking_fit.fit(examples)
        bench.ranking(django + semble, examples)
        sets = {
            "Django, kept": django,
            "Django, refused": nothing,
            "Features that Django lacks, refused": read("django-lacks"),
            "semble, kept": semble,
            "Notes, kept": [case for case in notes if case.relevant],
            "Notes, refused": [case for case in notes if not case.relevant],
        }
        bench.abstention(sets, examples)
        bench.known_items(sets["Notes, kept"])
        bench.scan_recall(django)
    finally:
        service.close()


if __name__ == "__main__":
    main()
