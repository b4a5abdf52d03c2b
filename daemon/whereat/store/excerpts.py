"""Reads the part of a file that one hit needs. Hits are in too many files for a cache to pay."""

from whereat.analysis.model import Symbol
from whereat.store.reader import SYMBOL_COLUMNS
from whereat.store.schema import SYMBOL_BITS
from whereat.store.view import View


def first_lines(view: View, file: int, count: int) -> list[str]:
    return view.text(file).split("\n", count)[:count]


def symbols_between(view: View, file: int, first: int, last: int) -> list[Symbol]:
    """The symbols that reach into some lines, in order."""
    layer = next(layer for layer in view.layers if layer.analyses.item(file))
    start = layer.analyses.item(file) << SYMBOL_BITS
    sql = f"SELECT {SYMBOL_COLUMNS} FROM symbols WHERE id >= ? AND id < ? AND last_line >= ? AND line <= ?"
    return list(map(Symbol._make, layer.reader.rows(sql, (start, start + (1 << SYMBOL_BITS), first, last))))
