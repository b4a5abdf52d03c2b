"""What the language server answers."""

import pytest

from tests.lsp.editor import Editor, place
from tests.shop import ABOUT_PRIVACY, ABOUT_REFUNDS, REFUNDS_LINE, make_shop

TAX_RATE = ("shop/tax.py", 0, 6)
ITS_CALL = ("shop/cart.py", 5, 41)


@pytest.fixture(scope="module")
def editor(tmp_path_factory, model_daemon):
    with Editor(model_daemon, make_shop(tmp_path_factory.mktemp("shop"), model_daemon).path) as editor:
        editor.open("shop/cart.py")
        yield editor


def test_a_symbols_range_is_its_name(editor):
    symbol = editor.symbols("GiftB")[0]
    assert (symbol["name"], symbol["kind"]) == ("GiftBasket", 5)
    assert symbol["location"] == editor.document("shop/cart.py") | {
        "range": {"start": {"line": 8, "character": 6}, "end": {"line": 8, "character": 16}}
    }


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("GiftBasket.tot", "GiftBasket.total"),
        ("GiftBasket::total", "GiftBasket::total"),
        ("tax.tax_rate", "tax.tax_rate · tax_rate"),
        ("digest_secert", "digest_secert · digest_secret"),
    ],
)
def test_a_name_has_the_typed_letters_or_editors_would_drop_it(editor, typed, name):
    assert editor.names(typed)[0] == name


def test_one_question_mark_searches_by_meaning_under_names_that_sort_by_rank(editor):
    query = "?where are passwords hashed"
    symbols = editor.symbols(query)
    names = [symbol["name"] for symbol in symbols]
    assert place(symbols[0]["location"])[0] == "accounts.py"
    assert len(names) > 1 and names == sorted(names)
    assert all(name.startswith(query) for name in names)


def test_two_question_marks_search_the_docs(editor):
    places = [place(symbol["location"]) for symbol in editor.symbols("??" + ABOUT_REFUNDS)]
    assert places[0][:2] == ("guide.md", REFUNDS_LINE - 1)
    assert {name for name, _, _ in places} <= {"guide.md", "gdpr.md"}
    assert place(editor.symbols("??" + ABOUT_PRIVACY)[0]["location"])[0] == "gdpr.md"


def test_hyphens_may_stand_for_spaces(editor):
    spaced, joined = (editor.symbols("?" + ABOUT_PRIVACY.replace(" ", joint)) for joint in " -")
    assert spaced and [hit["location"] for hit in joined] == [hit["location"] for hit in spaced]


@pytest.mark.parametrize("query", ["?", "?? ", "?/(", '?"'])
def test_a_query_that_is_half_typed_is_no_error(editor, query):
    assert isinstance(editor.symbols(query), list)


def test_the_outline_is_a_tree(editor):
    outline = editor.request("textDocument/documentSymbol", textDocument=editor.document("shop/cart.py"))
    assert [(top["name"], [child["name"] for child in top["children"]]) for top in outline] == [
        ("Basket", ["total"]),
        ("GiftBasket", ["total"]),
    ]
    assert outline[1]["range"] == {"start": {"line": 8, "character": 0}, "end": {"line": 10, "character": 16}}


def test_the_outline_is_flat_for_a_client_that_knows_no_other(repo, edit):
    editor = edit(repo.commit({"a.py": "class A:\n    def b(self): ...\n"}), capabilities={})
    outline = editor.request("textDocument/documentSymbol", textDocument=editor.document("a.py"))
    assert [(symbol["name"], symbol.get("containerName")) for symbol in outline] == [("A", None), ("b", "A")]


def test_definition(editor):
    assert [place(found) for found in editor.at("definition", *ITS_CALL)] == [("tax.py", 0, 4)]


def test_references(editor):
    uses = [("cart.py", 0, 21), ("cart.py", 5, 39), ("test_tax.py", 0, 21), ("test_tax.py", 4, 11)]
    assert editor.references(*TAX_RATE) == uses
    assert editor.references(*ITS_CALL, declaration=True) == sorted([*uses, ("tax.py", 0, 4)])


def test_hover(editor):
    shown = editor.at("hover", *ITS_CALL)["contents"]["value"]
    assert shown.startswith("```python\ndef tax_rate(country)")
    assert "goes to the state" in shown and "shop/tax.py:1" in shown


def test_a_docstring_cannot_leave_its_block_in_a_hover(repo, edit):
    editor = edit(repo.commit({"a.py": 'def f():\n    """``` ![x](a.png)"""\n'}))
    assert "````text\n``` ![x](a.png)\n" in editor.at("hover", "a.py", 0, 4)["contents"]["value"]


@pytest.mark.parametrize("where", [("shop/cart.py", 1, 0), ("shop/cart.py", 99, 99), ("gone.py", 0, 0)])
def test_a_place_with_no_name_has_no_answer(editor, where):
    assert [editor.at(request, *where) for request in ("hover", "definition")] == [None, None]
    assert editor.references(*where) == []


def test_implementations(editor):
    assert [place(found) for found in editor.at("implementation", "shop/cart.py", 4, 9)] == [
        ("cart.py", 9, 8)
    ]


