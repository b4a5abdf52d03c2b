"""`diff`: which revisions it compares, and what it says of their symbols."""

import pytest

from tests.harness import Repo, split_files
from whereat.protocol.errors import WhereatError

SHOP = split_files("""
    #- tax.py
    LIMIT = 10

    def rate(country):
        base = 2
        return base * 3

    def exempt(item):
        return item.is_food

    class Table:
        def look_up(self, key):
            self.last = key
            return key

        def clear(self):
            pass
    #- cart.py
    from tax import exempt, rate, Table

    def total(table: Table):
        table.clear()
        [].clear()
        return rate("fr")  # exempt

    def free(item):
        return exempt(item)
    #- other.py
    def exempt(): ...
    exempt()
    #- tests/test_total.py
    from cart import total
    def test_total():
        total(None)
    #- tests/test_free.py
    from cart import free
    def test_free():
        free(None)
""")
EXEMPT = "def exempt(item):\n    return item.is_food\n"


@pytest.fixture
def shop(new_repo):
    return new_repo(SHOP)


def edited(repo, old, new, **others):
    assert old in SHOP["tax.py"]
    return repo.write(
        {"tax.py": SHOP["tax.py"].replace(old, new)} | {f"{k}.py": v for k, v in others.items()}
    )


def changes(answer):
    return {hit["id"]: hit["change"] for hit in answer["results"]}


def dangling(answer):
    return [(hit["path"], hit["line"], hit["missing"]) for hit in answer["dangling"]]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("base = 2", "base = 3", {"tax.py:rate": "body"}),
        ("rate(country)", "rate(country, year)", {"tax.py:rate": "signature"}),
        ("LIMIT = 10", "LIMIT = 11", {"tax.py:LIMIT": "body"}),
        ("return key", "return None", {"tax.py:Table.look_up": "body"}),
        ("self.last = key", "self.last = 1", {"tax.py:Table.look_up": "body", "tax.py:Table.last": "body"}),
        ("class Table:", "class Table(dict):", {"tax.py:Table": "signature"}),
        ("def exempt", "@cache\ndef exempt", {"tax.py:exempt": "body"}),
        ("LIMIT = 10", "LIMIT = 10\ndef new(): ...", {"tax.py:new": "added"}),
        ("LIMIT = 10", "\n\nimport os\nLIMIT = 10   \n", {}),
        ("\n", "\r\n", {}),
    ],
)
def test_says_how_each_symbol_changed(shop, old, new, expected):
    answer = edited(shop, old, new).call("diff")
    assert (changes(answer), answer["dangling"]) == (expected, [])


def test_reaches_only_the_tests_of_what_changed(shop):
    answer = edited(shop, "base = 2", "base = 3").call("diff")
    assert [(test["path"], test["via"]) for test in answer["tests"]] == [
        ("tests/test_total.py", ["tax.py:rate", "cart.py:total"])
    ]
    assert answer["files"] == [{"path": "tax.py", "change": "modified"}]


def test_a_removal_leaves_its_own_references_dangling(shop):
    answer = edited(shop, EXEMPT, "", late="from tax import exempt\n").call("diff")
    assert changes(answer) == {"tax.py:exempt": "removed"}
    assert [place[:2] for place in dangling(answer)] == [("cart.py", 1), ("cart.py", 9), ("late.py", 1)]
    assert "tests/test_free.py" in [test["path"] for test in answer["tests"]]


def test_a_field_that_is_now_unpacked_does_not_dangle(new_repo):
    text = "class A:\n    def set(self):\n        %s\n    def get(self):\n        return self.x\n"
    repo = new_repo({"a.py": text % "self.x = 1"})
    assert repo.write({"a.py": text % "self.x, self.y = 1, 2"}).call("diff")["dangling"] == []
    assert dangling(repo.write({"a.py": text % "pass"}).call("diff")) == [("a.py", 5, "a.py:A.x")]


def test_a_use_in_another_case_dangles_where_case_does_not_matter(new_repo):
    defining = {"a.sql": "CREATE TABLE users (id int);\n", "a.ps1": "function Get-Kiln { 1 }\n"}
    repo = new_repo(defining | {"b.sql": "SELECT 1 FROM USERS;\n", "b.ps1": "get-kiln\n"})
    answer = repo.write(dict.fromkeys(defining, "\n")).call("diff")
    assert dangling(answer) == [("b.ps1", 1, "a.ps1:Get-Kiln"), ("b.sql", 1, "a.sql:users")]


