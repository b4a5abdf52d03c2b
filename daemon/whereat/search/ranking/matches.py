"""What a query's words match, in all files and chunks of a view.

A report has hundreds of terms. Each weighs its rarity times the logarithm of its count, and only the
heaviest are scored. Its first line is scored once more by itself, as a short query is.
"""

import heapq
import math
import os
from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

from whereat.analysis.terms import NAME_PHRASE, WHOLE_NAME, stem, whole_name
from whereat.search.ranking.arrays import Floats, added_up, relative
from whereat.search.ranking.bm25 import Bm25, Term
from whereat.search.ranking.corpus import Corpus
from whereat.search.ranking.query import QUALIFIER, Query, within

_TERMS_OF_A_REPORT = 96


class WordScores:
    """The BM25 of every chunk and file for some terms. `weights` says how much each term counts."""

    def __init__(
        self, bm25: Bm25, terms: dict[str, Term], weights: Mapping[str, float] | None = None
    ) -> None:
        self._bm25, self.terms = bm25, terms
        self._weights = [weights[text] for text in terms] if weights else None
        self.idfs = {text: term.idf * (weights[text] if weights else 1) for text, term in terms.items()}
        self.total_idf = sum(self.idfs.values()) or 1.0
        self.shares = {text: idf / self.total_idf for text, idf in self.idfs.items()}
        self.files = bm25.by_file(terms.values(), self._weights)

    @cached_property
    def chunks(self) -> Floats:
        return self._bm25.by_chunk(self.terms.values(), self._weights)

    @cached_property
    def best_chunk(self) -> Floats:
        """By file."""
        return self._bm25.best_by_file(self.chunks)


class Matches:
    def __init__(self, corpus: Corpus, query: Query) -> None:
        self.corpus = corpus
        self.query = query = within(query, os.path.basename(corpus.view.about.root))
        self.bm25 = corpus.view.cached(Bm25)
        report = query.report
        stems = list(map(stem, query.words))
        phrases = [NAME_PHRASE + phrase for phrase in (*query.pairs, *query.phrases)]
        self.body_names = _whole_names(report.names) if report else {}
        self.prose_names = _whole_names(report.prose_names) if report else {}
        whole_names = [WHOLE_NAME + name for name in (*query.identifiers, *query.words, *self.body_names)]
        wanted = [*query.terms, *stems, *phrases, *whole_names, *(report.terms if report else ())]
        self.found = self.look_up(wanted)
        self.head = WordScores(self.bm25, {text: self.found[text] for text in query.terms})
        self.body = self._heaviest(report.terms) if report else None
        self.defines = self.defining(query.identifiers)

        facts = corpus.facts
        names = [facts.file_names.matching(word) for word in query.words]
        files, size = [each.places for each in names], len(corpus.allowed)
        self.rare_in_name = added_up(files, [each.fit / (len(each.fit) or 1) ** 0.5 for each in names], size)
        self.name_in_query = np.minimum(added_up(files, [each.share for each in names], size), 1)

        folders = [facts.folder_names.matching(word) for word in query.words]
        idfs = [self.found[each].idf for each in stems]
        weights = [each.fit * (idf / sum(idfs)) for each, idf in zip(folders, idfs, strict=True)]
        by_folder = added_up([each.places for each in folders], weights, len(facts.folder_names))
        self.query_in_folder = by_folder[facts.folder]

    def look_up(self, terms: Iterable[str]) -> dict[str, Term]:
        return self.bm25.terms(self.corpus.view, terms)

    def defining(self, names: Iterable[str], weights: Iterable[float] = ()) -> Floats:
        """For each file, how prominently it defines some whole names."""
        return self.bm25.by_file([self.found[WHOLE_NAME + name] for name in names], list(weights))

    def rough(self) -> Floats:
        """A first score for each file, above 0 for those that are allowed and match at all."""
        worth = self.corpus.worth
        total = (self.defines + 0.5 * self.rare_in_name + 0.3 * self.name_in_query) * worth
        for scores in filter(None, (self.head, self.body)):
            total += relative(scores.best_chunk * worth) + relative(scores.files * worth)
        if self.body:
            total += relative(self.defining(self.body_names, self.body_names.values()) * worth)
        return total

    def _heaviest(self, counts: Mapping[str, int]) -> WordScores:
        weights = {text: _damped(count) for text, count in counts.items() if len(self.found[text].chunks)}
        kept = heapq.nlargest(
            _TERMS_OF_A_REPORT, weights, key=lambda text: weights[text] * self.found[text].idf
        )
        return WordScores(self.bm25, {text: self.found[text] for text in kept}, weights)


def _whole_names(names: Mapping[str, int]) -> dict[str, float]:
    """The last two parts of each qualified name, such as a class and its method, with their weights."""
    counts: dict[str, int] = {}
    for name, count in names.items():
        for part in filter(None, map(whole_name, QUALIFIER.split(name)[-2:])):
            counts[part] = counts.get(part, 0) + count
    return {name: _damped(count) for name, count in counts.items() if len(name) > 1}


def _damped(count: int) -> float:
    return 1 + math.log(count)
