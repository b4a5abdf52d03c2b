"""The pages in Chromium. With SCREENSHOTS set to a folder, each leaves its picture there."""

import os

import pytest
from playwright.sync_api import expect

from tests.e2e.vscode import chromium
from tests.gateway.conftest import SHOP
from tests.gateway.node import launch
from tests.gateway.outside import TOKEN, GitHost, Mail

MARKUP = "<img src=x onerror=alert(1)>"
FILE = f'{MARKUP}"&#.py'
SCRIPT = "<script>alert(2)</script>"


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1100, "height": 700}) as context:
        page, requests, complaints = context.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda line: "Security Policy" in line.text and complaints.append(line.text))
        yield page
        assert len({url.split("/")[2] for url in requests}) == 1 and not complaints


def look(page, name):
    page.wait_for_load_state()
    assert page.locator("img, script").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png", full_page=True)


def open_tab(page, title):
    page.get_by_role("navigation").get_by_role("link", name=title, exact=True).click()
    expect(page.locator("[aria-current]")).to_have_text(title)


def press(page, label):
    with page.expect_navigation():
        page.get_by_role("button", name=label).last.click()


def sign_in(page, key):
    page.get_by_label("Key").fill(key)
    press(page, "Sign in")


def search(page, query):
    open_tab(page, "Search")
    page.get_by_label("Query").fill(query)
    press(page, "Search")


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
    expect(page.locator("dd")).to_contain_text(["64%", "16", "9"])
    expect(page.locator("svg circle")).to_have_count(4)
    look(page, "dashboard")

    open_tab(page, "Pool")
    look(page, "entries")
    page.get_by_role("link", name=f"What does {MARKUP} do in HTML 3?").click()
    expect(page.get_by_role("listitem").first).to_have_text("Go FAQ (example.org)")
    look(page, "entry")

    search(page, f"banner {SCRIPT}")
    expect(page.get_by_label("Query")).to_have_value(f"banner {SCRIPT}")
    look(page, "search")
    page.get_by_role("link", name=FILE).click()
    expect(page.locator("h1")).to_have_text(FILE)
    expect(page.locator("#L2")).to_contain_text(SCRIPT)
    look(page, "file")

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
        assert gateway.paths(issued, "def total", "acme/private") == ["shop/cart.py"]
    assert TOKEN not in page.content()
    page.get_by_text("GitHub webhook").click()
    look(page, "admin")
    page.set_viewport_size({"width": 390, "height": 700})
    page.emulate_media(color_scheme="dark")
    look(page, "admin-narrow")
    press(page, "Remove")
    assert gateway.ask(issued, "repositories") == {"results": []}
    press(page, "Revoke")
    assert gateway.post(issued, "repositories").status_code == 401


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


def test_the_dashboard_shows_one_users_daemon_to_the_browser_with_its_token(page, daemon, new_repo):
    repo = new_repo(SHOP).write({FILE: "def uncommitted(): ...\n"})
    repo.call("index", wait="text")
    process, url = launch(daemon, "dashboard", "--no-browser", cwd=repo.path)
    try:
        assert page.goto(url.partition("/open")[0]).status == page.goto(url + "x").status == 401
        page.goto(url)
        expect(page.locator("main")).to_contain_text("The pool is off")
        search(page, "uncommitted")
        page.get_by_role("link", name=FILE).click()
        expect(page.locator("#L1")).to_contain_text("def uncommitted")
        for tab, shown in (
            ("Repositories", "working tree"),
            ("Pool", "no entries"),
            ("Set-up", "whereat setup"),
        ):
            open_tab(page, tab)
            expect(page.locator("main")).to_contain_text(shown)
            look(page, f"local-{tab.lower()}")
    finally:
        process.terminate()
        process.wait(60)
