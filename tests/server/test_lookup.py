"""symbols, grep, ast, outline and get, through the socket."""

import json
import os
import socket

import msgpack
import pytest

from whereat.protocol import framing
from whereat.protocol.errors import WhereatError

TAX = '''class Tax:
    """Rates."""

    def rate(self, 国):
        return charge(国, "é")


def charge(a, b): ...
'''


@pytest.fixture
def shop(new_repo):
    return new_repo({"shop/tax.py": TAX, "README.md": "# Shop\n\n## Charge\n\nWe charge.\n", "empty.py": ""})


def refusal(repo, method, **params):
    with pytest.raises(WhereatError) as raised:
        repo.call(method, **params)
    assert raised.value.hint
    return raised.value.code


def test_a_symbol_hit_points_at_its_name(shop):
    assert shop.hits("symbols", query="Tax.rate") == [
        {
            "path": "shop/tax.py",
            "line": 4,
            "column": 9,
            "end_line": 4,
            "end_column": 13,
            "text": "    def rate(self, 国):",
            "name": "rate",
            "kind": "method",
            "container": "Tax",
            "span": [4, 5],
            "signature": "def rate(self, 国)",
            "doc": "",
        }
    ]


def test_a_symbol_far_along_a_line_is_within_its_text(repo):
    [hit] = repo.write({"a.js": f"let a = '{'x' * 2000}'; function far() {{}}\n"}).hits(
        "symbols", query="far"
    )
    assert hit["text"][hit["column"] - hit["text_column"] :] == "far() {}"


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("symbols", {"query": "charge"}),
        ("grep", {"pattern": "charge"}),
        ("ast", {"pattern": "charge", "language": "python"}),
        ("outline", {"path": "shop/tax.py"}),
    ],
)
def test_pages_say_when_there_is_more(shop, method, params):
    whole = shop.call(method, **params)
    pages = [shop.call(method, **params, limit=1, offset=n) for n in range(len(whole["results"]))]
    assert [page["results"][0] for page in pages] == whole["results"]
    assert [page["truncated"] for page in pages[-2:]] == [True, False]


def test_all_branches_tells_which_have_each_symbol(shop):
    shop.git("branch", "same")
    shop.git("switch", "-qc", "next")
    shop.commit({"shop/tax.py": "\n\ndef charge(): ...\ndef charge_back(): ...\n"})
    shop.git("switch", "-q", "main")
    found = shop.call("symbols", query="charge", all_branches=True, language="python")
    assert [
        (hit["name"], hit["line"], hit["branch"], sorted(hit["branches"])) for hit in found["results"]
    ] == [
        ("charge", 8, "main", ["main", "next", "same"]),
        ("charge_back", 4, "next", ["next"]),
    ]
    assert (found["branch"], len(found["branches"]), found["branches_left_out"]) == ("main", 3, 0)
    assert refusal(shop, "symbols", query="a", all_branches=True, branch="next") == "bad_request"


def test_all_branches_of_a_repository_with_no_commit_is_empty(repo):
    assert repo.write({"a.py": "a = 1"}).hits("symbols", query="a", all_branches=True) == []


def test_several_repositories_are_ranked_together(new_repo, daemon):
    repos = {
        "lookup-a": new_repo({"a.py": "def rates(): ..."}),
        "lookup-b": new_repo({"b.py": "def rate(): ..."}),
    }
    for name, each in repos.items():
        daemon.call("register", root=str(each.path), name=name)
    asked = {"in_": list(repos), "wait_ms": 60_000}
    symbols, lines = (
        daemon.call("symbols", query="rate", **asked),
        daemon.call("grep", pattern="rate", **asked),
    )
    for name in repos:
        daemon.call("unregister", name=name)
    roots = [str(each.path) for each in repos.values()]
    assert [hit["root"] for hit in symbols["results"]] == roots[::-1]
    assert [hit["root"] for hit in lines["results"]] == roots


