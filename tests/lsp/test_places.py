"""Columns and URIs, between the editor and the daemon."""

import os
import sys

import pytest

from tests.lsp.editor import Editor, place


@pytest.mark.parametrize(("encoding", "unit"), [("utf-8", 1), ("utf-16", 2), ("utf-32", 4)])
def test_columns_after_emoji_and_cjk(repo, edit, encoding, unit):
    short, long = 'a = "😀漢字\f\u2028"; ', f'b = "{"😀" * 3000}"; '
    editor = edit(repo.commit({"a.py": f"def go(): ...\n{short}go()\n{long}go()\n"}), encoding=encoding)
    near, far = (
        len(text.encode(encoding if unit == 1 else f"{encoding}-le")) // unit for text in (short, long)
    )
    uses = [("a.py", 1, near), ("a.py", 2, far)]
    assert editor.capabilities["positionEncoding"] == encoding
    assert editor.references("a.py", 0, 4) == uses
    editor.open("a.py")
    assert editor.references("a.py", 1, near) == editor.references("a.py", 2, far + 1) == uses


def test_files_in_other_encodings_and_line_ends_give_the_same_places(repo, edit):
    text = "# Crème brûlée à la française, déjà prête\nclass Café: ...\nthé = Café()\n"
    saved = {
        "bom.py": text.encode("utf-8-sig"),
        "cr.py": text.replace("\n", "\r").encode(),
        "crlf.py": text.replace("\n", "\r\n").encode(),
        "latin.py": text.encode("latin-1"),
        "wide.py": text.encode("utf-16"),
    }
    editor = edit(repo.commit(saved), encoding="utf-8")
    for name in saved:
        editor.open(name, text)
        assert editor.references(name, 1, 6) == [(name, 2, 7)]


def test_odd_file_names_have_uris_that_work_both_ways(repo, edit):
    names = ["a b.py", 'it\'s "x".py', "two\nlines.py", "100%25.py", "a#b?c;d.py", "订单.py", "cafe\u0301.py"]
    if sys.platform == "linux":
        names.append(os.fsdecode(b"caf\xe9.py"))
    editor = edit(repo.commit({name: f"def odd{number}(): ...\n" for number, name in enumerate(names)}))
    for number, name in enumerate(names):
        assert editor.symbols(f"odd{number}")[0]["location"]["uri"] == (repo.path / name).as_uri()
        assert (
            editor.request("whereat/symbols", query=f"odd{number}")["results"][0]["title"] == f"odd{number}"
        )
        editor.open(name, f"\ndef edited{number}(): ...\n")
        assert [found["uri"] for found in editor.at("definition", name, 1, 5)] == [
            (repo.path / name).as_uri()
        ]


def test_a_folder_opened_through_a_link_keeps_its_spelling(repo, tmp_path):
    repo.commit({"inner/a.py": "def inside(): ...\n", "b.py": "def outside(): ...\n"}).call(
        "index", wait="text"
    )
    (link := tmp_path / "link").symlink_to(repo.path / "inner")
    with Editor(repo.daemon, link) as editor:
        assert editor.at("definition", "a.py", 0, 5)[0]["uri"] == (link / "a.py").as_uri()
        assert editor.symbols("outside")[0]["location"]["uri"] == (repo.path / "b.py").as_uri()


def test_a_file_of_another_repository_is_left_alone(new_repo, edit):
    ours, library = new_repo({"a.py": "def a(): ...\n"}), new_repo({"b.py": "def b(): ...\n"})
    editor = edit(ours)
    assert place(editor.at("definition", "a.py", 0, 4)[0]) == ("a.py", 0, 4)
    assert editor.at("definition", library.path / "b.py", 0, 4) is None
