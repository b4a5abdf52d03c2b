"""What the daemon remembers never changes an answer: not across saves, buffers, clients or questions."""

import os
import random
import shutil

import pytest

from tests.harness import PATIENT_MS, Repo
from whereat.protocol.errors import WhereatError

# For each language, the texts that each path can have. They differ in what other files resolve through.
PROJECTS = {
    "go": {
        "go.mod": ["module example.com/m\n", "module example.com/other\n"],
        "p/a.go": [f"package p\n\nfunc {name}() {{}}\n" for name in ("Foo", "Bar")],
        "p/b.go": [f"package p\n\nfunc Use() {{ {name}() }}\n" for name in ("Foo", "Bar")],
        "p/c.go": ["package p\n\nfunc Bar() { Use() }\n", "package p\n\nfunc Baz() {}\n"],
        "main.go": [
            f'package main\n\nimport "example.com/m/p"\n\nfunc main() {{ p.{name}() }}\n'
            for name in ("Foo", "Bar")
        ],
    },
    "java": {
        "a/Foo.java": [
            f"package {package};\npublic class {name} {{ public void run() {{}} }}\n"
            for package, name in (("a", "Foo"), ("b", "Foo"), ("a", "Bar"))
        ],
        "a/Use.java": [
            f"package a;\nclass Use {{ void go() {{ new {n}().run(); }} }}\n" for n in ("Foo", "Bar")
        ],
        "b/Bar.java": [
            f"package b;\nimport {imported};\npublic class Bar extends Foo {{ public void run() {{}} }}\n"
            for imported in ("a.Foo", "a.*", "b.Foo")
        ],
    },
    "python": {
        "pyproject.toml": [
            f'[project]\nname = "p"\ndependencies = ["{name}"]\n' for name in ("rich", "attrs")
        ],
        "p/__init__.py": ["from .a import Foo\n", "from .b import Foo\n", "import rich\n"],
        "p/a.py": ["class Foo:\n    def run(self): ...\n", "from p.b import Foo\nclass Bar(Foo): ...\n"],
        "p/b.py": ["class Foo:\n    def run(self): ...\n", "from p.a import Foo\ndef Use(): Foo().run()\n"],
        "test_p.py": [f"from {module} import Foo\ndef test_it(): Foo().run()\n" for module in ("p", "p.a")],
    },
    "typescript": {
        "tsconfig.json": [f'{{"compilerOptions": {{"paths": {{"@x": ["{to}"]}}}}}}\n' for to in ("a", "b")],
        "a.ts": [f"export function {name}() {{}}\n" for name in ("Foo", "Bar")],
        "b.ts": ["export function Foo() {}\n", "export * from './a'\nimport './use'\n"],
        "use.ts": [
            f"import {{ {n} }} from '@x'\nexport function Use() {{ {n}() }}\n" for n in ("Foo", "Bar")
        ],
    },
    # Enough files use these names for `references` to read the stored edges.
    "members": {
        "a.py": [
            f"class Foo{base}:\n    def {name}(self): ...\n"
            for base, name in (("", "run"), ("", "walk"), ("(__import__('b').Bar)", "run"))
        ],
        "b.py": [
            f"{blank}from a import Foo\nclass Bar{base}:\n    def run(self): ...\n"
            for blank, base in (("", "(Foo)"), ("\n\n", "(Foo)"), ("", ""))
        ],
        "make.py": [
            f"from b import Bar, Foo\ndef Use(): return {made}\n" for made in ("Foo()", "Bar()", "None")
        ],
        **{
            f"test_{n}.py": [f"from make import Use, Foo\ndef test_it(x): Use().run(), {receiver}.run()\n"]
            for n, receiver in enumerate(["x", "x.foo", "x.bar", "Foo()"] * 3)
        },
    },
}
NAMES = ["Foo", "Bar", "Use", "run"]
STEPS = 20


def questions(dice, files):
    """Definitions need little of the graph and `importance` all of it, so state is built in stages."""
    path, name = dice.choice(sorted(files)), dice.choice(NAMES)
    places = [
        {"path": file, "line": number, "column": line.rindex(each) + 1}
        for file, text in sorted(files.items())
        for number, line in enumerate(text.split("\n"), 1)
        for each in NAMES
        if each in line
    ]
    others = [
        ("dependencies", {"target": path}),
        ("dependencies", {"target": path, "direction": "in", "depth": 2}),
        ("references", {"name": name, "min_certainty": "name_only"}),
        ("hierarchy", {"name": name, "direction": dice.choice(["callers", "subtypes"])}),
        *((method, {}) for method in ("cycles", "packages", "map", "diff")),
    ]
    definitions = [("definition", place) for place in dice.sample(places, min(len(places), 3))]
    return [
        *definitions,
        *dice.sample(others, 3),
        ("impact", {"target": dice.choice([path, name])}),
        ("importance", {}),
    ]


