"""The methods `definition`, `references` and `hierarchy`."""

import pytest

from whereat.protocol.errors import WhereatError

SHOP = """
    #- shop/base.py
    class Model:
        def save(self):
            self.check()
            self.check()
            print(log())
        def check(self): ...
    def log(): ...
    #- shop/order.py
    from shop.base import Model
    class Order(Model):
        def check(self): ...
    class Rush(Order):
        def check(self): ...
    Order().save()
    #- a/tests/test_log.py
    def log(): ...
    log()
    #- README.md
    # log
    # Setting up
"""


@pytest.fixture
def shop(repo):
    return repo.write(SHOP)


def names(hits):
    return [".".join(filter(None, [hit["container"], hit["name"]])) for hit in hits]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("check", ["Model.check", "Order.check", "Rush.check"]),
        ("Order.check", ["Order.check"]),
        ("Order::check()", ["Order.check"]),
        ("shop.order.Rush.check", ["Rush.check"]),
        ("shop.Order", ["Order"]),
        ("Rush.save", ["Model.save"]),
        ("Setting up", ["Setting up"]),
        ("Other.check", []),
        ("...", []),
    ],
)
def test_definition_by_name(shop, name, expected):
    assert names(shop.hits("definition", name=name)) == expected


def test_a_package_qualifies_its_own_names(repo):
    repo.write(
        {"tax/__init__.py": "def rate(): ...\n", "tax/old.py": "class Old:\n    def rate(self): ...\n"}
    )
    assert repo.paths("definition", name="tax.rate") == ["tax/__init__.py"]


def test_a_name_covers_all_its_definitions_source_first(shop):
    assert shop.paths("definition", name="log") == ["shop/base.py", "a/tests/test_log.py"]
    assert shop.paths("references", name="log") == ["a/tests/test_log.py", "shop/base.py"]


def test_the_definition_is_included_on_request(shop):
    hits = shop.hits("references", name="Model", include_definition=True)
    assert [hit["role"] for hit in hits] == ["definition", "import", "inherit"]


def test_says_how_many_less_certain_references_it_left_out(shop):
    found = shop.call("references", name="Order.check")
    assert (found["total"], found["less_certain"]) == (0, 2)


def test_a_call_of_a_class_is_a_call_of_its_constructor(repo):
    repo.write({"a.py": "class A:\n    def __init__(self): ...\ndef make(): return A()\n"})
    assert names(repo.hits("hierarchy", name="A.__init__", direction="callers")) == ["make"]


def test_the_definition_of_a_module_is_its_file(shop):
    [hit] = shop.hits("definition", path="shop/order.py", line=1, column=12)
    assert (hit["path"], hit["kind"]) == ("shop/base.py", "module")


@pytest.mark.parametrize(
    ("name", "direction", "expected"),
    [
        ("Model.check", "callers", ["Model.save"]),
        ("Rush.check", "callers", ["Model.save"]),
        ("save", "callers", ["shop/order.py"]),
        ("save", "callees", ["Model.check", "log"]),
        ("Rush", "supertypes", ["Order"]),
        ("Model", "subtypes", ["Order"]),
        ("Model", "implementations", ["Order", "Rush"]),
        ("Model.check", "implementations", ["Order.check", "Rush.check"]),
        ("Model.check", "overrides", ["Order.check", "Rush.check"]),
        ("log", "subtypes", []),
    ],
)
def test_hierarchy(shop, name, direction, expected):
    assert names(shop.hits("hierarchy", name=name, direction=direction)) == expected


def test_a_caller_lists_its_calls(shop):
    [caller] = shop.hits("hierarchy", name="Model.check", direction="callers")
    assert [(site["line"], site["column"]) for site in caller["sites"]] == [(3, 14), (4, 14)]


def test_answers_about_another_branch(shop):
    shop.commit().write({"shop/order.py": None})
    assert shop.paths("references", name="save") == []
    assert shop.paths("references", name="save", branch="main") == ["shop/order.py"]


@pytest.mark.parametrize("place", [("shop/base.py", 2, 1), ("shop/base.py", 1, 500), ("README.md", 1, 3)])
def test_a_place_with_no_name_finds_nothing(shop, place):
    assert shop.hits("references", **dict(zip(("path", "line", "column"), place, strict=True))) == []


@pytest.mark.parametrize(
    ("params", "code"),
    [
        ({}, "bad_request"),
        ({"name": " "}, "bad_request"),
        ({"path": "shop/base.py", "line": 1}, "bad_request"),
        ({"name": "log", "path": "shop/base.py", "line": 1, "column": 1}, "bad_request"),
        ({"path": "shop/base.py", "line": 99, "column": 1}, "bad_request"),
        ({"name": "log", "min_certainty": "sure"}, "bad_request"),
        ({"path": "missing.py", "line": 1, "column": 1}, "not_found"),
    ],
)
def test_a_bad_question_gets_a_remedy(shop, params, code):
    with pytest.raises(WhereatError) as raised:
        shop.call("references", **params)
    assert (raised.value.code, bool(raised.value.hint)) == (code, True)


def test_a_symbols_id_names_it_apart_from_its_homonyms(repo):
    repo.write({"a/one.py": "def go(): ...\ngo()\n", "a/two.py": "def go(): ...\n\ngo()\n"})

    assert [hit["line"] for hit in repo.hits("references", name="a/two.py:go")] == [3]
    assert repo.paths("definition", name="a/one.py:1") == ["a/one.py"]
    assert repo.daemon.run("refs", "two.py:go", cwd=repo.path / "a").stdout.startswith("two.py:3:")
