"""Which symbols a query finds, and in what order."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from tests.search.views import view_of
from whereat.search.name_query import Tier
from whereat.search.symbols import find_symbols
from whereat.store import listing
from whereat.store.name_list import NameList, fold


def functions(*names):
    return "".join(f"def {name}(): ...\n" for name in names)


def names(view, query, limit=50, **options):
    found = [match.located.symbol for match in find_symbols(view, query, limit, **options)]
    return [f"{symbol.container}.{symbol.name}".lstrip(".") for symbol in found]


def paths(view, query, limit=50):
    return [view.path(match.located.file) for match in find_symbols(view, query, limit)]


@pytest.fixture(scope="module")
def shop():
    return view_of(
        {
            "db/query.py": "class QuerySet:\n  def filter(self): ...\n  def first(self): ...\n"
            "class RawQuerySet:\n  def filter(self): ...\n"
            + functions("queryset", "subqueryset", "QuerySetMixin"),
            "db/keys.py": "class CompositePrimaryKey: ...\n"
            + functions("get_or_create", "HTTPResponse2", "filter"),
            "db/words.py": functions("Überprüfung", "cafe\u0301_noir", "计算税率", "a_b", "axb"),
            "docs/guide.md": "# Plug.Conn at 100%\n",
        }
    )


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("QuerySet", ["QuerySet", "queryset", "QuerySetMixin", "RawQuerySet", "subqueryset"]),
        ("queryset", ["queryset", "QuerySet", "QuerySetMixin", "RawQuerySet", "subqueryset"]),
        ("QuerySet.filter", ["QuerySet.filter"]),
        ("queryset::filter", ["QuerySet.filter"]),
        ("QuerySet#filter", ["QuerySet.filter"]),
        ("QuerySet.fi", ["QuerySet.first", "QuerySet.filter"]),
        ("QuerySet.", ["QuerySet.filter", "QuerySet.first"]),
        ("QuerySet.fitler", ["QuerySet.filter"]),
        ("db.query.RawQuerySet.filter", ["RawQuerySet.filter"]),
        ("db.keys.filter", ["filter"]),
        ("Other.filter", []),
        ("filter", ["filter", "QuerySet.filter", "RawQuerySet.filter"]),
        ("CPK", ["CompositePrimaryKey"]),
        ("cpk", ["CompositePrimaryKey"]),
        ("ComPriKey", ["CompositePrimaryKey"]),
        ("CompositeKey", ["CompositePrimaryKey"]),
        ("getOrCreate", ["get_or_create"]),
        ("get or cr", ["get_or_create"]),
        ("HR2", ["HTTPResponse2"]),
        ("rimaryKe", ["CompositePrimaryKey"]),
        ("key", ["CompositePrimaryKey"]),
        ("CompositePrimrayKey", ["CompositePrimaryKey"]),
        ("KompositePrimaryKe", ["CompositePrimaryKey"]),
        ("  get_or_create ", ["get_or_create"]),
        ("üBERPRÜFUNG", ["Überprüfung"]),
        ("U\u0308berpr", ["Überprüfung"]),
        ("CAFÉ_NOIR", ["cafe\u0301_noir"]),
        ("税", ["计算税率"]),
        ("a_b", ["a_b"]),
        ("Plug.Conn", ["Plug.Conn at 100%"]),
        ("0%", ["Plug.Conn at 100%"]),
        ("zzzzzz", []),
    ],
)
def test_finds(shop, query, expected):
    assert names(shop, query) == expected


@pytest.mark.parametrize(
    "query", ["%", "__", "\\", '"', "'; --", "*", "\0", "\udce9", "x" * 10_000, "a." * 5000, "Ab" * 5000]
)
def test_takes_any_query_as_text(shop, query):
    assert names(shop, query) == []


def test_tiers_come_in_order():
    view = view_of(
        {"a.py": functions("forget_user", "do_get_us", "get_all_users", "get_users", "get_user_by_id")}
    )
    found = [(match.tier, match.located.symbol.name) for match in find_symbols(view, "get_us", 9)]
    assert found == [
        (Tier.PREFIX, "get_users"),
        (Tier.PREFIX, "get_user_by_id"),
        (Tier.HUMPS, "get_all_users"),
        (Tier.WORDS, "do_get_us"),
        (Tier.SUBSTRING, "forget_user"),
    ]
    assert names(view, "get_us", loosest=Tier.EXACT) == []


def test_source_comes_before_tests_and_code_before_headings():
    files = ["z/tax.py", "examples/tax.py", "tests/test_tax.py"]
    view = view_of({**dict.fromkeys(files, functions("rate")), "a.md": "# Rate\n"})
    assert paths(view, "Rate") == paths(view, "rat") == [*files, "a.md"]


def test_kind_and_path_narrow_before_the_limit():
    view = view_of(
        {"a.py": functions(*(f"item{n}" for n in range(200))), "b.py": "class ItemOfALongName: ...\n"}
    )
    assert names(view, "item", 1, kind="class") == names(view, "", 1, kind="class") == ["ItemOfALongName"]
    assert names(view.filtered(["b.py"]), "item", 1) == ["ItemOfALongName"]


def test_an_empty_query_lists_source_first():
    view = view_of({"a_test.py": functions("a"), "b.py": functions("z", "y"), "a.md": "# M\n"})
    assert names(view, "") == ["z", "y", "a", "M"]


def test_another_branch_displaces_no_hit():
    other = view_of({"a.py": functions("ratio", *(f"ratio{n}" for n in range(300)))})
    assert len(names(other, "atio", 999)) == 301
    view = view_of({"a.py": functions("ration_of_the_day", "radio")}, other.layers[0].store)
    assert names(view, "ratio", 1) == names(view, "atio", 1) == ["ration_of_the_day"]
    assert names(view_of({"a.py": functions("radio")}, other.layers[0].store), "ratio") == ["radio"]


def test_a_shorter_answer_is_the_start_of_a_longer_one():
    files = {
        f"{folder}/{n}.py": functions("run", f"run{n}", f"a_run{n}")
        for n in range(60)
        for folder in ("a", "tests")
    }
    view = view_of(files)
    whole = find_symbols(view, "run", 999)
    assert len(whole) == 360
    assert all(find_symbols(view, "run", limit) == whole[:limit] for limit in (1, 65, 121, 300))


def test_each_of_many_saves_is_found_at_once():
    store = view_of({}).layers[0].store
    for number in range(40):
        view = view_of({"a.py": functions(f"the_saved{number}x")}, store)
        assert names(view, f"saved{number}x") == [f"the_saved{number}x"]


def test_no_earlier_name_is_lost_as_saves_add_more(monkeypatch):
    monkeypatch.setattr(listing, "_MOST_RECENT", 4)
    store, defined = view_of({}).layers[0].store, []
    for count in (1, 1, 2, 0, 3, 1, 9, 9, 1, 1):
        defined += [f"the_saved{len(defined) + number}" for number in range(count)]
        view = view_of({"a.py": functions(*defined)}, store)
        assert sorted(names(view, "saved", 999)) == sorted(defined)
        assert len(listing.name_lists(view.layers[0].catalog)) <= 3


def test_names_are_found_in_every_list_of_a_large_store(monkeypatch):
    monkeypatch.setattr(listing, "_NAMES_IN_A_LIST", 7)
    store = view_of({}).layers[0].store
    for count in (3, 5, 40):
        defined = [f"{letter}{number}_User" for letter in "aB_é" for number in range(count)]
        assert sorted(names(view_of({"a.py": functions(*defined)}, store), "_user", 999)) == sorted(defined)


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.text("abAB_éÉß字", min_size=1, max_size=7), min_size=1),
    st.text("abB_é字", min_size=2, max_size=6),
)
def test_signatures_lose_no_name(listed, text):
    names, text = NameList.unpacked(NameList.of("\n".join(listed)).packed()), fold(text)
    folded = list(map(fold, listed))
    assert list(map(fold, names.holding(text))) == [name for name in folded if text in name]
    assert {name for name in folded if OSA.distance(text, name) <= 1} <= set(map(fold, names.near(text, 1)))
