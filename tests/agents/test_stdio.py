"""`whereat mcp` on the wire: how it starts, whose roots it takes, and who gets structured content."""

import json
import socket
import subprocess
import sys

import pytest
from mcp_types import version as sdk

from tests.agents.client import Wire, agent_in
from tests.harness import Repo, wait_until
from whereat.agents import catalog
from whereat.agents.stdio import opening, pool_switch
from whereat.pool.settings import PoolSettings
from whereat.protocol import places
from whereat.protocol.tokens import count_tokens

# What libraries may add to the list.
RESERVED_TOKENS = 300


@pytest.fixture(scope="module")
def two(tmp_path_factory, daemon):
    top = tmp_path_factory.mktemp("two")
    return [
        Repo(top / name, daemon).init().commit({"a.py": "a = 1\nb = 2\n"}) for name in ("here", "100%25 #é")
    ]


def read(wire, **more):
    return wire.ask("tools/call", name="get_file", arguments={"path": "a.py"}, **more)


def root_of(result):
    return result["content"][0]["text"].partition(" |")[0].removeprefix("root ")


def test_the_list_is_short_and_has_one_first_step():
    tools = catalog.listing(with_web=True)

    assert count_tokens(json.dumps(tools)) + RESERVED_TOKENS < 3000
    assert [each["name"] for each in tools if "Start here" in each["description"]] == ["get_task_context"]
    assert [each["name"] for each in tools if "who calls" in each["description"]] == ["find_symbol"]


def test_the_opening_needs_neither_the_sdk_nor_the_rest_of_whereat():
    script = "import sys, whereat.agents.stdio.main; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())

    assert not loaded & {"mcp", "pydantic", "anyio", "asyncio", "apsw", "whereat.settings"}
    assert opening.HANDSHAKE_VERSIONS == sdk.HANDSHAKE_PROTOCOL_VERSIONS
    assert opening.MODERN_VERSIONS == sdk.MODERN_PROTOCOL_VERSIONS
    for name, key in pool_switch.PROVIDER_KEYS.items():
        assert PoolSettings(**{key: "set"}).chain == [name]
    assert tuple(pool_switch.PROVIDER_KEYS) == PoolSettings().providers


def test_lists_its_tools_while_the_daemon_hangs(new_daemon, tmp_path):
    daemon = new_daemon()
    daemon.configure('[pool]\nsearxng_url = "http://127.0.0.1:9"')
    places.make_private(daemon.socket_path.rpartition("/")[0])
    with socket.socket(socket.AF_UNIX) as mute:
        mute.bind(daemon.socket_path)
        mute.listen()
        with Wire(tmp_path, daemon) as wire:
            assert wire.greet(version="1999-01-01")["protocolVersion"] == sdk.LATEST_HANDSHAKE_VERSION
            assert "web_search" in [each["name"] for each in wire.ask("tools/list")["tools"]]
            wire.process.kill()


def test_offers_the_web_if_only_the_daemon_has_its_key(new_daemon, tmp_path):
    daemon = new_daemon(WHEREAT_SEARXNG_URL="http://127.0.0.1:9")
    daemon.call("hello")
    del daemon.env["WHEREAT_SEARXNG_URL"]
    with Wire(tmp_path, daemon) as wire:
        wire.greet()
        if "web_search" not in str(wire.ask("tools/list")):
            wait_until(lambda: wire.ask("ping") == {} and "tools/list_changed" in str(wire.received))
        assert "web_search" in str(wire.ask("tools/list"))


def test_takes_roots_as_clients_send_them(two):
    here, there = two
    gone, foreign = (here.path / "gone").as_uri(), f"vscode-remote://ssh-remote+box{there.path}"
    listed = [
        ([there.path.as_uri()], there),
        ([str(there.path)], there),
        ([f"file://localhost{there.path}"], there),
        ([foreign, gone, "untitled:1", "a\0", 7, there.path.as_uri()], there),
        ([foreign], here),
        ([], here),
    ]
    answers = [({"result": {"roots": [{"uri": uri} for uri in uris]}}, repo) for uris, repo in listed]
    answers += [({"error": {"code": -32601, "message": "no"}}, here), ({"result": None}, here)]
    with Wire(here.path, here.daemon) as wire:
        wire.greet(roots={})
        for wire.roots, repo in answers:
            assert root_of(read(wire)) == str(repo.path), wire.roots

        wire.roots, wire.received = None, []
        assert root_of(read(wire)) == root_of(read(wire)) == str(here.path)
        assert str(wire.received).count("roots/list") == 1
        assert wire.ask("resources/list") == {"resources": []}
        assert wire.ask("no/such")["code"] == -32601


def test_a_client_with_no_handshake_may_send_a_bare_path_or_nothing(two):
    here, there = two
    envelope = {"protocolVersion": "2026-07-28", "clientCapabilities": {"roots": {}}}
    meta = {f"io.modelcontextprotocol/{key}": value for key, value in envelope.items()}
    with Wire(here.path, here.daemon) as wire:
        question = read(wire, _meta=meta)
        answers = {key: {"roots": [{"uri": str(there.path)}]} for key in question["inputRequests"]}
        again = read(wire, _meta=meta, inputResponses=answers, requestState=question["requestState"])
        assert root_of(again) == str(there.path)

        assert read(wire, _meta=meta)["resultType"] == "input_required"
        assert root_of(read(wire, _meta=meta)) == str(there.path)


def test_flags_name_the_root_and_leave_out_structured_content(two):
    here, there = two
    with agent_in(here.path, here.daemon, [here.path], ["--root", str(there.path), "--text-only"]) as agent:
        result = agent.result("text_pattern_search", query="=")

    assert result.structured_content is None
    assert result.content[0].text.startswith(f"root {there.path} |")
    assert result.content[0].text.endswith("\na.py:1: a = 1\n 2: b = 2")
    assert "is not a folder" in here.run("mcp", "--root", "gone", input="").stderr


@pytest.mark.parametrize(
    ("client", "structured"), [("claude-code", False), ("codex-mcp-client", False), ("other", True)]
)
def test_only_clients_that_would_hide_the_text_get_nothing_else(two, client, structured):
    with Wire(two[0].path, two[0].daemon) as wire:
        wire.greet(client)
        assert ("structuredContent" in read(wire)) == structured
