"""An editor with a submodule's files open, with or without the submodule as a folder of its own."""

from tests.indexing.test_submodules import add


def test_a_submodule_is_searched_once_with_its_parent_and_keeps_its_history(new_repo, edit):
    parent = new_repo({"a.py": "from money import item_b\ndef item_a(): item_b()\n"})
    inner = add(parent, new_repo({"money.py": "def item_b(): ...\n"}))
    editor = edit(parent, inner)
    assert sorted(editor.names("item_")) == ["item_a", "item_b"]
    place = {
        "textDocument": {"uri": (inner.path / "money.py").as_uri()},
        "position": {"line": 0, "character": 5},
    }
    uses = editor.request("textDocument/references", **place, context={"includeDeclaration": False})
    assert {use["uri"] for use in uses} == {(parent.path / "a.py").as_uri()}
    [entry] = editor.request("whereat/history", **place)["results"]
    assert entry["commit"] == inner.git("rev-parse", "HEAD")
