"""`dependencies` and `impact`, over the socket and as commands."""

import pytest

from tests.harness import Repo
from whereat.protocol.errors import WhereatError

SHOP = """
    #- shop/__init__.py
    from .tax import rate
    #- shop/tax.py
    def rate():
        return 2
    def exempt():
        return False
    #- shop/cart.py
    from shop import rate
    class Base:
        def total(self): ...
    class Cart(Base):
        def __init__(self):
            self.lines = []
        def total(self):
            return rate()
    class Basket(Cart): ...
    def unrelated(): ...
    #- shop/till.py
    from .cart import Base, unrelated
    def ring(cart: Base):
        return cart.total()
    def idle():
        return unrelated()
    #- tests/conftest.py
    from shop.cart import Cart
    def filled():
        return Cart()
    #- tests/test_till.py
    from shop.till import ring
    def test_ring():
        ring(None)
    #- tests/test_idle.py
    from shop.till import idle
    def test_idle():
        idle()
    #- tests/test_filled.py
    from conftest import filled
    def test_filled():
        filled()
    #- tests/test_tax.py
    def test_by_other_means(): ...
"""


@pytest.fixture
def shop(new_repo):
    return new_repo(SHOP)


def ids(repo, method, **params):
    return [(hit["depth"], hit["id"]) for hit in repo.hits(method, **params)]


@pytest.mark.parametrize(
    ("target", "direction", "expected"),
    [
        ("shop/till.py", "out", [(1, "shop/cart.py"), (2, "shop/__init__.py")]),
        ("shop/tax.py", "in", [(1, "shop/__init__.py"), (2, "shop/cart.py")]),
        ("tests", "imports", [(1, "shop/cart.py"), (1, "shop/till.py"), (2, "shop/__init__.py")]),
        ("idle", "out", [(1, "shop/cart.py:unrelated")]),
        ("unrelated", "callers", [(1, "shop/till.py:idle"), (2, "tests/test_idle.py:test_idle")]),
        ("shop/cart.py:Base", "in", [(1, "shop/cart.py:Cart"), (2, "shop/cart.py:Basket")]),
        ("shop/cart.py:9", "out", [(1, "shop/cart.py:Cart"), (2, "shop/cart.py:Base")]),
        ("shop/till.py:5:13", "in", [(1, "shop/till.py:idle"), (2, "tests/test_idle.py:test_idle")]),
    ],
)
def test_each_direction_to_a_depth(shop, target, direction, expected):
    assert ids(shop, "dependencies", target=target, direction=direction, depth=2) == expected
    assert ids(shop, "dependencies", target=target, direction=direction) == [e for e in expected if e[0] == 1]


def test_impact_follows_reexports_and_overrides_but_not_neighbours(shop):
    answer = shop.call("impact", target="rate")
    assert [(hit["id"], hit["relation"], hit["certainty"]) for hit in answer["results"]] == [
        ("shop/__init__.py", "import", "resolved"),
        ("shop/cart.py:Cart.total", "call", "resolved"),
        ("shop/till.py:ring", "call", "likely"),
        ("tests/test_till.py:test_ring", "call", "likely"),
    ]
    test, namesake = answer["tests"]
    assert (namesake["path"], namesake["certainty"]) == ("tests/test_tax.py", "name_only")
    assert test["via"] == ["shop/tax.py:rate", "shop/cart.py:Cart.total", "shop/till.py:ring"]
    assert (test["path"], test["line"], test["names"]) == ("tests/test_till.py", 3, ["test_ring"])
    assert len(shop.hits("impact", target="rate", min_certainty="resolved")) == 2


def test_impact_of_a_method_has_its_overrides(shop):
    hits = shop.hits("impact", target="Base.total", depth=1)
    assert [(hit["id"], hit["relation"]) for hit in hits] == [
        ("shop/cart.py:Cart.total", "override"),
        ("shop/till.py:ring", "call"),
    ]


def reached_tests(repo, target):
    return [t["path"] for t in repo.call("impact", target=target)["tests"] if t["certainty"] != "name_only"]


def test_impact_of_a_file_is_that_of_its_symbols(shop):
    assert reached_tests(shop, "shop/tax.py") == ["tests/test_till.py"]


def test_a_constructor_reaches_tests_through_their_support_files(shop):
    assert reached_tests(shop, "Cart.__init__") == ["tests/test_filled.py"]


