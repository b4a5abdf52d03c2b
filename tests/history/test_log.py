"""`log` of a symbol, a file or some lines, and of what is gone."""

import os

import pytest

from tests.history.conftest import FIRST_TIME
from whereat.protocol.errors import WhereatError


def cart(name="total", holder="Cart", parameters="self", factor="1", above="", below=""):
    return (
        f"{above}class {holder}:\n"
        "    def empty(self):\n        self.items.clear()\n\n"
        f"    def {name}({parameters}):\n"
        "        prices = [item.price for item in self.items]\n"
        "        taxes = [item.tax for item in self.items]\n"
        f"        return (sum(prices) + sum(taxes)) * {factor}\n{below}"
    )


def test_a_method_is_followed_through_edits_renames_and_moves(story):
    story.tell(
        ("start", {"shop.py": "class Cart:\n    def empty(self):\n        self.items.clear()\n"}),
        ("add", {"shop.py": cart("amount")}),
        ("elsewhere", {"shop.py": cart("amount", above="import os\n\n\n")}),
        ("body", {"shop.py": cart("amount", factor="2")}),
        ("signature", {"shop.py": cart("amount", parameters="self, tip", factor="2")}),
        ("rename", {"shop.py": cart(parameters="self, tip", factor="2")}),
        ("split", {"shop.py": "x = 1\n", "cart.py": cart(parameters="self, tip", factor="3")}),
        ("class", {"cart.py": cart(holder="Basket", parameters="self, tip", factor="3")}),
        ("after", {"cart.py": cart(holder="Basket", parameters="self, tip", factor="3", below="y = 2\n")}),
    )

    answer = story.call("log", target="Basket.total")

    assert [(h["subject"], h["change"], h["path"], h["line"], h["name"]) for h in answer["results"]] == [
        ("class", "moved", "cart.py", 5, "total"),
        ("split", "moved", "cart.py", 5, "total"),
        ("rename", "renamed", "shop.py", 5, "total"),
        ("signature", "signature", "shop.py", 5, "amount"),
        ("body", "body", "shop.py", 5, "amount"),
        ("add", "added", "shop.py", 5, "amount"),
    ]
    oldest, split = answer["results"][-1], answer["results"][1]
    assert (oldest["commit"], oldest["author"], oldest["time"]) == (
        story.id_of("add"),
        "test",
        FIRST_TIME + 60,
    )
    assert (split["before"]["path"], split["parent"]) == ("shop.py", story.id_of("rename"))
    assert (answer["targets"], answer["truncated"], answer["ends"]) == (["cart.py:Basket.total"], False, [])
    for offset in (0, 2, 4):
        page = story.call("log", target="cart.py:6:3", limit=2, offset=offset)
        assert (page["results"], page["truncated"]) == (answer["results"][offset : offset + 2], offset < 4)


@pytest.mark.parametrize(
    ("path", "old", "new", "change"),
    [
        (
            "a.py",
            "def f(a):\n  return g('x', a), 1\n",
            'def f(\n    a,\n):\n    return (g("x", a), 1)\n',
            "layout",
        ),
        (
            "a.py",
            "def f(a):\n    return a + \\\n  1\n",
            "def f(a):\n    return (\n  a + 1\n    )\n",
            "layout",
        ),
        ("a.js", "function f(a) { return 'it\\'s' }\n", 'function f(a) {\n  return "it\'s";\n}\n', "layout"),
        ("a.c", "int f(int a) { return a; }\n", "int\nf(int a)\n{\n\treturn (a);\n}\n", "layout"),
        ("a.py", "def f(a):\n  if a:\n    g()\n  h()\n", "def f(a):\n  if a:\n    g()\n    h()\n", "body"),
        ("a.py", "def f(a):\n  return (a + 1) * 2\n", "def f(a):\n  return a + 1 * 2\n", "body"),
        ("a.py", "def f(a):\n  return a\n", "def f(a):\n  return a()\n", "body"),
        ("a.py", "def f(a):\n  return (a)\n", "def f(a):\n  return (a,)\n", "body"),
        ("a.py", "def f(a):\n  return 'a b'\n", "def f(a):\n  return 'ab'\n", "body"),
        (
            "a.php",
            "<?php\nfunction f($a) { return '$a'; }\n",
            '<?php\nfunction f($a) { return "$a"; }\n',
            "body",
        ),
        ("a.py", "def f(a):\n  g()\n  h()\n", "def f(a):\n  g()\n", "body"),
        ("a.py", "x = 1\n@cached\ndef f(a): g()\n", "x = 1\ndef f(a): g()\n", "body"),
        ("a.py", "@cached\ndef f(a): g()\n", "def f(a): g()\n", "body"),
    ],
)
def test_layout_is_told_from_meaning(story, path, old, new, change):
    story.tell(("old", {path: old}), ("new", {path: new}))

    assert story.changes("f", layout=True) == [("new", change), ("old", "added")]
    assert story.subjects(target="f") == (["old"] if change == "layout" else ["new", "old"])


