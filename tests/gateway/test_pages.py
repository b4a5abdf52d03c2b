"""The pages of the pool, of accounts and of repositories' state, in Chromium."""

import json
import subprocess

from playwright.sync_api import expect

from tests.e2e.programs import program
from tests.gateway.browsing import FILE, MARKUP, PHONE, SCRIPT, follow, look, open_tab, press, search, sign_in
from tests.gateway.outside import TOKEN, GitHost, Mail
from tests.harness import Repo, wait_until
from tests.pool.web import completion


def test_a_member_reads_the_pool_and_the_code_as_text(page, gateway, origin, key, namespace):
    gateway.add(origin.commit({FILE: f"def banner():\n    return '{SCRIPT}'\n"}), namespace, "acme/shop")
    gateway.command("namespace", "set", namespace, "--pool", "own")
    for size in range(9):
        for _ in range(1 + size // 2):
            gateway.ask(key, "web", question=f"What does {MARKUP} do in HTML {size}?")
    gateway.wait_for(key, "acme/shop", origin)

    page.goto(gateway.url + "/pool")
    sign_in(page, "wrong")
    expect(page.get_by_role("alert")).to_contain_text("wrong")
    look(page, "login")
    sign_in(page, key)
    expect(page.locator("h1")).to_have_text("Pooled answers")
    open_tab(page, "Dashboard")
    expect(page.locator("dd")).to_contain_text(["64%", "16", "9"])
    expect(page.locator("svg circle")).to_have_count(4)
    look(page, "dashboard")

    open_tab(page, "Pool")
    look(page, "entries")
    page.get_by_role("link", name=f"What does {MARKUP} do in HTML 3?").click()
    expect(page.locator("main > ol > li").first).to_have_text("Go FAQ (example.org)")
    look(page, "entry")

    search(page, f"banner {SCRIPT}")
    expect(page.get_by_label("Query")).to_have_value(f"banner {SCRIPT}")
    page.get_by_role("link", name=FILE).click()
    expect(page.locator("h1")).to_contain_text(FILE)
    expect(page.locator("#L2")).to_contain_text(SCRIPT)
    look(page, "file-of-markup")

    for tab, shown in (
        ("Repositories", origin.git("rev-parse", "--short=10", "HEAD")),
        ("Usage", "web_list"),
        ("Set-up", gateway.url + "/mcp"),
    ):
        open_tab(page, tab)
        expect(page.locator("main")).to_contain_text(shown)
        look(page, tab.lower())
    press(page, "Sign out")
    assert page.goto(gateway.url + "/pool").status == 401


def test_an_admin_connects_a_repository_and_issues_and_revokes_a_key(page, gateway, origin, namespace):
    page.goto(gateway.url + "/admin")
    sign_in(page, gateway.key(namespace, "--admin"))
    with GitHost(origin) as host:
        page.get_by_label("Git URL").fill(host.url)
        page.get_by_label("Token").fill(TOKEN)
        press(page, "Connect")
        page.get_by_label("Label").fill(MARKUP)
        press(page, "Issue a key")
        issued = page.locator("#issued").inner_text()
        page.reload()
        expect(page.get_by_role("button", name="Revoke")).to_have_count(2)
        assert issued not in page.content()
        assert gateway.paths(issued, "def total", "acme/private") == ["shop/cart.py"]
    assert TOKEN not in page.content()
    page.get_by_text("GitHub webhook").click()
    look(page, "admin")
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    look(page, "admin-narrow")

    press(page, "Remove")
    expect(page.locator("h1")).to_have_text("Remove acme/private?")
    assert gateway.ask(issued, "repositories")["results"]
    press(page, "Remove")
    assert gateway.ask(issued, "repositories") == {"results": []}
    press(page, "Revoke")
    press(page, "Revoke")
    assert gateway.post(issued, "repositories").status_code == 401

    press(page, "Revoke")
    expect(page.get_by_role("alert")).to_contain_text("It is the only admin key")
    look(page, "question")
    follow(page, "Cancel")
    expect(page.locator(".badge.active")).to_have_count(1)


def test_an_empty_provider_key_is_saved_only_after_a_question(page, gateway, namespace):
    def providers():
        return gateway.command("namespace", "set", namespace)["results"][0]["providers"]

    page.goto(gateway.url + "/admin")
    sign_in(page, gateway.key(namespace, "--admin"))
    page.get_by_label("API key").fill("a-key")
    press(page, "Save")
    press(page, "Save")
    expect(page.locator("h1")).to_have_text("Remove the key for brave?")
    assert providers() == ["brave"]
    press(page, "Remove")
    assert providers() == []


def test_a_public_repository_stays_so_and_the_pages_tell_when_its_remote_is_down(
    page, gateway, origin, namespace
):
    admin, name = gateway.key(namespace, "--admin"), "acme/private"
    with GitHost(origin) as host:

        def connect(*options):
            command = ("repo", "add", host.url, "--namespace", namespace, "--token-stdin", *options)
            return gateway.command(*command, stdin=TOKEN)["public"]

        page.goto(gateway.url + "/admin")
        sign_in(page, admin)
        try:
            assert connect("--public") and connect()
            page.get_by_label("Git URL").fill(host.url)
            page.get_by_label("Token").fill(f"another:{TOKEN}")
            press(page, "Connect")
            expect(page.get_by_role("status")).to_have_text(f"Connected {name}. It stays public.")
        finally:
            assert not connect("--private")
        gateway.wait_for(admin, name, origin)
        press(page, "Sync now")
        expect(page.get_by_role("status")).to_have_text(f"Fetched {name} just now.")
        host.down = True
        press(page, "Sync now")
        expect(page.get_by_role("alert")).to_contain_text(f"The sync of {name} failed")
    search(page, "tax_rate")
    expect(page.get_by_role("status")).to_contain_text("failed, so this is as it was fetched just now")
    expect(page.locator("mark").first).to_have_text("tax_rate")


def test_an_empty_remote_is_called_empty_and_the_curl_snippet_runs(
    page, gateway, origin, key, namespace, tmp_path
):
    def run_snippet():
        open_tab(page, "Set-up")
        variables = {"GATEWAY_KEY": key, "PATH": program("curl").rpartition("/")[0]}
        command = page.locator("pre").last.inner_text()
        return json.loads(subprocess.check_output(command, shell=True, env=variables))

    gateway.add(Repo(tmp_path / "empty", gateway).init(), namespace, "a/new")
    wait_until(lambda: gateway.state(key, "a/new")["fetched_at"])
    page.goto(gateway.url + "/repositories")
    sign_in(page, key)
    expect(page.locator(".badge")).to_have_text("empty")
    follow(page, "a/new")
    expect(page.get_by_role("alert")).to_contain_text("This repository is empty")
    assert [each["name"] for each in run_snippet()["results"]] == ["a/new"]

    gateway.add(origin, namespace, "b/shop")
    gateway.wait_for(key, "b/shop", origin)
    assert run_snippet()["root"] == "b/shop"


def test_a_pooled_answer_is_rendered_as_markdown(page, gateway, providers, key, monkeypatch):
    answer = (
        f"A **defer** statement runs a call when its function returns, as in `defer f.Close()` [1]. {MARKUP}"
    )
    monkeypatch.setitem(providers.replies, "llm", completion(answer))
    with gateway.settings(providers.table("searxng", "llm") | {"llm_model": "small"}):
        entry = gateway.ask(key, "web", question="What does defer do in Go?")["entry"]
    page.goto(f"{gateway.url}/pool/{entry}")
    sign_in(page, key)
    expect(page.locator(".markdown :is(strong, code)")).to_have_text(["defer", "defer f.Close()"])
    expect(page.locator(".markdown")).to_contain_text(f"[1]. {MARKUP}")
    look(page, "answer")


def test_a_stranger_signs_up(page, gateway):
    offer = {"signup_terms": f"No {MARKUP}.\nBe kind.", "mail_from": "keys@example.com"}
    with Mail() as mail, gateway.settings(smtp_url=f"smtp://{mail.address}", **offer):
        page.goto(gateway.url)
        open_tab(page, "Get a key")
        look(page, "signup")
        page.get_by_label("E-mail address").fill("reader@example.com")
        page.get_by_label("I accept the terms").check()
        press(page, "Send me a key")
        expect(page.get_by_role("status")).to_contain_text("Check your mail")
    assert [letter["To"] for letter in mail.letters] == ["reader@example.com"]
