"""`search` through a real daemon. The repository is small, and so are the claims about order."""

import os
import time

import pytest

from tests.benchmarks.ranking_sets import read, write_notes
from tests.harness import Repo, wait_until
from whereat.protocol.errors import WhereatError

SHOP = '''
#- shop/accounts.py
"""Signing in and out."""
import hashlib


def sign_out(session):
    session.clear()


def hash_password(password, salt):
    """Derive a slow, salted digest of a user's secret."""
    return hashlib.scrypt(password, salt=salt, n=16384, r=8, p=1)
#- shop/tax.py
"""Value added tax."""


def rate(country):
    """The percentage that a country levies on a sale."""
    return {"FR": 20, "DE": 19}[country]
#- shop/cart.py
from shop.tax import rate


class Cart:
    """The items that a customer is about to buy."""

    def total(self, country):
        return sum(self.prices) * (1 + rate(country) / 100)
#- shop/checkout.py
from shop.cart import Cart


def pay(country):
    return Cart().total(country)
#- web/retry.js
// Try a failed request again, waiting twice as long each time.
export function withBackoff(request) {
  return request().catch(() => delay().then(request));
}
#- tests/test_accounts.py
from shop.accounts import hash_password


def test_hash_password():
    assert hash_password(b"password", b"a") != hash_password(b"password", b"b")
#- docs/guide.md
# Guide

Welcome.

## Passwords

A password is never stored, only its hash.

## Deploying

Run the server behind a reverse proxy.
'''


@pytest.fixture(scope="module")
def shop(tmp_path_factory, model_daemon):
    made = Repo(tmp_path_factory.mktemp("shop"), model_daemon).init().commit(SHOP)
    made.call("index", wait="all")
    return made


@pytest.fixture(scope="module")
def notes(tmp_path_factory, model_daemon):
    made = Repo(write_notes(tmp_path_factory.mktemp("notes")), model_daemon)
    model_daemon.call("register", root=str(made.path), name="ranked-notes", collection=True)
    made.call("index", wait="all")
    yield made
    model_daemon.call("unregister", name="ranked-notes")


@pytest.mark.parametrize(
    ("query", "scope", "path", "name"),
    [
        ("where are passwords hashed", "code", "shop/accounts.py", "hash_password"),
        ("test_hash_password", "all", "tests/test_accounts.py", "test_hash_password"),
        ("Cart", "all", "shop/cart.py", "Cart"),
        ("exponential retries of network calls", "all", "web/retry.js", "withBackoff"),
        ("tests for hashing passwords", "all", "tests/test_accounts.py", "test_hash_password"),
        ("find docs about a reverse proxy", "docs", "docs/guide.md", "Deploying"),
    ],
)
def test_the_answering_symbol_is_first(shop, query, scope, path, name):
    hit = shop.hits("search", query=query, scope=scope)[0]
    assert (hit["path"], hit["name"]) == (path, name)


def test_known_items_are_recalled_and_a_knee_drops_noise(notes):
    cases = [case for case in read("notes") if case.relevant]
    plain = [notes.paths("search", query=case.query) for case in cases]
    cut = [notes.paths("search", query=case.query, cut="knee") for case in cases]
    assert sum(1 / case.rank(paths) for case, paths in zip(cases, plain, strict=True)) >= 0.8 * len(cases)
    assert sum(case.rank(paths) <= 10 for case, paths in zip(cases, cut, strict=True)) >= 0.85 * len(cases)
    assert sum(map(len, cut)) < 0.5 * sum(map(len, plain))


def test_a_hit_marks_its_words_and_explains_its_score(shop):
    hit = shop.hits("search", query="salted digests", explain=True)[0]
    lines = hit["text"].split("\n")
    marked = [lines[line - hit["line"]][start - 1 : end - 1] for line, start, end in hit["marks"]]
    assert marked == ["salt", "salted", "digest", "salt", "salt"]
    assert (hit["line"], hit["column"], hit["end_line"]) == (9, 5, 11)
    assert hit["explain"]["chunk_words"] > 0


