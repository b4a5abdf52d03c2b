"""Docs in the graph: links, mentions, and the pages that `diff` names."""

import pytest

from tests.harness import split_files
from tests.lsp.editor import Editor
from tests.search.views import view_of
from whereat.graph.diff import diff
from whereat.graph.reach import reach
from whereat.protocol.requests.graph import DependenciesRequest, ImpactRequest

SHOP = split_files("""
    #- shop/tax.py
    def rate(country):
        return 2

    def exempt(item):
        return item
    #- shop/cart.py
    from shop.tax import rate

    class Cart:
        name = "cart"
        def __init__(self): ...
        def total(self):
            return rate("fr")
    #- shop/invoice.py
    class Invoice:
        def total(self): ...
    #- tests/test_tax.py
    from shop.tax import rate
    def test_rate():
        rate(1)
    #- docs/tax.md
    # Tax
    Call `rate("fr")`, or `exempt`, from [the module](../shop/tax.py).
    Then `shop.tax.rate` again, and [the cart](cart.md).
    #- docs/cart.md
    A `Cart` has a `total()`. See [[Tax]].
    #- docs/vague.md
    Some `total()` has a `name`. See [tax](tax.md).
    #- README.md
    Start [here](docs/vague.md).
""")


def reached(files, target, request=DependenciesRequest, **params):
    view = view_of(split_files(files) if isinstance(files, str) else files)
    return list(reach(view, request(target=target, **params), lambda: None).hits())


def ids(*arguments, **params):
    return [hit["id"] for hit in reached(*arguments, **params)]


def outdated(edits, files=SHOP):
    after = {path: text for path, text in (files | edits).items() if text is not None}
    old = view_of(files)
    found = diff(old, view_of(after, old.layers[0].store), 1, lambda: None)
    return [(hit["path"], hit["line"], hit["change"], hit["name"]) for hit in found.doc_hits()]


@pytest.mark.parametrize(
    ("target", "page", "text"),
    [
        ("docs/glazes.md", "docs/firing.md", "First read [about glazes](glazes.md)."),
        ("notes/Glazes.md", "daily/Firing.md", "First read [[Glazes]]."),
    ],
)
def test_deps_gives_backlinks(new_repo, target, page, text):
    repo = new_repo({target: "# Glazes\n", page: f"# Firing\n\n{text}\n"})
    assert repo.run("deps", target, "--direction", "in").stdout.startswith(f"{page}:3:")
    repo.write({page: "# Firing\n", "other.md": "[[glazes]]\n"})
    assert repo.paths("dependencies", target=target, direction="in") == ["other.md"]
    assert repo.paths("dependencies", target=target, direction="in", branch="main") == [page]


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ('[a](kiln.md#heat "Title")', "docs/kiln.md"),
        ("[`a`](./kiln.md?plain=1)", "docs/kiln.md"),
        ("[a](<Raw clay.md>)", "docs/Raw clay.md"),
        ("[a](Raw%20clay.md)", "docs/Raw clay.md"),
        ("[a][1]\n\n[1]: ../README.md", "README.md"),
        ("[a](/README.md)", "README.md"),
        ("[a](..)", "README.md"),
        ("[a](guide/)", "docs/guide/index.md"),
        ("[a](kiln.html)", "docs/kiln.md"),
        ("[a](../kiln/)", "docs/kiln.md"),
        ("[a](/guide/)", "docs/guide/index.md"),
        ('<a href="kiln.md">a</a>', "docs/kiln.md"),
        ("[[raw clay#Drying|clay]]", "docs/Raw clay.md"),
        ("| ![[Kiln\\|the kiln]] |", "docs/kiln.md"),
        ("[[old/Kiln]]", "notes/old/kiln.md"),
        ("[[Cafe\u0301]]", "notes/Café.md"),
        ('---\nup: "[[Kiln]]"\n---', "docs/kiln.md"),
        ("{doc}`The kiln <kiln>`", "docs/kiln.md"),
        ("See `src/fire.py:10`.", "src/fire.py"),
        ("A stray ` and\n\n[a](kiln.md) `", "docs/kiln.md"),
        ("- ```\n  [a](../README.md)\n  ```\n[a](kiln.md)", "docs/kiln.md"),
        ("````md\n```\n[[Kiln]]\n```\n````", None),
        ("`[[Kiln]]` ``[a](kiln.md)`` \\[[Kiln]] <!-- [a](kiln.md) -->", None),
        ("[a](https://example.com/kiln.md) [b](#kiln) [c](page.md) [d](gone.md) [e](../../kiln.md)", None),
        ("Your `fire.py`.\n[^1]: kiln.md", None),
    ],
)
def test_markdown_links(text, target):
    paths = "README.md|docs/kiln.md|docs/Raw clay.md|docs/guide/index.md|notes/old/kiln.md|notes/Café.md"
    files = dict.fromkeys([*paths.split("|"), "src/fire.py"], "\n") | {"docs/page.md": text}
    assert ids(files, "docs/page.md") == ([target] if target else [])


