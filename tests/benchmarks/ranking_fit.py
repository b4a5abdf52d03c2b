"""Turns labelled queries into examples for the ranker, fits it, and cross-validates it."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tests.benchmarks.ranking_sets import Case
from whereat.protocol.requests.search import SearchRequest
from whereat.search.ranking import features, fitting
from whereat.search.ranking.candidates import Candidates, Matches
from whereat.search.ranking.fitting import Choice
from whereat.search.ranking.fusion import Linear, fitted
from whereat.search.ranking.query import parse
from whereat.search.ranking.semantic import Nearness
from whereat.search.selection import corpus_of

SECONDARY = 0.4
# Django's queries are asked once more with no scope, so that code and docs get scores that compare.
UNSCOPED = 0.25
# Queries with no answer count twice, since more of them must be refused than of the others kept.
REFUSALS = 2
FOLDS = 5


class Example(NamedTuple):
    case: Case
    choice: Choice
    paths: list[str]


def observe(views, model, cases):
    """The examples for each of the ranker's models. A case with no relevant file has no answer."""
    examples = defaultdict(list)
    labelled = [case for case in cases if case.relevant]
    unscoped = [replace(case, scope="all", group="unscoped") for case in labelled if case.corpus == "django"]
    balance = REFUSALS * len(labelled) / (len(cases) - len(labelled))
    for case in cases + unscoped:
        view, query = views[case.corpus], parse(case.query)
        matches = Matches(corpus_of(view, SearchRequest(query=case.query, scope=case.scope), query), query)
        nearness = Nearness(matches.corpus.targets(model.recipe), model.embed(query.text))
        rough = matches.rough()
        for ending, near, first in (
            ("", nearness, rough),
            ("_by_words", None, rough),
            ("_by_meaning", nearness, 0 * rough),
        ):
            found = Candidates(matches, near, first)
            if not len(found.files):
                continue
            paths = [view.path(file) for file in found.files]
            if ending != "_by_meaning":
                choice = fitting.verdict(
                    features.of_evidence(found), bool(case.relevant), 1 if case.relevant else balance
                )
                examples["evidence" + ending].append(Example(case, choice, paths))
            # The notes were written with their queries, so they teach evidence and not order.
            if case.relevant and case.corpus != "notes":
                examples["files" + ending].append(Example(case, _files(case, found, paths, ending), paths))
            if case.lines and case.scope == "code" and case.relevant[0] in paths and ending != "_by_meaning":
                examples["chunks" + ending].append(Example(case, _chunks(case, found, paths), paths))
    return dict(sorted(examples.items()))


def _files(case, found, paths, ending):
    rightness = np.array(
        [1 if path in case.relevant else SECONDARY * (path in case.secondary) for path in paths]
    )
    signals = features.of_files(found, by_words=ending != "_by_meaning")
    return Choice(signals, features.gates(found), rightness, UNSCOPED if case.group == "unscoped" else 1)


def _chunks(case, found, paths):
    place = paths.index(case.relevant[0])
    own = slice(found.first[place], found.first[place] + found.counts[place])
    spans, chunks = found.matches.corpus.view.chunks, found.chunks[own]
    overlap = (spans.line[chunks] <= case.lines[1]) & (spans.end_line[chunks] >= case.lines[0])
    signals = {name: values[own] for name, values in features.of_chunks(found).items()}
    return Choice(signals, np.ones((1, len(chunks))), overlap.astype(float))


def fit(examples):
    fitting.write({name: fitting.fit([each.choice for each in some]) for name, some in examples.items()})
    fitted.cache_clear()


def held_out(examples):
    """Each example's scores by weights fitted without its repository, or its fifth of our own queries."""
    numbers = Counter()
    fold_of_query = {}
    for case, _, _ in examples:
        if case.query not in fold_of_query:
            numbers[case.group] += 1
            fold_of_query[case.query] = numbers[case.group] % FOLDS
    folds = [case.corpus if case.language else fold_of_query[case.query] for case, _, _ in examples]
    for fold in dict.fromkeys(folds):
        model = Linear(
            fitting.fit([each.choice for each, own in zip(examples, folds, strict=True) if own != fold])
        )
        for example in (each for each, own in zip(examples, folds, strict=True) if own == fold):
            yield example, model.parts(example.choice.signals, example.choice.gates).sum(axis=0)
