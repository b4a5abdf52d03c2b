"""What `search` and the agents' tools take from history."""

import pytest

from tests.agents.client import agent_in
from tests.history.conftest import FIRST_TIME, Story
from whereat.history.questions import question_in

LEVY = "def {}(price):\n    rate = lookup(price.region)\n    return price * rate * {}\n"


@pytest.fixture(scope="module")
def story(tmp_path_factory, daemon):
    return (
        Story(tmp_path_factory.mktemp("story"), daemon)
        .init()
        .tell(
            (
                "Start the tax\n\nThe law asks for it.",
                {"tax.py": LEVY.format("old_duty", 1), "a.md": "price\n"},
            ),
            ("Rename it", {"tax.py": LEVY.format("levy", 1)}),
            ("Double it", {"tax.py": "import os\n" + LEVY.format("levy", 2)}),
            ("Stop pickling sessions", {"sessions.py": "import json  # price\n"}),
        )
    )


@pytest.mark.parametrize(
    ("query", "asked", "name"),
    [
        ("When was the `Cart.total()` method added?", "added", "Cart.total"),
        ("who wrote levy", "added", "levy"),
        ("why did we remove shop/tax.py", "removed", "shop/tax.py"),
        ("where did old_duty go", "removed", "old_duty"),
        ("why did levy change", "changed", "levy"),
        ("why did sessions stop using pickle", "changed", ""),
        ("when was support for Python 2 dropped", "removed", ""),
        ("when is a user added", None, None),
        ("who calls levy", None, None),
        ("history of orders", None, None),
        ("why did the request fail", None, None),
    ],
)
def test_a_question_about_the_past_is_recognised(query, asked, name):
    assert (question_in(query) or (None, None))[:2] == (asked, name)


@pytest.mark.parametrize(
    ("query", "subject", "place"),
    [
        ("when was levy added", "Start the tax", ("tax.py", 2)),
        ("why did levy change", "Double it", ("tax.py", 2)),
        ("what happened to old_duty", "Rename it", ("tax.py", 1)),
        ("why did sessions stop using pickle", "Stop pickling sessions", ("sessions.py", 1)),
    ],
)
def test_search_answers_it_with_commits_at_todays_places(story, query, subject, place):
    answer = story.call("search", query=query, limit=1)

    [hit] = answer["results"]
    assert (answer["modes"], hit["commit"], (hit["path"], hit["line"])) == (
        ["history"],
        story.id_of(subject),
        place,
    )
    assert story.run("search", query).stdout.split("\n")[0].endswith(subject)
    assert "history" not in story.call("search", query=query, mode="text")["modes"]


def test_since_goes_by_commits_for_files_without_edits(story):
    clone = story.cloned()

    def found(**params):
        return {hit["path"]: hit["modified"] for hit in clone.hits("search", query='"price"', **params)}

    assert found(since="1d") == {}
    assert found(since=FIRST_TIME + 100) == {"tax.py": FIRST_TIME + 120, "sessions.py": FIRST_TIME + 180}
    assert found(since=FIRST_TIME + 100, branch="HEAD~") == {"tax.py": FIRST_TIME + 120}
    clone.write({"a.md": "price, edited\n", "new.md": "price\n", "sessions.py": "import json  # price\r\n"})
    assert found(since="1d").keys() == {"a.md", "new.md"}


def test_agents_get_history(story):
    calls = [
        ("get_history", {"query": "levy"}, "  renamed from old_duty: tax.py:1 levy\n"),
        ("get_history", {"symbol": "levy", "patch": True}, "\n+    return price * rate * 2\n"),
        ("get_history", {"query": "old_duty"}, "  renamed to levy: tax.py:1 old_duty\ndef old_duty(price):"),
        ("get_history", {"query": "what the law asks"}, "test]\n  The law asks for it.\n  tax.py a.md"),
        ("get_history", {"query": "pickling"}, "Stop pickling sessions"),
        ("get_history", {"file": "tax.py"}, "  modified: tax.py:1\n"),
        ("get_history", {"query": "tax.py:3", "blame": True}, "tax.py:3-3 {first} Start the tax"),
        ("intelligent_search", {"query": "when was levy added"}, "\n{first} Start the tax"),
        ("find_symbol", {"query": "old_duty"}, "get_history"),
        ("branch_diff", {"base": "HEAD~3..HEAD", "path": "sessions.py"}, "files: 1"),
    ]
    with agent_in(story.path, story.daemon) as agent:
        for tool, arguments, shown in calls:
            assert shown.format(first=story.id_of("Start")[:10]) in agent.text(tool, **arguments)


def test_a_guess_and_a_name_with_several_definitions_are_said(new_repo):
    repo = new_repo({"old.py": "def link_to(): ...\n"})
    first = repo.git("rev-parse", "HEAD")
    repo.commit({"new.py": "class App:\n    def link_to(self): return 1\n"})

    several = repo.call("search", query="when was link_to added")
    assert (several["results"][0]["commit"], several["confidence"]) == (first, "low")
    assert "new.py:App.link_to" in several["gaps"][-1]
    assert (
        "only match the question's words" in repo.call("search", query="when was link_up added")["gaps"][-1]
    )
