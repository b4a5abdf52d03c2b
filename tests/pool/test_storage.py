"""What every back end must do, and then what is particular to a SQLite file."""

from concurrent.futures import ThreadPoolExecutor

import apsw
import numpy as np
import pytest
from msgspec.structs import replace

from whereat.pool import sqlite, wording
from whereat.pool.entries import Entry, Source
from whereat.protocol.errors import WhereatError


def entry(question, time=1.0):
    sources = (Source("Title", "https://example.org/", "Текст"),)
    return Entry(question=question, sources=sources, provider="exa", created_at=time)


def unit(*values):
    return (np.array(values) / np.linalg.norm(values)).astype(np.float32)


def test_entries_outlive_the_connection_and_are_listed_newest_first(store, open_store):
    old, new = entry("'); DROP TABLE entries; -- 100%", 1), entry("второй вопрос", 2)
    assert store.put([new, old]) == 2
    other = open_store()
    assert other.entries(10) == [new, old]
    assert other.entries(1, 1) == [old]
    assert (other.get(old.id), other.get("none")) == (old, None)


def test_of_two_entries_for_a_question_the_newer_stays(store):
    first, second, third = entry("Why?", 1), entry("why", 2), entry("WHY", 3)
    assert [store.put([each]) for each in (second, first, third, third)] == [1, 0, 1, 0]
    assert store.entries(10) == [third]


def test_an_id_is_rewritten_only_to_distil_it(store):
    plain = entry("why")
    distilled = replace(plain, distilled="Because [1].", model="m")
    changes = [plain, replace(plain, question="other"), distilled, plain]
    assert [store.put([each]) for each in changes] == [1, 0, 1, 0]
    assert store.entries(10) == [distilled]


def test_lookup_puts_the_exact_question_before_its_newest_reorderings(store):
    exact, older, newer = entry("red green blue", 1), entry("blue red green", 2), entry("green blue red", 3)
    store.put([exact, older, newer, entry("red", 4)])
    assert store.lookup(wording.key(exact.question), wording.signature(exact.question), 2) == [exact, newer]


def test_nearest_gives_cosines_and_never_a_replaced_or_forgotten_entry(store):
    a, b, c, d = (entry(name) for name in "abcd")
    store.put([a, b, c, d])
    assert store.nearest("m", unit(1, 0), 2) == []
    store.put_vectors("m", {a.id: unit(1, 0), b.id: unit(1, 0), c.id: unit(3, 4), d.id: unit(0, 1)})
    store.put([entry("a", 2)])
    assert store.forget([b.id, "none"]) == 1
    store.put_vectors("m", {b.id: unit(1, 0), c.id: unit(3, 4)})
    assert store.nearest("m", unit(1, 0), 2) == [(c, pytest.approx(0.6, abs=0.01)), (d, pytest.approx(0))]


def test_another_model_starts_afresh_and_loses_no_entry(store):
    a, b = entry("a", 1), entry("b", 2)
    store.put([a, b])
    store.put_vectors("m", {a.id: unit(1, 0), b.id: unit(0, 1)})
    assert (store.unembedded("m", 9), store.unembedded("n", 9)) == ([], [b, a])
    assert store.nearest("n", unit(1, 0, 0), 9) == []
    store.put_vectors("n", {a.id: unit(1, 0, 0)})
    assert store.unembedded("n", 9) == [b]
    assert store.nearest("n", unit(1, 0, 0), 9) == [(a, pytest.approx(1))]


def test_rejections_last_until_all_is_forgotten(store):
    store.put([entry("a")])
    store.reject([("k", "x"), ("k", "y"), ("k", "x")])
    assert (store.rejected("k"), store.rejected("x")) == ({"x", "y"}, set())
    assert store.forget(None) == 1
    assert (store.rejected("k"), store.entries(9)) == (set(), [])


