"""`rename`: what it changes, what it refuses, and the patch that it prints."""

import codecs
import os
import re
import subprocess

import pytest

from tests.harness import split_files
from whereat.protocol.errors import WhereatError


def marked(text):
    """The files without `$0`, and the place where it stood."""
    files = split_files(text)
    path = next(path for path, body in files.items() if "$0" in body)
    before = re.sub(r"«(.*?)\|.*?»", r"\1", files[path]).partition("$0")[0].split("\n")
    return {
        name: body.replace("$0", "") for name, body in files.items()
    }, f"{path}:{len(before)}:{len(before[-1]) + 1}"


def apply(repo, *arguments, cwd=None):
    done = repo.run("rename", *arguments, text=False, cwd=cwd or repo.path)
    assert done.returncode == 0, done.stderr
    subprocess.run(["git", "apply"], input=done.stdout, cwd=repo.path, env=repo.daemon.env, check=True)
    return done.stderr.decode()


@pytest.fixture
def check(new_repo):
    """Renames what is at `$0`, through the patch. `«old|new»` is each change that must come of it."""

    def run(text, name="new"):
        files, target = marked(text)
        old, new = (
            {path: re.sub(r"«(.*?)\|(.*?)»", side, body) for path, body in files.items()}
            for side in (r"\1", r"\2")
        )
        repo = new_repo(old)
        notes = apply(repo, target, name)
        assert {path: (repo.path / path).read_text() for path in files} == new
        return notes

    return run


def test_imports_aliases_and_all(check):
    notes = check("""
        #- shop/__init__.py
        from .tax import «rate|new»
        __all__ = ["«rate|new»"]
        #- shop/tax.py
        def $0«rate|new»(): "The rate."
        #- cart.py
        import shop
        from shop import «rate|new» as vat
        print("😀", shop.«rate|new»(), vat(), f"{shop.tax.«rate|new»}")
        #- ship.py
        def rate(): ...
        rate()
        #- README.md
        Call `rate`, not `rates`.
    """)
    assert "comments and docs (2):" in notes and "README.md:1:7" in notes and "shop/tax.py:1:18" in notes


def test_an_alias_is_renamed_by_itself(check):
    check("""
        #- tax.py
        def rate(): ...
        #- cart.py
        from tax import rate as «vat|new»
        $0«vat|new»()
        #- ship.py
        from tax import rate as vat
        vat()
    """)


def test_overrides_siblings_and_mixins_go_together(check):
    notes = check("""
        #- a.py
        class Base:
            def «save|new»(self): ...
        class Order(Base):
            def $0«save|new»(self): super().«save|new»()
        class Mixin:
            def «save|new»(self): ...
        class Bill(Mixin, Base): ...
        class Gift(Base):
            def «save|new»(self): ...
        class Other:
            def save(self): ...
        def use(base: Base, other: Other, order, thing):
            base.«save|new»(), other.save()
            order.«save|new»()
            thing.save()
    """)
    assert re.search(r"on a guess.*\(1\):\n  a.py:14:.*\n.*may mean it \(1\):\n  a.py:15:", notes)


def test_a_parameter_takes_its_keywords_and_its_overrides_along(check):
    notes = check("""
        #- a.py
        class Base:
            def put(self, $0«size|new»): return «size|new»
        class Sub(Base):
            def put(self, «size|new»=1): super().put(«size|new»=«size|new»)
        def other(size): ...
        #- b.py
        from functools import partial
        from a import Sub, other
        size = 1
        Sub().put(«size|new»=size), other(size=2)
        partial(Sub().put, size=3)
    """)
    assert "b.py:5:20" in notes


@pytest.mark.parametrize(
    "text",
    [
        "def __init__(self, $0«size|new»): self.size = «size|new»\nclass B(A): ...\nB(«size|new»=1).size",
        "def __init__(self, size): self.$0«size|new» = size\nA(size=1).«size|new»",
        "def __init__(self, «size|new»): self.size = «size|new»\nA($0«size|new»=1).size",
        "$0«size|new»: int\nA(«size|new»=1).«size|new»",
    ],
)
def test_a_constructors_keyword_is_its_parameter_and_not_the_field(check, text):
    check(f"#- a.py\nclass A:\n    {text}\n")


