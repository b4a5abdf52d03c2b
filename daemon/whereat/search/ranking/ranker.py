"""Orders the places of one view for a query."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whereat.analysis.terms import WHOLE_NAME
from whereat.search.ranking import features
from whereat.search.ranking.arrays import Floats, largest, leading
from whereat.search.ranking.candidates import Candidates, Matches
from whereat.search.ranking.fusion import Signals, fitted
from whereat.search.ranking.pointing import Pointer
from whereat.search.ranking.semantic import Nearness

_RRF_K = 60
# A score falls to 1/e of the best one's over this much of the fitted scale.
_SOFTNESS = 4.0
_LATER_CHUNK = 0.5
_DEFINITION = 2.0
# Not fitted, since few labelled queries are a name: a definition outweighs any match of its words.
_SPELLED = 8.0
_NEARLY = 0.8
_IMPORTANCE, _IMPORTANCE_IN_RRF = 0.5, 0.001


@dataclass(frozen=True)
class Method:
    by_words: bool = True
    rrf: bool = False
    per_file: int = 1
    importance: Floats | None = None  # Each file's PageRank, if it is to count.


class Place(NamedTuple):
    score: float
    file: int
    chunk: int
    candidate: int | None


class Ranking:
    def __init__(self, matches: Matches, nearness: Nearness | None, method: Method) -> None:
        self.matches, self._method = matches, method
        self.view = matches.corpus.view
        allowed = matches.corpus.allowed
        rough = (matches.best_chunk * allowed if method.rrf else matches.rough()) * method.by_words
        spelled = matches.spelled_out() if method.by_words and not method.rrf else np.zeros(len(allowed))
        self.candidates = found = Candidates(matches, nearness, rough + _SPELLED * spelled)
        self.used_vectors = found.has_vectors
        self.evidence = -math.inf
        self._parts: Signals = {}
        self._scores: Floats = np.zeros(0)
        if len(found.files):
            self._parts = self._reciprocal_ranks() if method.rrf else self._learned()
            self._parts["exact_name"] = _SPELLED * spelled[found.files]
            if method.importance is not None:
                times_the_mean = method.importance[found.files] * np.count_nonzero(method.importance)
                weight = _IMPORTANCE_IN_RRF if method.rrf else _IMPORTANCE
                self._parts["importance"] = weight * np.log1p(times_the_mean)
            totals = np.sum(list(self._parts.values()), axis=0)
            model = fitted("evidence" if self.used_vectors else "evidence_by_words")
            self.evidence = float(model.parts(features.of_evidence(found)).sum())
            # The evidence scales all scores, so that those of two views can be compared.
            scale = 1 / (1 + math.exp(-self.evidence / _SOFTNESS))
            self._scores = totals if method.rrf else scale * np.exp((totals - totals.max()) / _SOFTNESS)

    @cached_property
    def pointer(self) -> Pointer:
        matches, query = self.matches, self.matches.query
        found = zip(query.terms, matches.terms, strict=True)
        return Pointer(self.view, {text: term.idf for text, term in found}, query.identifiers)

    def file_scores(self) -> dict[int, float]:
        return dict(zip(self.candidates.files.tolist(), self._scores.tolist(), strict=True))

    def explain(self, place: Place) -> dict[str, float]:
        """Each signal's part in the score of the place's file, largest first."""
        if place.candidate is None:
            return {"first_pass": round(self.candidates.rough.item(place.file), 4)}
        parts = [(name, round(values.item(place.candidate), 4)) for name, values in self._parts.items()]
        return {name: part for name, part in sorted(parts, key=lambda each: -abs(each[1])) if part}

    def places(self) -> Iterator[Place]:
        """Best first: the candidates, and then by their first score all other files that match."""
        found = self.candidates
        if not len(found.files):
            return
        model = fitted("chunks" if self.used_vectors else "chunks_by_words")
        worth = model.parts(features.of_chunks(found)).sum(axis=0)
        if (query := self.matches.query).is_name and query.identifiers:
            # Whoever types a name means its definition, wherever else the file uses it.
            definitions = self.matches.found[WHOLE_NAME + query.identifiers[0]]
            worth += _DEFINITION * self.matches.lexicon.by_chunk([definitions])[found.chunks]
        owner = np.repeat(np.arange(len(found.files)), found.counts)
        behind = found.best(worth)[owner] - worth
        if self._method.per_file == 1:
            chosen = np.flatnonzero(behind == 0)
            chosen = chosen[np.diff(owner[chosen], prepend=-1) > 0]
            later = np.zeros(len(chosen), np.bool_)
        else:
            order = np.lexsort((behind, owner))
            rank = np.arange(len(order)) - found.first[owner]
            matching = (found.bm25 > 0) | (found.cosines > _NEARLY * found.best(found.cosines).clip(0)[owner])
            kept = (rank == 0) | ((rank < self._method.per_file) & matching[order])
            chosen, later = order[kept], rank[kept] > 0
        scores = self._scores[owner[chosen]] * np.exp(-(behind[chosen] + _LATER_CHUNK * later) / _SOFTNESS)
        for place in largest(scores, len(scores)).tolist():
            candidate = owner.item(chosen[place])
            yield Place(
                scores.item(place), found.files.item(candidate), found.chunks.item(chosen[place]), candidate
            )
        yield from self._others(float(scores.min()))

    def _others(self, below: float) -> Iterator[Place]:
        rough, start = self.candidates.rough.copy(), self.view.chunks.start
        rough[self.candidates.files] = 0
        scale = 0.99 * below / (rough.max() or 1)
        for file in leading(rough, len(rough)).tolist():
            bm25 = self.matches.chunk_bm25[start[file] : start[file + 1]]
            for chunk in leading(bm25, self._method.per_file).tolist() or [0]:
                yield Place(float(scale * rough[file]), file, start.item(file) + chunk, None)

    def _learned(self) -> Signals:
        found = self.candidates
        signals, gates = features.of_files(found, self._method.by_words), features.gates(found)
        shares = {"files_by_meaning": 1.0}
        if self._method.by_words:
            # While vectors are being made, the weights move from those fitted without them.
            embedded = float(np.count_nonzero(found.vector_counts) / len(found.files))
            shares = {"files": embedded, "files_by_words": 1 - embedded}
        parts: Signals = {}
        for name, share in shares.items():
            if share:
                model = fitted(name)
                for signal, part in zip(model.names, share * model.parts(signals, gates), strict=True):
                    parts[signal] = parts[signal] + part if signal in parts else part
        return parts

    def _reciprocal_ranks(self) -> Signals:
        found = self.candidates
        lists = {"bm25_rank": found.best(found.bm25)} if self._method.by_words else {}
        if self.used_vectors:
            lists["vector_rank"] = found.best((found.cosines + 1) * found.embedded)
        parts: Signals = {}
        for name, values in lists.items():
            order = leading(values, len(values))
            parts[name] = np.zeros(len(values))
            parts[name][order] = 1 / (_RRF_K + 1 + np.arange(len(order)))
        return parts