def test_with_no_test_reached_the_namesake_is_offered_first(shop):
    tests = shop.call("impact", target="exempt")["tests"]
    assert (tests[0]["path"], {test["certainty"] for test in tests}) == ("tests/test_tax.py", {"name_only"})
    assert "Those listed are guesses" in shop.run("impact", "exempt", "--tests").stderr


def test_a_depth_that_hides_something_is_said(shop):
    for method, command in (("impact", ["impact"]), ("dependencies", ["deps", "-d", "in"])):
        for depth, is_limited in ((1, True), (2, False)):
            answer = shop.call(method, target="unrelated", direction="in", depth=depth)
            assert answer["depth_limited"] is is_limited
            assert (
                "stopped at its depth" in shop.run(*command, "unrelated", "--depth", depth).stderr
            ) is is_limited


@pytest.mark.parametrize("method", ["dependencies", "impact"])
def test_uses_that_are_too_uncertain_are_counted_and_said(repo, method):
    repo.write("""
        #- a.py
        class Cart:
            def total(self): ...
            def only_here(self): ...
        class Invoice:
            def total(self): ...
        #- b.py
        def pay(thing):
            thing.total(), thing.only_here()
    """)

    def counts(target, least, direction="in"):
        answer = repo.call(method, target=target, direction=direction, min_certainty=least)
        return len(answer["results"]), answer["less_certain"]

    assert [counts("Cart.total", least) for least in ("likely", "name_only")] == [(0, 1), (1, 0)]
    assert [counts("only_here", least) for least in ("resolved", "likely")] == [(0, 1), (1, 0)]
    assert [counts("pay", least, "out") for least in ("likely", "name_only")] == [(1, 1), (3, 0)]
    assert "Less certain links were left out" in repo.run("impact", "Cart.total").stderr


def test_a_hit_that_stands_for_several_uses_says_so(repo):
    repo.write(
        {"a.py": "def rate(): ...\ndef once(): rate()\ndef often():\n    rate(), rate()\n    rate()\n"}
    )
    for method in ("dependencies", "impact"):
        hits = repo.hits(method, target="rate", direction="in")
        assert [(hit["name"], hit["site_count"]) for hit in hits] == [("once", 1), ("often", 3)]
    assert [hit["site_count"] for hit in repo.hits("dependencies", target="often")] == [3]
    done = repo.run("impact", "rate", "--format", "tree")
    assert "often  a.py:4  3 uses" in done.stdout
    assert "stand for several uses, and show one: 1." in done.stderr


def test_lists_that_are_cut_have_their_counts(repo):
    helpers = "".join(f"def h{n}(): rate()\n" for n in range(25))
    tests = "".join(f"def test_{n}(): all_of_them()\n" for n in range(60))
    code = f"def rate(): ...\n{helpers}def all_of_them(): {', '.join(f'h{n}()' for n in range(25))}\n"
    answer = repo.write({"a.py": code, "test_b.py": "from a import *\n" + tests}).call(
        "impact", target="rate"
    )
    [hit] = [hit for hit in answer["results"] if hit["name"] == "all_of_them"]
    assert (len(hit["also_via"]), hit["also_via_total"]) == (20, 24)
    assert [(len(test["names"]), test["name_count"]) for test in answer["tests"]] == [(50, 60)]


def test_the_importers_of_a_hub_are_counted_and_said(repo):
    repo.write({f"u{n}.py": "import hub\n" for n in range(26)})
    repo.write({"a.py": "def rate(): ...\n", "hub.py": "from a import rate\nrate()\n"})
    answer = repo.call("impact", target="rate")
    assert (answer["summary"]["reached"], answer["unfollowed"], answer["out_of_time"]) == (1, 1, False)
    notes = repo.run("impact", "rate").stderr
    assert "not their importers: 1." in notes
    assert "No tests found." in notes


def test_rust_tests_inside_a_source_file(repo):
    repo.write({"src/lib.rs": "fn rate() {}\nmod tests {\n use super::*;\n fn works() { rate() }\n}\n"})
    [test] = repo.call("impact", target="rate")["tests"]
    assert (test["path"], test["names"]) == ("src/lib.rs", ["tests.works"])