def test_a_method_that_a_new_header_puts_in_another_class_has_moved(story):
    methods = "".join(f"    def {name}(self):\n        return self.{name}_of(1)\n" for name in "abcd")
    split = methods.replace("    def b", "class Other:\n    def b")
    story.tell(("one", {"a.py": "class One:\n" + methods}), ("two", {"a.py": "class One:\n" + split}))

    assert story.changes("Other.c") == [("two", "moved"), ("one", "added")]


def test_overloads_keep_their_own_histories(story):
    getter = "class A:\n    @property\n    def x(self):\n        return self._x\n"
    setter = "\n    @x.setter\n    def x(self, value):\n        self._x = value\n"
    story.tell(("get", {"a.py": getter}), ("set", {"a.py": getter + setter}))

    assert story.changes("a.py:3") == [("get", "added")]
    assert story.changes("a.py:7") == [("set", "added")]
    assert story.changes("A.x") == [("set", "added"), ("get", "added")]


def test_a_copy_is_new_code(story):
    story.tell(("one", {"a.py": cart()}), ("two", {"a.py": cart(factor="2"), "b.py": cart()}))

    assert story.changes("b.py:Cart.total") == [("two", "added")]


def test_a_revert_leads_on_to_the_earlier_life(story):
    bare = "class Cart:\n    def empty(self):\n        self.items.clear()\n"
    story.tell(("add", {"a.py": cart()}), ("drop", {"a.py": bare}), ("other", {"a.py": bare + "x = 1\n"}))
    story.tell(("revert", {"a.py": cart()}))

    assert story.changes("total") == [("revert", "added"), ("drop", "removed"), ("add", "added")]


def test_the_patch_is_the_symbols_alone_with_the_files_line_numbers(story):
    story.tell(("one", {"a.py": cart()}), ("two", {"a.py": cart(factor="2", above="import os\n")}))

    newest, oldest = story.hits("log", target="total", patch=True)

    assert newest["patch"].split("\n")[0] == "@@ -5,4 +6,4 @@"
    assert [line for line in newest["patch"].split("\n") if line.startswith(("+", "-"))] == [
        "-        return (sum(prices) + sum(taxes)) * 1",
        "+        return (sum(prices) + sum(taxes)) * 2",
    ]
    assert newest["before"]["text"] == oldest["text"] == "\n".join(cart().split("\n")[4:8])


def test_merges_lead_to_the_commits_that_made_the_changes(story):
    long = cart().replace("        taxes", "        a = 1\n        b = 2\n        c = 3\n        taxes")
    story.tell(("start", {"a.py": long}))
    story.git("switch", "-c", "side")
    story.tell(("side", {"a.py": long.replace("* 1", "* 2")}))
    story.git("switch", "main")
    story.tell(("move", {"a.py": None, "b.py": long.replace("item.price", "item.cost")}))
    story.git("merge", "side", "-m", "clean merge")
    story.git("switch", "-c", "late")
    story.tell(("late", {"c.txt": "c"}))
    story.git("switch", "main")
    story.git("merge", "late", "--no-ff", "--no-commit")
    story.tell(("evil merge", {"b.py": (story.path / "b.py").read_text().replace("b = 2", "b = 9")}))

    assert story.subjects(target="total") == ["evil merge", "move", "side", "start"]
    assert story.subjects(target="b.py") == ["evil merge", "move", "side", "start"]
    assert story.subjects(target="total", branch="side") == ["side", "start"]


