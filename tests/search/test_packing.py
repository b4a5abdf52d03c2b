"""What a store packs to be read more quickly gives the same answers at every stage."""

import random

import numpy as np
import pytest

from tests.search.views import view_of
from whereat.analysis.terms import stem
from whereat.search.symbols import find_symbols
from whereat.store import collection, listing, postings
from whereat.store.content import ContentStore
from whereat.store.records import CARD_NOT_MADE, Embedded
from whereat.store.vectors import Recipe

WORDS = ["apple", "brick", "cedar", "delta", "ember", "flint", "zebra"]


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    monkeypatch.setattr(postings, "_COMMON", 4)
    monkeypatch.setattr(postings, "_FEWEST_CHUNKS", 12)
    monkeypatch.setattr(postings, "_POSTINGS_IN_A_STEP", 30)
    monkeypatch.setattr(listing, "_NAMES_IN_A_LIST", 7)


def counts(view, word):
    [(chunks, times)] = view.postings([word])
    assert len(set(chunks.tolist())) == len(chunks)
    return {view.path(view.chunks.file[c]): n for c, n in zip(chunks.tolist(), times.tolist(), strict=True)}


@pytest.mark.parametrize("seed", range(4))
def test_postings_are_those_of_the_text_while_packing_goes_on_beside_edits(tmp_path, seed):
    rng, store = random.Random(seed), ContentStore(str(tmp_path / "content.db"))
    files, seen = {}, set()
    for step in range(60):
        for _ in range(rng.choice([1, 1, 3])):
            files[f"{rng.randrange(30)}.cfg"] = " ".join(rng.choices(WORDS, k=rng.randint(1, 9)))
        files["copy.cfg"] = files[rng.choice(sorted(files))]
        view = view_of(files, store)
        if step % 20 == 19:
            unused = set(range(1, store.catalog.newest + 1)) - set(view.layers[0].analyses.tolist())
            collection.delete(store, sorted(unused), None)
            view = view_of(files, store)
        for _ in range(rng.choice([0, 1, 9])):
            store.pack()
        for word in [*WORDS, "absent"]:
            wanted = {path: text.split().count(word) for path, text in files.items() if word in text}
            assert counts(view, stem(word)) == wanted
        seen.add(store.reader.rows("SELECT count(*) FROM common_terms")[0][0])
    assert {0, len(WORDS)} < seen


def test_names_are_found_after_a_restart_at_any_stage_of_packing(tmp_path):
    rng, path, files, seen = random.Random(0), str(tmp_path / "content.db"), {}, set()
    for step in range(40):
        store = ContentStore(path)
        files[f"{step}.py"] = f"def {rng.choice(WORDS)}_needle_{step}(): ...\n"
        view_of(files, store)
        for _ in range(rng.choice([0, 1, 9])):
            store.pack()
        assert len(list(find_symbols(view_of(files, store), "needle", 100))) == len(files)
        seen.add(store.reader.rows("SELECT count(packed) FROM name_lists")[0][0])
        store.close()
    assert {0, 1, 2, 3} < seen


def test_vectors_come_back_byte_for_byte_after_a_restart(tmp_path):
    rng, path, recipe = np.random.default_rng(0), str(tmp_path / "content.db"), Recipe("a model", 1)
    keys = [-(2**63), 2**63 - 1, *rng.integers(2, 2**62, 5000).tolist()]
    stored = rng.integers(-2, 2, (len(keys), 8), np.int8)
    store = ContentStore(path)
    files = {"a.cfg": "apple", "b.cfg": "brick", "c.cfg": "cedar"}
    analyses = view_of(files, store).layers[0].analyses.tolist()
    cards = dict(zip(analyses, ([keys[0]], [CARD_NOT_MADE], [keys[1]]), strict=True))
    store.add_vectors(recipe, Embedded(cards, dict(zip(keys, map(bytes, stored), strict=True))))
    store.close()

    table, rows = view_of(files, ContentStore(path)).vectors(recipe)
    assert table.count == len(keys) + 1
    assert table.matrix[rows].tolist() == [stored[0].tolist(), [0] * 8, stored[1].tolist()]
    assert table.done[analyses].tolist() == [1, 0, 1]