def test_sphinx_links():
    text = """
        #- docs/topics/page.txt
        See :doc:`/ref/kiln`, :doc:`the clay
        <clay>`, :ref:`Heat  Limits`, :mod:`pottery.fire` and `this <../../NEWS.rst>`_.

        .. toctree::
           :maxdepth: 1

           Glazes <glazes>
           old/*

        unlisted

        .. literalinclude:: ../../demo.py
        #- docs/ref/heat.txt
        .. _heat limits:
    """
    others = "docs/ref/kiln.txt docs/topics/clay.txt pottery/fire/__init__.py NEWS.rst docs/topics/glazes.txt"
    others += " docs/topics/old/a.txt demo.py docs/topics/unlisted.txt"
    hits = reached(split_files(text) | dict.fromkeys(others.split(), "\n"), "docs/topics/page.txt")
    assert [(hit["path"].rpartition("/")[2], hit["site"]["line"]) for hit in hits] == [
        *(("kiln.txt", 1), ("clay.txt", 2), ("heat.txt", 2), ("__init__.py", 2), ("NEWS.rst", 2)),
        *(("glazes.txt", 7), ("a.txt", 8), ("demo.py", 12)),
    ]


@pytest.mark.parametrize(
    ("page", "text", "meant"),
    [
        ("a.md", "`Cart.total()` `shop.tax.rate`", ["Cart.total resolved", "rate resolved"]),
        ("a.md", "`Invoice#total`", ["Invoice.total resolved"]),
        ("a.md", "`self.cart.total()` `exempt`", ["Cart.total likely", "exempt likely"]),
        ("a.md", "`total` of an `Invoice`", ["Invoice.total likely", "Invoice likely"]),
        ("a.md", "::: shop.cart.Cart", ["Cart resolved"]),
        ("a.md", "`total()` `name` `other.rate` `test_rate` rate\n```\n`rate`\n```", []),
        ("a.rst", ":py:meth:`~shop.cart.Cart.total` ``rate``", ["Cart.total resolved", "rate likely"]),
        ("a.rst", ":func:`the rate <.rate>` :term:`exempt`", ["rate likely"]),
        (
            "a.rst",
            ".. class:: Invoice\n\n   .. method:: total()",
            ["Invoice likely", "Invoice.total resolved"],
        ),
        ("a.rst", ".. module:: shop.tax\n.. autofunction:: rate", ["shop/tax.py likely", "rate resolved"]),
    ],
)
def test_mentions(page, text, meant):
    hits = reached(SHOP | {page: text}, page)
    assert [f"{hit['id'].rpartition(':')[2]} {hit['certainty']}" for hit in hits] == meant