@pytest.mark.parametrize(
    "text",
    [
        "a.js\nconst $0«size|n» = 1;\nconst box = { «size|size: n» };\nbox.size + «size|n»;",
        "a.js\nfunction f(box) { const { «size|size: n» = 1 } = box; return $0«size|n»; }",
        "a.ts\ninterface Box { $0«size|n»: number }\nconst size = 1;\nconst a: Box = { «size|n: size» };\n"
        "const b: Box = { «size|n»: 2 };\nfunction f({ «size|n: size» }: Box) { return size + b.«size|n»; }",
        "a.js\nfunction $0«f|n»() {}\nmodule.exports = { «f|n» };\n#- b.js\n"
        "const { «f|n» } = require('./a');\n"
        "const a = require('./a');\n«f|n»(a.«f|n»);",
        "a.ts\nexport function $0«f|n»() {}\nexport { «f|n» as g };\n#- b.ts\nexport { «f|n» } from './a';\n"
        "#- c.ts\nimport { «f|n» as h } from './b';\nimport { g } from './a';\nh(g);",
        "a.rs\nstruct Box { $0«size|n»: u8 }\nfn f(size: u8) -> Box { Box { «size|n: size» } }\n"
        "fn g(b: Box) { let Box { «mut size|n: mut size» } = b; size += b.«size|n»; }",
        "a.rs\nstruct Box { size: u8 }\n"
        'fn f($0«size|n»: u8) -> Box { println!("{«size|n»}"); Box { «size|size: n» } }',
        "a.rs\ntrait T { fn «f|n»(&self); }\nstruct S;\nimpl T for S { fn $0«f|n»(&self) {} }\n"
        "fn g(s: S) { s.«f|n»() }",
        "a.go\npackage a\ntype I interface{ «f|n»() }\ntype S struct{}\nfunc (s S) $0«f|n»() {}\n"
        "func g(i I) { i.«f|n»() }",
        'a.h\nint «f|n»(int);\n#- a.c\n#include "a.h"\nint $0«f|n»(int x) { return «f|n»(x); }',
        "a.cpp\nclass $0«A|n» { «A|n»(int); ~«A|n»(); };\n«A|n»::«A|n»(int) {}\n«A|n»::~«A|n»() {}\n"
        "«A|n» *a = new «A|n»(1);",
        "a.cs\nclass «A|n» { public $0«A|n»() {} «A|n»(int x) {} static «A|n» Make() => new «A|n»(1); }",
        "a.java\nclass A { void $0«f|n»(int x) {} void f() { «f|n»(1); f(); } void n() {} }",
        "a.java\nenum E { A { @Override void «f|n»() {} }; abstract void $0«f|n»(); }",
        "a.kt\nfun f($0«size|n»: Int) = «size|n»\nfun g(size: Int) = f(«size|n» = size)",
        "a.swift\nfunc f($0«size|n»: Int) { print(«size|n») }\nf(«size|n»: 1)",
        "a.rb\ndef f($0«size|n»:) = «size|n»\nf(«size|n»: 1)",
        "a.php\n<?php function f($$0«size|n») { return $«size|n»; }\nf(«size|n»: 1);",
    ],
)
def test_each_language(check, text):
    check(f"#- {text}\n", "n")


def test_what_may_have_to_follow_is_said(check):
    notes = check(
        """
        #- A.java
        class A { int $0«getSize|new1»() { return 1; } }
        class B extends Generated { @Override int getSize() { return 2; } }
        #- b.kt
        fun f(a: A) = a.size
    """,
        "new1",
    )
    assert re.search(r"may mean it \(2\):\n  A.java:2:.*\n  b.kt:1:17", notes)


