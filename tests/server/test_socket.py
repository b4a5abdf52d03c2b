"""The socket as a stranger's program meets it: well-formed, malformed and hostile to itself."""

import os
import re
import socket
import stat
import subprocess
import sys
from pathlib import Path

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.harness import PATIENT_MS, wait_until
from whereat.protocol import methods
from whereat.protocol.errors import WhereatError
from whereat.server import validation


class Raw:
    def __init__(self, daemon):
        daemon.call("hello")
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(daemon.socket_path)
        self._messages = msgpack.Unpacker(self.socket.makefile("rb", buffering=0))

    def send(self, *messages):
        self.socket.sendall(b"".join(map(msgpack.packb, messages)))

    def receive(self):
        return next(self._messages)


@pytest.fixture
def raw(daemon):
    client = Raw(daemon)
    yield client
    client.socket.close()


def test_the_documented_client_works(new_repo):
    repo = new_repo({"a.py": "class QuerySet: ...\n"})
    repo.call("status")
    page = (Path(__file__).parents[2] / "docs/protocol.md").read_text()
    code = re.search(r"```python\n(.*?)```", page, re.S)[1]
    env = repo.daemon.env | {"PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=repo.path, env=env, text=True)
    assert (printed, len(code.splitlines()) <= 10) == ("a.py 1 class QuerySet: ...\n", True)


def test_the_socket_is_private(daemon):
    daemon.call("hello")
    assert stat.S_IMODE(os.stat(os.path.dirname(daemon.socket_path)).st_mode) == 0o700


def test_pipelined_requests_get_one_reply_each(raw):
    raw.send(*([0, number, "hello" if number % 2 else "nope", [{}]] for number in range(300)))
    replies = sorted(raw.receive() for _ in range(300))
    assert [reply[1] for reply in replies] == list(range(300))
    assert {reply[2] and reply[2]["code"] for reply in replies} == {None, "unknown_method"}


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"\xc1", "bad_request"),
        (b"GET / HTTP/1.1\r\n\r\n", "bad_request"),
        (msgpack.packb([7, 1]), "bad_request"),
        (msgpack.packb([0, 1, 5, [{}]]), "bad_request"),
        (msgpack.packb([0, 1, "hello", [[]]]), "bad_request"),
        (b"\x81\x90\x01", "bad_request"),
        (b"\x91" * 5000, "too_large"),
        (b"\xdd\xff\xff\xff\xff", "too_large"),
        (b"\xdb\x01\x80\x00\x00" + b"x" * (16 * 1024 * 1024 + 1), "too_large"),
    ],
    ids=range(9),
)
def test_garbage_is_an_error_for_that_client_alone(daemon, raw, data, code):
    pid = daemon.pid
    raw.socket.sendall(data)
    error = raw.receive()[2]
    assert (error["code"], bool(error["hint"]), daemon.pid) == (code, True, pid)


@pytest.mark.parametrize(
    ("params", "code", "named"),
    [
        ({"query": 5}, "bad_request", "query"),
        ({"query": None}, "bad_request", "query"),
        ({"query": "a" * 200_001}, "too_large", "200000 characters. Send the part"),
        ({"limit": 100_001}, "too_large", "100000"),
        ({"limit": 0}, "bad_request", "limit"),
        ({"limit": 2**64 - 1}, "too_large", "from 1 to 100000"),
        ({"mode": "x - at `$.limit`"}, "bad_request", "Bad value for `mode`"),
        ({"branch": "a\0b"}, "bad_request", "`branch` holds a NUL"),
        ({"branch": "a" * 4097}, "too_large", "at 4097 characters"),
        ({"path": ["a"] * 4097}, "too_large", "4097 items"),
        ({"path": [5]}, "bad_request", "Bad value for `path`"),
        ({"in_": "one"}, "bad_request", "Bad value for `in`"),
        ({"path_bytes": "?"}, "bad_request", "base64"),
        ({"limit": True}, "bad_request", "limit"),
        ({"mode": "psychic"}, "bad_request", "semantic"),
        ({"colour": "red"}, "bad_request", "colour"),
        ({"path": "*.py"}, "bad_request", "a list"),
        ({"path": ["[z-a]"]}, "bad_request", "glob"),
        ({"language": "klingon"}, "bad_request", "python"),
        ({"root": "relative"}, "bad_request", "absolute"),
        ({"root": None}, "bad_request", "root"),
        ({"root": "/no/such/place"}, "not_found", "/no/such/place"),
        ({"in_": ["nobody"]}, "not_found", "nobody"),
    ],
)
def test_a_bad_parameter_is_named_with_its_remedy(repo, params, code, named):
    with pytest.raises(WhereatError) as raised:
        repo.call("search", **{"query": "a"} | params)
    assert (raised.value.code, named in raised.value.message + raised.value.hint) == (code, True)