def test_a_file_is_followed_through_renames(story):
    picture = b"\0\1\2" * 9
    story.tell(
        ("add", {"old.py": cart(), "a.png": picture}),
        ("format", {"old.py": cart().replace(" = ", "=")}),
        ("rename", {"old.py": None, "src/new.py": cart(factor="2"), "a.png": None, "b.png": picture}),
        ("edit", {"src/new.py": cart(factor="3"), "b.png": picture * 2}),
    )

    assert story.changes("src/new.py") == [("edit", "modified"), ("rename", "renamed"), ("add", "added")]
    assert story.changes("b.png", patch=True) == story.changes("new.py") == story.changes("src/new.py")
    assert ("format", "layout") in story.changes("src/new.py", layout=True)
    assert story.subjects(target="src") == ["edit", "rename"]
    assert story.subjects(target=".") == ["edit", "rename", "format", "add"]


def test_lines_are_followed_through_shifts_and_moves(story):
    text, others = "The first line of the note.\nIts second line.\n", "".join(f"{n}\n" for n in range(9))
    story.tell(
        ("write", {"a.txt": others + text}),
        ("shift", {"a.txt": "top\n" + others + text + "end\n"}),
        ("edit", {"a.txt": "top\n" + others + (text := text.replace("Its", "A")) + "end\n", "b.txt": "b\n"}),
        ("move", {"a.txt": "top\n" + others + "end\n", "b.txt": "b\n" + text}),
    )

    assert [
        (h["subject"], h["change"], h["path"], h["span"]) for h in story.hits("log", target="b.txt:2-3")
    ] == [
        ("move", "moved", "b.txt", [2, 3]),
        ("edit", "modified", "a.txt", [11, 12]),
        ("write", "added", "a.txt", [10, 11]),
    ]
    assert story.subjects(target="b.txt:2") == ["move", "write"]


def test_edits_that_are_not_committed_are_looked_through(story):
    story.tell(("one", {"a.py": cart()}), ("two", {"a.py": cart(factor="2")}))
    story.write({"a.py": None, "b.py": cart("amount", factor="2", above="def new(): ...\n")})

    for target, uncommitted in {
        "amount": "renamed",
        "total": "removed",
        "b.py": "renamed",
        "b.py:9-9": "moved",
    }.items():
        answer = story.call("log", target=target)
        assert ([hit["subject"] for hit in answer["results"]], answer["uncommitted"]) == (
            ["two", "one"],
            uncommitted,
        )
    assert story.call("log", target="new").items() >= {"results": [], "uncommitted": "added"}.items()


@pytest.mark.parametrize(
    "saved", [("\r\n", "utf-8-sig"), ("\r", "utf-8"), ("\n", "utf-16"), ("\n", "latin-1")]
)
def test_how_a_file_is_saved_makes_no_difference(story, saved):
    path, note = os.fsdecode(b"caf\xe9 [1].py"), "# Les prix élevés, à côté du café préféré.\n"
    versions = [cart(above=note), cart(above=note, factor="2"), cart(above=note + "x = 1\n", factor="2")]
    story.tell(
        *((f"v{n}", {path: text.replace("\n", saved[0]).encode(saved[1])}) for n, text in enumerate(versions))
    )

    hits = story.hits("log", target="total")

    assert [(h["subject"], h["line"], h["path_bytes"]) for h in hits] == [
        (v, 6, os.fsencode(path)) for v in ("v1", "v0")
    ]
    blamed = story.hits("blame", path=path, line=9, end_line=10)
    assert [(hit["line"], hit["subject"], hit["source"]["line"]) for hit in blamed] == [
        (9, "v0", 8),
        (10, "v1", 9),
    ]


def test_a_name_that_is_gone_gives_its_removal_and_its_last_text(story):
    bare = "class Cart:\n    def empty(self):\n        self.items.clear()\n"
    story.tell(("add", {"a.py": cart()}), ("edit", {"a.py": cart(factor="2"), "b.py": "cart.total()\n"}))
    story.tell(("drop", {"a.py": bare}), ("drop the call", {"b.py": ""}))

    for target in ("total", "Cart.total", "a.py:Cart.total", "a.Cart.total"):
        answer = story.call("log", target=target)
        assert [(h["subject"], h["change"]) for h in answer["results"]] == [
            ("drop", "removed"),
            ("edit", "body"),
            ("add", "added"),
        ]
        assert answer["gone"]
        assert answer["results"][0]["text"] == "\n".join(cart(factor="2").split("\n")[4:8])


