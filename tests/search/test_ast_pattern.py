"""Which ast-grep patterns are taken, and what they match in each language."""

import pytest

from whereat.protocol.errors import WhereatError
from whereat.search.ast_pattern import LANGUAGES, find, parse

SCRIPT = (
    "class A { run(a) { return foo(1); } }\nconst f = async (x) => { await bar(1, 2); };\nimport a from 'b';"
)
SCRIPT_PATTERNS = {
    "foo($A)": {"A": "1"},
    "await $F($$$ARGS)": {"F": "bar", "ARGS": "1, 2"},
    "run($P) { $$$ }": {"P": "a"},
    "class $C { $$$ }": {"C": "A"},
    "import $A from $B": {"A": "a", "B": "'b'"},
}
C = "struct s { int n; };\nint main(int a) { int x = foo(1); bar(1, 2); if (x) { return p->q; } }"
C_PATTERNS = {
    "foo($A)": {"A": "1"},
    "bar($$$ARGS)": {"ARGS": "1, 2"},
    "bar($A, $_);": {"A": "1"},
    "if ($C) { $$$ }": {"C": "x"},
    "return $A->q;": {"A": "p"},
    "return $A": {"A": "p->q"},
    "int $F($$$) { $$$ }": {"F": "main"},
    "struct $S { $$$ }": {"S": "s"},
}
CASES = {
    "bash": ("f() { echo hi; }\nrm -rf $dir\n", {"echo $A": {"A": "hi"}, "rm -rf $A": {"A": "$dir"}}),
    "c": (C, C_PATTERNS),
    "cpp": (C + "\nvoid g() { std::move(v); }", C_PATTERNS | {"std::move($A)": {"A": "v"}}),
    "csharp": (
        "class A { public void F(int a) { Foo(1); var b = new B(); } }",
        {
            "Foo($A)": {"A": "1"},
            "public void $F($$$) { $$$ }": {"F": "F"},
            "class $C { $$$ }": {"C": "A"},
            "new $T()": {"T": "B"},
            "var $V = $E;": {"V": "b", "E": "new B()"},
        },
    ),
    "css": ("a { color: red; }", {"color: $C;": {"C": "red"}}),
    "elixir": (
        "defmodule A do\n  def f(a) do\n    IO.puts(a)\n  end\nend",
        {"IO.puts($A)": {"A": "a"}, "def $F($$$) do\n$$$\nend": {"F": "f"}},
    ),
    "go": (
        "package a\nfunc f(a int) { fmt.Println(1); if err != nil { return err } }\ntype T struct { a int }",
        {
            "fmt.Println($A)": {"A": "1"},
            "fmt.Println($$$A)": {"A": "1"},
            "if err != nil { return $E }": {"E": "err"},
            "func $F($$$) { $$$ }": {"F": "f"},
            "type $T struct { $$$ }": {"T": "T"},
        },
    ),
    "haskell": ("main = print (foo 1)\n", {"foo $A": {"A": "1"}}),
    "html": ("<p><b>x</b></p>", {"<b>$A</b>": {"A": "x"}}),
    "java": (
        "class A { A(int b) { } public void f(int a) { foo(1); throw new B(); } }",
        {
            "foo($A)": {"A": "1"},
            "class $C { $$$ }": {"C": "A"},
            "public void $F($$$) { $$$ }": {"F": "f"},
            "throw new $T($$$);": {"T": "B"},
        },
    ),
    "javascript": (SCRIPT, SCRIPT_PATTERNS),
    "json": ('{"a": {"version": 2}}', {'"version": 2': {}}),
    "kotlin": ("fun f(a: Int) { foo(1) }", {"foo($A)": {"A": "1"}, "fun $F($$$) { $$$ }": {"F": "f"}}),
    "lua": ("function f(a) foo(1) end", {"foo($A)": {"A": "1"}, "function $F($$$) $$$ end": {"F": "f"}}),
    "notebook": (
        '{"cells": [{"cell_type": "code", "source": ["def f():\\n", "  foo(\\"a\\")"]}]}',
        {"def $F($$$)": {"F": "f"}},
    ),
    **dict.fromkeys(("svelte", "vue"), (f"<p>foo(2)</p><script>{SCRIPT}</script>", SCRIPT_PATTERNS)),
    "php": (
        "<?php function f($a) { foo($a); ECHO $this->x; }",
        {
            "foo($A)": {"A": "$a"},
            "foo($a)": {},
            "echo $this->$X;": {"X": "x"},
            "function $F($$$) { $$$ }": {"F": "f"},
        },
    ),
    "python": (
        "@d\ndef f(a):\n  print('é', 2)\nclass A(B):\n  pass\ntry:\n  a == a\nexcept E as e:\n  pass\n",
        {
            "print($$$ARGS)": {"ARGS": "'é', 2"},
            "print('é', $$$REST)": {"REST": "2"},
            "def $F($$$)": {"F": "f"},
            "def $F($$$):": {"F": "f"},
            "def $F($$$):\n    $$$BODY": {"F": "f", "BODY": "print('é', 2)"},
            "class $C($B): $$$": {"C": "A", "B": "B"},
            "class $C": {"C": "A"},
            "$A == $A": {"A": "a"},
            "@d": {},
            "except $E as $X: $$$": {"E": "E", "X": "e"},
        },
    ),
    "ruby": (
        "class A\n  def f(a)\n    foo(1)\n  end\nend",
        {"foo($A)": {"A": "1"}, "def $F($$$)\n$$$\nend": {"F": "f"}},
    ),
    "rust": (
        'fn f(a: i32) -> u8 { let y = x.unwrap(); println!("a"); }\nimpl T for S { fn g() {} }',
        {
            "$A.unwrap()": {"A": "x"},
            "fn $F($$$) -> $T { $$$ }": {"F": "f", "T": "u8"},
            "println!($$$A)": {"A": '"a"'},
            "let $V = $E;": {"V": "y", "E": "x.unwrap()"},
            "impl $T for $S { $$$ }": {"T": "T", "S": "S"},
        },
    ),
    "scala": ("object A { def f(a: Int) = foo(1) }", {"foo($A)": {"A": "1"}}),
    "swift": ("func f(a: Int) { foo(1) }", {"foo($A)": {"A": "1"}}),
    "tsx": (SCRIPT + "\n<Box a={1} />", SCRIPT_PATTERNS | {"<Box a={$V} />": {"V": "1"}}),
    "typescript": (
        SCRIPT + "\ninterface I { a: string }\nx as any",
        SCRIPT_PATTERNS | {"interface $I { $$$ }": {"I": "I"}, "$A as any": {"A": "x"}},
    ),
    "yaml": ("a:\n  image: alpine\n", {"image: $I": {"I": "alpine"}}),
    "zig": ("fn f() void { foo(1); }", {"foo($A)": {"A": "1"}}),
}


