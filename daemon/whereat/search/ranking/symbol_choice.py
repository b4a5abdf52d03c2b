"""Finds the passages of a file that answer a query, best first.

A small model orders the file's chunks from the index alone. Only the passages in the best few are then read,
and scored by the model of symbols.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from whereat.analysis.model import Symbol
from whereat.analysis.prose import HEADING
from whereat.search.ranking import features
from whereat.search.ranking.arrays import largest
from whereat.search.ranking.candidates import Candidates
from whereat.search.ranking.fusion import Row, fitted
from whereat.search.ranking.passages import MOST_LINES, Passage, is_short, passages_in
from whereat.search.ranking.symbol_features import Part, SymbolFeatures

# How many chunks of a file are read, and how far behind the best one's their log-odds may be.
_FOR_A_QUESTION, _FOR_A_REPORT = (3, 1.5), (4, 2.0)
# In the units of `chunk_meaning`, of which a cosine is a quarter.
_NEARLY = 0.3
# Not fitted, since few labelled queries are one plain word.
_DEFINITION = 4.0
# In log-odds: how likely a neighbour must be, beside the best, for a hit to start at it or run on over it.
_TO_START_AT, _TO_RUN_ON_OVER = math.log(1 / 2), math.log(1 / 10)


class ScoredPassage(NamedTuple):
    passage: Passage
    log_odds: float  # Against the file's best passage, so 0 or less.


class SymbolChoice:
    def __init__(self, found: Candidates) -> None:
        self._found, self._features = found, SymbolFeatures(found)
        self.chunk_signals = features.of_chunks(found)
        by_signal = fitted(features.model_name("chunks", found)).parts(self.chunk_signals)
        # Whoever types a name means its definition, wherever else the file uses it.
        self._for_a_definition = _DEFINITION * found.matches.query.is_name
        self._chunk_scores = by_signal.sum(axis=0) + self._for_a_definition * self.chunk_signals["defines"]

    def best(self, candidate: int, count: int, is_likely: bool = True) -> list[ScoredPassage]:
        """The best passage, and those that have a word of the query or mean nearly as much.

        More of the file is read for a higher `count`, the number of hits that are wanted from it.
        Of a file that is not likely to be the answer, and gets one hit, only the best chunk is.
        """
        parts = self.parts(candidate, count, is_likely)
        if len(parts) == 1:
            return [ScoredPassage(parts[0].passage, 0)]
        rows = self.rows(candidate, parts)
        scores = fitted(features.model_name("symbols", self._found)).of_rows(rows)
        scores = [
            score + self._for_a_definition * row["named"] for score, row in zip(scores, rows, strict=True)
        ]
        near = max(row["chunk_meaning"] for row in rows) - _NEARLY if self._found.has_vectors else math.inf
        fits = [row["words"] + row.get("body_words", 0) > 0 or row["chunk_meaning"] >= near for row in rows]
        first, *others = sorted(range(len(rows)), key=scores.__getitem__, reverse=True)
        kept = [first, *filter(fits.__getitem__, others)]
        return [ScoredPassage(parts[place].passage, scores[place] - scores[first]) for place in kept]

    def parts(self, candidate: int, count: int, is_likely: bool) -> list[Part]:
        found, own = self._found, self._found.chunks_of(candidate)
        scores = self._chunk_scores[own]
        most, furthest = _FOR_A_REPORT if found.matches.query.report else _FOR_A_QUESTION
        if count == 1 and not is_likely:
            places = scores.argmax(keepdims=True)
        else:
            places = largest(scores, most + count - 1)
            places = places[scores[places] >= scores[places[0]] - furthest] if count == 1 else places
        parts: dict[tuple[int, Symbol | None], Part] = {}
        for place in (own.start + places).tolist():
            of_chunk = {f"chunk_{name}": values.item(place) for name, values in self.chunk_signals.items()}
            for passage, text in passages_in(found.matches.corpus.view, found.chunks.item(place)).items():
                parts.setdefault((passage.last, passage.symbol), Part(passage, text, of_chunk))
        return list(parts.values())

    def rows(self, candidate: int, parts: Sequence[Part]) -> list[Row]:
        return self._features.of(self._found.files.item(candidate), parts)


def with_neighbours(ranked: Sequence[ScoredPassage]) -> Passage:
    """What to show of a file that gets one hit: its best symbol, with those near it that may be the one.

    The passage has the first of those symbols, and reaches to the end of the last.
    """
    best, *others = ranked
    shown = best.passage
    for other, log_odds in others if _is_whole(shown) else ():
        is_before = other.first < shown.first
        joined = Passage(
            min(shown.first, other.first), max(shown.last, other.last), (other if is_before else shown).symbol
        )
        may_be_it = log_odds >= (_TO_START_AT if is_before else _TO_RUN_ON_OVER)
        if may_be_it and _is_whole(other) and joined.last - joined.first < MOST_LINES:
            shown = joined
    return shown


def _is_whole(passage: Passage) -> bool:
    """Whether it is a definition that one hit can show."""
    return passage.symbol is not None and passage.symbol.kind != HEADING and is_short(passage.symbol)
