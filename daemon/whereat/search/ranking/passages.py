"""Divides a chunk into passages: the lines that are each symbol's own, and those that are no symbol's.

A class owns what its methods leave, and a section what precedes its first subsection. A definition owns the
comments above it. What is too small to be an answer, such as a field or a helper inside a short function,
stays with the symbol around it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whereat.analysis.analyze import FUNCTION, METHOD, VALUE, prominence
from whereat.analysis.chunks import start_with_comments
from whereat.analysis.model import Symbol
from whereat.analysis.prose import HEADING
from whereat.store.excerpts import lines_between, symbols_between
from whereat.store.view import View

# The most lines that a hit shows.
MOST_LINES = 80
_FEWEST_LINES_OF_A_FIELD = 4
_NAMESPACES = ("module", "namespace")
_SAYS_NOTHING = " \t\n{}()[];,"


class Passage(NamedTuple):
    first: int
    last: int
    symbol: Symbol | None


def passages_in(view: View, chunk: int) -> dict[Passage, str]:
    """Each with its text. A short function is whole even if it reaches past the chunk; others are cut."""
    chunks = view.chunks
    file, first, last = chunks.file.item(chunk), chunks.line.item(chunk), chunks.end_line.item(chunk)
    symbols = symbols_between(view, file, first, last)
    reach = [symbol for symbol in symbols if _is_short_function(symbol)]
    lines = lines_between(
        view,
        file,
        min([first, *(symbol.first_line for symbol in reach)]),
        max([last, *(symbol.last_line for symbol in reach)]),
    )
    texts = {}
    for start, end, symbol in _divided(lines, symbols, view.language(file)):
        if start <= last and end >= first:
            if symbol not in reach:
                start, end = max(start, first), min(end, last)
            if (text := "\n".join(lines[start - 1 : end])).strip(_SAYS_NOTHING):
                texts[Passage(start, end, symbol)] = text
    return texts or {Passage(first, last, None): ""}


def enclosing(view: View, file: int, line: int, kinds: Sequence[str] = ()) -> Symbol | None:
    """The innermost function around a line, or else the innermost symbol. `kinds` limits the choice."""
    symbols = [each for each in symbols_between(view, file, line, line) if each.kind in kinds or not kinds]
    functions = [symbol for symbol in symbols if _is_function(symbol)]
    return min(functions or symbols, key=lambda symbol: symbol.last_line - symbol.first_line, default=None)


def is_short(symbol: Symbol) -> bool:
    """Whether one hit can show all of it."""
    return symbol.last_line - symbol.line < MOST_LINES


def _divided(lines: list[str], symbols: Sequence[Symbol], language: str) -> Iterator[Passage]:
    """Walks down the symbols with a stack of those that are open, and gives each stretch to the innermost."""
    around: list[Symbol] = []
    next_line = 1
    for symbol in [*sorted(symbols, key=lambda each: (each.first_line, -each.last_line)), None]:
        while around and (not symbol or around[-1].last_line < symbol.first_line):
            ended = around.pop()
            yield Passage(next_line, min(ended.last_line, len(lines)), ended)
            next_line = max(next_line, ended.last_line + 1)
        if not symbol:
            yield Passage(next_line, len(lines), None)
        elif not around or _stands_alone(symbol, around[-1]):
            start = max(next_line, start_with_comments(lines, symbol, language))
            yield Passage(next_line, start - 1, around[-1] if around else None)
            around.append(symbol)
            next_line = start


def _stands_alone(symbol: Symbol, parent: Symbol) -> bool:
    if symbol.line <= parent.line or _is_short_function(parent):
        return False
    is_large = symbol.last_line - symbol.first_line + 1 >= _FEWEST_LINES_OF_A_FIELD
    return is_large or prominence(symbol) > VALUE or parent.kind in _NAMESPACES


def _is_function(symbol: Symbol) -> bool:
    return prominence(symbol) in (METHOD, FUNCTION) and symbol.kind != HEADING


def _is_short_function(symbol: Symbol) -> bool:
    return is_short(symbol) and _is_function(symbol)