def test_a_renamed_method(shop):
    answer = edited(shop, "def clear", "def empty").call("diff")
    assert changes(answer) == {"tax.py:Table.clear": "removed", "tax.py:Table.empty": "added"}
    assert answer["results"][0]["renamed_to"] == "Table.empty"
    assert dangling(answer) == [("cart.py", 4, "tax.py:Table.clear")]


def test_a_move_dangles_until_it_is_passed_on(shop):
    answer = edited(shop, EXEMPT, "", rules=EXEMPT).call("diff")
    assert changes(answer) == {"rules.py:exempt": "moved"}
    assert answer["results"][0]["before"]["id"] == "tax.py:exempt"
    assert [place[:2] for place in dangling(answer)] == [("cart.py", 1), ("cart.py", 9)]
    assert edited(shop, EXEMPT, "from rules import exempt\n").call("diff")["dangling"] == []


def test_a_deleted_file_leaves_its_imports_dangling(new_repo):
    repo = new_repo({"setup.js": "console.log(1)\n", "main.js": 'import "./setup"\n'})
    assert dangling(repo.write({"setup.js": None}).call("diff")) == [("main.js", 1, "setup.js")]


def test_a_file_outside_a_sparse_checkout_is_not_removed(shop):
    shop.git("sparse-checkout", "set", "docs")
    assert not (shop.path / "tests").exists()
    assert shop.call("diff")["files"] == []


def test_overloads_are_told_apart(new_repo):
    methods = ["void f(int a) { a++; }", "void f(long a) { a--; }"]
    repo = new_repo({"A.java": "\n".join(["class A {", *methods, "}"])})
    repo.write({"A.java": "\n".join(["class A {", methods[1], "}"])})
    assert [(hit["change"], hit["line"]) for hit in repo.hits("diff")] == [("removed", 2)]


def test_starts_at_the_merge_base_unless_direct(shop):
    shop.git("switch", "-qc", "topic")
    shop.commit({"topic.py": "def mine(): ...\n"}).git("switch", "-q", "main")
    shop.commit({"main.py": "def theirs(): ...\n"}).git("switch", "-q", "topic")
    shop.write({"draft.py": "def unsaved(): ...\n"})
    answer = shop.call("diff")
    assert changes(answer) == {"topic.py:mine": "added", "draft.py:unsaved": "added"}
    assert answer["base"] == {"name": "main", "commit": shop.git("merge-base", "main", "topic")}
    assert changes(shop.call("diff", head="topic")) == {"topic.py:mine": "added"}
    assert changes(shop.call("diff", base="main", branch="topic", direct=True)) == {
        "topic.py:mine": "added",
        "main.py:theirs": "removed",
    }


def test_the_default_base_is_the_remotes(shop, tmp_path):
    shop.git("clone", "-q", shop.path, tmp_path / "clone")
    answer = Repo(tmp_path / "clone", shop.daemon).commit({"new.py": "def unpushed(): ...\n"}).call("diff")
    assert (answer["base"]["name"], changes(answer)) == ("origin/main", {"new.py:unpushed": "added"})


def test_before_the_first_commit_all_is_new(repo):
    assert changes(repo.write({"a.py": "def f(): ...\n"}).call("diff")) == {"a.py:f": "added"}


def test_revisions_that_cannot_be_compared(shop):
    shop.git("switch", "-q", "--orphan", "alone")
    shop.commit({"a.py": ""})
    for params, code in [({}, "not_found"), ({"base": "--nothing"}, "unknown_branch")]:
        with pytest.raises(WhereatError) as caught:
            shop.call("diff", **params)
        assert (caught.value.code, bool(caught.value.hint)) == (code, True)


def test_the_command(shop):
    assert shop.run("diff").returncode == 1
    edited(shop, "def clear", "def empty")
    assert shop.run("diff").stdout.splitlines()[:3] == [
        "tax.py:15:9: removed: def clear(self):",
        "tax.py:15:9: added: def empty(self):",
        "cart.py:4:11: dangling: table.clear()",
    ]
    assert "method Table.clear  now Table.empty?" in shop.run("diff", "--format", "tree").stdout
    assert '["removed: tax.py:Table.clear"]' in shop.run("diff", "--format", "mermaid").stdout
    assert shop.run("diff", "--tests").stdout == "tests/test_total.py\n"
