"""What an agent's own grep, glob and read do, and the calls that agents make for them."""

import pytest

from tests.agents.client import agent_in
from tests.harness import Repo

FILES = """
    #- .gitignore
    build/
    #- shop/cart.py
    LIMIT = 3
    class Cart:
        def total(self, tax):
            net = self.net()
            return round(
                net * tax
            )
        def net(self):
            return LIMIT
    #- shop/gift.py
    from shop.cart import Cart
    class Gift(Cart):
        def total(self, tax):
            return 0
    def pay(cart: Cart):
        return cart.total(1)  # the total
    def forgotten(): ...
    #- web/[id]/cart.ts
    export const total = 1;
    #- web/page.tsx
    export function net() {}
    #- docs/total.md
    # Totals
    The total has tax.
"""
NET = "shop/cart.py:8 (of 9 lines)\n8     def net(self):\n9         return LIMIT"


@pytest.fixture(scope="module")
def shop(tmp_path_factory, daemon):
    shop = Repo(tmp_path_factory.mktemp("work") / "shop", daemon).init().commit(FILES)
    shop.git("tag", "v1")
    shop.git("worktree", "add", "-b", "topic", shop.path.with_name("linked"))
    shop.commit({"NEW": "net\n", "build/out.py": "total\n"}).call("index")
    return shop


@pytest.fixture(scope="module")
def agent(shop):
    with agent_in(shop.path, shop.daemon) as agent:
        yield agent


def below_heading(agent, shop, tool, arguments):
    placed = {k: v.replace("ROOT", str(shop.path)) if isinstance(v, str) else v for k, v in arguments.items()}
    return agent.text(tool, **placed).partition("\n")[2].replace(str(shop.path), "ROOT")


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        ({"query": "LIMIT"}, "shop/cart.py:1: LIMIT = 3\nshop/cart.py:9: return LIMIT  [in Cart.net]"),
        ({"query": "has tax"}, "docs/total.md:2: The total has tax.  [in Totals]"),
        (
            {"pattern": "net [=*]", "-C": 1, "-n": True},
            "shop/cart.py:4  [in Cart.total]\n3-     def total(self, tax):\n4:         net = self.net()\n"
            "5-         return round(\n6:             net * tax\n7-         )",
        ),
        ({"query": "^LIMIT", "after": "1"}, "shop/cart.py:1\n1: LIMIT = 3\n2- class Cart:"),
        (
            {"query": r"round\(.*?\)", "multiline": True},
            "shop/cart.py:5  [in Cart.total]\n"
            "5:         return round(\n6:             net * tax\n7:         )",
        ),
        ({"query": r"3\nclass"}, "shop/cart.py:1\n1: LIMIT = 3\n2: class Cart:"),
        ({"query": "3\r\nclass", "regex": False}, "shop/cart.py:1\n1: LIMIT = 3\n2: class Cart:"),
        ({"query": r"3[^\n]*\sclass"}, "No results."),
        (
            {"query": "total", "output": "count", "path": "shop"},
            "Hits: 3, files: 2\nshop/cart.py:1\nshop/gift.py:2",
        ),
        (
            {"query": "TOTAL", "-i": True, "output_mode": "files_with_matches", "type": "md"},
            "Files: 1\ndocs/total.md",
        ),
        (
            {"query": "net(self"},
            "That is no valid regex, so it was taken as plain text.\n"
            "shop/cart.py:8: def net(self):  [in Cart.net]",
        ),
        ({"query": "LIMIT", "head_limit": 1}, "shop/cart.py:1: LIMIT = 3\nMore: call again with offset=1."),
        (
            {"query": "^LIMIT", "contxt": 1},
            "Ignored `contxt`. Did you mean `context`?\nshop/cart.py:1: LIMIT = 3",
        ),
    ],
)
def test_greps(agent, shop, arguments, shown):
    assert below_heading(agent, shop, "text_pattern_search", arguments) == shown


@pytest.mark.parametrize(
    ("arguments", "paths"),
    [
        ({"path": "ROOT/shop"}, "shop/cart.py shop/gift.py"),
        ({"path": "ROOT/shop/g*.py"}, "shop/gift.py"),
        ({"path": "ROOT", "glob": "*.{ts,tsx}"}, "web/[id]/cart.ts web/page.tsx"),
        ({"path": "./web", "glob": "**/cart.*"}, "web/[id]/cart.ts"),
        ({"path": "shop/gift.py", "include": "*.py"}, "shop/gift.py"),
        ({"file": "web/[id]/cart.ts"}, "web/[id]/cart.ts"),
        ({"path": '["docs", "NEW"]'}, "NEW docs/total.md"),
        ({"path": ".", "language": "py", "exclude": "gift.py"}, "shop/cart.py"),
        ({"path": ["shop/**", "!gift.py"]}, "shop/cart.py"),
        ({"glob": "!*.*"}, "NEW"),
        ({"path": "NEW", "branch": "v1"}, ""),
    ],
)
def test_chooses_files_as_they_were_meant(agent, shop, arguments, paths):
    shown = below_heading(
        agent, shop, "text_pattern_search", {"query": "total|net", "filesOnly": True} | arguments
    )

    assert shown.partition("Files: ")[2].removesuffix("No results.").split()[1:] == paths.split()
    assert shown.startswith("Files: ") == bool(paths)