def test_an_unsaved_buffer_stands_for_its_file(shop):
    shop.call("status")
    with shop.daemon.connect() as editor:
        editor.notify(
            "buffer", {"root": str(shop.path), "path": "shop/tax.py", "text": "def recharge(): ...\n"}
        )
        for method, params in [
            ("symbols", {"query": "charge", "language": "python"}),
            ("grep", {"pattern": "charge", "language": "python"}),
            ("ast", {"pattern": "def $F($$$)", "language": "python"}),
            ("outline", {"path": "shop/tax.py"}),
            ("get", {"path": "shop/tax.py"}),
        ]:
            hits = editor.call(method, {"root": str(shop.path), **params})["results"]
            assert [hit["text"] for hit in hits] == ["def recharge(): ..."]


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r"), ("utf-8", "\n")])
def test_a_file_gives_the_same_hits_however_it_is_saved(repo, encoding, end):
    repo.write({"a.py": TAX.rstrip().replace("\n", end).encode(encoding)})
    assert [(hit["line"], hit["column"]) for hit in repo.hits("grep", pattern='"é"\\)$')] == [(5, 26)]
    assert repo.hits("get", path="a.py")[0]["text"] == TAX.rstrip()


def test_grep_finds_what_git_grep_finds(shop):
    for flags, params in [("-E", {}), ("-Fi", {"regex": False, "ignore_case": True}), ("-w", {"word": True})]:
        for pattern in ("rate", "a", "charge", "国"):
            found = [
                f"{h['path']}:{h['line']}:{h['text']}" for h in shop.hits("grep", pattern=pattern, **params)
            ]
            assert found == shop.git("grep", "-n", flags, pattern).split("\n")


def test_ast_gives_whole_lines_and_captures_on_any_branch(shop):
    shop.write({"shop/tax.py": "# charge(a, b)\n"})
    assert shop.hits("ast", pattern="charge($A, $$$B)", language="python") == []
    assert shop.hits("ast", pattern="charge($A, $$$B)", language="python", branch="main") == [
        {
            "path": "shop/tax.py",
            "line": 5,
            "column": 16,
            "end_line": 5,
            "end_column": 30,
            "text": '        return charge(国, "é")',
            "captures": {"A": "国", "B": '"é"'},
        }
    ]
    [whole] = shop.hits("ast", pattern="def rate($$$)", language="Python", branch="main")
    assert (whole["text"], whole["end_line"]) == ("\n".join(TAX.split("\n")[3:5]), 5)


def test_ast_points_into_components_and_notebooks(repo):
    cells = [("markdown", "é charge(0)"), ("code", "tax = '国'\ncharge(tax)\nrest")]
    notebook = {"cells": [{"cell_type": kind, "source": text} for kind, text in cells]}
    repo.write(
        {
            "a.vue": "<p>\né charge(0)</p><script>let tax = '国'; charge(tax)\n</script>\n",
            "a.ipynb": json.dumps(notebook, indent=1, ensure_ascii=False),
        }
    )
    for language, line in (("vue", 2), ("notebook", 9)):
        [hit] = repo.hits("ast", pattern="charge($A)", language=language)
        matched = hit["text"][hit["column"] - 1 : hit["end_column"] - 1]
        assert (hit["line"], matched, hit["captures"]) == (line, "charge(tax)", {"A": "tax"})


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("ast", {"pattern": "f(", "language": "python"}),
        ("ast", {"pattern": "f(", "language": "go"}),
        ("ast", {"pattern": "f()", "language": "cobol"}),
        ("ast", {"pattern": "f()", "language": "markdown"}),
        ("ast", {"pattern": "f()"}),
        ("grep", {"pattern": "("}),
        ("symbols", {"query": "a", "kind": "klass"}),
        ("get", {"path": "shop/tax.py", "line": 9}),
        ("get", {"path": "shop/tax.py", "line": 3, "end_line": 2}),
    ],
)
def test_a_bad_request_is_an_error_and_not_an_empty_answer(shop, method, params):
    assert refusal(shop, method, **params) == "bad_request"


def test_an_outline_is_nested(shop):
    outlines = [
        shop.hits("outline", path=path) for path in ("shop/tax.py", str(shop.path / "README.md"), "empty.py")
    ]
    assert [[(hit["name"], hit["depth"]) for hit in hits] for hits in outlines] == [
        [("Tax", 0), ("rate", 1), ("charge", 0)],
        [("Shop", 0), ("Charge", 1)],
        [],
    ]


