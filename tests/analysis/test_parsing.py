"""What a grammar cannot read at the first try still gives its symbols."""

import pytest

from whereat.analysis.facts import Facts, Link
from whereat.analysis.syntax import structure


def names(text, language):
    return [symbol.name for symbol in structure(text, language).symbols]


def has_error(text, language):
    return Link.SYNTAX_ERROR in Facts.unpack(structure(text, language).facts).links[-1]


def test_kotlin_bodies_on_one_line():
    text = (
        "class Kiln { val heat = 1 }\n\nclass Wheel { fun spin() = 2 }\nfun open() {\n    println(1)\n}\n"
        "sealed class Stage { object Wet : Stage(); object Dry : Stage() }\n"
        "class Outer { companion object { const val A = 1 } }\nfun close() {}\n"
    )
    expected = ["Kiln", "heat", "Wheel", "spin", "open", "Stage", "Wet", "Dry", "Outer", "A", "close"]
    assert names(text, "kotlin") == expected


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("kotlin", "class Broken {\n    fun a( {\n}\nfun after() {}\nclass Last\n"),
        ("swift", "class Broken {\n    func a( {\n}\nfunc after() {}\nclass Last {}\n"),
        ("rust", "impl Broken {\n    fn a( {\n}\nfn after() {}\nstruct Last;\n"),
        ("typescript", "class Broken {\n  a( {\n}\nfunction after() {}\nclass Last {}\n"),
    ],
)
def test_an_error_stays_in_its_declaration(language, text):
    top = [symbol.name for symbol in structure(text, language).symbols if not symbol.container]
    assert top[-2:] == ["after", "Last"]
    assert has_error(text, language)
    assert not has_error(text.partition("}\n")[2], language)


def test_rust_items_inside_macros():
    text = """
when_hot! { pub fn fire() {} }
thread_local!(pub static COUNT: u32 = 0);
lazy_static! { static ref NAMES: Vec<u8> = vec![]; }
bitflags! { pub struct Flags: u8 { const A = 1; } }
fn made() { quote! { struct Hidden; } }
"""
    assert {"fire", "COUNT", "NAMES", "Flags", "made"} <= set(names(text, "rust"))
    assert "Hidden" not in names(text, "rust")


def test_c_typedefs_of_functions():
    text = "typedef struct kiln (maker) (int heat);\ntypedef int (WINAPI *probe)(int heat);\n"
    assert names(text, "c") == ["maker", "probe"]


def test_status_gives_the_line_of_an_error(repo):
    repo.write({"bad.py": "def a(): ...\n\ndef b(:\n", "good.py": "def a(): ...\n"})
    assert repo.call("status", path="bad.py")["file"]["syntax_error"] == 3
    assert repo.call("status", path="good.py")["file"]["syntax_error"] is None
    assert "line 3" in repo.run("status", "bad.py").stdout
