"""`trust_watcher` may miss a file that has just changed, but gives no stale hit, and says what it did."""

import pytest

from tests.harness import wait_until


def ask(tree, method, query):
    return tree.call(method, query=query, trust_watcher=True)


def can_trust(tree):
    return tree.call("status")["watcher"] in ("watchdog", "polling")


def settled(tree, method, query):
    """The first answer that is given on the watcher's word, where there is one to take."""
    if not can_trust(tree):
        return ask(tree, method, query)
    return wait_until(lambda: (answer := ask(tree, method, query)).get("unchecked") and answer)


@pytest.mark.parametrize("method", ["symbols", "search"])
def test_an_answer_says_whether_it_was_unchecked(tree, method):
    answer = settled(tree, method, "two")
    assert [hit["path"] for hit in answer["results"]] == ["pkg/b.py"]
    assert answer.get("unchecked", False) == can_trust(tree)
    assert "unchecked" not in tree.call(method, query="two")


@pytest.mark.parametrize("method", ["symbols", "search"])
def test_a_hit_is_never_stale(tree, method):
    settled(tree, method, "two")
    tree.write({"pkg/b.py": "\n\ndef two(): ...\n"})
    assert [hit["line"] for hit in ask(tree, method, "two")["results"]] == [3]
    settled(tree, method, "two")
    tree.write({"pkg/b.py": None})
    assert ask(tree, method, "two")["results"] == []


def test_a_checkout_is_seen_at_once(tree):
    tree.git("switch", "-qc", "other")
    tree.commit({"new.py": "def ten(): ...\n"})
    tree.git("switch", "-q", "main")
    settled(tree, "symbols", "two")
    tree.git("switch", "-q", "other")
    answer = ask(tree, "symbols", "ten")
    assert (answer["branch"], [hit["path"] for hit in answer["results"]]) == ("other", ["new.py"])


def test_a_new_file_comes_with_no_full_check_being_asked_for(tree):
    settled(tree, "symbols", "two")
    tree.write({"new.py": "def ten(): ...\n"})
    assert wait_until(lambda: ask(tree, "symbols", "ten")["results"])[0]["path"] == "new.py"
