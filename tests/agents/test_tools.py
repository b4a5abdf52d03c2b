"""Every tool, through the SDK's client."""

import pytest

from tests.agents.client import agent_in
from tests.shop import ABOUT_REFUNDS, make_shop
from whereat.protocol.tokens import count_tokens

EXTRA = """
    #- pyproject.toml
    [project]
    name = "shop"
    dependencies = ["httpx>=0.28"]
    scripts.shop = "shop.a:main"
    #- shop/a.py
    import httpx
    import shop.b
    #- shop/b.py
    import shop.a
    #- report.py
    def summed(anything):
        return anything.total()
    class Invoice:
        def total(self): ...
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory, model_daemon):
    shop = make_shop(tmp_path_factory.mktemp("shop"), model_daemon)
    shop.commit(EXTRA).commit({"long.txt": "".join(f"line {n} of the needle\n" for n in range(1, 301))})
    shop.call("index", wait="all")
    return shop


@pytest.fixture(scope="module")
def agent(shop):
    with agent_in(shop.path / "shop", shop.daemon) as agent:
        yield agent


def test_offers_the_named_tools_as_read_only(agent):
    tools = agent.tools()

    others = {"get_file", "repository_context", "branch_diff", "get_history"}
    searching = {
        f"{kind}_search" for kind in ("intelligent", "semantic", "structural", "text_pattern", "dependency")
    }
    searching |= {"find_symbol", "get_task_context", "analyze_dependencies", "ask_whereat"}
    assert set(tools) == searching | others
    assert all(tool.annotations.read_only_hint for tool in tools.values())
    assert all("query" in tools[name].input_schema["properties"] for name in searching)


@pytest.mark.parametrize(
    ("tool", "arguments", "shown"),
    [
        (
            "intelligent_search",
            {"query": "where are passwords hashed"},
            "shop/accounts.py:4-6 digest_secret\n4: def",
        ),
        ("intelligent_search", {"query": "who calls tax_rate"}, "shop/cart.py:6: return sum("),
        ("intelligent_search", {"query": "zzxq qqzv"}, "Confidence: none"),
        ("semantic_search", {"query": ABOUT_REFUNDS, "scope": "docs"}, "docs/guide.md:9-11"),
        ("find_symbol", {"query": "tax_rate"}, "[function tax_rate, lines 1-3]\n  The share of a price"),
        ("find_symbol", {"query": "tax_rate"}, "tax_rate(country))  [call in Basket.total]"),
        ("find_symbol", {"query": "Basket.total"}, "Less certain uses left out: 1."),
        ("find_symbol", {"query": "Basket.total", "min_certainty": "name_only"}, ", name_only]"),
        ("find_symbol", {"query": "tax_rat"}, "The nearest:\nshop/tax.py:1: "),
        ("structural_search", {"query": "sum($X)", "language": "python"}, "shop/cart.py:6: "),
        ("structural_search", {"query": "Gift", "kind": "class"}, "shop/cart.py:9: class GiftBasket"),
        (
            "text_pattern_search",
            {"query": "TOFIXED(", "regex": False, "ignore_case": True},
            "web/price.ts:2: ",
        ),
        ("text_pattern_search", {"query": "zzz"}, "No results."),
        ("dependency_search", {"query": "shop/tax.py"}, "shop/cart.py:1: from shop.tax import tax_rate"),
        ("dependency_search", {"query": "Basket.total", "direction": "out"}, "shop/tax.py:1: def tax_rate"),
        ("analyze_dependencies", {"query": "tax_rate"}, "Run in .: pytest tests/test_tax.py"),
        ("analyze_dependencies", {"query": "tax_rate"}, "Tests to run, nearest first: tests/test_tax.py"),
        ("analyze_dependencies", {"analysis": "cycles"}, "  shop/b.py:1: import shop.a"),
        ("analyze_dependencies", {}, "shop/tax.py  [importers: 2]"),
        (
            "analyze_dependencies",
            {"analysis": "packages"},
            "httpx >=0.28 (runtime)  [importers: 1] shop/a.py",
        ),
        (
            "get_file",
            {"path": "shop/cart.py", "symbol": "GiftBasket.total"},
            "lines)\n10     def total(self, country):\n11 ",
        ),
        ("get_file", {"path": "shop/cart.py", "symbol": "total"}, "Also defined at lines 10-11."),
        ("get_file", {"path": "shop/cart.py", "outline": True}, "4-6 class Basket\n5-6   def total"),
        (
            "branch_diff",
            {"base": "main", "head": "coupons"},
            "shop/coupons.py:4: def redeem_coupon(code):  [added",
        ),
        ("repository_context", {}, "origin/coupons"),
        ("repository_context", {}, '## entry points\npyproject.toml:4: scripts.shop = "shop.a:main"'),
        ("repository_context", {}, "## important symbols\nshop/tax.py:1: def tax_rate(country)"),
    ],
)
def test_answers(agent, shop, tool, arguments, shown):
    result = agent.result(tool, **arguments)

    assert shown in result.content[0].text
    assert result.content[0].text.startswith(f"root {shop.path} | {arguments.get('head', 'main')}, ")
    assert result.structured_content["root"] == str(shop.path)
    assert result.structured_content["pending"]["files"] == 0


def test_a_walk_says_where_it_is_short(new_repo):
    repo = new_repo({"a.py": "def a(): ...\ndef b(): a()\ndef c(): b()\n"})
    with agent_in(repo.path, repo.daemon) as agent:
        impact = agent.result("analyze_dependencies", query="a", depth=1).content[0].text
        callers = agent.result("dependency_search", query="a").content[0].text
    assert "stopped at its depth" in callers
    assert "stopped at its depth" in impact
    assert "No tests found" in impact


@pytest.mark.parametrize("max_tokens", [300, 2000])
def test_a_task_gets_each_section_within_budget_and_no_line_twice(agent, max_tokens):
    excerpts, offset = [], 0
    while offset is not None:
        page = agent.result(
            "get_task_context",
            query="make tax_rate depend on the price",
            max_tokens=max_tokens,
            offset=offset,
        )
        assert count_tokens(page.content[0].text) <= max_tokens
        excerpts += page.structured_content["results"]
        offset = page.structured_content["next_offset"]

    first = {each["section"]: each.get("name") for each in reversed(excerpts)}
    assert first.items() >= {"definitions": "tax_rate", "tests": "test_rate"}.items()
    lines = [(each["path"], line) for each in excerpts for line in range(each["line"], each["end_line"] + 1)]
    assert ("shop/cart.py", 6) in lines
    assert len(lines) == len(set(lines))


@pytest.mark.parametrize(
    ("tool", "arguments"), [("text_pattern_search", {"query": "needle"}), ("get_file", {"path": "long.txt"})]
)
def test_pages_keep_the_budget_and_hold_every_result_once(agent, tool, arguments):
    lines, offset = [], 0
    while offset is not None:
        page = agent.result(tool, **arguments, max_tokens=500, offset=offset)
        offset = page.structured_content["next_offset"]
        assert count_tokens(page.content[0].text) <= 500
        assert offset is None or page.content[0].text.endswith(f"offset={offset}.")
        lines += [each["line"] for each in page.structured_content["results"]]

    assert lines == list(range(1, 301))


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("get_file", {"path": "../../etc/passwd"}, "not an indexed file"),
        ("get_file", {"path": ".git/config"}, "(not_found)"),
        ("get_file", {"path": "shop/tax.py", "symbol": "nope"}, "outline=true"),
        ("structural_search", {"query": "sum($X)"}, "language"),
        ("text_pattern_search", {"query": "(?=a)"}, "(bad_request)"),
        ("intelligent_search", {"query": " "}, "Give a few words"),
        ("intelligent_search", {"query": "a", "repository": ":nope"}, "(unknown_branch)"),
        ("intelligent_search", {"query": "a", "scope": "tests"}, "'all', 'code' or 'docs'"),
        ("analyze_dependencies", {"analysis": "impact"}, "Give the file or symbol"),
    ],
)
def test_errors_say_how_to_mend_the_call(agent, tool, arguments, said):
    assert said in agent.error(tool, **arguments)


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ("how do I install the git hooks?", "whereat hooks install"),
        ("which languages are supported?", "Haskell"),
        ('"* zzxq(', "topics"),
        ("", "agents.md: "),
    ],
)
def test_answers_from_the_manual(agent, query, shown):
    assert shown in agent.text("ask_whereat", query=query)


def test_a_slip_in_a_containers_name_gets_the_name_that_was_meant(agent):
    assert "Did you mean `GiftBasket.total`" in agent.text("find_symbol", query="GitfBasket.total")
