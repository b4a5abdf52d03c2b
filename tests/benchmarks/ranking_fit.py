"""Turns labelled queries into examples for each of the ranker's models, and fits those."""

import contextlib
from collections import defaultdict
from typing import NamedTuple
from unittest import mock

import numpy as np

from tests.benchmarks import fitting
from tests.benchmarks.fitting import Choice
from tests.benchmarks.ranking_sets import Case
from whereat.protocol.requests.search import SearchRequest
from whereat.search.anchors.evidence import Anchors
from whereat.search.operators import Operators
from whereat.search.ranking import certainty, features, fusion
from whereat.search.ranking.candidates import Candidates
from whereat.search.ranking.matches import Matches
from whereat.search.ranking.query import parse
from whereat.search.ranking.ranker import decisive_parts
from whereat.search.ranking.semantic import VectorScores
from whereat.search.ranking.symbol_choice import SymbolChoice
from whereat.search.selection import corpus_of

SECONDARY = 0.4
# How much a query of each set counts. Commits and pastes are many, and are not quite what people ask.
WEIGHTS = {
    "training-queries": 0.5,
    "commits": 0.15,
    "pastes": 0.25,
    "whole": 0.5,
    "unscoped": 0.25,
    "unscoped-issues": 0.25,
}
# Queries with no answer count twice, since more of them must be refused than of the others kept.
REFUSALS = 2


class Example(NamedTuple):
    case: Case
    choice: Choice


def observe(view, model, case):
    """The examples that a case gives, by the name of their model. One with no relevant file has no answer."""
    query = parse(case.query)
    corpus = corpus_of(view, SearchRequest(query=case.query, scope=case.scope), query, Operators())
    matches = Matches(corpus, query)
    anchors, rough = Anchors(matches), matches.rough()
    vectors = [VectorScores(corpus.targets(model.recipe), model.embed(text)) for text in query.embedded]
    choices = {}
    for ending, found in (
        ("", Candidates(matches, vectors, rough, anchors)),
        ("_by_words", Candidates(matches, [], rough, anchors)),
        ("_by_meaning", Candidates(matches, vectors, 0 * rough, None)),
    ):
        if len(found.files) and (found.has_vectors or ending == "_by_words"):
            for subject, choice in _choices(case, found, by_words=ending != "_by_meaning"):
                choices[features.variant(subject, query) + ending] = Example(case, choice)
    return choices


def _choices(case, found, by_words):
    view = found.matches.corpus.view
    paths = [view.path(file) for file in found.files]
    if by_words:
        yield "evidence", fitting.verdict(certainty.of_evidence(found), bool(case.relevant), 1)
    if case.relevant:
        right = np.array(
            [1 if path in case.relevant else SECONDARY * (path in case.secondary) for path in paths]
        )
        offset = sum(decisive_parts(found).values())
        yield "files", Choice(features.of_files(found, by_words), features.gates(found), right, offset=offset)
    if by_words and case.symbols and case.relevant[0] in paths and case.group != "unscoped":
        candidate, choice = paths.index(case.relevant[0]), SymbolChoice(found)
        own = found.chunks_of(candidate)
        spans = zip(view.chunks.line[found.chunks[own]], view.chunks.end_line[found.chunks[own]], strict=True)
        yield (
            "chunks",
            _overlapping(case, spans, {name: all_[own] for name, all_ in choice.chunk_signals.items()}),
        )
        parts = choice.parts(candidate, 2, is_likely=True)
        spans = [(part.passage.first, part.passage.last) for part in parts]
        rows = choice.rows(candidate, parts)
        signals = {name: np.array([row[name] for row in rows], float) for name in rows[0]}
        yield "symbols", _overlapping(case, spans, signals)


def _overlapping(case, spans, signals):
    right = np.array([any(first <= b and a <= last for a, b in case.symbols) for first, last in spans], float)
    return Choice(signals, np.ones((1, len(right))), right)


def fit(observed):
    """All models' tables, from what `observe` gave for each case."""
    examples = defaultdict(list)
    for by_model in observed:
        for name, example in by_model.items():
            examples[name].append(example)
    tables = {name: fitting.fit(_weighted(name, some)) for name, some in sorted(examples.items())}
    for prefix in ("", "report_"):
        tables[prefix + "first_hit"] = fitting.fit(list(_first_hits(observed, tables, prefix)))
    return tables


def _weighted(name, examples):
    if "evidence" in name:
        # Only corpora that also have queries with no answer can show where the line lies.
        mixed = {case.corpus for case, _ in examples if not case.relevant}
        examples = [each for each in examples if each.case.corpus in mixed or name.startswith("report")]
        answered = sum(bool(each.case.relevant) for each in examples)
        balance = REFUSALS * answered / (len(examples) - answered)
        return [choice._replace(weight=1 if case.relevant else balance) for case, choice in examples]
    # The notes were written with their queries, so they teach evidence and not order.
    return [
        choice._replace(weight=WEIGHTS.get(case.group, 1))
        for case, choice in examples
        if case.corpus != "notes"
    ]


def _first_hits(observed, tables, prefix):
    for ending in ("", "_by_words"):
        files, evidence = (f"{prefix}{subject}{ending}" for subject in ("files", "evidence"))
        of_files, of_evidence = fusion.Linear(tables[files]), fusion.Linear(tables[evidence])
        for by_model in observed:
            if files in by_model:
                case, choice = by_model[files]
                totals = of_files.parts(choice.signals, choice.gates).sum(axis=0) + choice.offset
                log_odds = of_evidence.parts(by_model[evidence].choice.signals).sum(axis=0)[0]
                is_right = choice.rightness[totals.argmax()] > 0
                yield fitting.verdict(
                    certainty.of_first_hit(totals, log_odds), is_right, WEIGHTS.get(case.group, 1)
                )


@contextlib.contextmanager
def weights_in(path):
    """A context in which this process ranks with other weights."""
    fusion.fitted.cache_clear()
    with mock.patch.object(fusion, "WEIGHTS_FILE", path):
        yield
    fusion.fitted.cache_clear()
