"""Turns a ranking of files into places in them, best first.

A file's first place has the file's score, and each later one less by how much less likely it is. So no file
need be read before its turn: a heap holds the files that have not been, and the later places of those that
have.
"""

import heapq
import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whereat.analysis.model import Symbol
from whereat.analysis.prose import HEADING
from whereat.search.anchors.anchor import Anchor
from whereat.search.ranking.arrays import leading
from whereat.search.ranking.candidates import Candidates
from whereat.search.ranking.passages import Passage, enclosing, is_short, passages_in
from whereat.search.ranking.ranker import SOFTNESS, Ranking
from whereat.search.ranking.symbol_choice import ScoredPassage, SymbolChoice, with_neighbours
from whereat.store.excerpts import symbols_between
from whereat.store.view import View

# In log-odds: a second place in a file, one behind an anchor, and a second piece of one long symbol.
_LATER, _BEHIND_AN_ANCHOR, _SAME_SYMBOL = 0.1, 4.0, 3.0
# In log-odds too: a file that is this far behind the best is read less closely.
_UNLIKELY = 2.5
_NEXT_PINNED = 0.99
_FILES_AT_A_TIME = 40


class Place(NamedTuple):
    score: float
    file: int
    passage: Passage
    focus: int = 0  # The line that an anchor points at.


class Places:
    """With `kinds`, each place is a symbol of one of them."""

    def __init__(self, ranking: Ranking, per_file: int, kinds: Sequence[str]) -> None:
        self._ranking, self._view, self._per_file, self._kinds = ranking, ranking.view, per_file, kinds
        self._likely_score = float(ranking.scores.max(initial=0)) * math.exp(-_UNLIKELY / SOFTNESS)

    def best_first(self, frames_per_file: int) -> Iterator[Place]:
        anchors, shown, ceiling = self._ranking.anchors, Counter[int](), 1.0
        for anchor in anchors.pinned if anchors else ():
            place = _anchored(self._view, anchor, ceiling, self._kinds)
            if place and shown[anchor.file] < frames_per_file:
                yield place
                shown[anchor.file] += 1
                ceiling *= _NEXT_PINNED
        for place in self._ranked():
            # The line that made a trace's message is shown beside the frames of its file.
            if shown[place.file] < max(self._per_file, frames_per_file if place.focus else 0):
                yield place._replace(score=place.score * ceiling)
                shown[place.file] += 1

    def _ranked(self) -> Iterator[Place]:
        """The candidates, and then by their first score all other files that match."""
        found, scores = self._ranking.candidates, self._ranking.scores.tolist()
        lowest = min(scores, default=0.0)
        for place in self._merged(found, scores):
            lowest = min(lowest, place.score)
            yield place
        rough = found.rough.copy()
        rough[found.files] = 0
        others, scale = leading(rough, len(rough)), _NEXT_PINNED * lowest / (rough.max(initial=0) or 1)
        for start in range(0, len(others), _FILES_AT_A_TIME):
            batch = found.others(others[start : start + _FILES_AT_A_TIME])
            for place in self._merged(batch, (scale * rough[batch.files]).tolist()):
                # A batch's scores start where the later places of the last one have got to.
                lowest = min(lowest, place.score)
                yield place._replace(score=lowest)

    def _merged(self, found: Candidates, scores: list[float]) -> Iterator[Place]:
        if not scores:
            return
        choice, later = SymbolChoice(found), itertools.count(len(scores))
        heap: list[tuple[float, int, Place | None]] = [(-score, n, None) for n, score in enumerate(scores)]
        heapq.heapify(heap)
        while heap:
            _, candidate, place = heapq.heappop(heap)
            if place:
                yield place
                continue
            file, of_file = found.files.item(candidate), scores[candidate]
            passages = self._passages(choice, candidate, file, of_file >= self._likely_score)
            for rank, each in enumerate(itertools.islice(self._in_file(file, passages), self._per_file)):
                score = of_file * math.exp((each.score - _LATER * bool(rank)) / SOFTNESS)
                heapq.heappush(heap, (-score, next(later) if rank else candidate, each._replace(score=score)))

    def _in_file(self, file: int, passages: Iterator[ScoredPassage]) -> Iterator[Place]:
        """Each place's score is its log-odds against the file's best."""
        shown: set[Passage | Symbol | None] = set()
        for anchor in self._ranking.decisive_in(file):
            if (place := _anchored(self._view, anchor, 0, self._kinds)) and place.passage not in shown:
                shown.update([place.passage, place.passage.symbol])
                yield place
        behind, repeats = _BEHIND_AN_ANCHOR * bool(shown), []
        for passage, log_odds in passages:
            place, symbol = Place(log_odds - behind, file, passage), passage.symbol
            if not symbol or symbol not in shown:
                shown.add(symbol)
                yield place
            elif symbol.kind == HEADING or not is_short(symbol):
                repeats.append(place._replace(score=place.score - _SAME_SYMBOL))
        yield from repeats

    def _passages(
        self, choice: SymbolChoice, candidate: int, file: int, is_likely: bool
    ) -> Iterator[ScoredPassage]:
        if not self._kinds:
            ranked = choice.best(candidate, self._per_file, is_likely)
            yield from ranked if self._per_file > 1 else [ScoredPassage(with_neighbours(ranked), 0)]
            return
        for passage, log_odds in choice.best(candidate, self._view.table["chunks"].item(file) + 1):
            if of_kind := self._of_kind(file, passage):
                yield ScoredPassage(of_kind, log_odds)

    def _of_kind(self, file: int, passage: Passage) -> Passage | None:
        """The passage itself, or a symbol of a wanted kind that is around it or inside it."""
        if passage.symbol and passage.symbol.kind in self._kinds:
            return passage
        reaching = symbols_between(self._view, file, passage.first, passage.last)
        symbols = [symbol for symbol in reaching if symbol.kind in self._kinds]
        return Passage(symbols[-1].first_line, symbols[-1].last_line, symbols[-1]) if symbols else None


def _anchored(view: View, anchor: Anchor, score: float, kinds: Sequence[str]) -> Place | None:
    file, line, _ = anchor
    if symbol := enclosing(view, file, line, kinds):
        return Place(score, file, Passage(symbol.first_line, symbol.last_line, symbol), line)
    if kinds:
        return None
    chunks = view.chunks
    own = slice(chunks.start.item(file), chunks.start.item(file + 1))
    chunk = own.start + max(int(chunks.line[own].searchsorted(line, "right")) - 1, 0)
    if not line:
        return Place(score, file, Passage(1, chunks.end_line.item(chunk), None), 1)
    around = (each for each in passages_in(view, chunk) if each.first <= line <= each.last)
    return Place(score, file, next(around, Passage(line, line, None)), line)
