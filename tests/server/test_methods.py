"""The table of methods tells the truth: each has a handler, and its real answers are of its declared type."""

import os
import subprocess
import sys

import pytest

from tests.conformance import assert_conforms
from tests.harness import Daemon, Repo
from whereat.protocol import methods
from whereat.server import dispatch

TAX, PAGE = os.fsdecode(b"caf\xe9/tax.py"), os.fsdecode(b"caf\xe9/r\xe9sum\xe9.md")
FILES = {
    "pyproject.toml": '[project]\ndependencies = ["requests"]\n[project.scripts]\nshop = "cart:main"\n',
    "cart.py": "import requests, till\nclass Cart: ...\nclass Gift(Cart): ...\ndef main(): till.rate()\n",
    "till.py": "import cart\ndef rate(): ...\ndef gone(): ...\ndef old(): return 12\ndef widened(a): ...\n",
    "tests/test_till.py": "from till import gone, rate\ndef test_rate(): rate(), gone()\n",
    "long.txt": "x" * 2000 + " needle\n",
    TAX: "import till, requests\ndef levy():\n    return till.rate()\ndef main(): ...\n",
    PAGE: "# Rates\n\nThe levy is a rate.\n",
}
EDITS = {
    "till.py": "import cart\ndef rate(): 1\ndef new(): return 12\ndef widened(a, b): ...\n",
    TAX: FILES[TAX] + "def added(): ...\n",
}
# Between them they reach each method's optional fields. No answer with `results` may be empty.
ABOUT_CODE = {
    "search": [
        {"query": "levy rate", "explain": True, "since": "9d"},
        {"query": "levy"},
        {"query": "who calls rate"},
        {"query": "what depends on till.py"},
        {"query": '"needle"'},
        {"query": "levy", "in_": ["named"]},
    ],
    "calibrate": [{}],
    "symbols": [
        {"query": "levy"},
        {"query": "levy", "all_branches": True},
        {"query": "levy", "in_": ["named"]},
    ],
    "files": [{"query": "tax"}],
    "grep": [
        {"pattern": "needle|levy", "context": 1},
        {"pattern": "levy", "count": True, "within": [TAX, TAX + "c"]},
    ],
    "ast": [{"pattern": "till.$A()", "language": "python"}],
    "outline": [{"path": TAX}],
    "get": [{"path": TAX}],
    "definition": [{"name": "levy"}],
    "references": [{"name": "rate", "include_definition": True}],
    "hierarchy": [{"name": "rate"}, {"name": "Cart", "direction": "subtypes"}],
    "dependencies": [{"target": TAX}, {"target": "rate", "direction": "in"}],
    "impact": [{"target": "rate"}, {"target": "till.py"}],
    "cycles": [{}],
    "importance": [{}],
    "packages": [{}, {"name": "requests"}],
    "diff": [{}],
    "unused": [{}],
    "rename": [{"target": "rate", "new_name": "duty", "patch": True}],
    "log": [{"target": "levy", "patch": True}, {"target": "gone"}, {"query": "tax"}],
    "blame": [{"path": TAX}],
    "context": [{"task": "change the levy rate"}],
    "map": [{}],
    "index": [{"wait": "text"}],
    "status": [{}, {"path": TAX}, {"path": PAGE + "x"}],
    "subscribe": [{}],
    "branches": [{}],
}
ABOUT_THE_DAEMON = {"hello", "register", "registered", "unregister", "gc", "forget", "export", "import"}


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    """Its folder's name, and those of some files, are not UTF-8."""
    with Daemon(tmp_path_factory.mktemp("home")) as daemon:
        made = Repo(tmp_path_factory.mktemp("repo") / os.fsdecode(b"m\xfcnze"), daemon).init()
        made.commit(FILES).write(EDITS)
        daemon.call("register", root=str(made.path), name="named")
        yield made


def assert_exact_names(value):
    """Each path that had to be made readable has its own bytes beside it, and no other has."""
    if isinstance(value, dict):
        for key in ("path", "root"):
            name, exact = value.get(key), value.get(f"{key}_bytes")
            assert (isinstance(name, str) and "\ufffd" in name) == (exact is not None), value
            assert exact is None or exact.decode(errors="replace") == name
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        assert_exact_names(item)


def test_each_row_has_a_handler_and_each_handler_a_row():
    assert dispatch.routes().keys() == methods.TABLE.keys()


def test_each_method_is_tried():
    of_the_pool = {name for name in methods.TABLE if name.startswith("web")}  # The pool's own tests do.

    assert ABOUT_CODE.keys() | ABOUT_THE_DAEMON | of_the_pool == methods.TABLE.keys()


@pytest.mark.parametrize(
    ("method", "params"), [(name, p) for name, tries in ABOUT_CODE.items() for p in tries]
)
def test_an_answer_about_code_is_as_declared(repo, method, params):
    answer = repo.call(method, **params)

    assert_conforms(method, answer)
    assert_exact_names(answer)
    assert answer.get("results", True)


def test_the_answers_about_the_daemon_are_as_declared(repo, tmp_path):
    other = Repo(tmp_path / os.fsdecode(b"\xe4"), repo.daemon).init().commit({"a.py": "a = 1\n"})
    root, file = str(other.path), str(tmp_path / "index.whereat")
    steps = {
        "hello": {},
        "register": {"root": root, "name": "other"},
        "registered": {},
        "export": {"root": root, "file": file, "wait": "text"},
        "import": {"root": root, "file": file},
        "unregister": {"name": "other"},
        "gc": {},
        "forget": {"root": root},
    }

    assert steps.keys() == ABOUT_THE_DAEMON
    for method, params in steps.items():
        answer = repo.daemon.call(method, **params)
        assert_conforms(method, answer)
        assert_exact_names(answer)


def test_an_undeclared_field_is_noticed(repo):
    answer = repo.call("impact", target="rate")
    answer["results"][0]["site"]["colour"] = "red"

    with pytest.raises(AssertionError, match=r"results\[\].site.colour"):
        assert_conforms("impact", answer)


def test_a_method_is_called_by_its_row_or_by_its_name(repo):
    with repo.daemon.connect() as client:
        assert client.call(methods.HELLO) == client.call("hello")


def test_a_first_request_imports_only_the_handlers_up_to_its_own():
    script = (
        "import sys; from whereat.server import dispatch; dispatch.look_up('symbols');"
        "print(*sorted(name for name in sys.modules if name.startswith('whereat.server.handlers.')))"
    )
    imported = subprocess.check_output([sys.executable, "-P", "-c", script], text=True).split()
    assert [name.rpartition(".")[2] for name in imported] == ["indexes", "lookup"]
