"""The engine, through Python, JavaScript and TypeScript."""

import argparse
import ast
import asyncio.base_events
import dataclasses
import inspect
import textwrap
import typing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whereat.analysis.facts import Facts
from whereat.analysis.languages import LANGUAGES
from whereat.analysis.syntax import structure


def outline(text, language):
    symbols = structure(textwrap.dedent(text), language).symbols
    return [f"{each.kind} {'.'.join(filter(None, [each.container, each.name]))}" for each in symbols]


def test_python_symbols_leave_out_locals():
    assert outline(
        """
        LIMIT, other = 1, 2
        if LIMIT:
            type Pair = tuple
        class Cart:
            size: int
            def __init__(self, parameter):
                self.items = local = []
                self.items = self.size = 0
                def nested(): ...
                (self.low, self.high) = 0, 1
            @property
            def total(self): ...
        """,
        "python",
    ) == [
        "constant LIMIT",
        "variable other",
        "type Pair",
        "class Cart",
        "field Cart.size",
        "method Cart.__init__",
        "field Cart.items",
        "function Cart.__init__.nested",
        "field Cart.low",
        "field Cart.high",
        "property Cart.total",
    ]


@pytest.mark.parametrize("language", ["typescript", "tsx"])
def test_typescript_symbols(language):
    assert outline(
        """
        const tax = require("tax");
        export const price = () => { const local = { key: 1 } };
        export default class Cart { constructor(private items: Item[]) {} get size() {} add = () => {} }
        namespace shop { export interface Item { cost: number; wrap(): void } }
        enum Size { Small, Large = 2 }
        let tools = { weigh() {} };
        """,
        language,
    ) == [
        "function price",
        "class Cart",
        "constructor Cart.constructor",
        "field Cart.items",
        "property Cart.size",
        "method Cart.add",
        "namespace shop",
        "interface shop.Item",
        "field shop.Item.cost",
        "method shop.Item.wrap",
        "enum Size",
        "variant Size.Small",
        "variant Size.Large",
        "variable tools",
        "method tools.weigh",
    ]


def test_a_symbol_has_its_range_signature_and_doc():
    text = '@cached\nasync def rate(\n    a,  # first\n    b=1,\n) -> int:\n    """Of tax.\n\n    More."""\n'
    [rate] = structure(text, "python").symbols
    assert rate[3:] == (2, 11, 1, 8, "async def rate(a, b=1) -> int", "Of tax.\n\nMore.")


def test_only_a_comment_right_above_is_a_doc():
    text = "// Licence\n\n/**\n * Of tax.\n */\nexport function a() {} // Trails.\nfunction b() {}\n"
    assert [symbol.doc for symbol in structure(text, "javascript").symbols] == ["Of tax.", ""]


def test_columns_count_code_points():
    symbols = structure('"é𝒳"; größe = 1; x = 2\n', "python").symbols
    assert [(symbol.name, symbol.column) for symbol in symbols] == [("größe", 7), ("x", 18)]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("python", "import a.b, c as d", [("a.b", "", "a"), ("c", "", "d")]),
        ("python", "from ..a import b as c\nfrom . import *", [("..a", "b", "c"), (".", "*", "")]),
        ("javascript", "import a, {b as c} from './m'", [("./m", "default", "a"), ("./m", "b", "c")]),
        ("javascript", "const a = require('m'); import('n')", [("m", "", "a"), ("n", "", "")]),
        ("typescript", "export * from 'm'; import type {T} from 'n'", [("m", "*", ""), ("n", "T", "T")]),
    ],
)
def test_imports(language, text, expected):
    assert [each[:3] for each in structure(text, language).imports] == expected


@pytest.mark.parametrize("module", [argparse, asyncio.base_events, dataclasses, typing])
def test_finds_all_that_pythons_own_parser_does(module):
    text = inspect.getsource(module)
    kinds = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
    expected = {(node.name, node.lineno) for node in ast.walk(ast.parse(text)) if isinstance(node, kinds)}
    assert expected <= {(symbol.name, symbol.line) for symbol in structure(text, "python").symbols}


def test_a_syntax_error_costs_only_its_own_definition():
    found = outline("def before(): ...\ndef broken(:\n    ]\nclass After: ...\n", "python")
    assert {"function before", "class After"} <= set(found)


@pytest.mark.parametrize(
    ("language", "opening", "closing"),
    [("python", "(", ")"), ("python", "f([", "])"), ("javascript", "function f() {", "}")],
)
def test_very_deep_nesting(language, opening, closing):
    symbols = structure(f"first = 1\n{opening * 10_000}0{closing * 10_000}\n", language).symbols
    assert all(len(symbol.container) <= 400 for symbol in symbols)
    assert len(symbols) == (1 if language == "python" else 1000)


PIECES = [*"(){}[]<>.,:;=\"'`#@\n é𝒳\0", "def ", "class ", "import ", "function ", "a", "größe", "this"]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["python", "javascript", "tsx"]))
def test_any_text_gives_facts_whose_names_are_at_their_places(text, language):
    facts = Facts.unpack(structure(text, language).facts)
    assert all(text.startswith(facts.names[number], start) for start, number in facts.tokens.T)


def test_a_row_can_take_its_defaults_from_another():
    assert (LANGUAGES["tsx"].family, LANGUAGES["tsx"].extensions) == ("javascript", (".tsx",))
