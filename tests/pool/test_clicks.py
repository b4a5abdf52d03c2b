"""Clicks on citations order sources and candidate entries."""

import time

import pytest

from tests.pool.web import PAGES, completion
from whereat.pool.citations import renumbered
from whereat.pool.entries import Entry, Source
from whereat.pool.text import host_of


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Yes [1]. No [3][2].", "Yes [2]. No [1][3]."),
        ("Both [1, 3] and all [1-3]", "Both [2, 1] and all [2, 3, 1]"),
        ("Read argv[1] or `[1]` twice[1].", "Read argv[1] or `[1]` twice[2]."),
        ("```\nx = [1, 2]\n```\nSo [2], not [9].", "```\nx = [1, 2]\n```\nSo [3], not [9]."),
    ],
)
def test_citations_are_renumbered_and_code_is_not(before, after):
    assert renumbered(before, {1: 2, 2: 3, 3: 1}) == after


@pytest.mark.parametrize(
    "url",
    [
        "https://Real.org:8443/a",
        "https://bank.com@real.org/",
        "https://real.org\\@bank.com",
        "http://real.org?@x",
    ],
)
def test_the_host_shown_is_where_a_browser_would_go(url):
    assert host_of(url) == "real.org"


def test_a_clicked_source_comes_first_and_keeps_its_claim(asker, store, web):
    web.replies["llm"] = completion("Go has none [1]. Use if and else [2].")
    ask = asker("searxng", "llm")
    store.click(ask("Does Go have a ternary operator?")["entry"], PAGES[1][1])
    answer = ask("Does Go have a ternary operator?")
    assert [source["url"] for source in answer["sources"]] == [PAGES[1][1], PAGES[0][1]]
    assert answer["answer"] == "Go has none [2]. Use if and else [1]."


def test_a_clicked_entry_is_served_before_a_newer_one_but_never_undoes_a_refresh(asker, store):
    older, newer = (
        Entry(question=question, sources=(Source(*PAGES[0]),), provider="exa", created_at=time.time() - age)
        for question, age in (("How do I reverse a list in Python?", 20), ("Python: reverse a list", 10))
    )
    store.put([older, newer])
    ask, question = asker("searxng"), "How can I reverse a list in Python?"
    assert ask(question)["entry"] == newer.id
    store.click(older.id, PAGES[0][1])
    assert ask(question)["entry"] == older.id
    assert ask(question, refresh=True)["entry"] == ask(question)["entry"] != older.id