def test_a_name_that_is_gone_says_what_it_became(story):
    story.tell(("add", {"a.py": cart("amount")}), ("rename", {"a.py": cart()}))
    story.tell(
        ("class", {"a.py": cart(holder="Basket")}), ("file", {"a.py": None, "z/b.py": cart(holder="Basket")})
    )
    story.tell(("drop", {"z/b.py": None}))

    firsts = [story.hits("log", target=target)[0] for target in ("amount", "Cart.total", "a.py", "b.py")]

    assert [(hit["subject"], hit["change"], hit.get("renamed_to")) for hit in firsts] == [
        ("rename", "renamed", "Cart.total"),
        ("class", "moved", "Basket.total"),
        ("file", "renamed", "z/b.py"),
        ("drop", "removed", None),
    ]
    assert story.subjects(target=f"{story.path}/z") == ["drop", "file"]


def test_filters_come_before_the_cut_off(story):
    story.tell(*((f"v{n}", {"a.py": cart(factor=n)}) for n in range(3)))
    story.git("commit", "--amend", "-m", "v2", "--author", "Zoë Quill <zq@example.com>")
    story.tell(*((f"v{n}", {"a.py": cart(factor=n)}) for n in range(3, 6)))

    assert story.subjects(target="total", author="ZOE", limit=1) == ["v2"]
    assert story.subjects(target="total", since=FIRST_TIME + 5 * 60) == ["v5", "v4"]
    assert story.subjects(target="total", path=["*.js"]) == []


def test_rewriting_history_leaves_nothing_stale(story):
    story.tell(("one", {"a.py": cart()}), ("two", {"a.py": cart(factor="2")}))
    assert story.subjects(target="total") == story.subjects() == ["two", "one"]

    story.git("commit", "--amend", "-m", "again")
    assert story.subjects(target="total") == story.subjects() == ["again", "one"]
    assert story.subjects(query="two") == []

    story.git("reset", "--hard", "HEAD~")
    story.git("reflog", "expire", "--expire=now", "--all")
    story.git("gc", "--prune=now")
    story.tell(("three", {"a.py": cart(factor="3")}))
    assert story.subjects(target="total") == story.subjects() == ["three", "one"]


def test_each_commit_has_the_first_tag_that_contains_it(story):
    story.tell(("one", {"a.py": cart()}), ("two", {"a.py": cart(factor="2")}))
    story.git("switch", "-c", "stable")
    story.tell(("release", {"version": "1"}))
    story.git("tag", "-a", "-m", "a release", "v1.0")
    story.git("tag", "v1.0rc1")
    story.git("tag", "a-tree", "HEAD^{tree}")
    story.git("switch", "main")
    story.tell(("three", {"a.py": cart(factor="3")}))

    def tags():
        return [hit["tag"] for hit in story.hits("log", target="total")]

    assert tags() == [None, "v1.0", "v1.0"]
    story.git("tag", "v2.0")
    story.git("tag", "v0.1", "HEAD~2")
    assert tags() == ["v2.0", "v1.0", "v0.1"]
    story.git("tag", "-d", "v0.1")
    assert tags() == ["v2.0", "v1.0", "v1.0"]


def test_a_shallow_clone_says_where_history_ends_until_it_is_deepened(story):
    clone = story.tell(*((f"v{n}", {"a.py": cart(factor=n)}) for n in range(4))).cloned("--depth=2")
    end = [{"commit": story.id_of("v2"), "reason": "shallow clone"}]

    assert clone.changes("total") == [("v3", "body")]
    for method, params in [
        ("log", {"target": "total"}),
        ("log", {"target": "lost"}),
        ("log", {"query": "v3"}),
    ]:
        assert clone.call(method, **params)["ends"] == end
    assert [(h["subject"], h.get("or_earlier")) for h in clone.hits("blame", path="a.py")] == [
        ("v2", True),
        ("v3", None),
    ]

    clone.git("fetch", "--unshallow")
    assert clone.subjects(target="total") == clone.subjects() == ["v3", "v2", "v1", "v0"]


