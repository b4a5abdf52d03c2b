"""Who may see what: every route, method and tool with no key, a revoked key and another namespace's key."""

import base64
import json
import re
import sqlite3
import urllib.request
from unittest import mock

import pytest

from tests.gateway.node import bearer
from whereat.gateway import policy
from whereat.gateway.http.app import application
from whereat.gateway.http.browser.routes import browser_routes
from whereat.protocol import methods

ABOUT_CODE = {
    "ast": {"pattern": "tax_rate($A)", "language": "python"},
    "context": {"task": "change the tax rate"},
    "diff": {"head": "sale"},
    "grep": {"pattern": "tax"},
    **{name: {} for name in ("branches", "cycles", "importance", "map", "packages", "status")},
    **{name: {"name": "tax_rate"} for name in ("definition", "hierarchy", "references")},
    **{name: {"target": "shop/tax.py"} for name in ("dependencies", "impact", "log")},
    **{name: {"path": "shop/tax.py"} for name in ("blame", "get", "outline")},
    **{name: {"query": "tax_rate"} for name in ("search", "symbols")},
    "files": {"query": "tax"},
    "rename": {"target": "tax_rate", "new_name": "vat_rate"},
    "unused": {},
}
TOOLS = {
    "intelligent_search": {"query": "tax rate"},
    "semantic_search": {"query": "tax rate"},
    "find_symbol": {"query": "tax_rate"},
    "get_task_context": {"query": "change the tax rate"},
    "structural_search": {"query": "tax_rate($A)", "language": "python"},
    "text_pattern_search": {"query": "tax"},
    "dependency_search": {"query": "shop/cart.py"},
    "analyze_dependencies": {"query": "shop/tax.py"},
    "get_file": {"path": "shop/tax.py"},
    "repository_context": {},
    "get_history": {"query": "tax_rate"},
    "branch_diff": {"head": "sale"},
}
OTHER_TOOLS = {"ask_whereat": {}, "web_search": {"query": "what is a monad"}, "web_stats": {}}
# The code browser's pages, each with fields that lead to something of `acme/shop`, and with that.
PAGES = {
    "/tree": ({"path": "shop"}, "cart.py"),
    "/find": ({"name": "tax"}, "tax.py"),
    "/search": ({"q": "country"}, "value added"),
    **{page: ({"path": "shop/tax.py"}, "value added") for page in ("/file", "/raw", "/blame", "/history")},
    "/symbol": ({"path": "shop/tax.py", "line": 1, "column": 5}, "value added"),
    **{page: ({"branch": "sale"}, "discount") for page in ("/commit", "/compare")},
}
# What these answer with no key: each has a proof of its own, or tells nothing.
OPEN = {
    "GET /": 200,
    "GET /style.css": 200,
    "GET /script.js": 200,
    "GET /healthz": 200,
    "GET /login": 200,
    "POST /logout": 303,
    "GET /signup": 404,
    "POST /signup": 404,
    "GET /r/{host}/{token}": 404,
}


def every_route():
    for route in application(mock.Mock()).router.routes:
        for verb in (route.methods or {"GET", "POST", "DELETE"}) - {"HEAD"}:
            for name in sorted(methods.TABLE) if "{method}" in route.path else [""]:
                yield f"{verb} {route.path}", verb, route.path.replace("{method}", name)


def walk(gateway, acme, headers):
    """Every route, each aimed at what is acme's."""
    fields = {"repository": "acme/shop", "name": "acme/shop", "q": "tax", "path": "shop/tax.py"}
    fields["id"] = acme.key.split("_")[1]
    for spec, verb, path in every_route():
        path = re.sub(r"\{\w+\}", acme.webhook_path.rpartition("/")[2], path)
        if path.startswith("/v1/"):
            sent = {"json": {"repository": "acme/shop", **ABOUT_CODE.get(path[4:], {})}}
        else:
            sent = {"params" if verb == "GET" else "data": fields}
        if path in PAGES:
            sent = {"params": {"repository": "acme/shop", **PAGES[path][0]}}
        yield spec, gateway.http.request(verb, path, headers=headers, **sent)


def assert_tells_nothing(text, gateway, acme):
    private = (str(gateway.home), str(acme.repo.path), acme.webhook_secret, acme.key.split("_")[1], "0.2\n")
    assert not [each for each in private if each in text]


@pytest.mark.parametrize("kind", ["none", "wrong", "revoked", "expired", "session of a revoked key"])
def test_without_a_good_key_every_route_is_shut(gateway, acme, kind):
    key = gateway.key("acme", "--admin")
    cookie = gateway.http.post("/login", data={"key": key}).headers["set-cookie"].partition(";")[0]
    gateway.http.cookies.clear()
    assert gateway.http.get("/admin", headers={"Cookie": cookie}).status_code == 200
    if kind == "expired":
        with sqlite3.connect(gateway.home / "data/gateway/gateway.db") as database:
            database.execute("UPDATE keys SET expires_at = 1 WHERE id = ?", (key.split("_")[1],))
    else:
        gateway.command("key", "revoke", key)
    sent = {"none": {}, "wrong": bearer(acme.key[:-1]), "session of a revoked key": {"Cookie": cookie}}
    for spec, response in walk(gateway, acme, sent.get(kind, bearer(key))):
        assert response.status_code == OPEN.get(spec, 401), spec
        # The form for signing in repeats the address that was asked for.
        assert "acme" not in re.sub(r'name="next" value="[^"]*"', "", response.text)


