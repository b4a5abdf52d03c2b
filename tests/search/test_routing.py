import pytest
from hypothesis import given
from hypothesis import strategies as st

from whereat.search.ranking.query import parse
from whereat.search.routing import Intent, Route, route_of


@pytest.mark.parametrize(
    ("query", "intent", "target"),
    [
        ('"tax rate"', Intent.STRING, "tax rate"),
        (r"/def \w+_tax/", Intent.REGEX, r"def \w+_tax"),
        ("Where is `Cart.total()` defined?", Intent.DEFINITION, "Cart.total"),
        ("definition of the Cart class", Intent.DEFINITION, "Cart"),
        ("find function rate", Intent.DEFINITION, "rate"),
        ("class Cart", Intent.DEFINITION, "Cart"),
        ("who calls shop::rate", Intent.REFERENCES, "shop::rate"),
        ("find all references to rate", Intent.REFERENCES, "rate"),
        ("where is rate used?", Intent.REFERENCES, "rate"),
        ("subclasses of Cart", Intent.SUBTYPES, "Cart"),
        ("what breaks if I change shop/tax.py?", Intent.IMPACT, "shop/tax.py"),
        ("what depends on rate", Intent.IMPACT, "rate"),
        ("which files import tax.py", Intent.IMPORTERS, "tax.py"),
        ("what does cart.py import", Intent.IMPORTS, "cart.py"),
    ],
)
def test_a_clear_question_has_a_route(query, intent, target):
    assert route_of(query) == Route(intent, target)


@pytest.mark.parametrize(
    "query",
    ["Cart", "where are passwords hashed", '"a" or "b"', '""', "//", "/usr/bin", "class based views", "a.*b"],
)
def test_anything_else_has_none(query):
    assert route_of(query) is None


def test_a_query_keeps_its_content_words_and_knows_what_is_code():
    query = parse("find docs about how Session.get_user loads the query set")
    assert query.words == ("session", "get", "user", "loads", "query", "set")
    assert (query.names, query.identifiers) == (("Session.get_user",), ("getuser",))
    assert "queryset" in query.pairs


def test_a_query_of_stop_words_alone_keeps_them():
    assert parse("to be or not to be").terms == ("to", "be", "or", "not")


PIECES = [
    "where is ",
    " defined",
    "who calls ",
    '"',
    "/",
    ".",
    "::",
    "->",
    "_",
    "X",
    "`",
    "(",
    "?",
    " ",
    "\n",
    "密",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4)).map("".join))
def test_any_text_is_read(text):
    query, route = parse(text), route_of(text)
    assert all(query.terms + query.words + query.identifiers)
    assert len(set(query.terms)) == len(query.terms)
    assert route is None or (route.target and route.target in text)
