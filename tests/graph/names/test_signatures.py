"""Whether a call fits a signature, in each language that records both."""

import pytest

from whereat.analysis.facts import Facts
from whereat.analysis.syntax import structure
from whereat.graph.names import signatures
from whereat.graph.names.code import Code

MANY = "passes too many arguments"


@pytest.mark.parametrize(
    ("language", "text", "misfits"),
    [
        (
            "python",
            "def f(a, b=1): ...\nf(1); f(); f(1, 2, 3); f(b=1, a=2); f(*x)",
            ["", "lacks a", MANY, "", None],
        ),
        ("python", "def f(a): ...\nf(c=1); f(1, a=1)", ["passes c, which is no parameter", "passes a twice"]),
        (
            "python",
            "def f(a, /, *, b, **c): ...\nf(1, b=2, z=3); f(1, 2); f(a=1, b=2)",
            ["", MANY, "lacks a"],
        ),
        ("python", "def f(*a: int, b): ...\nf(1, 2, b=3); f(x for x in y)", ["", "lacks b"]),
        ("python", "class A:\n def f(self, a): ...\nx.f(1); A.f(x, 1); x.f()", ["", "", "lacks a"]),
        ("python", "class A:\n @staticmethod\n def f(a): ...\nA.f(1); A.f()", ["", "lacks a"]),
        (
            "typescript",
            "const f = (a: A, b?: B, c = 1, ...d: D[]) => 1; f(1); f(); f(1, 2, 3, 4, 5)",
            ["", "lacks a", ""],
        ),
        ("javascript", "function f({ a }, b = 1) {} f({}); f(); f(...x)", ["", "lacks an argument", None]),
        (
            "go",
            "package a\nfunc f(a, b int, c ...int) (d int) {}\nfunc g() { f(1, 2); f(1) }",
            ["", "lacks b"],
        ),
        (
            "rust",
            "impl A { fn f(&self, a: u8) {} } fn g() { x.f(1); A::f(&x, 1); x.f(); }",
            ["", "", "lacks a"],
        ),
        ("java", "class A { void f(int a, int... b) { f(1); f(); g(A::f); } }", ["", "lacks a", None]),
        ("c", "void f(int a, int (*b)(int c, int d)) { f(1, 2); f(1); }", ["", "lacks b"]),
        ("cpp", "void f(void) { f(); f(1); }", ["", MANY]),
        ("csharp", "class A { void f(int a, int b = 1) { f(a: 1); f(); } }", ["", "lacks a"]),
        ("kotlin", "fun f(a: Int = 1, b: () -> Unit) {\n f { }\n f(1) { }\n f(1)\n}", ["", "", "lacks b"]),
        ("swift", "func f(_ a: Int, to b: Int = 1) {\n f(1)\n f(1, to: 2)\n f(1, 2)\n}", ["", "", MANY]),
        ("ruby", "def f(a, b: 1, &c); end\nf(1) { }\nf(1, b: 2)\nf(1, 2)", ["", "", MANY]),
        ("php", "<?php function f($a, $b = 1) {} f(a: 1); f();", ["", "lacks a"]),
    ],
)
def test_misfits(language, text, misfits):
    code = Code(Facts.unpack(structure(text, language).facts))
    definition, *calls = code.occurrences("f")
    parameters = signatures.parameters_of(code, definition)
    assert [signatures.misfit(code, call, parameters) for call in calls] == misfits
