"""Turns the best chunk of a file into a hit at the symbol or section that answers, with its words marked."""

from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple, cast

from whereat.analysis.analyze import VALUE, prominence
from whereat.analysis.chunks import start_with_comments
from whereat.analysis.model import Symbol
from whereat.analysis.prose import HEADING
from whereat.analysis.terms import occurrences, terms, whole_name
from whereat.protocol.requests.search import SearchHit
from whereat.store.hits import range_hit
from whereat.store.view import View

_MOST_LINES = 80
_MOST_MARKS = 200
_MOST_SCANNED = 20_000


class Wanted(NamedTuple):
    """What is looked for within a chunk."""

    idfs: Mapping[str, float]
    names: frozenset[str]


class _Mark(NamedTuple):
    line: int
    column: int
    end_column: int
    terms: frozenset[str]


def point(view: View, chunk: int, wanted: Wanted) -> SearchHit:
    chunks = view.chunks
    file, first, last = chunks.file.item(chunk), chunks.line.item(chunk), chunks.end_line.item(chunk)
    lines = view.lines(file)
    marks = _marks(lines, first, last, wanted)
    symbols = view.symbols(file) if view.table["symbols"].item(file) else []
    symbol, end = _answering(lines, symbols, first, last, marks, wanted)
    if symbol and (symbol.line >= first or end - symbol.line < _MOST_LINES):
        line, column = symbol.line, symbol.column
    else:
        end = min(end, last)
        line, column = _best_line(lines, first, end, [mark for mark in marks if mark.line <= end], wanted)
    if end - line >= _MOST_LINES:
        end = min(last, line + _MOST_LINES - 1)
    while end > line and not lines[end - 1].strip():
        end -= 1
    marks = [*_marks(lines, line, first - 1, wanted), *marks, *_marks(lines, last + 1, end, wanted)]
    hit = cast(SearchHit, range_hit(view, file, line, end, column))
    hit["marks"] = [[*mark[:3]] for mark in marks if line <= mark.line <= end][:_MOST_MARKS]
    if symbol:
        hit["name"], hit["kind"], hit["container"] = symbol.name, symbol.kind, symbol.container
    return hit


def _answering(
    lines: list[str], symbols: list[Symbol], first: int, last: int, marks: list[_Mark], wanted: Wanted
) -> tuple[Symbol | None, int]:
    """The symbol whose own lines in the chunk have most of the query, and where those lines end."""
    inside = [symbol for symbol in symbols if symbol.line <= last and symbol.last_line >= first]
    best: tuple[Symbol | None, int] = None, last
    best_worth = (0.0, 0)
    for place, symbol in enumerate(inside):
        end = symbol.last_line
        # What is too long to show whole ends where its first part starts, and so does every section.
        if symbol.kind == HEADING or end - symbol.line >= _MOST_LINES:
            parts = (
                part for part in inside[place + 1 :] if prominence(part) > VALUE and part.line > symbol.line
            )
            end = max(symbol.line, min(end, next((part.first_line - 1 for part in parts), end)))
        if end < first:
            continue
        start = start_with_comments(lines, symbol)
        found = {term for mark in marks if start <= mark.line <= end for term in mark.terms}
        worth = _worth(found, wanted)
        if found and symbol.line >= first:
            worth += 0.5 * _worth(found.intersection(terms(symbol.name)), wanted)
            if wanted.names and whole_name(symbol.name.rpartition(".")[2]) in wanted.names:
                worth += 0.3 * prominence(symbol) * _worth(found, wanted)
        if prominence(symbol) == VALUE:
            worth *= 0.6
        # With words to go by, the narrower of two equals; with none, what fills most of the chunk.
        size = min(end, last) - max(start, first) + 1
        if (rank := (worth, -size if found else size)) > best_worth:
            best, best_worth = (symbol, end), rank
    everywhere = _worth({term for mark in marks for term in mark.terms}, wanted)
    return best if best_worth[0] >= 0.3 * everywhere else (None, last)


def _best_line(
    lines: list[str], first: int, last: int, marks: list[_Mark], wanted: Wanted
) -> tuple[int, int]:
    """The first line that has nearly as much of the query as any."""
    by_line: dict[int, set[str]] = {}
    for mark in marks:
        by_line.setdefault(mark.line, set()).update(mark.terms)
    worths = {line: _worth(found, wanted) for line, found in by_line.items()}
    enough = 0.7 * max(worths.values(), default=0)
    for mark in marks:
        if worths[mark.line] >= enough:
            return mark.line, mark.column
    return next((line for line in range(first, last + 1) if lines[line - 1].strip()), first), 1


def _worth(found: set[str], wanted: Wanted) -> float:
    return sum(wanted.idfs[term] for term in sorted(found))


def _marks(lines: list[str], first: int, last: int, wanted: Wanted) -> list[_Mark]:
    if first > last:
        return []
    shown = lines[first - 1 : last]
    text = "\n".join(shown)
    starts = [0, *accumulate(len(line) + 1 for line in shown)]
    marks: list[_Mark] = []
    # A minified file is one chunk, and is read only as far as its first matches.
    for offset in range(0, len(text), _MOST_SCANNED):
        for start, end, found in occurrences(text[offset : offset + _MOST_SCANNED], frozenset(wanted.idfs)):
            index = bisect_right(starts, offset + start) - 1
            column = offset + start - starts[index] + 1
            mark = _Mark(first + index, column, column + end - start, found)
            if marks and marks[-1].line == mark.line and marks[-1].end_column >= column:
                before = marks.pop()
                mark = before._replace(
                    end_column=max(before.end_column, mark.end_column), terms=before.terms | found
                )
            marks.append(mark)
        if marks:
            break
    return marks