SCALARS = st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.floats() | st.binary() | st.text()
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=4
)


@settings(max_examples=400)
@given(st.sampled_from([method.request_type() for method in methods.TABLE.values()]), st.data())
def test_any_parameters_give_a_request_or_a_clear_error(kind, data):
    keys = st.sampled_from([*validation.parameters(kind), "path_bytes"])
    try:
        assert isinstance(validation.parse(kind, data.draw(st.dictionaries(keys, VALUES, max_size=2))), kind)
    except WhereatError as error:
        assert error.code in ("bad_request", "too_large") and error.hint


def test_operators_in_a_query_are_text_or_a_clear_error(new_repo):
    repo = new_repo({"a.py": "def near(a): return a or not a\n"})
    queries = [
        '"',
        "*",
        "",
        " ",
        "a AND",
        "NEAR(a b)",
        "col:a",
        "'; DROP TABLE symbols;--",
        "\0",
        "\udcff",
        "(a+)+$",
    ]
    for query in queries:
        for method, key in (
            ("search", "query"),
            ("symbols", "query"),
            ("grep", "pattern"),
            ("references", "name"),
        ):
            try:
                repo.call(method, **{key: query})
            except WhereatError as error:
                assert (error.code in ("bad_request", "not_found"), bool(error.hint)) == (True, True), (
                    method,
                    query,
                )
    assert repo.paths("search", query="NEAR(a b)") == ["a.py"]


def test_a_client_that_never_reads_holds_up_nobody(new_repo, raw):
    repo = new_repo({"a.txt": "a line of some length\n" * 5000})
    raw.send(*([0, n, "grep", [{"root": str(repo.path), "pattern": "a", "limit": 5000}]] for n in range(50)))
    for _ in range(20):
        assert repo.paths("grep", pattern="length", limit=1) == ["a.txt"]


def test_a_slow_request_holds_up_no_quick_one_and_can_be_cancelled(new_daemon, new_repo):
    repo = new_repo({"a.py": "f(1)\n"}, daemon=new_daemon())
    repo.call("index", wait="text")
    for worker in repo.daemon.workers():
        worker.suspend()
    raw, root = Raw(repo.daemon), str(repo.path)
    raw.send([0, "slow", "ast", [{"root": root, "pattern": "f($A)", "language": "python"}]])
    raw.send([0, "quick", "grep", [{"root": root, "pattern": "f"}]])
    assert raw.receive()[1:3] == ["quick", None]
    raw.send([2, "cancel", [{"id": "slow"}]])
    _, request, error, _ = raw.receive()
    assert (request, error["code"]) == ("slow", "cancelled")


def test_buffers_are_one_clients_and_end_with_it(new_repo):
    repo = new_repo({"a.py": "def saved(): ...\n", "b.py": "from a import saved\n"})
    params = {"root": str(repo.path), "wait_ms": PATIENT_MS}

    def names(client, **more):
        hits = client.call("grep", params | more | {"pattern": "^def"})["results"]
        return [(hit["path"], hit["text"]) for hit in hits]

    saved = [("a.py", "def saved(): ...")]
    with repo.daemon.connect() as editor, repo.daemon.connect() as other:
        for path, text in (("a.py", "\r\ndef typed(): ...\r\n"), ("new.py", "def fresh(): ...\n")):
            editor.notify("buffer", {"root": str(repo.path), "path": path, "text": text})
        assert names(editor) == [("a.py", "def typed(): ..."), ("new.py", "def fresh(): ...")]
        assert editor.call("search", params | {"query": "fresh"})["results"][0]["path"] == "new.py"
        assert names(other) == names(editor, branch="main") == saved
        editor.notify("buffer", {"root": str(repo.path), "path": "a.py", "text": None})
        assert names(editor) == [*saved, ("new.py", "def fresh(): ...")]
        editor.notify("buffer", {"root": str(repo.path), "path": "a.py", "text": "# too long\n" * 500_000})
        assert names(editor) == [("new.py", "def fresh(): ...")]
    assert repo.hits("symbols", query="fresh") == []


def test_subscribers_hear_of_saves_and_switches(new_repo, raw):
    repo = new_repo({"a.py": "a\n"})
    raw.send([0, 1, "subscribe", [{"root": str(repo.path)}]])

    def hear(**wanted):
        def matches():
            message = raw.receive()
            return message[1] == "progress" and wanted.items() <= message[2][0].items() and message[2][0]

        return wait_until(matches)

    hear(files=1, pending={"files": 0, "vectors": 0})
    repo.write({"b.py": "b\n"})
    hear(files=2)
    repo.git("switch", "-qc", "other")
    assert hear(branch="other")["root"] == str(repo.path)