def test_nearest_finds_the_best_among_many_more_than_it_scores_exactly(store):
    vectors = np.random.default_rng(0).normal(size=(300, 128))
    entries = [entry(f"question {number}") for number in range(300)]
    store.put(entries)
    store.put_vectors("m", {each.id: unit(*vector) for each, vector in zip(entries, vectors, strict=True)})
    store.forget([each.id for each in entries[100:200]])
    for number in range(0, 100, 10):
        found = store.nearest("m", unit(*vectors[number] + 0.5 * vectors[number + 100]), 16)
        assert (found[0][0], len(found)) == (entries[number], 16)


def test_the_longest_question_and_an_id_with_a_nul_are_no_trouble(store):
    long = entry(" ".join(f"{number * 7919:x}" for number in range(1500)))
    assert store.put([long]) == 1
    store.reject([(long.question, long.question)])
    assert store.rejected(long.question) == {long.question}
    assert (store.get("\0"), store.forget(["\0"])) == (None, 0)


def test_clicks_are_counted_by_source_and_go_with_their_entry(store):
    a, b = entry("a"), entry("b")
    store.put([a, b])
    for each, source in (
        (a.id, "https://x/"),
        (a.id, "https://y/"),
        (a.id, "https://y/"),
        ("none", "https://x/"),
    ):
        store.click(each, source)
    assert store.clicks([a.id, b.id, "none"]) == {a.id: {"https://x/": 1, "https://y/": 2}}
    store.forget([a.id])
    store.put([a])
    assert (store.clicks([a.id]), store.usage().entries) == ({}, 2)


def test_outcomes_are_tallied_by_the_size_of_the_pool(store):
    store.tally("failed")
    store.put([entry(name) for name in "abc"])
    store.tally("exact")
    store.tally("exact")
    usage = store.usage()
    assert (usage.entries, usage.tallies) == (3, {(0, "failed"): 1, (2, "exact"): 2})
    assert usage.bytes > 0


def test_writers_on_several_connections_lose_nothing(open_store):
    stores = [open_store(), open_store()]

    def write(number):
        stores[number % 2].put([entry(f"question {number}"), entry("shared", number)])
        stores[number % 2].tally("live")

    with ThreadPoolExecutor(6) as threads:
        list(threads.map(write, range(30)))
    usage = stores[0].usage()
    assert (usage.entries, sum(usage.tallies.values())) == (31, 30)
    assert stores[1].entries(1)[0].created_at == 29


class TestSqliteFile:
    @pytest.fixture
    def path(self, tmp_path, sqlite_opener):
        store = sqlite_opener()
        store.put([entry("kept")])
        store.close()
        return tmp_path / "data" / "pool.db"

    def check_refused(self, path, store, code):
        before = path.read_bytes()
        with pytest.raises(WhereatError) as raised:
            store.put([entry("more")])
        store.close()
        assert (raised.value.code, path.read_bytes()) == (code, before)

    def test_a_newer_one_is_left_whole(self, path, sqlite_opener):
        db = apsw.Connection(str(path))
        db.pragma("user_version", 99)
        db.close()
        self.check_refused(path, sqlite_opener(), "newer_format")

    def test_a_damaged_one_is_left_whole(self, path, sqlite_opener):
        path.write_bytes(path.read_bytes()[:5000])
        self.check_refused(path, sqlite_opener(), "damaged")

    def test_a_migration_runs_once_and_all_or_not_at_all(self, path, sqlite_opener, monkeypatch):
        released, step = sqlite.MIGRATIONS, "ALTER TABLE entries ADD COLUMN extra"
        monkeypatch.setattr(sqlite, "MIGRATIONS", [*released, f"{step}; SELECT missing"])
        self.check_refused(path, sqlite_opener(), "unavailable")
        monkeypatch.setattr(sqlite, "MIGRATIONS", [*released, step])
        for store in (sqlite_opener(), sqlite_opener()):
            assert [each.question for each in store.entries(9)] == ["kept"]
            store.close()

    def test_what_is_forgotten_leaves_the_disk(self, path, sqlite_opener):
        store, private = sqlite_opener(), entry("confidential plans")
        store.put([private])
        store.forget([private.id])
        assert not any(b"confidential" in file.read_bytes() for file in path.parent.iterdir())
        store.close()
