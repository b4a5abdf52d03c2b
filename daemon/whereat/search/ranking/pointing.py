"""Makes the hit of a place: its symbol whole, or the lines of a long one that matter, with words marked."""

from collections.abc import Mapping
from typing import cast

from whereat.analysis.prose import HEADING
from whereat.protocol.requests.search import SearchHit
from whereat.search.ranking.marking import Mark, Marker
from whereat.search.ranking.passages import MOST_LINES, is_short
from whereat.search.ranking.places import Place
from whereat.store.excerpts import text_between
from whereat.store.hits import lines_hit
from whereat.store.view import View

_MOST_MARKS = 200
_NEARLY = 0.7


class Pointer:
    """One for each query and view. `idfs` weighs the query's terms."""

    def __init__(self, view: View, idfs: Mapping[str, float]) -> None:
        self._view, self._idfs = view, idfs
        self._marker = Marker(frozenset(idfs))

    def point(self, place: Place) -> SearchHit:
        (first, last, symbol), focus = place.passage, place.focus
        if symbol and symbol.kind != HEADING and is_short(symbol):
            first, last = symbol.first_line, max(last, symbol.last_line)
        if symbol and first <= symbol.line and focus - symbol.line < MOST_LINES:
            first, column = symbol.line, symbol.column
        else:
            first, column = focus or first, 0
        if focus or column:
            last = min(last, first + MOST_LINES - 1)
        lines = text_between(self._view, place.file, first, max(first, last)).split("\n")
        marks = self._marker.marks(lines, first)
        line = first
        if not column:
            line, column = (not focus and self._best_line(marks)) or _first_filled(lines, first)
        lines = lines[line - first :][:MOST_LINES]
        while lines[1:] and not lines[-1].strip():
            lines.pop()
        hit = cast(SearchHit, lines_hit(self._view.path(place.file), lines, line, column))
        hit["marks"] = [[*mark[:3]] for mark in marks if line <= mark.line < line + len(lines)][:_MOST_MARKS]
        if focus:
            hit["focus"] = focus
        if symbol:
            hit["name"], hit["kind"], hit["container"] = symbol.name, symbol.kind, symbol.container
        return hit

    def _best_line(self, marks: list[Mark]) -> tuple[int, int] | None:
        """The first word of the first line that has nearly as much of the query as any."""
        by_line: dict[int, set[str]] = {}
        for mark in marks:
            by_line.setdefault(mark.line, set()).update(mark.terms)
        worths = {line: sum(map(self._idfs.__getitem__, sorted(terms))) for line, terms in by_line.items()}
        enough = _NEARLY * max(worths.values(), default=0)
        return next(((mark.line, mark.column) for mark in marks if worths[mark.line] >= enough), None)


def _first_filled(lines: list[str], first: int) -> tuple[int, int]:
    return next((number for number, text in enumerate(lines, first) if text.strip()), first), 1