def test_an_exported_go_method_may_be_an_interfaces(check):
    notes = check("#- a.go\npackage a\ntype S struct{}\nfunc (s S) $0«Flush|Drain»() {}\n", "Drain")
    assert "A library's interface may need `Flush`" in notes


def test_a_java_class_takes_its_constructors_and_its_file_along(new_repo):
    repo = new_repo(
        {"p/Cart.java": "public class Cart { Cart() {} }\n", "p/B.java": "class B { Cart c = new Cart(); }\n"}
    )
    apply(repo, "Cart", "Basket")
    assert {file.name: file.read_text() for file in (repo.path / "p").iterdir()} == {
        "Basket.java": "public class Basket { Basket() {} }\n",
        "B.java": "class B { Basket c = new Basket(); }\n",
    }


@pytest.mark.parametrize(
    ("text", "name", "why"),
    [
        ("a.py\ndef $0f(): ...\ndef g(): ...", "g", "a.py:2 defines it already"),
        ("a.py\nfrom os import sep as g\ndef $0f(): ...", "g", "a.py:1 defines it already"),
        ("a.py\ndef $0f(): ...\n#- b.py\nfrom a import f\ng = 1", "g", "b.py:2 defines it already"),
        ("a.py\ndef $0f(): ...\ndef use(g):\n    return f()", "g", "would shadow it at a.py:3"),
        (
            "a.py\ng = 1\ndef use($0f):\n    return f + g",
            "g",
            "a.py:3 has a use of it that would be captured",
        ),
        ("a.py\ndef $0f(): ...\nlen([])", "len", "a.py:2 has a use"),
        ("a.py\ndef f($0a, b): ...", "b", "defines it already"),
        ("a.py\nclass A:\n    def g(self): ...\nclass B(A):\n    def $0f(self): ...", "g", "a.py:2 defines"),
        ("a.py\nclass A:\n    def $0f(self): ...\nclass B(A):\n    def g(self): ...", "g", "a.py:4 defines"),
        ("a.go\npackage a\nfunc $0f() {}\n#- b.go\npackage a\nfunc g() {}", "g", "b.go:2 defines"),
        ("A.java\nclass A { void $0f(int a) {}\nvoid g(int b) {} }", "g", "A.java:2 defines"),
        ("A.java\nclass A { int $0f;\nint get(int g) { return f; } }", "g", "would shadow"),
        ("A.java\nclass A extends Thread { @Override public void $0run() {} }", "g", "overrides a member"),
        ("a.rs\nstruct S;\nimpl Drop for S { fn $0drop(&mut self) {} }", "g", "overrides a member"),
        ("a.py\ndef $0f(): ...", "class", "is a keyword in python"),
        ("a.py\ndef $0f(): ...", "1st", "is not a name"),
        ("a.py\ndef $0f(): ...", "a b", "is not a name"),
        ("a.py\ndef $0f(): ...", "", "is not a name"),
        ("a.py\ndef $0f(): ...", "f", "already"),
        ("a.ts\nconst $0f = 1", "enum", "is a keyword"),
        ("a.rb\nclass $0A; end", "b", "same case"),
        ("a.py\nclass A:\n    def $0__init__(self): ...", "g", "the language gives a meaning"),
        ("a.py\nimport json\njson.$0dumps(1)", "g", "not defined in this repository"),
        ("a.py\nimport $0b\n#- b.py\npass", "g", "is a module"),
        ("a.py\n# a $0word", "g", "no name at this place"),
    ],
)
def test_refusals(new_repo, text, name, why):
    files, target = marked(f"#- {text}\n")
    with pytest.raises(WhereatError, match=why):
        new_repo(files).call("rename", target=target, new_name=name)


