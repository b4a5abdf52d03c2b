"""Reads the part of a file that one hit needs, which is far quicker than all its lines and symbols."""

import numpy as np

from whereat.analysis.model import Symbol
from whereat.store.arrays import Ints
from whereat.store.reader import NO_CONFIGURATION
from whereat.store.schema import SYMBOL_BITS
from whereat.store.view import View

_SYMBOLS = f"""SELECT name, kind, container, line, col, first_line, last_line, '', '' FROM symbols
              WHERE id >= ? AND id < ? AND last_line >= ? AND first_line <= ? AND {NO_CONFIGURATION}"""


def text_between(view: View, file: int, first: int, last: int) -> str:
    """The lines from `first` to `last`, which count from 1, as far as the file has them."""
    data, ends = view.derived(file, _with_line_ends, 1.2)
    start = ends.item(first - 2) + 1 if first > 1 else 0
    end = ends.item(last - 1) if last <= len(ends) else len(data)
    return data[start:end].decode()


def lines_between(view: View, file: int, first: int, last: int) -> list[str]:
    """A file's lines up to `last`, with empty ones in place of those before `first`."""
    return [""] * (first - 1) + text_between(view, file, first, last).split("\n")


def _with_line_ends(view: View, file: int) -> tuple[bytes, Ints]:
    data = view.data(file)
    return data, (np.frombuffer(data, np.uint8) == ord("\n")).nonzero()[0]


def symbols_between(view: View, file: int, first: int, last: int) -> list[Symbol]:
    """The symbols that reach into some lines, in order, without their signatures and docs."""
    layer = next(layer for layer in view.layers if layer.analyses.item(file))
    start = layer.analyses.item(file) << SYMBOL_BITS
    rows = layer.reader.rows(_SYMBOLS, (start, start + (1 << SYMBOL_BITS), first, last))
    return list(map(Symbol._make, rows))
