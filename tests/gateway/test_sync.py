"""Connected repositories follow their remotes."""

import base64
import hmac
import html
import os
import re
import shutil

import psutil
import pytest

from tests.gateway.node import Gateway, bearer
from tests.gateway.outside import TOKEN, GitHost
from tests.harness import Repo, wait_until
from tests.server.test_log import MANY_FILES
from whereat.gateway.clones import Clones
from whereat.gateway.remotes import Remote
from whereat.gateway.repositories import ConnectedRepository
from whereat.protocol.errors import WhereatError


def deliver(gateway, connected, secret=None, event="push"):
    body = b'{"ref": "refs/heads/main"}'
    signature = hmac.new((secret or connected["webhook_secret"]).encode(), body, "sha256").hexdigest()
    headers = {"X-Hub-Signature-256": f"sha256={signature}", "X-GitHub-Event": event}
    return gateway.http.post(connected["webhook_path"], content=body, headers=headers).status_code


def test_a_repository_answers_as_soon_as_it_is_connected(gateway, origin, key, namespace):
    gateway.add(origin, namespace, "shop")
    assert gateway.paths(key, "def total") == ["shop/cart.py"]


def test_a_signed_push_is_fetched_and_only_what_changed_is_analysed(gateway, origin, key, namespace):
    connected = gateway.add(origin, namespace, "shop")
    gateway.wait_for(key, "shop", origin)
    before = gateway.ask(key, "status")["analyzed"]
    origin.commit({"shop/ship.py": "def postage(): ...\n"})
    assert (deliver(gateway, connected, "wrong"), deliver(gateway, connected, event="ping")) == (401, 200)
    assert gateway.paths(key, "postage") == []
    assert deliver(gateway, connected) == 202
    gateway.wait_for(key, "shop", origin)
    assert gateway.paths(key, "postage") == ["shop/ship.py"]
    assert gateway.ask(key, "status")["analyzed"] == before + 1


def test_polling_follows_rewritten_deleted_and_default_branches(gateway, origin, key, namespace):
    with gateway.settings(poll_seconds=0.1):
        origin.git("branch", "feature")
        gateway.add(origin, namespace, "shop")
        gateway.wait_for(key, "shop", origin)
        origin.git("branch", "-D", "feature")
        origin.git("branch", "feature/next")
        origin.write({"shop/tax.py": "def duty(): ...\n"}).git("commit", "-qa", "--amend", "-m", "rewritten")
        origin.git("branch", "-m", "trunk")
        gateway.wait_for(key, "shop", origin)
    assert gateway.ask(key, "status")["branch"] == "trunk"
    assert (gateway.paths(key, "duty"), gateway.paths(key, "duty", "shop:feature/next")) == (
        ["shop/tax.py"],
        [],
    )
    assert gateway.post(key, "status", repository="shop:feature").status_code == 404


def test_branches_past_the_most_are_indexed_when_asked_for(gateway, acme, key, namespace):
    with gateway.settings(max_branches=1):
        gateway.add(acme.repo, namespace, "shop")
        wait_until(lambda: gateway.state(key, "shop")["state"] == "ready")
    assert [each["state"] for each in gateway.state(key, "shop")["branches"]] == ["ready", "on demand"]
    assert gateway.paths(key, "discount", "shop:sale") == ["shop/sale.py"]


def test_a_private_remote_needs_its_token_and_an_outage_loses_nothing(gateway, origin, key, namespace):
    with GitHost(origin) as host:
        add = ("repo", "add", host.url, "--namespace", namespace)
        assert gateway.command(*add)["error"]["code"] == "fetch_failed"
        connected = gateway.command(*add, "--token-stdin", stdin=TOKEN)
        gateway.wait_for(key, "acme/private", origin)
        for host.down, state in ((True, "failed"), (False, "ready")):
            deliver(gateway, connected)
            wait_until(lambda state=state: gateway.state(key, "acme/private")["state"] == state)
            assert gateway.paths(key, "def total") == ["shop/cart.py"]
        again = gateway.command("repo", "add", host.url.replace("//", f"//me:{TOKEN}@"), *add[3:])
    assert (again["url"], again["webhook_path"]) == (host.url, connected["webhook_path"])
    assert TOKEN.encode() not in gateway.stored_bytes()


@pytest.mark.parametrize(
    "url", ["file://{path}", "{path}", "ssh://127.0.0.1:1/x", "http://localhost:1/x", "-x"]
)
def test_the_pages_connect_only_web_addresses_on_allowed_hosts(gateway, acme, url):
    fields = {"url": url.format(path=acme.repo.path), "name": "x"}
    assert (
        gateway.http.post("/admin/repositories", data=fields, headers=bearer(acme.admin)).status_code == 400
    )