def ask(client, repo, method, **params):
    try:
        answer = client.call(method, {"root": str(repo.path), "wait_ms": PATIENT_MS, **params})
    except WhereatError as error:
        assert error.code in ("not_found", "bad_request")
        return error.code
    return {key: value for key, value in answer.items() if key != "root"}


def edit(client, repo, path, text):
    client.notify("buffer", {"root": str(repo.path), "path": path, "text": text})


@pytest.mark.parametrize("seed", range(int(os.environ.get("DERIVED_STATE_SEEDS", 1))))
@pytest.mark.parametrize("language", PROJECTS)
def test_after_any_queries_buffers_and_saves_each_answer_is_a_cold_daemons(
    language, seed, new_repo, new_daemon, tmp_path
):
    dice, texts = random.Random(f"{language} {seed}"), PROJECTS[language]
    saved = {path: versions[0] for path, versions in texts.items()}
    warm, cold = new_repo(saved), Repo(tmp_path / "cold", new_daemon())
    shutil.copytree(warm.path, cold.path)
    with warm.daemon.connect() as one, warm.daemon.connect() as other, cold.daemon.connect() as newcomer:
        buffers = {one: {}, other: {}}
        for step in range(STEPS):
            client, path = dice.choice([one, other]), dice.choice([p for p in texts for _ in texts[p]])
            match dice.choices(["edit", "close", "save", "delete", "unload", "resolve"], [5, 2, 5, 1, 2, 2])[
                0
            ]:
                case "edit":
                    buffers[client][path] = dice.choice(texts[path])
                    edit(client, warm, path, buffers[client][path])
                case "close":
                    while buffers[client]:
                        edit(client, warm, buffers[client].popitem()[0], None)
                case "save":
                    saved[path] = dice.choice(texts[path])
                    warm.write({path: saved[path]})
                case "delete" if len(saved) > 2:
                    saved.pop(path, None)
                    warm.write({path: None})
                case "resolve":
                    warm.call("index", wait="edges")
                case "unload":
                    warm.daemon.call("forget", root=str(warm.path))
            asked, expected = questions(dice, saved), {}
            for client in (one, other):
                # The cold daemon has no index, and finds this client's buffers on the disk.
                cold.write(dict.fromkeys(texts) | saved | buffers[client])
                cold.daemon.call("forget", root=str(cold.path))
                expected[client] = [ask(newcomer, cold, method, **params) for method, params in asked[::-1]]
            for method, params in asked:
                for client in dice.sample([one, other], 2):
                    assert ask(client, warm, method, **params) == expected[client].pop(), (
                        step,
                        method,
                        params,
                    )


def test_one_clients_buffer_leaves_nothing_behind_for_another(new_repo):
    texts = PROJECTS["go"]
    repo = new_repo({path: texts[path][0] for path in ("go.mod", "p/a.go", "p/b.go", "main.go")})
    assert repo.paths("definition", path="main.go", line=5, column=17) == ["p/a.go"]
    with repo.daemon.connect() as editor:
        edit(editor, repo, "p/a.go", texts["p/a.go"][1])
        assert ask(editor, repo, "dependencies", target="p/b.go")["results"] == []
        edit(editor, repo, "p/a.go", None)
    assert repo.paths("dependencies", target="p/b.go") == ["p/a.go"]


RECURSION = """
class A:
    def m(self): ...
class B:
    def m(self): ...
def f(n):
    if n:
        return g(n)
    return A()
def g(n):
    return f(n - 1)
"""


@pytest.mark.parametrize("uses", [("f(1).m()", "g(1).m()"), ("g(1).m()", "f(1).m()")])
def test_functions_that_call_each_other_resolve_in_either_order(repo, uses):
    hits = repo.write({"a.py": RECURSION + "\n".join(uses)}).hits("references", name="A.m")
    assert tuple(hit["text"] for hit in hits) == uses


def test_a_value_that_goes_around_two_cycles_reaches_every_function_in_them(repo):
    calls = {"f": "g(n) if n else A()", "g": "h(n) if n else f(n)", "h": "g(n)"}
    code = RECURSION.partition("def f")[0] + "".join(
        f"def {f}(n): return {call}\n" for f, call in calls.items()
    )
    for order in ("fgh", "ghf", "hfg"):
        repo.write({"a.py": code + "".join(f"{name}(1).m()\n" for name in order)})
        assert len(repo.hits("references", name="A.m")) == 3


def test_a_chain_that_is_too_long_costs_no_use_near_its_start(repo):
    chain = "".join(f"def f{n}(): return f{n - 1}()\n" for n in range(1, 60))
    uses = [f"f{n}().m()" for n in range(1, 9)]
    code = RECURSION + "def f0(): return A()\n" + chain + "".join(f"f{n}().m()\n" for n in range(59, 8, -1))
    hits = repo.write({"a.py": code + "\n".join(uses)}).hits("references", name="A.m", limit=100)
    assert [hit["text"] for hit in hits][-len(uses) :] == uses