def test_a_name_of_several_things_is_refused_with_the_choices(new_repo):
    repo = new_repo({"a.py": "def f(): ...\n", "b.py": "def f(): ...\n"})
    done = repo.run("rename", "f", "g")
    assert (done.returncode, done.stdout) == (2, "") and "a.py:f, b.py:f" in done.stderr
    assert repo.paths("rename", target="b.py:f", new_name="g") == ["b.py"]
    assert repo.git("status", "--short") == ""


USE = 'from tax import NAME\nprint("café", NAME())\n'
SAVED = {
    "crlf.py": lambda text: text.replace("\n", "\r\n").encode(),
    "cr.py": lambda text: text.replace("\n", "\r").encode(),
    "mixed.py": lambda text: text.replace("\n", "\r\n", 1).encode(),
    "unended.py": lambda text: text.rstrip().encode(),
    "bom.py": lambda text: text.encode("utf-8-sig"),
    "latin.py": lambda text: text.encode("latin-1"),
    "wide.py": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big.py": lambda text: codecs.BOM_UTF16_BE + text.replace("é", "😀").encode("utf-16-be"),
    "recoded.py": lambda text: text.encode("utf-16"),
    "emoji.py": lambda text: text.replace("é", "😀\x0c\u2028").encode(),
    'a "b"\\\tc\n.py': str.encode,
    "with space/é.py": str.encode,
    os.fsdecode(b"caf\xe9.py"): str.encode,
}


@pytest.mark.parametrize("autocrlf", ["false", "input"])
def test_the_patch_changes_no_other_byte(new_repo, autocrlf):
    def files(name):
        uses = {path: save(USE.replace("NAME", name)) for path, save in SAVED.items()}
        return uses | {"tax.py": f"def {name}(): ...\n".encode()}

    repo = new_repo(files("rate") | {".gitattributes": "recoded.py working-tree-encoding=UTF-16\n"})
    repo.git("config", "core.autocrlf", autocrlf)
    apply(repo, "rate", "duty_rate")
    assert {path: (repo.path / path).read_bytes() for path in files("")} == files("duty_rate")


def test_a_name_that_a_file_cannot_hold_gives_no_patch(new_repo):
    repo = new_repo({"a.py": "def rate(): 'déjà vu, café'\n".encode("latin-1")})
    done = repo.run("rename", "rate", "税")
    assert (done.returncode, done.stdout) == (2, "") and "not in a Unicode encoding" in done.stderr


def test_a_subfolder_gets_all_of_a_rename_or_none(new_repo):
    repo = new_repo(
        {"shop/tax.py": "def rate(): ...\ndef own(): ...\n", "cart.py": "from shop.tax import rate\n"}
    )
    folder = repo.path / "shop"

    def applied_there(*arguments):
        patch = repo.run("rename", *arguments, cwd=folder).stdout
        return (
            subprocess.run(
                ["git", "apply"], input=patch, text=True, cwd=folder, capture_output=True
            ).returncode
            == 0
        )

    assert not applied_there("rate", "duty") and repo.git("status", "--short") == ""
    assert applied_there("tax.py:own", "mine")
    assert "git -C .. apply" in apply(repo, "tax.py:1:5", "duty", cwd=folder)
    assert (folder / "tax.py").read_text() == "def duty(): ...\ndef mine(): ...\n"
    assert (repo.path / "cart.py").read_text() == "from shop.tax import duty\n"


def test_on_another_branch(new_repo):
    repo = new_repo({"a.py": "def f(): ...\ndef taken(): ...\n"})
    repo.git("branch", "old")
    repo.commit({"a.py": "\n"})
    assert "+def g(): ..." in repo.run("rename", "f", "g", "--branch", "old").stdout
    assert "clash" in repo.run("rename", "f", "taken", "--branch", "old").stderr


def test_a_dart_class_takes_its_constructor_along(check):
    check(
        """
        #- lib/home.dart
        class $0«Home|Start» {
          const «Home|Start»({super.key});
          «Home|Start».empty();
        }
        #- lib/main.dart
        import 'home.dart';
        void main() => runApp(const «Home|Start»());
    """,
        "Start",
    )