def test_call_hierarchy(editor):
    [rate] = editor.at("prepareCallHierarchy", *ITS_CALL)
    callers = {
        call["from"]["name"]: call for call in editor.request("callHierarchy/incomingCalls", item=rate)
    }
    assert callers.keys() == {"total", "test_rate"}
    assert [site["start"] for site in callers["total"]["fromRanges"]] == [{"line": 5, "character": 39}]
    callees = editor.request("callHierarchy/outgoingCalls", item=callers["total"]["from"])
    assert [place(call["to"]) for call in callees] == [("tax.py", 0, 4)]


def test_type_hierarchy(editor):
    [basket] = editor.at("prepareTypeHierarchy", "shop/cart.py", 3, 7)
    [gift] = editor.request("typeHierarchy/subtypes", item=basket)
    assert gift["name"] == "GiftBasket"
    assert editor.request("typeHierarchy/supertypes", item=gift) == [basket]


def test_a_hit_on_another_branch_has_a_uri_that_get_reads(editor):
    assert "origin/coupons" in [branch["name"] for branch in editor.request("whereat/branches")["results"]]
    answer = editor.request("whereat/search", query="redeem_coupon", branch="origin/coupons")
    uri = answer["results"][0]["uri"]
    assert uri == f"whereat://{answer['commit'][:12]}{editor.top}/shop/coupons.py"
    assert (
        "def redeem_coupon" in editor.request("whereat/get", textDocument={"uri": uri})["results"][0]["text"]
    )


def test_a_file_of_another_revision_has_its_own_outline_and_definitions(new_repo, edit):
    text = 'from tax import rate\ndef pay(): "😀😀😀😀😀😀"; rate()\n'
    repo = new_repo({"tax.py": "\ndef rate(): ...\n", "a b.py": text})
    old = "whereat://" + repo.git("rev-parse", "HEAD")[:12] + str(repo.path)
    editor = edit(
        repo.commit({"tax.py": "", "a b.py": None}), options={"disable": {"python": ["definition"]}}
    )
    document = {"uri": f"{old}/a%20b.py"}
    item = document | {"languageId": "python", "version": 1, "text": text}
    editor.notify("textDocument/didOpen", textDocument=item)
    call = {"textDocument": document, "position": {"line": 1, "character": 30}}

    outline = editor.request("textDocument/documentSymbol", textDocument=document)
    [found] = editor.request("textDocument/definition", **call)
    assert [symbol["name"] for symbol in outline] == ["pay"]
    assert (found["uri"], found["range"]["start"]["line"]) == (f"{old}/tax.py", 1)
    assert editor.request("textDocument/rename", **call, newName="levy") is None
    assert editor.names("pay") == []


def test_finds_files_by_their_paths(editor):
    hit = editor.request("whereat/files", query="shcart")["results"][0]
    assert (hit["uri"], hit["title"]) == (f"file://{editor.top}/shop/cart.py", "cart.py")


def test_an_error_has_the_daemons_code_and_hint(editor):
    error = editor.reply(editor.send("whereat/search", query="tea", branch="nonesuch"))["error"]
    assert error["data"]["code"] == "unknown_branch"
    assert error["message"].endswith(error["data"]["hint"])


def test_a_walk_says_where_it_is_short(new_repo, edit):
    editor = edit(new_repo({"a.py": "def a(): ...\ndef b(): a()\ndef c(): b()\n"}))
    [depth] = editor.request("whereat/dependencies", target="a", direction="in")["gaps"]
    [tests] = editor.request("whereat/impact", target="a")["gaps"]
    assert ("stopped at its depth" in depth, "No tests found" in tests) == (True, True)


def test_a_branchs_impact_is_one_list(tmp_path, daemon, edit):
    shop = make_shop(tmp_path, daemon)
    shop.git("switch", "-qc", "flat-tax")
    shop.commit({"shop/tax.py": "FLAT = 0.1\n"})
    hits = edit(shop).request("whereat/branchImpact", base="main")["results"]
    assert {(hit["note"], hit["path"], hit["uri"].partition(":")[0]) for hit in hits} >= {
        ("uses what was removed", "shop/cart.py", "file"),
        ("removed", "shop/tax.py", "whereat"),
        ("test to run", "tests/test_tax.py", "file"),
    }


def test_history_gives_both_sides_of_each_commit(edit, new_repo):
    old, new = (f"def {name}(price):\n    return price * vat\n" for name in ("rate", "levy"))
    repo = new_repo().commit({"tax.py": old}, "Add").commit({"tax.py": "import os\n" + new}, "Rename")
    editor = edit(repo)
    place = {
        "textDocument": {"uri": (repo.path / "tax.py").as_uri()},
        "position": {"line": 2, "character": 0},
    }

    for params in (place, {"target": "rate"}):
        commits = editor.request("whereat/history", **params)["results"]
        assert [(c["subject"], c["old"]["text"], c["new"]["text"]) for c in commits] == [
            ("Rename", old, new),
            ("Add", "", old),
        ]
    assert [c["change"] for c in editor.request("whereat/history", **place, end_line=3)["results"]] == [
        "added"
    ]


def test_a_search_says_when_nothing_matches_well(editor):
    assert editor.request("whereat/search", query="tax_rate")["gaps"] == []
    answer = editor.request("whereat/search", query="volcanic eruptions on the moons of Jupiter")
    assert answer["results"] and answer["gaps"] == ["Nothing matches well. These are only the nearest hits."]
