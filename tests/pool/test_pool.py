"""From question to answer: what is served, what is searched, and what is kept."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.benchmarks.pool import SETS, judge
from tests.harness import wait_until
from whereat.pool import statistics
from whereat.pool.entries import Entry, Source
from whereat.pool.matching import Encoder
from whereat.pool.pool import Pool
from whereat.protocol.errors import WhereatError

QUESTION, REWORDED = "How do I delete a remote branch in git?", "How can I remove a remote git branch?"


@pytest.fixture
def ask(asker):
    return asker("searxng")


@pytest.fixture
def pooled(store):
    def add(question, days_ago):
        source, made = Source("Old", "https://example.org/old", "Old text."), time.time() - days_ago * 86_400
        store.put([entry := Entry(question=question, sources=(source,), provider="exa", created_at=made)])
        return entry

    return add


def code_of(ask, question, **options):
    with pytest.raises(WhereatError) as raised:
        ask(question, **options)
    return raised.value.code


def test_with_no_provider_nothing_is_sent(asker, web):
    assert (code_of(asker("llm"), QUESTION), web.calls) == ("pool_off", [])


@pytest.mark.parametrize("question", ["", " \n", "???", "someone" + "@example.org", "\udcff\0"])
def test_a_question_needs_words(ask, web, question):
    assert (code_of(ask, question), web.calls) == ("bad_request", [])


def test_the_web_is_asked_once(ask, web, store):
    live, exact, similar = ask(QUESTION), ask(QUESTION.upper()), ask(REWORDED)
    assert [each["match"] for each in (live, exact, similar)] == [None, "exact", "similar"]
    assert (similar["matched_question"], similar["created_at"]) == (QUESTION, live["created_at"])
    assert (web.calls, similar["provider"]) == (["searxng"], "searxng")
    stats = statistics.summarise(store.usage())
    assert (stats["entries"], stats["calls_saved"]) == (1, 2)
    assert stats["curve"] == [{"size": 1, "questions": 3, "hits": 2, "hit_rate": 0.6667}]


def test_a_near_miss_is_searched_and_named_as_related(ask):
    first, second = ask("What is new in Python 3.12?"), ask("What is new in Python 3.13?")
    assert second["match"] is None
    assert second["related"] == [
        {"entry": first["entry"], "question": first["question"], "reason": "differs in 3.13, 3.12"}
    ]


@pytest.mark.parametrize("setting", [{"serve_similar": False}, {"min_similarity": 1}, {"max_loose_words": 0}])
def test_matching_can_be_made_stricter(asker, setting):
    ask = asker("searxng", **setting)
    assert [ask(each)["match"] for each in (QUESTION, REWORDED, QUESTION)] == [None, None, "exact"]


def test_a_rejection_holds_both_ways_and_outlasts_a_refresh(ask):
    first = ask(QUESTION)
    own = ask(REWORDED, reject_entry=first["entry"])
    assert (own["match"], own["related"][0]["reason"]) == (None, "rejected for this question")
    assert ask(QUESTION)["entry"] == first["entry"]
    ask(QUESTION, refresh=True)
    assert ask(REWORDED)["entry"] == own["entry"]
    assert code_of(ask, QUESTION, reject_entry="none") == "not_found"


def test_a_rejected_entry_is_not_served_even_in_an_outage(ask, web):
    entry = ask(QUESTION)["entry"]
    web.replies["searxng"] = (503, {})
    assert code_of(ask, QUESTION, reject_entry=entry) == code_of(ask, QUESTION) == "unavailable"


def test_the_newer_of_two_matches_wins(ask, pooled):
    pooled(QUESTION, days_ago=9)
    newer = pooled(REWORDED, days_ago=2)
    result = ask(QUESTION)
    assert (result["entry"], result["age_seconds"] // 86_400) == (newer.id, 2)


def test_refresh_replaces_the_entry(ask, store):
    old, new = ask(QUESTION), ask(QUESTION, refresh=True)
    assert new["match"] is None
    assert [entry.id for entry in store.entries(9)] == [new["entry"]] != [old["entry"]]


@pytest.mark.parametrize(
    ("question", "days", "match"),
    [(QUESTION, 89, "exact"), (QUESTION, 91, None), ("latest git", 0.9, "exact"), ("latest git", 1.1, None)],
)
def test_entries_expire(ask, pooled, question, days, match):
    pooled(question, days)
    assert ask(question)["match"] == match


def test_in_an_outage_an_old_answer_is_served_and_marked(ask, pooled, web):
    old = pooled(QUESTION, days_ago=400)
    web.replies["searxng"] = (500, {})
    result = ask(REWORDED)
    assert (result["entry"], result["stale"], result["match"]) == (old.id, True, "similar")
    assert "HTTP 500" in result["notes"][0]


def waiting_for_a_flight():
    def inside(frame):
        return bool(frame) and (frame.f_code.co_qualname == "SingleFlight.share" or inside(frame.f_back))

    return sum(frame.f_code.co_name == "wait" and inside(frame) for frame in sys._current_frames().values())


@pytest.mark.parametrize("refresh", [False, True])
def test_the_same_question_asked_at_once_makes_one_call(asker, web, refresh):
    ask = asker("searxng", "llm")
    web.open.clear()
    with ThreadPoolExecutor(6) as threads:
        answers = [threads.submit(ask, QUESTION, refresh=refresh) for _ in range(6)]
        wait_until(lambda: web.seen and waiting_for_a_flight() == 5)
        web.open.set()
    assert len({answer.result()["entry"] for answer in answers}) == 1
    assert web.calls == ["searxng", "llm"]


def test_a_question_dense_with_secrets_is_answered_and_never_stored(ask, web, store):
    question = "login fails with " + " ".join(f"{name}=swordfish" for name in ("password", "token", "secret"))
    results = [ask(question), ask(question)]
    assert [(each["entry"], each["match"], each["redactions"]) for each in results] == [(None, None, 3)] * 2
    assert (store.entries(9), len(web.seen)) == ([], 2)
    assert "swordfish" not in str(web.seen)


def test_it_works_with_no_model_and_catches_up_with_each_new_one(asker, encoder):
    bare = asker("searxng", encoder=None)
    assert [bare(each)["match"] for each in (QUESTION, QUESTION, "git: delete remote branch")] == [
        None,
        "exact",
        "similar",
    ]
    shorter = Encoder("shorter", lambda texts: encoder.embed(texts)[:, :256].copy())
    for each in (encoder, shorter, encoder):
        assert asker("searxng", encoder=each)(REWORDED)["matched_question"] == QUESTION


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.name)
def test_most_rewordings_and_hardly_any_near_misses_are_served(path, store, web, encoder):
    pairs = list(judge(path, Pool(store, lambda: web.settings("searxng")), encoder))
    rewordings, misses = (
        [pair["served"] for pair in pairs if pair["same"] == same] for same in (True, False)
    )
    assert sum(rewordings) >= 0.5 * len(rewordings)
    assert sum(misses) <= 0.05 * len(misses)