@pytest.mark.parametrize(
    "tool", ["text_pattern_search", "intelligent_search", "structural_search", "find_symbol"]
)
@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("build", "build is not indexed, nor is any file in it."),
        ("shop/crat.py", "no such file. Did you mean `shop/cart.py`"),
        ("shpo", "Did you mean `shop`?"),
        ("/elsewhere/a.py", "outside the root."),
        ("*.rs", "No indexed file matches *.rs."),
    ],
)
def test_says_when_a_path_is_not_indexed(agent, tool, path, said):
    shown = agent.text(tool, query="total", path=["shop/gift.py", path])

    assert said in shown
    assert "shop/gift.py:" in shown


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        ({"path": "shop/cart.py:8-9"}, NET),
        ({"path": "shop/cart.py#L8-L9"}, NET),
        ({"path": "ROOT/shop/cart.py:9"}, NET),
        ({"path": "shop/cart.py::Cart::net"}, NET),
        ({"path": "cart.py:8-99 Cart.net"}, NET),
        ({"symbol": "Cart.net"}, NET),
        ({"symbol": "net", "path": "shop"}, NET),
        ({"file_path": "ROOT/shop/cart.py", "start_line": "8", "endLine": 9.0}, NET),
        ({"path": "shop/cart.py", "view_range": [8, -1]}, NET),
        ({"path": "shop/cart.py", "lines": "8-9", "symbol": ""}, NET),
        (
            {"symbol": ["pay, LIMIT", "forgoten"]},
            "Nothing defines `forgoten`. Did you mean `forgotten`?\n"
            "shop/gift.py:5-6 pay\n5 def pay(cart: Cart):\n"
            "6     return cart.total(1)  # the total\nshop/cart.py:1-1 LIMIT\n1 LIMIT = 3",
        ),
        ({"path": ["NEW", "docs/total.md:2-2"]}, "NEW:1-1\n1 net\ndocs/total.md:2-2\n2 The total has tax."),
        (
            {"symbol": "Gift", "outline": True},
            "shop/gift.py\n2-4 class Gift(Cart)\n3-4   def total(self, tax)",
        ),
        ({"path": "*cart*"}, "shop/cart.py\nweb/[id]/cart.ts"),
        ({"pattern": "**/*.py", "path": "ROOT"}, "shop/cart.py\nshop/gift.py"),
        ({"path": "ROOT/web"}, "web/[id]/cart.ts\nweb/page.tsx"),
        ({"path": "web/[id]"}, "web/[id]/cart.ts"),
    ],
)
def test_reads(agent, shop, arguments, shown):
    assert below_heading(agent, shop, "get_file", arguments) == shown


def test_an_absolute_path_chooses_its_worktree(agent, shop):
    linked = shop.path.with_name("linked")

    assert agent.data("get_file", path=f"{linked}/shop/cart.py:1-1")["root"] == str(linked)


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("get_file", {}, "`path` or `symbol` is missing"),
        ("get_file", {"path": "build/out.py"}, "is not indexed: ignored"),
        ("get_file", {"path": "src/gift.py:3-4"}, "Did you mean `shop/gift.py`?"),
        ("get_file", {"path": "shop/gift.py", "symbol": "Cart.net"}, "It is at shop/cart.py:8-9 Cart.net."),
        ("get_file", {"path": {"a": 1}}, '`path` must be a string or a list of strings, not {"a": 1}.'),
        ("get_file", {"path": "NEW", "line": "top"}, '`line` must be a whole number, not "top".'),
        ("find_symbol", {"quer": "a"}, "`query` is missing. Ignored `quer`. Did you mean `query`?"),
        ("find_symbols", {}, "Did you mean `find_symbol`"),
        ("analyze_dependencies", {"query": "Cart.total", "new_name": "net"}, "net"),
    ],
)
def test_says_how_to_mend_a_call(agent, tool, arguments, said):
    assert said in agent.error(tool, **arguments)


@pytest.mark.parametrize(
    "arguments",
    [{"query": "Cart.total"}, {"query": "shop/cart.py:total"}, {"name": "def total", "path": "shop/cart.py"}],
)
def test_a_symbol_comes_with_its_body_overrides_and_uses(agent, shop, arguments):
    assert below_heading(agent, shop, "find_symbol", {"include_body": True, **arguments}) == (
        "## definitions\nshop/cart.py:3-7 Cart.total\n"
        "3     def total(self, tax):\n4         net = self.net()\n"
        "5         return round(\n6             net * tax\n7         )\n"
        "## overrides\nshop/gift.py:3-4 Gift.total\n"
        "## references\nshop/gift.py:6: return cart.total(1)  # the total  [call in pay]"
    )


def test_plans_a_rename_and_lists_what_is_unused(agent):
    plan = agent.text("analyze_dependencies", query="Cart.total", new_name="gross")

    assert "whereat rename Cart.total gross | git apply" in plan
    assert "## edits\nshop/cart.py:3: def total(self, tax):\nshop/gift.py:3: def total" in plan
    assert "cart.total(1)  # the total  [column 17]" in plan
    assert "docs/total.md:2: The total has tax." in plan.partition("## Not changed in strings")[2]
    assert "[function forgotten]" in agent.text("analyze_dependencies", analysis="unused")


def test_with_no_arguments_a_diff_checks_my_edit(agent, shop):
    before = (shop.path / "shop/cart.py").read_text()
    shop.write({"shop/cart.py": before.replace("def net(self)", "def net(self, rate)")})
    try:
        assert "## broken\nshop/cart.py:4: net = self.net()" in agent.text("branch_diff")
    finally:
        shop.write({"shop/cart.py": before})