def test_a_file_with_no_vector_yet_is_not_taken_for_a_bad_match(shop):
    with shop.daemon.connect() as editor:
        text = "def redeem_voucher(code):\n    return code.discount\n"
        editor.notify("buffer", {"root": str(shop.path), "path": "shop/checkout.py", "text": text})
        answer = editor.call("search", {"root": str(shop.path), "query": "redeem a voucher"})
    assert answer["results"][0]["name"] == "redeem_voucher"


def test_rank_fusion_adds_reciprocal_ranks(shop):
    assert shop.hits("search", query="value added tax", fusion="rrf")[0]["score"] == pytest.approx(2 / 61)


@pytest.mark.parametrize(
    ("params", "modes", "first"),
    [
        ({"query": "where is rate defined?"}, {"structural"}, "shop/tax.py:4"),
        ({"query": "who calls rate"}, {"graph"}, "shop/cart.py:8"),
        ({"query": "what breaks if I change rate"}, {"graph"}, "shop/cart.py:7"),
        ({"query": "who imports shop/cart.py"}, {"graph"}, "shop/checkout.py:1"),
        ({"query": '"n=16384"'}, {"text"}, "shop/accounts.py:11"),
        ({"query": r"/\d+, .DE/"}, {"text"}, "shop/tax.py:6"),
        ({"query": "where is backoff defined"}, {"structural", "semantic", "text"}, "web/retry.js:2"),
        (
            {"query": "who calls rate", "mode": "hybrid"},
            {"structural", "graph", "semantic", "text"},
            "shop/cart.py:8",
        ),
        (
            {"query": "Cart", "quality": "thorough", "language": "python"},
            {"structural", "semantic", "text"},
            "shop/cart.py:4",
        ),
        ({"query": "LEVIES: (sale*)", "mode": "text", "quality": "thorough"}, {"text"}, "shop/tax.py:4"),
        ({"query": "basket of goods", "mode": "semantic"}, {"semantic"}, "shop/cart.py:4"),
        ({"query": "withBack", "mode": "structural"}, {"structural"}, "web/retry.js:2"),
        ({"query": "Cart", "mode": "graph"}, {"graph"}, "shop/checkout.py:5"),
    ],
)
def test_routes(shop, params, modes, first):
    answer = shop.call("search", **params)
    assert set(answer["modes"]) == modes
    assert "{path}:{line}".format(**answer["results"][0]) == first


@pytest.mark.parametrize(
    "params",
    [
        {"query": " "},
        {"query": "rate", "mode": "graph", "language": "python"},
        {"query": "rate", "since": "soon"},
        {"query": "/(/", "mode": "text"},
    ],
)
def test_a_bad_request_has_a_remedy(shop, params):
    with pytest.raises(WhereatError) as caught:
        shop.call("search", **params)
    assert caught.value.code == "bad_request"
    assert caught.value.hint


@pytest.mark.parametrize("query", ["*", "?!", 'a" OR (b', "\0", "x " * 4000, "/(", "NEAR(rate)", "😀"])
def test_any_other_query_is_text(shop, query):
    assert shop.call("search", query=query, quality="thorough")["modes"]


def test_filters_come_before_the_cut_and_tests_can_be_chosen(shop):
    ask = {"query": "hash password", "limit": 1}
    assert shop.paths("search", **ask, path=["web/**"]) == ["web/retry.js"]
    assert shop.paths("search", **ask, tests="only") == ["tests/test_accounts.py"]
    assert "tests/test_accounts.py" not in shop.paths("search", query="who calls hash_password", tests=False)


@pytest.mark.parametrize("query", ["xqzvw ptkkr", "how long should a turkey roast in the oven"])
def test_abstains_and_says_what_to_try(shop, query):
    answer = shop.call("search", query=query, cut="calibrated")
    assert (answer["results"], answer["confidence"]) == ([], "none")
    assert shop.hits("search", query=query, **answer["advice"][0]["params"])
    assert shop.call("search", query="hash a password", cut="calibrated")["confidence"] == "high"


def test_calibration_separates_its_probes(notes):
    found = notes.call("calibrate")
    assert min(found["kept"], found["refused"]) >= 0.85
    assert found["vectors"] == found["chunks"] > 0