@pytest.mark.parametrize("budget", [0, 1 << 20])
def test_a_very_common_name_is_followed(new_daemon, tmp_path, budget):
    repo = Repo(tmp_path / "repo", new_daemon(WHEREAT_EDGE_BUDGET=str(budget))).init()
    users = {f"u{n}.py": f"from b import common\ndef f{n}(): common()\n" for n in range(310)}
    repo.write(users | {"a.py": "def rare(): ...\n", "b.py": "from a import rare\ndef common(): rare()\n"})
    answer = repo.call("impact", target="rare", limit=10)
    assert (answer["summary"]["reached"], answer["unfollowed"], answer["truncated"]) == (311, 0, True)


def test_follows_saves_and_reads_other_branches(shop):
    assert shop.paths("dependencies", target="shop/till.py") == ["shop/cart.py"]
    shop.write({"shop/till.py": "from . import tax\n"})
    assert shop.paths("dependencies", target="shop/till.py") == ["shop/tax.py"]
    assert shop.paths("dependencies", target="shop/till.py", branch="main") == ["shop/cart.py"]


def test_an_unsaved_buffer_counts_for_its_client_alone(shop):
    params = {"root": str(shop.path), "target": "shop/till.py"}
    shop.call("dependencies", target="shop/till.py")
    editor = shop.daemon.connect()
    for module in ("tax", "cart", "tax"):
        editor.notify(
            "buffer", {"root": params["root"], "path": "shop/till.py", "text": f"import shop.{module}"}
        )
        assert [hit["path"] for hit in editor.call("dependencies", params)["results"]] == [
            f"shop/{module}.py"
        ]
    assert shop.paths("dependencies", target="shop/till.py") == ["shop/cart.py"]
    editor.close()


@pytest.mark.parametrize(
    ("params", "code"),
    [
        ({"target": "nothing"}, "not_found"),
        ({"target": "shop/nothing.py"}, "not_found"),
        ({"target": "shop/tax.py:nothing"}, "not_found"),
        ({"target": "../shop"}, "not_found"),
        ({"target": "shop/tax.py:99"}, "bad_request"),
        ({"target": " "}, "bad_request"),
        ({"target": "shop/tax.py", "direction": "callers"}, "bad_request"),
        ({"target": "rate", "direction": "up"}, "bad_request"),
        ({"target": "rate", "depth": 0}, "bad_request"),
    ],
)
def test_bad_input_has_a_remedy(shop, params, code):
    with pytest.raises(WhereatError) as caught:
        shop.call("dependencies", **params)
    assert caught.value.code == code
    assert caught.value.hint


def test_the_commands_print_lists_trees_and_tests(shop):
    inside = shop.path / "shop"
    assert (
        shop.run("deps", "tax.py", "-d", "in", cwd=inside).stdout
        == "__init__.py:1:18: from .tax import rate\n"
    )
    assert shop.run(
        "deps", "cart.py:Base", "-d", "in", "--depth", 2, "--format", "tree", cwd=inside
    ).stdout == ("Base  cart.py:2\n└─ Cart  cart.py:4\n   └─ Basket  cart.py:9\n")
    assert shop.run("deps", "cart.py", cwd=inside).stdout == (
        "__init__.py:1:1: used by cart.py:1: from shop import rate\n"
    )
    assert shop.run("impact", "rate", "--tests").stdout == "tests/test_till.py\ntests/test_tax.py\n"
    assert shop.run("deps", "shop/tax.py").returncode == 1


def test_a_tree_of_overloads_that_call_each_other(repo):
    repo.write({"A.java": "class A {\nvoid a() {}\nvoid b() { a(); }\nvoid b(int n) { b(); }\n}\n"})
    printed = repo.run("impact", "A.a", "--format", "tree").stdout.splitlines()
    assert [line.split("  ")[0] for line in printed[:2]] == ["A.a", "└─ A.b"]
    assert len(printed) <= 3


def test_a_picture_has_every_arrow_and_keeps_names_as_text(repo):
    repo.write({'a"<b>.py': "import b, c\n", "b.py": "import c\n", "c.py": ""})
    assert repo.run("deps", 'a"<b>.py', "--depth", 2, "--format", "mermaid").stdout.splitlines()[:7] == [
        "flowchart LR",
        '    n0["a#34;#60;b#62;.py"]:::marked',
        '    n1["b.py"]',
        '    n2["c.py"]',
        "    n0 --> n1",
        "    n0 --> n2",
        "    n1 --> n2",
    ]
