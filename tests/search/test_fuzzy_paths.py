"""`files`: which paths a query finds, and in what order."""

import os
import random
import unicodedata

import pytest

from tests.harness import Repo

PATHS = """
    a/very/deep/folder/cart.py shop/cart.py shop/cart.pyi shop/carton.py shop/cart/view.py tests/cart.py
    shop/Cart.py shop/my_cart.py web/UserProfileCard.tsx web/superpack.ts web/[id]/page.ts docs/Größe.md
    docs/İzmir.md docs/说明.md c/a/r/t.py Makefile tools/Makefile Makefile.in
""".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def tree(tmp_path_factory, daemon):
    return Repo(tmp_path_factory.mktemp("tree"), daemon).init().commit(dict.fromkeys(PATHS, "x\n"))


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("cart.py", "shop/cart.py a/very/deep/folder/cart.py tests/cart.py shop/Cart.py shop/cart.pyi"),
        ("Cart.py", "shop/Cart.py shop/cart.py"),
        ("./tests/cart.py", "tests/cart.py"),
        ("Makefile", "Makefile tools/Makefile Makefile.in"),
        ("upc", "web/UserProfileCard.tsx web/superpack.ts"),
        ("view cart", "shop/cart/view.py"),
        ("[id]", "web/[id]/page.ts"),
        (unicodedata.normalize("NFD", "GRÖ"), "docs/Größe.md"),
        ("izmir", "docs/İzmir.md"),
        ("明", "docs/说明.md"),
    ],
)
def test_ranks_first(tree, query, first):
    assert tree.paths("files", query=query)[: len(first.split())] == first.split()


def test_finds_just_the_paths_that_hold_the_characters_in_order(tree):
    def holds(path, word):
        rest = iter("/" + path.replace("İ", "i").lower())
        return all(character in rest for character in word)

    draw = random.Random(1)
    for _ in range(200):
        words = [
            "".join(draw.choices("cartpye/.sö", k=draw.randint(1, 4))) for _ in range(draw.randint(1, 2))
        ]
        if not words[0].startswith("./"):
            expected = {path for path in PATHS if all(holds(path, word) for word in words)}
            assert set(tree.paths("files", query=" ".join(words))) == expected, words


@pytest.mark.parametrize("query", ["\0", "y\0", "(", "\\", "😀", "ab" * 5000], ids=range(6))
def test_odd_queries_find_nothing(tree, query):
    assert tree.paths("files", query=query) == []


def test_filters_come_before_the_page(tree):
    assert tree.paths("files", query="cart.py", path=["tests/**"], limit=1) == ["tests/cart.py"]
    assert tree.paths("files", language="ts", offset=1) == ["web/[id]/page.ts", "web/superpack.ts"]
    assert tree.call("files", query="cart", limit=2)["truncated"]


def test_follows_the_disk_and_reads_any_revision(repo):
    assert repo.paths("files", query="name") == []
    repo.commit({"old_name.py": "", "empty/name": ""})
    repo.write({"old_name.py": None, os.fsdecode(b"n\xe9w_name.py"): "x\n"})

    assert repo.paths("files", query="name") == ["empty/name", "n\ufffdw_name.py"]
    assert repo.paths("files", query="name", branch="HEAD") == ["empty/name", "old_name.py"]
    assert repo.paths("files", query="nšme", branch="HEAD") == []
