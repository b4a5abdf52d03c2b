"""Turns the best chunk of a file into a hit at the symbol or section that answers, with its words marked."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from typing import cast

from whereat.analysis.analyze import VALUE, prominence
from whereat.analysis.chunks import start_with_comments
from whereat.analysis.model import Symbol
from whereat.analysis.prose import HEADING
from whereat.analysis.terms import terms, whole_name
from whereat.protocol.requests.search import SearchHit
from whereat.search.ranking.marking import Mark, Marker
from whereat.store.excerpts import lines_between, symbols_between
from whereat.store.hits import lines_hit
from whereat.store.view import View

_MOST_LINES = 80
_MOST_MARKS = 200
# What a symbol's worth gains for a word in its name, and for each degree of prominence if the query names it.
_IN_NAME, _NAMED = 0.5, 0.3
_OF_A_VALUE = 0.6
_LEAST_SHARE = 0.3
_NEARLY = 0.7


class Pointer:
    """One for each query and view. `idfs` weighs the query's terms, and `names` are those that it spells."""

    def __init__(self, view: View, idfs: Mapping[str, float], names: Iterable[str]) -> None:
        self._view, self._idfs, self._names = view, idfs, frozenset(names)
        self._marker = Marker(frozenset(idfs))

    def point(self, chunk: int) -> SearchHit:
        view, chunks = self._view, self._view.chunks
        file, first, last = chunks.file.item(chunk), chunks.line.item(chunk), chunks.end_line.item(chunk)
        lines = lines_between(view, file, first - _MOST_LINES, last + _MOST_LINES)
        marks = self._marker.marks(lines, first, last)
        symbol, end = self._answering(file, lines, first, last, marks)
        if symbol and (symbol.line >= first or end - symbol.line < _MOST_LINES):
            line, column = symbol.line, symbol.column
        else:
            end = min(end, last)
            line, column = self._best_line(_between(marks, first, end)) or (
                _first_filled(lines, first, end),
                1,
            )
        if end - line >= _MOST_LINES:
            end = min(last, line + _MOST_LINES - 1)
        while end > line and not lines[end - 1].strip():
            end -= 1
        marks = self._marker.marks(lines, line, first - 1) + _between(marks, line, end)
        marks += self._marker.marks(lines, last + 1, end)
        hit = cast(SearchHit, lines_hit(view.path(file), lines[line - 1 : end], line, column))
        hit["marks"] = [[*mark[:3]] for mark in marks[:_MOST_MARKS]]
        if symbol:
            hit["name"], hit["kind"], hit["container"] = symbol.name, symbol.kind, symbol.container
        return hit

    def _answering(
        self, file: int, lines: list[str], first: int, last: int, marks: list[Mark]
    ) -> tuple[Symbol | None, int]:
        """The symbol whose own lines in the chunk have most of the query, and where those lines end."""
        inside, language = symbols_between(self._view, file, first, last), self._view.language(file)
        ranked = []
        for place, symbol in enumerate(inside):
            if (end := _own_end(symbol, inside, place)) < first:
                continue
            start = start_with_comments(lines, symbol, language)
            found = _terms_of(_between(marks, start, end))
            worth = self._worth(found)
            if found and symbol.line >= first:
                named = self._names and whole_name(symbol.name.rpartition(".")[2]) in self._names
                worth *= 1 + _NAMED * prominence(symbol) if named else 1
                worth += _IN_NAME * self._worth(found.intersection(terms(symbol.name)))
            if found and prominence(symbol) == VALUE:
                worth *= _OF_A_VALUE
            # With words to go by, the narrower of two equals; with none, what fills most of the chunk.
            size = min(end, last) - max(start, first) + 1
            ranked.append((worth, -size if found else size, end, symbol))
        best = max(ranked, key=lambda each: each[:2], default=None)
        if not best or best[0] < _LEAST_SHARE * self._worth(_terms_of(marks)):
            return None, last
        most, _, end, symbol = best
        # Where words hardly tell it from what follows, the hit runs on and lets the reader judge.
        for worth, _, other_end, other in ranked:
            if worth > _NEARLY * most and other.line > symbol.line and other_end - symbol.line < _MOST_LINES:
                end = max(end, other_end)
        return symbol, end

    def _best_line(self, marks: list[Mark]) -> tuple[int, int] | None:
        """The first word of the first line that has nearly as much of the query as any."""
        lines = {mark[0] for mark in marks}
        worths = {line: self._worth(_terms_of(_between(marks, line, line))) for line in lines}
        enough = _NEARLY * max(worths.values(), default=0)
        return next((mark[:2] for mark in marks if worths[mark[0]] >= enough), None)

    def _worth(self, found: set[str]) -> float:
        return sum(map(self._idfs.__getitem__, sorted(found)))


def _own_end(symbol: Symbol, inside: list[Symbol], place: int) -> int:
    """A section ends where its first part starts, and so does a definition that is too long to show whole."""
    if symbol.kind == HEADING or symbol.last_line - symbol.line >= _MOST_LINES:
        for part in inside[place + 1 :]:
            if prominence(part) > VALUE and part.line > symbol.line:
                return max(symbol.line, min(symbol.last_line, part.first_line - 1))
    return symbol.last_line


def _between(marks: list[Mark], first: int, last: int) -> list[Mark]:
    return marks[bisect_left(marks, (first,)) : bisect_left(marks, (last + 1,))]


def _terms_of(marks: list[Mark]) -> set[str]:
    return {term for mark in marks for term in mark[3]}


def _first_filled(lines: list[str], first: int, last: int) -> int:
    return next((line for line in range(first, last + 1) if lines[line - 1].strip()), first)