@pytest.mark.parametrize("role", [[], ["--admin"]])
def test_another_namespaces_key_sees_and_changes_nothing(gateway, acme, namespace, role):
    for spec, response in walk(gateway, acme, bearer(gateway.key(namespace, *role))):
        assert response.status_code < 500, spec
        assert "acme" not in response.text, spec
        assert_tells_nothing(response.text, gateway, acme)
        if spec.startswith("POST /admin") and not role:
            assert response.status_code == 403
    assert gateway.paths(acme.key, "def tax_rate") == ["shop/tax.py"]


def test_every_page_of_code_answers_its_owner_and_is_the_same_404_for_others(gateway, acme, key):
    def get(key, page, **fields):
        return gateway.http.get(page, params=fields, headers=bearer(key), follow_redirects=True)

    assert PAGES.keys() == {route.path for route in browser_routes(mock.Mock())}
    for page, (fields, shown) in PAGES.items():
        own = get(acme.key, page, repository="acme/shop", **fields)
        assert (own.status_code, shown in own.text, str(gateway.home) in own.text) == (200, True, False), page
        assert "default-src 'none'" in own.headers["Content-Security-Policy"]
        theirs, unknown = (get(key, page, repository=name, **fields) for name in ("acme/shop", "no/such"))
        assert (theirs.status_code, theirs.text) == (404, unknown.text)
        for unnamed in ("", "*"):
            assert "acme" not in get(key, page, repository=unnamed, **fields).text


@pytest.mark.parametrize(
    "fields",
    [
        {"path": "../config"},
        {"path": "/tmp/x"},
        {"path_bytes": base64.b64encode(b"/tmp/\xff").decode()},
        {"path_bytes": "é"},
        {"path": "a\0", "of": "9-1", "offset": 999_999_999},
        {"path": "shop/tax.py", "library": "json"},
        {"path": "shop/tax.py", "line": 999_999_999, "column": "0", "offset": 999_999_999},
        {"commit": "--all", "base": "a..b"},
    ],
)
def test_a_damaged_address_is_no_failure_of_the_gateway(gateway, acme, fields):
    for page in PAGES:
        params = {"repository": "acme/shop", "q": "/(/", **fields}
        response = gateway.http.get(page, params=params, headers=bearer(acme.key))
        assert response.status_code < 500, page
        assert str(gateway.home) not in response.text and "repositoryformatversion" not in response.text


@pytest.mark.parametrize(
    "wanted", ["//other.example", "/\\other.example", "/\t/other.example", "https://a.example"]
)
def test_signing_in_leads_to_no_other_site(gateway, acme, wanted):
    response = gateway.http.post("/login", data={"key": acme.key, "next": wanted})
    gateway.http.cookies.clear()
    assert response.headers["location"] == "/"


def test_every_method_answers_its_owner_and_is_the_same_404_for_others(gateway, acme, key):
    assert ABOUT_CODE.keys() == {name for name, method in methods.TABLE.items() if method.gateway == "code"}
    for method, params in ABOUT_CODE.items():
        own = gateway.post(acme.key, method, repository="acme/shop", **params)
        assert (own.status_code, own.json().get("root")) == (200, "acme/shop"), own.text
        assert str(gateway.home) not in own.text
        theirs, unknown = (
            gateway.post(key, method, repository=n, **params) for n in ("acme/shop", "no/such")
        )
        assert (theirs.status_code, theirs.text) == (404, unknown.text)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_every_tool_answers_its_owner_and_is_the_same_error_for_others(gateway, acme, key, mode):
    with gateway.agent(acme.key, mode=mode) as owner, gateway.agent(key, mode=mode) as other:
        assert owner.tools().keys() == TOOLS.keys() | OTHER_TOOLS.keys()
        for tool, arguments in TOOLS.items():
            result = owner.result(tool, repository="acme/shop", **arguments)
            assert str(gateway.home) not in result.model_dump_json()
            assert result.content[0].text.startswith("root acme/shop |"), result.content[0].text
            theirs, unknown = (
                other.error(tool, repository=n, **arguments) for n in ("acme/shop:sale", "no/such")
            )
            assert theirs == unknown
            assert "acme" not in other.error(tool, **arguments)
        for tool, arguments in OTHER_TOOLS.items():
            assert "acme/shop" not in other.text(tool, **arguments)
        assert "shop/sale.py" in owner.text("find_symbol", query="discount", repository="acme/shop:sale")


