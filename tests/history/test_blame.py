"""`blame`."""

import pytest

from whereat.protocol.errors import WhereatError

LEVY = "def levy(price, region):\n    rate = rates_by_region[region]\n    return round(price * rate, 2)\n"


def blamed(story, **params):
    return [(hit["line"], hit["end_line"], hit.get("subject")) for hit in story.hits("blame", **params)]


def test_lines_have_their_commits_with_message_and_tag(story):
    story.tell(("Add the levy\n\nThe law asks for it.", {"tax.py": LEVY}))
    story.git("tag", "v1.0")
    story.tell(("Round less", {"tax.py": LEVY.replace("2)", "3)")}))

    [hit] = story.hits("blame", path="tax.py", line=2)

    assert (hit["commit"], hit["body"], hit["tag"]) == (story.id_of("Add"), "The law asks for it.", "v1.0")
    assert hit["text"] == "    rate = rates_by_region[region]"
    assert blamed(story, path="tax.py") == [(1, 2, "Add the levy"), (3, 3, "Round less")]
    assert blamed(story, path="tax.py", line=2, end_line=99, branch="v1.0") == [(2, 3, "Add the levy")]
    with pytest.raises(WhereatError, match="has 3 lines"):
        story.call("blame", path="tax.py", line=4)


def test_it_looks_through_white_space_moves_and_ignored_commits(story):
    indented = "class Tax:\n" + "".join(f"    {line}\n" for line in LEVY.splitlines())
    story.tell(
        ("write", {'ö"ld.py': "import os\n" + LEVY}),
        ("move", {'ö"ld.py': "import os\n", "tax.py": indented}),
        ("edit", {"tax.py": indented.replace("rate, 2)", "rate, 3)")}),
        ("restyle", {"tax.py": indented.replace("price * rate, 2", "(price * rate), 3")}),
    )
    assert blamed(story, path="tax.py") == [(1, 1, "move"), (2, 3, "write"), (4, 4, "restyle")]
    assert story.hits("blame", path="tax.py", line=3)[0]["source"] == {"path": 'ö"ld.py', "line": 3}

    story.write({".git-blame-ignore-revs": f"# Style.\r\n{story.id_of('restyle')} \r\nbad\r\n{'1' * 40}\r\n"})

    assert blamed(story, path="tax.py") == [(1, 1, "move"), (2, 3, "write"), (4, 4, "edit")]


def test_lines_that_are_not_committed_have_no_commit(story):
    story.tell(("write", {"tax.py": LEVY}))
    story.write(
        {"tax.py": None, "levy.py": "import os\n" + LEVY.replace("rate =", "rate  ="), "new.py": "a = 1\n"}
    )

    assert blamed(story, path="levy.py") == [(1, 1, None), (2, 4, "write")]
    assert blamed(story, path="new.py") == [(1, 1, None)]
