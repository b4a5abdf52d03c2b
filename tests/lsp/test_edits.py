"""Rename through the language server, and what it says of answers that are short or in doubt."""

import pytest

FILES = {
    "tax.py": "def rate(): ...\ndef taken(): ...\n",
    "cart.py": 'import tax\nprint("😀", tax.rate())  # rate\n',
    "till.py": "class A:\n def put(self): ...\nclass B:\n def put(self): ...\ndef use(x):\n    x.put()\n",
}


def edits(workspace_edit):
    return {
        (
            uri.rpartition("/")[2],
            *edit["range"]["start"].values(),
            edit["range"]["end"]["character"],
            edit["newText"],
        )
        for uri, own in workspace_edit["changes"].items()
        for edit in own
    }


def messages(editor):
    return " ".join(each["message"] for each in editor.told("window/showMessage"))


@pytest.mark.parametrize(("encoding", "start"), [("utf-8", 18), ("utf-16", 16), ("utf-32", 15)])
def test_rename(edit, new_repo, encoding, start):
    able = {"textDocument": {"rename": {"prepareSupport": True}}}
    editor = edit(new_repo(FILES), encoding=encoding, capabilities=able)
    assert editor.capabilities["renameProvider"] == {"prepareProvider": True}
    prepared = editor.at("prepareRename", "cart.py", 1, start + 4)
    assert (prepared["placeholder"], prepared["range"]["start"]["character"]) == ("rate", start)
    assert edits(editor.at("rename", "cart.py", 1, start, newName="duty")) == {
        ("tax.py", 0, 4, 8, "duty"),
        ("cart.py", 1, start, start + 4, "duty"),
    }
    assert "comments and docs (1): cart.py:2" in messages(editor)


def test_unsaved_edits_are_renamed_and_can_clash(edit, new_repo):
    editor = edit(new_repo(FILES))
    editor.open("cart.py")
    editor.change("cart.py", "\nfrom tax import rate\nduty = 1\n")
    assert ("cart.py", 1, 16, 20, "levy") in edits(editor.at("rename", "tax.py", 0, 5, newName="levy"))
    reply = editor.reply(
        editor.send("textDocument/rename", **editor.position("tax.py", 0, 5), newName="duty")
    )
    assert "cart.py:3 defines it already" in reply["error"]["message"]


def test_what_cannot_be_renamed(edit, new_repo):
    editor = edit(new_repo(FILES))
    assert editor.at("prepareRename", "cart.py", 1, 28) is None
    reply = editor.reply(editor.send("textDocument/prepareRename", **editor.position("cart.py", 1, 2)))
    assert "not defined in this repository" in reply["error"]["message"]


def test_rename_can_be_turned_off(edit, new_repo):
    editor = edit(new_repo(FILES), options={"disable": {"*": ["rename"]}})
    assert editor.at("prepareRename", "tax.py", 0, 5) is None
    assert editor.at("rename", "tax.py", 0, 5, newName="duty") is None


def test_a_file_moves_with_its_class(edit, new_repo):
    able = {"workspace": {"workspaceEdit": {"documentChanges": True, "resourceOperations": ["rename"]}}}
    editor = edit(new_repo({"Cart.java": "class Cart {}\n"}), capabilities=able)
    text, move = editor.at("rename", "Cart.java", 0, 7, newName="Basket")["documentChanges"]
    assert text["edits"][0]["newText"] == "Basket"
    assert (move["kind"], move["newUri"]) == ("rename", editor.document("Basket.java")["uri"])


def test_a_guess_is_not_jumped_to(edit, new_repo):
    editor = edit(new_repo(FILES))
    assert editor.at("definition", "till.py", 5, 7) is None
    assert "till.py:2, till.py:4" in messages(editor)
    assert "a guess" in editor.at("hover", "till.py", 5, 7)["contents"]["value"]


def test_uses_that_are_left_out_are_said(edit, new_repo):
    editor = edit(new_repo(FILES))
    assert editor.references("till.py", 1, 6) == []
    [item] = editor.at("prepareCallHierarchy", "till.py", 1, 6)
    assert editor.request("callHierarchy/incomingCalls", item=item) == []
    assert messages(editor).count("Less certain, and left out: 1.") == 2


def test_the_impact_of_a_branch_has_the_broken_calls(edit, new_repo):
    editor = edit(new_repo(FILES).write({"tax.py": "def rate(land): ...\ndef taken(): ...\n"}))
    first = editor.request("whereat/branchImpact")["results"][0]
    assert (first["path"], first["note"]) == ("cart.py", "lacks land")