def test_the_hosts_own_credentials_are_for_the_operator_alone(origin, tmp_path, monkeypatch):
    (tmp_path / ".gitconfig").write_text(
        f'[credential]\nhelper = "!echo username=me; echo password={TOKEN} #"\n'
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / ".gitconfig"))
    with GitHost(origin) as host:
        assert "refs/heads/main" in Remote(host.url, "", host_credentials=True).refs()
        with pytest.raises(WhereatError):
            Remote(host.url, "", host_credentials=False).refs()


def test_an_empty_repository_and_a_name_that_is_not_utf8(gateway, tmp_path, key, namespace):
    origin = Repo(tmp_path / "empty", gateway).init()
    connected = gateway.add(origin, namespace, "new")
    wait_until(lambda: gateway.state(key, "new")["state"] == "ready")
    assert gateway.post(key, "status").json()["error"]["code"] == "unknown_branch"
    origin.commit({os.fsdecode(b"caf\xe9.py"): "espresso = 1\n"})
    deliver(gateway, connected)
    gateway.wait_for(key, "new", origin)
    [hit] = gateway.ask(key, "grep", pattern="espresso")["results"]
    assert base64.b64decode(hit["path_bytes"]) == b"caf\xe9.py"
    assert gateway.ask(key, "get", path_bytes=hit["path_bytes"])["results"][0]["text"] == "espresso = 1"
    page = gateway.http.get("/search", params={"q": "espresso"}, headers=bearer(key)).text
    link = html.unescape(re.search(r'href="(/file[^"]+)"', page)[1])
    assert "caf\ufffd.py" in page and "espresso = 1" in gateway.http.get(link, headers=bearer(key)).text


def test_a_lost_clone_comes_back_and_a_removed_one_leaves_the_disk(gateway, origin, key, namespace):
    clone = gateway.add(origin, namespace, "shop")["webhook_path"].rpartition("/")[2]
    gateway.wait_for(key, "shop", origin)
    shutil.rmtree(gateway.home / "gateway/clones" / clone)
    assert gateway.paths(key, "def total") == ["shop/cart.py"]
    gateway.command("repo", "remove", "shop", "--namespace", namespace)
    assert gateway.post(key, "status", repository="shop").status_code == 404
    wait_until(lambda: not list(gateway.home.glob(f"gateway/*/*{clone}*")))


def test_a_node_that_is_behind_fetches_before_it_answers_even_after_a_revert(origin, tmp_path, gateway):
    leader, follower = Clones(str(tmp_path / "leader")), Clones(str(tmp_path / "follower"))
    connected = ConnectedRepository("1", "a", "shop", origin.path.as_uri(), "", True, False, "", "")

    def served_after_a_sync():
        path = follower.current(connected._replace(refs=leader.fetch(connected)), 60)
        return Repo(path, gateway).git("--git-dir=.", "rev-parse", "HEAD")

    with gateway.environment():
        first = origin.git("rev-parse", "HEAD")
        assert served_after_a_sync() == first
        origin.commit({"new.py": ""})
        follower.fetch(connected)
        origin.git("reset", "--hard", first)
        clone = tmp_path / "follower/1"
        (
            clone / ("reftable/tables.list.lock" if (clone / "reftable").exists() else "refs/heads/main.lock")
        ).touch()
        assert served_after_a_sync() == first


@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
def test_a_damaged_clone_is_made_anew_at_the_next_change(tmp_path, gateway, hashes):
    origin = Repo(tmp_path / "origin", gateway).init(f"--object-format={hashes}").commit({"a.py": "a = 1"})
    clones = Clones(str(tmp_path / "clones"))
    connected = ConnectedRepository("1", "a", "shop", origin.path.as_uri(), "", True, False, "", "")
    with gateway.environment():
        clones.fetch(connected)
        clone = tmp_path / "clones/1"
        for file in [*clone.glob("refs/heads/main"), *clone.glob("reftable/*.ref")]:
            file.write_bytes(b"")
        origin.commit({"a.py": "a = 2"})
        clones.fetch(connected)
    assert Repo(clones.path("1"), gateway).git("--git-dir=.", "show", "HEAD:a.py") == "a = 2"


def test_a_stop_in_the_middle_of_a_sync_logs_no_failure(tmp_path, providers):
    with Gateway(tmp_path / "home", providers.table("searxng")) as node:
        origin = Repo(tmp_path / "origin", node).init().commit(MANY_FILES)
        node.start().add(origin, "team", "big")
        process = psutil.Process(node.process.pid)
        wait_until(lambda: any(file.path.endswith("content.db") for file in process.open_files()))
        wait_until(process.children)
    assert node.process.returncode == 0
    assert not re.search("Traceback|WARNING|ERROR", (node.home / "stderr").read_text())