@pytest.mark.parametrize(
    ("how", "structured"),
    [({}, True), ({"route": "/mcp?text-only"}, False), ({"headers": {"User-Agent": "claude-code/2"}}, False)],
)
def test_an_agent_that_would_hide_the_text_gets_nothing_else(gateway, acme, how, structured):
    with gateway.agent(acme.key, mode="legacy", **how) as agent:
        result = agent.result(
            "text_pattern_search", pattern="def", path=["shop/tax.py", "shop/txa.py", "/etc"]
        )

    assert (result.structured_content is not None) == structured
    assert "Did you mean `shop/tax.py`" in result.content[0].text
    assert "\nshop/tax.py:1: def " in result.content[0].text


def test_only_read_only_methods_are_served(gateway, acme):
    unserved = methods.TABLE.keys() - policy.SERVED.keys()
    assert {"index", "export", "import", "register", "gc", "forget", "web_forget", "web_import"} <= unserved
    for method in unserved:
        assert gateway.post(acme.admin, method).json()["error"]["code"] == "unknown_method"


def test_status_and_branches_lack_what_tells_of_the_machine(gateway, acme):
    status = gateway.ask(acme.key, "status", path="shop/tax.py")

    assert not status.keys() & {"folder", "watcher", "watcher_limit"}
    assert (status["model"].keys(), status["file"]["indexed"]) == ({"ready"}, True)
    assert gateway.ask(acme.key, "branches")["worktrees"] == []


@pytest.mark.parametrize(
    ("method", "params", "status"),
    [
        ("search", {"query": "a", "root": "/"}, 400),
        ("search", {"query": "a", "everywhere": True}, 400),
        ("search", {"query": "a", "in": ["x"]}, 400),
        ("search", {"query": 5}, 400),
        ("search", {"query": "a", "repository": 5}, 400),
        ("search", {"query": "a", "repository": "../acme/shop"}, 404),
        ("search", {"query": "a", "repository": "a\0"}, 404),
        ("search", {"query": "a", "branch": "none"}, 404),
        ("search", {"query": "a", "branch": "--all"}, 404),
        ("search", {"query": "a", "repository": "acme/shop:sale", "branch": "main"}, 400),
        ("search", {"query": "a" * 200_001}, 413),
        ("search", {"query": "a" * 4_000_000}, 413),
        ("grep", {"pattern": "a", "within": ["shop", "/tmp/x"]}, 400),
        ("grep", {"pattern": "a", "within": ["../config"]}, 404),
        ("get", {"path": "/tmp/x"}, 400),
        ("get", {"path_bytes": base64.b64encode(b"/tmp/x").decode()}, 400),
        ("get", {"path": "../config"}, 404),
        ("impact", {"target": "nothing"}, 404),
    ],
)
def test_bad_input_gets_a_remedy_and_no_local_path(gateway, acme, method, params, status):
    response = gateway.post(acme.key, method, **params)
    assert (response.status_code, bool(response.json()["error"]["hint"])) == (status, True)
    assert_tells_nothing(response.text, gateway, acme)


def test_the_longest_query_passes_however_it_is_escaped(gateway, acme):
    query = "tax rate ".ljust(200_000, "🍵")

    response = gateway.http.post("/v1/search", content=json.dumps({"query": query}), headers=bearer(acme.key))
    with gateway.agent(acme.key) as agent:
        assert "shop/tax.py" in agent.text("get_task_context", query=query)

    assert "shop/tax.py" in [hit["path"] for hit in response.json()["results"]]


def test_an_address_may_hold_the_longest_query(gateway):
    # httpx refuses to send an address of this length.
    address = f"{gateway.http.base_url.join('/healthz')}?q={'%C3%A9' * 200_000}"

    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as response:
        assert response.status == 200


@pytest.mark.parametrize("body", [b"[]", b"{", b"\xff", b'{"query": "\\ud800"}', b"[" * 100_000], ids=len)
def test_a_body_that_is_no_json_object_is_a_400(gateway, acme, body):
    assert gateway.http.post("/v1/search", content=body, headers=bearer(acme.key)).status_code == 400


def test_a_public_repository_is_for_all_unless_they_have_one_of_that_name(
    gateway, acme, origin, key, namespace
):
    gateway.add(acme.repo, "open", "open/shop", "--public")
    try:
        assert gateway.paths(key, "discount", "open/shop:sale") == ["shop/sale.py"]
        assert gateway.add(origin, namespace, "open/shop", "--public")["error"]["code"] == "conflict"
        gateway.add(origin, namespace, "open/shop")
        assert gateway.post(key, "status", repository="open/shop:sale").status_code == 404
    finally:
        gateway.command("repo", "remove", "open/shop", "--namespace", "open")


def test_host_and_origin_are_checked(gateway, acme):
    def status(path="/v1/repositories", **headers):
        return gateway.http.post(path, headers=bearer(acme.key) | headers).status_code

    assert (status(Origin=gateway.url), status(Host="localhost:1")) == (200, 200)
    for path in ("/v1/repositories", "/mcp", "/login"):
        assert status(path, Host="other.example") == status(path, Host="other.example@localhost") == 400
        assert status(path, Origin="https://other.example") == status(path, Origin="null") == 403
    with gateway.settings(public_url="https://code.example"):
        assert status(Host="code.example") == status(Origin="https://code.example") == 200
    assert gateway.http.get("/healthz", headers={"Host": "balancer"}).status_code == 200
