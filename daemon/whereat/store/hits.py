"""Makes the hits of an answer from places in a view, cutting lines that are too long to show."""

from collections.abc import Sequence

from whereat.protocol.exact_names import exact_bytes
from whereat.protocol.results import Hit, SymbolHit
from whereat.store.records import LONGEST_SHOWN_LINE
from whereat.store.view import Located, View

_KEPT_BEFORE = 200


def line_hit(path: str, line: int, column: int, end_column: int, text: str) -> Hit:
    """A range within the line `text`. A very long line is cut around it, and `text_column` says where."""
    hit = Hit(path=path, line=line, column=column, end_line=line, end_column=end_column, text=text)
    if exact := exact_bytes(path):
        hit["path_bytes"] = exact
    if len(text) > LONGEST_SHOWN_LINE:
        start = 0 if end_column <= LONGEST_SHOWN_LINE else max(0, column - 1 - _KEPT_BEFORE)
        hit["text"], hit["text_column"] = text[start : start + LONGEST_SHOWN_LINE], start + 1
    return hit


def hit_at(view: View, file: int, line: int, column: int, end_column: int) -> Hit:
    """A range within one line of a file, such as a reference."""
    return line_hit(view.path(file), line, column, end_column, view.lines(file)[line - 1])


def range_hit(view: View, file: int, line: int, end_line: int, column: int = 1, end_column: int = 0) -> Hit:
    """A range whose `text` is all of its lines. With no `end_column` it reaches the last line's end."""
    lines = view.lines(file)[line - 1 : end_line] or [""]
    return lines_hit(view.path(file), lines, line, column, end_column)


def lines_hit(path: str, lines: Sequence[str], line: int, column: int, end_column: int = 0) -> Hit:
    """As `range_hit`, for a caller that has the range's lines."""
    end_column = end_column or len(lines[-1]) + 1
    hit = line_hit(path, line, column, column if lines[1:] else end_column, lines[0])
    hit["end_line"], hit["end_column"] = line + len(lines) - 1, end_column
    hit["text"] = "\n".join([hit["text"], *shortened(lines[1:])])
    return hit


def symbol_hit(view: View, located: Located) -> SymbolHit:
    file, _, symbol, text = located
    if len(text) >= LONGEST_SHOWN_LINE:
        text = view.lines(file)[symbol.line - 1]
    end_column = min(symbol.column + len(symbol.name), len(text) + 1)
    return {
        **line_hit(view.path(file), symbol.line, symbol.column, end_column, text),
        "name": symbol.name,
        "kind": symbol.kind,
        "container": symbol.container,
        "span": [symbol.first_line, symbol.last_line],
        "signature": symbol.signature,
        "doc": symbol.doc,
    }


def located_at(view: View, file: int, ordinal: int) -> Located:
    """The symbol at a place in `view.symbols(file)` or `view.outline(file)`."""
    symbol = (view.symbols(file) or view.outline(file))[ordinal]
    return Located(file, ordinal, symbol, view.lines(file)[symbol.line - 1])


def shortened(lines: Sequence[str]) -> list[str]:
    return [line[:LONGEST_SHOWN_LINE] for line in lines]
