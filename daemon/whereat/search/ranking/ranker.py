"""Orders the files of one view for a query, and says how likely it is that the first is right."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from whereat.search.anchors.anchor import Anchor
from whereat.search.anchors.evidence import Anchors
from whereat.search.ranking import certainty, features
from whereat.search.ranking.arrays import Floats, leading
from whereat.search.ranking.candidates import Candidates
from whereat.search.ranking.fusion import Signals, fitted
from whereat.search.ranking.matches import Matches
from whereat.search.ranking.semantic import VectorScores

_RRF_K = 60
# A score falls to 1/e of the best one's over this much of the fitted scale.
SOFTNESS = 4.0
# Not fitted: it is a promise that a decisive anchor at full strength outweighs any match of words.
_DECISIVE = 12.0
# The log-odds that there is an answer, where such an anchor shows one.
_PROVEN = 6.0
_IMPORTANCE, _IMPORTANCE_IN_RRF = 0.5, 0.001


@dataclass(frozen=True)
class Method:
    by_words: bool = True
    by_meaning: bool = True
    rrf: bool = False
    importance: Floats | None = None  # Each file's PageRank, if it is to count.

    @property
    def is_anchored(self) -> bool:
        return self.by_words and not self.rrf


class Ranking:
    """`scores` has one for each candidate. `evidence` and `first_is_right` are log-odds."""

    def __init__(
        self, matches: Matches, anchors: Anchors | None, vectors: Sequence[VectorScores], method: Method
    ) -> None:
        self.matches, self.anchors, self._method = matches, anchors, method
        self.view = matches.corpus.view
        rough = matches.head.best_chunk * matches.corpus.allowed if method.rrf else matches.rough()
        self.candidates = found = Candidates(matches, vectors, rough * method.by_words, anchors)
        self.evidence = self.first_is_right = -math.inf
        self.scores: Floats = np.zeros(0)
        self._parts: Signals = {}
        if not len(found.files):
            return
        decisive = decisive_parts(found)
        self._parts = (self._reciprocal_ranks() if method.rrf else self._learned()) | decisive
        if method.importance is not None:
            times_the_mean = method.importance[found.files] * np.count_nonzero(method.importance)
            weight = _IMPORTANCE_IN_RRF if method.rrf else _IMPORTANCE
            self._parts["importance"] = weight * np.log1p(times_the_mean)
        totals = np.sum(list(self._parts.values()), axis=0)
        self.evidence = fitted(features.model_name("evidence", found)).total(certainty.of_evidence(found))
        if strongest := max((float(part.max()) for part in decisive.values()), default=0) / _DECISIVE:
            self.evidence = max(self.evidence, _PROVEN * (2 * strongest - 1))
        signals = certainty.of_first_hit(totals, self.evidence)
        self.first_is_right = fitted(features.variant("first_hit", matches.query)).total(signals)
        if anchors and anchors.pinned:
            self.evidence = max(self.evidence, _PROVEN)
            self.first_is_right = _PROVEN
        # The evidence scales all scores, so that those of two views can be compared.
        scale = 1 / (1 + math.exp(-self.evidence / SOFTNESS))
        self.scores = totals if method.rrf else scale * np.exp((totals - totals.max()) / SOFTNESS)

    def file_scores(self) -> dict[int, float]:
        return dict(zip(self.candidates.files.tolist(), self.scores.tolist(), strict=True))

    def explain(self, file: int) -> dict[str, float]:
        """Each signal's part in a file's score, largest first."""
        if (candidate := self.candidates.candidate_of(file)) is None:
            return {"first_pass": round(self.candidates.rough.item(file), 4)}
        parts = [(name, round(values.item(candidate), 4)) for name, values in self._parts.items()]
        return {name: part for name, part in sorted(parts, key=lambda each: -abs(each[1])) if part}

    def decisive_in(self, file: int) -> Iterator[Anchor]:
        """The lines of a file that the query points at outright, strongest first."""
        for anchors in self.anchors.decisive.values() if self.anchors else ():
            own = [anchor for anchor in anchors if anchor.file == file and anchor.line]
            yield from sorted(own, key=lambda anchor: -anchor.strength)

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
                model = fitted(features.variant(name, self.matches.query))
                for signal, part in zip(model.names, share * model.parts(signals, gates), strict=True):
                    parts[signal] = parts[signal] + part if signal in parts else part
        return parts

    def _reciprocal_ranks(self) -> Signals:
        found = self.candidates
        lists = {"bm25_rank": found.best(found.body_bm25)} if self._method.by_words else {}
        if found.has_vectors:
            lists["vector_rank"] = found.best((found.body_cosines + 1) * found.embedded)
        parts: Signals = {}
        for name, values in lists.items():
            order = leading(values, len(values))
            parts[name] = np.zeros(len(values))
            parts[name][order] = 1 / (_RRF_K + 1 + np.arange(len(order)))
        return parts


def decisive_parts(found: Candidates) -> Signals:
    """What each kind of decisive anchor adds to the candidates' scores."""
    anchors = found.anchors
    kinds = anchors.decisive.items() if anchors else ()
    return {name: _DECISIVE * anchors.by_file(kind)[found.files] for name, kind in kinds if anchors and kind}
