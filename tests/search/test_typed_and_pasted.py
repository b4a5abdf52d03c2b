"""What people type and paste, other than traces: messages, tokens, code, operators, typos and reports."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.harness import Repo
from tests.search.test_traces import SOURCES, TRACES
from whereat.protocol.errors import WhereatError

SHOP = '''
#- shop/orders.py
RETRY_LIMIT = 3


class Order:
    """What a customer has bought."""

    def __init__(self, lines):
        self.lines = lines

    def cancel(self, reason):
        if self.shipped:
            raise ValueError(
                "Order %s was shipped on %s, so it "
                "cannot be cancelled by %r." % (self.id, self.day, reason)
            )

    def weight(self):
        grams = sum(line.grams * line.count for line in self.lines if line.is_physical)
        packed = grams + self.box.grams + self.padding_for(grams)
        return max(packed, self.carrier.least_weight)


def get_or_create(table, key):
    return table.setdefault(key, [])
#- shop/parcels.py
"""Parcels that were shipped cannot be cancelled: an order is shipped, or cancelled, or retried to a limit."""


def create_parcel(order):
    """Get a parcel, or create one. Create and get are cheap; a retry has a limit, a limit on retries."""


def parcel_weight(parcel):
    total = sum(line.grams * line.count for line in parcel.lines if line.is_physical)
    packed = total + parcel.box.grams
    return max(packed, parcel.carrier.least_weight)
#- shop/passwords.py
def hash_password(password):
    return scrypt(password)
#- web/pay.ts
export class Payment {}

export function pay(card: string, sum: number) {
  throw new Error(`card ${card} was declined for ${sum} cents`);
}

export function refund(id: string) {
  throw new Error("refund " + id + " is older than " + DAYS + " days");
}
#- web/order.ts
export function showOrder() {}
#- store/open.go
package store

func Open(path string) error {
	return fmt.Errorf("cannot lock %q: %w", path, err)
}
#- core/parse.rs
fn parse(unit: &str) {
    panic!("unknown unit {unit:?} in column {}", 3);
}
#- tests/test_orders.py
def test_cancel():
    assert str(error) == "Order 17 was shipped on Monday, so it cannot be cancelled by 'Kim'."
#- app/test_login.py
def test_password(): ...
#- docs/orders.md
# Orders

See orders.py and open.go. Orders, orders, orders.
#- Makefile
all:
'''
NOTES = {
    "3.14.2": (
        "The controller now runs firmware 3.14.2.",
        "Firmware 2.14.3 is bad. Shelf 3 has 14 bowls, shelf 2 has 3.",
    ),
    "@pot/glaze": (
        "The colour tables moved into @pot/glaze.",
        "Each pot needs a glaze, and a glaze needs a pot.",
    ),
    "POT-54": (
        "We went over the rent. Someone will look at POT-54 before Friday.",
        "POT-12, POT-31, POT-545, BIN-54.",
    ),
    "C#": ("The till's software is written in C# for now.", "C, or C++? Plan C is C."),
    "C++": ("The kiln's driver is written in C++ for now.", "C, or C#? Plan C is C."),
    "KILN_LIMIT": (
        "We should raise KILN_LIMIT at some point next year.",
        "The kiln limit: a limit for the kiln.",
    ),
}


@pytest.fixture(scope="module", params=["daemon", "model_daemon"])
def shop(request, tmp_path_factory):
    made = Repo(tmp_path_factory.mktemp("shop"), request.getfixturevalue(request.param)).init().commit(SHOP)
    made.call("index", wait="all" if request.param == "model_daemon" else "text")
    return made


def first(repo, query, **params):
    hit = repo.hits("search", query=query, **params)[0]
    return hit["path"], hit.get("name")


@pytest.mark.parametrize(
    ("message", "path", "name", "line"),
    [
        (
            "Order 17 was shipped on Monday, so it cannot be cancelled by 'Kim'.",
            "shop/orders.py",
            "cancel",
            13,
        ),
        ("Uncaught Error: card visa-4 was declined for 1200 cents", "web/pay.ts", "pay", 4),
        ("refund r_881 is older than 30 days", "web/pay.ts", "refund", 8),
        ('12:01:07 ERROR cannot lock "/var/db": busy', "store/open.go", "Open", 4),
        ('it fails with\nunknown unit "furlong" in column 3', "core/parse.rs", "parse", 2),
    ],
)
def test_a_message_leads_to_its_literal(shop, message, path, name, line):
    answer = shop.call("search", query=message)
    hit = answer["results"][0]
    assert (hit["path"], hit["name"], hit["focus"]) == (path, name, line)
    assert (answer["confidence"], answer["corrections"]) == ("high", {})


@pytest.mark.parametrize("query", ["{}", "about {} again", "{}?"])
@pytest.mark.parametrize("token", NOTES)
def test_a_rare_token_outranks_its_scattered_parts(repo, token, query):
    repo.write(dict(zip(("whole.md", "parts.md"), NOTES[token], strict=True)))
    assert repo.paths("search", query=query.format(token))[0] == "whole.md"


@pytest.mark.parametrize(
    ("query", "path", "name"),
    [
        ("get or create", "shop/orders.py", "get_or_create"),
        ("retry limit", "shop/orders.py", "RETRY_LIMIT"),
        ("RETRY_LIMIT", "shop/orders.py", "RETRY_LIMIT"),
        ("Order.cancel", "shop/orders.py", "cancel"),
        ("the weight of an order with its box and padding", "shop/orders.py", "weight"),
        ("orders.py", "shop/orders.py", None),
        ("store/OPEN.go", "store/open.go", None),
        ("Makefile", "Makefile", None),
    ],
)
def test_names_of_symbols_and_files(shop, query, path, name):
    assert first(shop, query) == (path, name)


def test_pasted_code_finds_its_source_and_then_its_near_copy(shop):
    pasted = """
      grams = sum(line.grams*line.count for line in self.lines if line.is_physical)
      packed = grams + self.box.grams + self.padding_for(grams)
    """
    assert [hit["name"] for hit in shop.hits("search", query=pasted)[:2]] == ["weight", "parcel_weight"]


@pytest.mark.parametrize(
    ("query", "paths"),
    [
        ("order path:web", {"web/order.ts", "web/pay.ts"}),
        ("path:shop/par order", {"shop/parcels.py"}),
        ("order path:*.md", {"docs/orders.md"}),
        ("order lang:py -path:shop -path:app/", {"tests/test_orders.py"}),
        ("order lang:ts", {"web/order.ts", "web/pay.ts"}),
        ("lock lang:golang", {"store/open.go"}),
        ('"shipped" path:parcels', {"shop/parcels.py"}),
        ("lang:rust", {"core/parse.rs"}),
    ],
)
def test_operators_filter(shop, query, paths):
    found = set(shop.paths("search", query=query))
    assert found and found <= paths


def test_kind_keeps_symbols_of_that_kind(shop):
    hits = shop.hits("search", query="cancel a shipped order kind:class")
    assert (hits[0]["name"], {hit["kind"] for hit in hits}) == ("Order", {"class"})
    assert [hit["name"] for hit in shop.hits("search", query="kind:class lang:ts")] == ["Payment"]


def test_what_is_no_operator_stays_text(shop):
    answer = shop.call("search", query="order kind:Deployment")
    assert answer["results"] and "kind:Deployment" in answer["advice"][0]["reason"]
    assert shop.hits("search", query="order path:nowhere") == []
    assert shop.hits("search", query="order path:nowhere", verbatim=True)
    assert shop.hits("search", query="order\npath:nowhere")


@pytest.mark.parametrize("query", ["hash pasword", "hash passwrod", "hash_passeord", "hashPassworrd"])
def test_a_misspelt_word_is_corrected_and_the_answer_says_so(shop, query):
    answer = shop.call("search", query=query)
    assert list(answer["corrections"].values()) == ["password"]
    assert answer["results"][0]["name"] == "hash_password"
    assert shop.call("search", query=query, **answer["advice"][0]["params"])["corrections"] == {}
    assert "password" in shop.run("search", query).stderr


def test_a_real_word_is_not_corrected(model_daemon, new_repo):
    repo = new_repo({"a.py": "def bucket(): ...\ndef carts(): ...\n"}, model_daemon)
    repo.call("index", wait="all")
    assert repo.call("search", query="charts in a bukcet")["corrections"] == {"bukcet": "bucket"}


@pytest.mark.parametrize("mode", ["auto", "graph"])
def test_an_exact_question_only_gets_suggestions(shop, mode):
    answer = shop.call("search", query="who calls hash_pasword", mode=mode)
    assert (answer["corrections"], answer["suggestions"][0]) == ({}, "hash_password")
    assert answer["confidence"] != "high"


def test_a_test_beside_the_source_is_a_test(shop):
    assert "app/test_login.py" in shop.paths("search", query="password", tests="only")


def test_a_report_is_read_to_its_end(shop):
    filler = " ".join(f"word{n}" for n in range(400))
    report = (
        f"Something is off\n\n{filler}\n\nIt seems that Order.weight() forgets the carrier's least_weight."
    )
    assert first(shop, report) == ("shop/orders.py", "weight")


def test_the_longest_query_is_answered_and_a_longer_one_refused(shop):
    text = ("hash the password\n" + Path(__file__).read_text() * 100)[:200_000]
    assert shop.hits("search", query=text)
    with pytest.raises(WhereatError) as caught:
        shop.call("search", query=text + "x")
    assert caught.value.code == "too_large"


REAL = [
    SHOP,
    SOURCES,
    *(trace for trace, _ in TRACES.values()),
    (Path(__file__).parents[2] / "README.md").read_text(),
]
PIECES = st.one_of(
    st.sampled_from(REAL),
    st.sampled_from([line for text in REAL for line in text.splitlines()]),
    st.sampled_from(
        ["path:", "-path:*[", "kind:class", "lang:py", '"', "```", "<!--", "/", ":0", ":99", "#L1"]
    ),
    st.text(max_size=12),
    st.builds(str.__mul__, st.text("a.:/( _-1\n", min_size=1, max_size=4), st.integers(1, 9000)),
    st.integers(1, 600).map(lambda count: " ".join(f"name{n}Part" for n in range(count))),
)
OPTIONS = st.sampled_from(
    [
        {},
        {"per_file": 5},
        {"fusion": "rrf"},
        {"cut": "calibrated"},
        {"mode": "semantic"},
        {"mode": "hybrid"},
        {"mode": "graph"},
        {"mode": "structural"},
    ]
)


@settings(max_examples=60)
@given(st.lists(PIECES, min_size=1, max_size=5), st.sampled_from(["", " ", "\n"]), OPTIONS)
def test_no_text_is_an_internal_error(shop, pieces, between, options):
    text = between.join(pieces).encode(errors="replace").decode()
    for method, params in (("search", {"query": text, **options}), ("context", {"task": text})):
        try:
            hits = shop.hits(method, **params)
        except WhereatError as error:
            assert error.code == "bad_request", error
        else:
            assert all(1 <= hit["line"] <= hit["end_line"] for hit in hits)


def test_docs_their_old_copies_and_agents_instructions_do_not_crowd_out_the_code(repo):
    page = "# Discounts\n\nA coupon's discount is applied to the basket {}. The discount rounds down.\n"
    code = 'def apply_discount(basket, coupon):\n    """Take the coupon off the basket."""\n'
    repo.write(
        {
            "packages/shop/src/coupons.py": code,
            "AGENTS.md": "# Layout\n\nThe discount of a coupon is applied to the basket in the shop.\n",
            "site/docs/discounts.md": page.format("before tax"),
            "site/versioned_docs/version-1.2/discounts.md": page.format("after tax, as it always was"),
            "site/docs-v1/discounts.md": page.format("last"),
        }
    )
    hits = repo.hits("search", query="where is a coupon's discount applied to the basket")
    assert [hit["path"] for hit in hits] == [
        "packages/shop/src/coupons.py",
        "site/docs/discounts.md",
        "AGENTS.md",
    ]
    assert len(hits[1]["duplicates"]) == 2
    assert repo.paths("search", query="how do I apply a discount")[0] == "site/docs/discounts.md"


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("who calls Pot.boil", "share only the name were left out: 1."),
        ("what breaks if I change Pot.boil", "`impact`"),
    ],
)
def test_an_answer_from_the_graph_says_what_it_leaves_out(repo, query, said):
    pots = "class Pot:\n    def boil(self): ...\nclass Pan:\n    def boil(self): ...\n"
    repo.write(
        {"pots.py": pots, "cook.py": "from pots import Pot\ndef a(): Pot().boil()\ndef b(x): x.boil()\n"}
    )

    assert said in repo.call("search", query=query)["gaps"][0]
    assert said in repo.run("search", query).stderr
    assert repo.call("search", query="who calls Pot")["gaps"] == []