def test_pages_come_after_code_and_end_the_walk():
    hits = reached(SHOP, "rate", direction="in", depth=3)
    assert [(hit["id"], hit["relation"]) for hit in hits][2:] == [("docs/tax.md", "mention")]
    assert (hits[2]["site"]["line"], hits[2]["site"]["column"], hits[2]["site_count"]) == (2, 7, 2)
    assert ids(SHOP, "shop/tax.py", direction="in", depth=3)[2:] == ["docs/tax.md"]
    assert ids(SHOP, "docs/tax.md", direction="in", depth=2) == ["docs/cart.md", "docs/vague.md", "README.md"]
    assert ids(SHOP | {"a.md": "[a](shop/cart.py)"}, "a.md", depth=3) == ["shop/cart.py"]


def test_an_ambiguous_name_is_left_out_and_counted():
    assert ids(SHOP, "Cart.total", direction="in") == ["docs/cart.md"]
    assert ids(SHOP, "Cart.total", direction="in", min_certainty="name_only")[1:] == ["docs/vague.md"]
    request = DependenciesRequest(target="Cart.total", direction="in")
    assert reach(view_of(SHOP), request, lambda: None).less_certain == 1


def test_questions_about_code_get_no_pages(new_repo):
    for target in ("rate", "shop/tax.py"):
        assert not [each for each in ids(SHOP, target, ImpactRequest) if each.endswith(".md")]
    assert ids(SHOP, "shop/tax.py", direction="importers") == ["shop/cart.py", "tests/test_tax.py"]
    assert ids(SHOP, "docs/tax.md", ImpactRequest) == ["docs/cart.md", "docs/vague.md"]
    repo = new_repo(SHOP)
    assert repo.call("impact", target="docs/tax.md")["tests"] == repo.hits("cycles") == []
    assert not [path for path in repo.paths("importance") if path.endswith(".md")]


def test_diff_names_each_mention_of_what_is_gone_and_one_of_a_changed_body():
    assert outdated({"shop/tax.py": "def exempt(item):\n    return None\n"}) == [
        ("docs/tax.md", 2, "removed", "rate"),
        ("docs/tax.md", 3, "removed", "rate"),
        ("docs/tax.md", 2, "body", "exempt"),
        ("docs/tax.md", 2, "modified", "shop/tax.py"),
    ]
    assert (
        outdated({"shop/tax.py": "def exempt(item):\n    return item\n", "docs/tax.md": "`exempt`\n"}) == []
    )


def test_diff_takes_a_constructor_for_its_type_and_leaves_a_namesake():
    edits = {"shop/cart.py": SHOP["shop/cart.py"].replace("__init__(self)", "__init__(self, owner)")}
    assert outdated(edits | {"shop/invoice.py": "class Invoice:\n"}) == [
        ("docs/cart.md", 1, "signature", "Cart")
    ]


def test_diff_names_the_links_that_a_move_has_broken():
    assert outdated({"docs/tax.md": None, "docs/old/tax.md": "# Tax\n"}) == [
        ("docs/vague.md", 1, "removed", "docs/tax.md")
    ]


def test_the_command_and_an_editor_list_the_docs(new_repo):
    repo = new_repo(SHOP).write({"shop/tax.py": SHOP["shop/tax.py"].replace("exempt", "is_free")})
    assert "docs/tax.md:2:24: doc (removed: exempt, likely): Call" in repo.run("diff").stdout
    tree = repo.run("diff", "--format", "tree").stdout
    assert "Docs that mention what changed\n  docs/tax.md:2  removed: exempt, likely\n" in tree
    with Editor(repo.daemon, repo.path) as editor:
        notes = [(hit["path"], hit["note"]) for hit in editor.request("whereat/branchImpact")["results"]]
    assert ("docs/tax.md", "doc, removed: exempt, likely") in notes


@pytest.mark.parametrize(
    ("path", "code", "name"),
    [("a.ps1", "function Get-Kiln { 1 }\n", "Get-Kiln"), ("a.R", "fire.kiln <- function() 1\n", "fire.kiln")],
)
def test_a_mentioned_name_may_hold_a_hyphen_or_a_dot(path, code, name):
    files = {path: code, "a.md": f"Call `{name}`.\n"}
    assert ids(files, "a.md") == [f"{path}:{name}"]
    assert outdated({path: "\n"}, files) == [("a.md", 1, "removed", name)]
