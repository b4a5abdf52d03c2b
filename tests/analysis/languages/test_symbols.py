"""What each language defines and imports.

A comment at the end of a line of a sample lists the line's symbols, as `=> kind Container.name, ...`, and its
imports, as `<= module name alias` with `-` for what is empty.
"""

import re
from pathlib import Path

import pytest

from tests.harness import split_files
from whereat.analysis.detection import language_of
from whereat.analysis.languages import LANGUAGES
from whereat.analysis.syntax import structure

SAMPLES = split_files((Path(__file__).parent / "symbols.txt").read_text("utf-8"))
EXPECTATION = re.compile(r" +(?://|#|--) (=>|<=) (.*)")


def analysed(path):
    return structure(EXPECTATION.sub("", SAMPLES[path]), language_of(path))


def expected(path, arrow):
    marks = enumerate(map(EXPECTATION.search, SAMPLES[path].split("\n")), 1)
    return [(line, each) for line, mark in marks if mark and mark[1] == arrow for each in mark[2].split(", ")]


@pytest.mark.parametrize("path", SAMPLES)
def test_symbols(path):
    symbols = analysed(path).symbols
    found = [(s.line, f"{s.kind} {s.container}{'.' * bool(s.container)}{s.name}") for s in symbols]
    assert found == expected(path, "=>")
    lines = SAMPLES[path].split("\n")
    assert all(lines[s.line - 1].startswith(s.name, s.column - 1) for s in symbols)


@pytest.mark.parametrize("path", SAMPLES)
def test_imports(path):
    found = [(i.line, f"{i.module} {i.name or '-'} {i.alias or '-'}") for i in analysed(path).imports]
    assert found == expected(path, "<=")


@pytest.mark.parametrize(
    ("path", "signature"),
    {
        "cart.go": "func (c *Cart) Total(tax int) int",
        "cart.rs": "pub fn total(&self, tax: u32) -> u32",
        "Cart.java": "public int total(int tax)",
        "cart.c": "static int __init total(struct cart __user *cart)",
        "cart.hpp": "int total(int tax) const NO_THROW",
        "Cart.cs": "public int Total(int tax)",
        "cart.rb": "def total(tax)",
        "Cart.php": "public function total(int $tax): int",
        "Cart.kt": "fun total(tax: Int): Int",
        "Cart.swift": "func total(tax: Int) -> Int",
        "Cart.scala": "def total(tax: Int): Int",
        "cart.sh": "total()",
        "cart.lua": "function Cart:total(tax)",
        "cart.ex": "def total(%Cart{items: []}, _tax), do: 0",
        "Cart.hs": "total :: Cart -> Int",
        "cart.zig": "pub fn total(self: Cart, tax: u32) u32",
        "cart.dart": "int total(int tax)",
        "Cart.m": "- (int)total:(int)tax rounded:(BOOL)up",
        "cart.R": "total <- function(tax)",
        "Cart.ps1": "[int] Total([int]$tax)",
        "cart.sql": "CREATE OR REPLACE FUNCTION shop.total(tax int) RETURNS int AS",
        "cart.tf": 'output "total"',
        "cart.proto": "rpc Total(Cart) returns (Sum)",
        "cart.graphql": "total(tax: Int): Int",
        "Cart.vue": "function total(tax: number)",
        "Cart.svelte": "function total(tax)",
    }.items(),
)
def test_signature_and_doc(path, signature):
    (total,) = (symbol for symbol in analysed(path).symbols if symbol.name.lower() == "total")
    assert (total.signature, total.doc) == (signature, "Adds up.")


@pytest.mark.parametrize("path", [path for path in SAMPLES if not LANGUAGES[language_of(path)].grammar])
def test_a_draft_by_patterns_has_the_same_symbols(path):
    draft = structure(EXPECTATION.sub("", SAMPLES[path]), language_of(path), only_symbols=True)
    assert draft.symbols == analysed(path).symbols


@pytest.mark.timeout(30, method="thread")
@pytest.mark.parametrize(
    ("path", "piece"),
    [
        ("cart.sql", "create trigger a\n"),
        ("cart.R", "function(a) "),
        ("cart.ml", "(*"),
        ("cart.dart", "abstract "),
        ("cart.proto", "message a {"),
        ("Cart.pm", "<<A;\n"),
    ],
)
def test_patterns_get_through_a_text_that_closes_nothing(path, piece):
    """What stands before it keeps its symbols. `tests.benchmarks.odd_texts` times many more such texts."""
    found = structure(EXPECTATION.sub("", SAMPLES[path]) + piece * 10_000, language_of(path)).symbols
    names = [symbol.name for symbol in analysed(path).symbols]
    assert [symbol.name for symbol in found[: len(names)]] == names


@pytest.mark.parametrize("path", SAMPLES)
def test_a_file_that_is_cut_short_gives_only_names_that_it_holds(path):
    for end in range(0, len(SAMPLES[path]), 37):
        text = SAMPLES[path][:end]
        lines = text.split("\n")
        for symbol in structure(text, language_of(path)).symbols:
            assert symbol.name and lines[symbol.line - 1].startswith(symbol.name, symbol.column - 1)


@pytest.mark.timeout(30, method="thread")
@pytest.mark.parametrize("end", ["@", "@Inject", "@Named(1, "])
def test_kotlin_that_ends_in_an_annotation(end):
    assert [symbol.name for symbol in structure(f"val size: Int = 1\n{end}", "kotlin").symbols] == ["size"]


@pytest.mark.parametrize(
    ("language", "text"),
    [("python", "class Cart:\n    a = b = c = 1\n"), ("ruby", "class Cart\n  A = B = C = 1\nend\n")],
)
def test_the_names_of_a_chained_assignment_stand_side_by_side(language, text):
    assert [symbol.container for symbol in structure(text, language).symbols] == ["", "Cart", "Cart", "Cart"]