def test_a_calibration_is_stored_and_follows_the_corpus(new_daemon, new_repo):
    repo = new_repo(SHOP, new_daemon())

    def calibrated():
        chunks = repo.call("index", wait="text")["chunks"]
        repo.call("search", query="tax", cut="calibrated")
        files = repo.daemon.home.rglob("*.db*")
        return any(f'"chunks":{chunks},'.encode() in file.read_bytes() for file in files)

    wait_until(calibrated)
    repo.write({f"note{n}.md": f"Note number {n}" for n in range(5)})
    wait_until(calibrated)


def test_several_roots_are_merged_by_relevance(shop, notes):
    shop.daemon.call("register", root=str(shop.path), name="ranked-shop", collection=False)
    for query, root in (("bleeding a radiator", notes), ("salted digest", shop)):
        hits = shop.daemon.call("search", query=query, in_=["ranked-shop", "ranked-notes"])["results"]
        assert hits[0]["root"] == str(root.path)
    shop.daemon.call("unregister", name="ranked-shop")


def test_since_keeps_what_was_modified_lately(notes):
    old = time.time() - 10 * 86400
    os.utime(notes.path / "home/boiler.md", (old, old))
    hit = notes.hits("search", query="boiler")[0]
    assert (hit["path"], hit["modified"]) == ("home/boiler.md", pytest.approx(old, abs=1))
    assert notes.paths("search", query="boiler", since="1w")[0] == "home/radiators.md"
    os.utime(notes.path / "home/boiler.md")
    assert notes.paths("search", query="boiler", since="1w")[0] == "home/boiler.md"


def test_per_file_caps_and_copies_fold(repo):
    text = "".join(f"# Part {n}\n\n" + f"The walrus number {n} sleeps.\n" * 40 for n in range(4))
    repo.write({"a.md": text, "b.md": text, "c.md": text + "More.\n", "d.md": "A walrus.\n"})
    hits = repo.hits("search", query="walrus")
    assert sorted(len(hit.get("duplicates", ())) for hit in hits) == [0, 2]
    assert repo.paths("search", query="walrus", per_file=3, path=["a.md"]) == ["a.md"] * 3


def test_a_chinese_word_is_not_found_by_its_characters(repo):
    repo.write({"a.md": "用户的密码被加密了。", "b.md": "代码很秘密。"})
    assert repo.paths("search", query="密码", mode="text") == ["a.md"]


def test_pages_follow_on_and_reach_every_match(repo):
    repo.write({f"f{n}.txt": "walrus " * (n % 7 + 1) + f"word{n} " * n for n in range(90)})
    whole = repo.paths("search", query="walrus", limit=100)
    assert len(whole) == 90
    assert whole == [
        p for at in (0, 30, 60) for p in repo.paths("search", query="walrus", limit=30, offset=at)
    ]


def test_importance_counts_only_when_asked_for(repo):
    users = {f"user{n}.py": f"import z\nz.v{n}\n" for n in range(5)}
    repo.write({"a.py": "def walrus(): return 1\n", "z.py": "def walrus(): return 2\n", **users})
    assert repo.paths("search", query="walrus")[0] == "a.py"
    assert repo.paths("search", query="walrus", boost_by_importance=True)[0] == "z.py"


def test_with_no_model_words_still_answer(repo):
    answer = repo.write(SHOP).call("search", query="salted digest", mode="semantic")
    assert (answer["modes"], answer["results"][0]["path"]) == (["text"], "shop/accounts.py")
    assert any("model" in each["reason"] for each in answer["advice"])


def test_another_model_embeds_again(new_daemon, new_repo):
    repo = new_repo(SHOP, new_daemon(model=True))
    before = repo.call("index", wait="all")["embedded"]
    repo.daemon.configure('[model]\ndimension = 200\ndocument_prefix = "passage: "')
    assert repo.call("index", wait="all")["embedded"] == 2 * before
    assert repo.paths("search", query="basket of goods", mode="semantic")[0] == "shop/cart.py"