@pytest.mark.parametrize("without", ["blob:none", "tree:0"])
def test_a_partial_clone_says_where_history_ends_and_downloads_nothing(story, without):
    clone = story.tell(*((f"v{n}", {"a.py": cart(factor=n)}) for n in range(9))).cloned(f"--filter={without}")
    objects = sorted((clone.path / ".git/objects").rglob("*"))
    end = [{"commit": story.id_of("v8"), "reason": "not downloaded"}]

    assert clone.call("log", target="total").items() >= {"results": [], "ends": end}.items()
    assert clone.call("log", target="lost")["ends"] == end
    assert clone.subjects(query="v3")[0] == "v3"
    if without == "blob:none":
        assert [(h["subject"], h["or_earlier"]) for h in clone.hits("blame", path="a.py", line=2)] == [
            ("v8", True)
        ]
    assert sorted((clone.path / ".git/objects").rglob("*")) == objects


def test_what_the_index_leaves_out_is_not_shown_from_history(story):
    key = "-----BEGIN RSA PRIVATE KEY-----\nsecret\n"
    story.tell(("add", {"id_rsa": key, "key.txt": key, "private/a.py": cart(), "a.py": "a = 1\n"}))
    story.tell(("drop", {"id_rsa": None, "key.txt": None, "private/a.py": None}))
    story.write({".whereat.toml": 'exclude = ["private"]\n'})

    for target in ("id_rsa", "private/a.py", "total"):
        with pytest.raises(WhereatError, match=r"is not indexed|no commit removed"):
            story.call("log", target=target, patch=True)
    assert "secret" not in str(story.call("log", target="key.txt", patch=True))
    assert [file["path"] for file in story.hits("log", query="drop")[0]["files"]] == ["key.txt"]


def test_nothing_that_the_repository_configures_is_run(story, tmp_path):
    story.tell(
        ("one", {"a.py": cart(), ".gitattributes": "*.py diff=spy filter=spy\n"}),
        ("two", {"a.py": "a = 1\n"}),
    )
    for setting in (
        "diff.spy.textconv",
        "diff.spy.command",
        "diff.external",
        "filter.spy.clean",
        "core.pager",
    ):
        story.git("config", setting, f"touch {tmp_path}/ran; cat")
    for setting, value in {
        "color.ui": "always",
        "log.follow": "true",
        "blame.ignoreRevsFile": "none",
    }.items():
        story.git("config", setting, value)
    story.write({"a.py": "a = 1\nb = 2\n"})

    assert story.changes("total") == [("two", "removed"), ("one", "added")]
    assert [hit.get("subject") for hit in story.hits("blame", path="a.py")] == ["two", None]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("params", "said"),
    [
        ({"target": "totl"}, "Did you mean `total`"),
        ({"target": "../x"}, "no file or symbol"),
        ({"target": "--all"}, "no file or symbol"),
        ({"target": "a.py:90-99"}, "has 8 lines"),
        ({"target": "a.py:5-2"}, "end before they start"),
        ({"target": "run"}, "may mean 7 things"),
        ({"target": "total", "query": "x"}, "Both"),
        ({"query": "x", "since": "soon"}, "not a time"),
        ({"query": "x", "branch": "none"}, "no branch"),
    ],
)
def test_a_bad_request_says_what_to_do(story, params, said):
    story.tell(("one", {"a.py": cart()} | {f"m{n}.py": "def run(): ...\n" for n in range(7)}))

    with pytest.raises(WhereatError) as raised:
        story.call("log", **params)
    assert said in raised.value.message + raised.value.hint


def test_before_the_first_commit_there_is_no_history(story):
    story.write({"a.py": cart()})

    assert story.call("log", target="total").items() >= {"results": [], "uncommitted": "added"}.items()
    assert story.subjects(query="cart") == []
    assert [hit["commit"] for hit in story.hits("blame", path="a.py")] == [None]


def test_sha256_works_too(story):
    story = type(story)(story.path.with_name("sha256"), story.daemon).init("--object-format=sha256")
    story.tell(("one", {"a.py": cart("amount")}), ("two", {"a.py": cart()}))

    assert story.changes("total") == story.changes("amount") == [("two", "renamed"), ("one", "added")]
    assert story.hits("blame", path="a.py", line=5)[0]["commit"] == story.id_of("two")
