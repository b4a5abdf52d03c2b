"""What a walk needs to know of each symbol, as an array that follows from its file's content alone."""

import re
from enum import IntFlag

import numpy as np
from numpy.typing import NDArray

from whereat.analysis.model import Symbol
from whereat.graph.imports.declarations import qualified
from whereat.graph.nodes import is_function, is_implicit, is_type, owner
from whereat.graph.walk import WHOLE_FILE
from whereat.store.arrays import Ints
from whereat.store.view import View

_TEST_MODULES = {"test", "tests"}
# Rust's `#[test]` and `#[tokio::test]`, JUnit's and Swift's `@Test`, and the attributes of .NET's runners.
_TEST_ATTRIBUTE = re.compile(
    r"#\[\s*(?:\w+::)*(?:(?:\w+_|rs)?test|test_case|Test)\b"
    r"|@(?:\w+\.)*(?:Parameterized|Repeated)?Test(?:Factory)?\b"
    r"|\[\s*(?:Fact|Theory|Test|TestCase|TestMethod)\b"
)


class Trait(IntFlag):
    FUNCTION = 1
    TYPE = 2
    FIELD = 4
    IMPLICIT = 8  # It runs without being named, as a constructor or an operator does.
    NESTED = 16  # It is inside a function, which stands for it.
    IN_TEST_MODULE = 32
    DECORATED = 64
    MARKED_TEST = 128  # It is a test by its kind or by an attribute, wherever it is.


# `parent` is the ordinal of the function that it is nested in, or of its type, or `WHOLE_FILE`.
TRAITS = np.dtype([("parent", "<i4"), ("first_line", "<i4"), ("last_line", "<i4"), ("flags", "u1")])


def of_file(view: View, file: int) -> NDArray[np.void]:
    symbols = view.symbols(file)
    types = {qualified(each): n for n, each in reversed(list(enumerate(symbols))) if is_type(each)}
    rows = []
    for ordinal, symbol in enumerate(symbols):
        around = owner(view, file, symbol.line).ordinal
        is_nested = around not in (ordinal, WHOLE_FILE) and is_function(symbols[around])
        has = {
            Trait.FUNCTION: is_function(symbol),
            Trait.TYPE: is_type(symbol),
            Trait.FIELD: symbol.kind == "field",
            Trait.IMPLICIT: is_implicit(symbol),
            Trait.NESTED: is_nested,
            Trait.IN_TEST_MODULE: is_in_test_module(symbol),
            Trait.MARKED_TEST: is_marked_test(view, file, symbol),
            Trait.DECORATED: symbol.first_line < symbol.line,
        }
        parent = around if is_nested and symbol.kind != "field" else types.get(symbol.container, WHOLE_FILE)
        flags = sum(trait.value for trait, holds in has.items() if holds)
        rows.append((parent, symbol.first_line, symbol.last_line, flags))
    return np.array(rows, TRAITS)


def is_in_test_module(symbol: Symbol) -> bool:
    return not _TEST_MODULES.isdisjoint(symbol.container.split("."))


def is_marked_test(view: View, file: int, symbol: Symbol) -> bool:
    if symbol.kind == "test" or not is_function(symbol):
        return symbol.kind == "test"
    *above, own = view.lines(file)[symbol.first_line - 1 : symbol.line]
    return any(_TEST_ATTRIBUTE.match(text.lstrip()) for text in (*above, own))


def numbered(traits: NDArray[np.void], file_nodes: Ints | int) -> Ints:
    """As columns of numbers, with nodes for parents. `file_nodes` has the node of each symbol's file."""
    parents = traits["parent"] + file_nodes + 1
    return np.column_stack([parents, traits["first_line"], traits["last_line"], traits["flags"]])


def function_headers(view: View, file: int) -> frozenset[tuple[int, int]]:
    """The lines and columns of the names of a file's functions: prototypes and overrides are no uses."""
    return view.derived(file, _function_headers, 0.2)


def _function_headers(view: View, file: int) -> frozenset[tuple[int, int]]:
    return frozenset((each.line, each.column) for each in view.symbols(file) if is_function(each))