@pytest.mark.parametrize(
    ("language", "text"), [(language, text) for language in sorted(LANGUAGES) for text in CASES[language][1]]
)
def test_finds_the_one_match_with_its_captures(language, text):
    source, expected = CASES[language]
    pattern = parse(text, language)
    assert [found.captures for found in find(pattern, [source.encode()], 9)[0]] == [expected[text]]
    assert all(word in source for word in pattern.words)


@pytest.mark.parametrize("language", ["python", "javascript", "c", "go", "rust", "java", "ruby", "php"])
@pytest.mark.parametrize(
    "text", ["", "  ", "foo(", "foo($A", "foo($A))", "$$$", "a +* )", '"open', "f(a); g(b"]
)
def test_refuses_what_is_not_one_piece_of_code(language, text):
    with pytest.raises(WhereatError, match="not one piece"):
        parse(text, language)


def test_refuses_two_statements():
    with pytest.raises(WhereatError, match="not one piece"):
        parse("f(a)\ng(b)", "python")


def test_only_names_narrow_the_files():
    assert parse("if $A:\n  log.warn($$$B, level)", "python").words == ("level", "log", "warn")


def test_columns_count_code_points():
    [[found]] = find(parse("foo($A)", "python"), ["x = '😀字'; foo(\n 'é')".encode()], 9)
    assert found[:4] == (1, 11, 2, 6)