@pytest.mark.parametrize(
    ("params", "line", "end_line", "truncated"),
    [
        ({}, 1, 8, False),
        ({"line": 4, "end_line": 5}, 4, 5, False),
        ({"line": 2, "end_line": 3}, 2, 3, False),
        ({"line": 8, "end_line": 99}, 8, 8, False),
        ({"line": 4, "limit": 3}, 4, 6, True),
        ({"line": 4, "offset": 3, "limit": 3}, 7, 8, False),
    ],
)
def test_get_gives_the_lines_that_exist(shop, params, line, end_line, truncated):
    found = shop.call("get", path="shop/tax.py", **params)
    [hit] = found["results"]
    assert (hit["line"], hit["end_line"], hit["total_lines"], found["truncated"]) == (
        line,
        end_line,
        8,
        truncated,
    )
    assert hit["text"].split("\n") == TAX.split("\n")[line - 1 : end_line]


def test_get_gives_an_empty_file(shop):
    [hit] = shop.hits("get", path="empty.py")
    assert (hit["text"], hit["total_lines"]) == ("", 0)


@pytest.mark.parametrize("method", ["get", "outline"])
def test_only_indexed_files_are_read(shop, tmp_path, method):
    (outside := tmp_path / "outside.py").write_text("secret = 1")
    os.symlink(outside, shop.path / "link.py")
    shop.write({".env": "KEY=1", ".gitignore": "ignored.py", "ignored.py": "a = 1"})
    for path in ("../outside.py", str(outside), "link.py", ".git/config", ".env", "ignored.py", "shop", ""):
        assert refusal(shop, method, path=path) == "not_found"


def test_a_wide_search_is_cancelled_and_holds_up_no_other(repo):
    repo.write({f"{n}.py": f"a{n} = [{'1, ' * 30}]\n" * 400 for n in range(8)}).call("status")
    wide = {"root": str(repo.path), "limit": 100_000, "pattern": "$A", "language": "python"}
    with socket.socket(socket.AF_UNIX) as peer:
        peer.connect(repo.daemon.socket_path)
        peer.sendall(framing.pack([0, 1, "ast", [wide]]))
        peer.sendall(framing.pack([0, 2, "symbols", [{"root": str(repo.path), "query": "a1"}]]))
        replies = msgpack.Unpacker(peer.makefile("rb", buffering=0))
        assert next(replies)[1:3] == [2, None]
        peer.sendall(framing.pack([2, "cancel", [{"id": 1}]]))
        assert next(replies)[2]["code"] == "cancelled"


@pytest.mark.parametrize("language", ["typescript", "ts"])
def test_ast_searches_typescript_and_tsx_at_once(repo, language):
    repo.write({"a.tsx": "<b>{f(1)}</b>;\n", "b.ts": "<T>f(2);\n", "c.tsx": "f(3);\n", "d.js": "f(4);\n"})

    assert repo.paths("ast", pattern="f($X)", language=language) == ["a.tsx", "b.ts", "c.tsx"]
    assert repo.paths("ast", pattern="f($X)", language=language, offset=1, limit=1) == ["b.ts"]
    assert repo.paths("ast", pattern="<b>{$X}</b>", language=language) == ["a.tsx"]
    assert repo.paths("ast", pattern="<T>$X", language=language) == ["b.ts"]
    assert repo.paths("ast", pattern="f($X)", language="tsx") == ["a.tsx", "c.tsx"]


@pytest.mark.parametrize(
    ("method", "params", "code"),
    [
        ("grep", {"pattern": "a" * 10_001}, "too_large"),
        ("symbols", {"query": "a" * 10_001}, "too_large"),
        ("files", {"query": "a" * 10_001}, "too_large"),
        ("grep", {"pattern": "a", "within": ["a" * 5000]}, "too_large"),
        ("grep", {"pattern": "a", "within": ["/a\0/b"]}, "bad_request"),
        ("grep", {"pattern": "a", "within": ["a"], "everywhere": True}, "bad_request"),
    ],
)
def test_refuses_what_is_no_pattern_or_path(repo, method, params, code):
    with pytest.raises(WhereatError) as raised:
        repo.call(method, **params)
    assert raised.value.code == code
