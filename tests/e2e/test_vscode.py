"""The extension, as `whereat setup vscode` packages and installs it, in real VS Code."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from tests.e2e.programs import missing, program, user_environment
from tests.e2e.recorder import Recorder
from tests.e2e.vscode import Window, chromium, code_server, configure
from tests.harness import Daemon, Repo, wait_until
from tests.lsp import shortfalls
from tests.shop import ABOUT_REFUNDS, REFUNDS_LINE, make_shop

SOURCES = Path(__file__).parents[2] / "editors/vscode"
EXTRAS = {
    "web/index.ts": 'export { formatPrice } from "./price";\n',
    "shop/points.py": "def redeem_points(): ...\n",
    "long.txt": "".join(f"row {number}\n" for number in range(1, 300)),
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("home"), model=True) as daemon:
        yield make_shop(tmp_path_factory.mktemp("work") / "shop", daemon).write(EXTRAS)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("user")


@pytest.fixture(scope="module")
def env(shop, home):
    program("code-server"), program("npm")
    env = user_environment(shop.daemon, home)
    installed = shop.run("setup", "vscode", env=env)
    assert installed.returncode == 0, installed.stderr
    configure(home)
    return env


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def window(browser, env, home, shop):
    """One window for all tests, since it takes longer to open than they take."""
    with code_server(home, env) as address:
        window = Window(browser, address, shop.path)
        expect(window.page.locator(".statusbar")).to_contain_text("Restricted Mode")
        window.ask(">Whereat: Find")
        expect(window.rows.first).to_be_visible()
        assert window.rows.filter(has_text="Whereat").count() == window.status.count() == 0
        window.command("Manage Workspace Trust")
        window.page.get_by_role("button", name="Trust", exact=True).click()
        expect(window.status).to_have_text("whereat: main")
        window.press("Escape")
        yield window


@pytest.fixture
def code(window, tmp_path):
    yield window
    window.page.screenshot(path=tmp_path / "last.png")
    window.press("Escape")
    window.command("View: Close All Editors")


def test_it_offers_the_hooks(code, shop):
    code.command("Notifications: Show Notifications")
    offer = code.page.locator(".notification-list-item", has_text="Install git hooks in shop?")
    offer.get_by_role("button", name="Install", exact=True).click()
    assert wait_until((shop.path / ".git/hooks/post-checkout").exists)


def test_the_symbol_search_finds_names_and_answers_questions(code):
    code.ask("#GiftB")
    code.take("GiftBasket")
    code.expect_at("cart.py", 9)
    code.ask("#GiftBasket.total")
    code.take("GiftBasket.total")
    code.expect_at("cart.py", 10)
    code.ask("#?where are")
    expect(code.page.locator(".statusbar")).to_contain_text("Join the words with hyphens")
    code.ask("#?where-are-passwords-hashed")
    expect(code.best).to_contain_text(re.compile("01 .*accounts.py"))
    code.ask("#??" + ABOUT_REFUNDS.replace(" ", "-"))
    expect(code.best).to_contain_text("Refunds")
    code.press("Enter")
    code.expect_at("guide.md", REFUNDS_LINE)


def test_find_references(code):
    code.open("tax.py", 1, 6)
    code.press("Shift+F12")
    expect(code.peek).to_contain_text("References (5)")


def test_the_history_of_a_symbol_opens_a_diff(code, shop):
    code.open("tax.py", 1, 6)
    code.command("Whereat: History of this symbol")
    expect(code.page.locator(".quick-input-title")).to_have_text("History of shop/tax.py:tax_rate")
    code.take("added")
    expect(code.tab).to_contain_text(shop.git("rev-parse", "HEAD")[:10])
    expect(code.page.locator(".monaco-diff-editor .editor.modified .view-lines").last).to_contain_text(
        "tax_rate"
    )


def test_find_doc_about_previews_and_lands_on_the_section(code):
    code.command("Whereat: Find doc about…")
    code.answer("Find doc about…", "courier")
    expect(code.best).to_contain_text("Shipping")
    code.answer("Find doc about…", ABOUT_REFUNDS)
    expect(code.best).to_contain_text("Refunds")
    expect(code.tab).to_contain_text("guide.md")
    code.press("Enter")
    code.expect_at("guide.md", REFUNDS_LINE)


def test_find_code_about_keeps_our_order_and_escape_goes_back(code, shop):
    code.open("guide.md", 3)
    code.command("Whereat: Find code about…")
    code.answer("Find code about…", "price")
    ranked = [
        f"{hit['path']}:{hit['line']}" for hit in shop.hits("search", query="price", scope="code", limit=20)
    ]
    expect(code.rows.locator(".label-description").filter(has_text=":")).to_have_text(ranked)
    expect(code.tab).not_to_contain_text("guide.md")
    code.press("Escape")
    code.expect_at("guide.md", 3)


def look_and_escape(code):
    """Preview a hit, and leave. The tabs must be as they were."""

    def tabs():
        return code.tabs.evaluate_all("tabs => tabs.map(tab => [tab.innerText, tab.ariaSelected])")

    before = tabs()
    code.command("Whereat: Find code about…")
    code.answer("Find code about…", "GiftBasket")
    expect(code.tab).to_contain_text("cart.py (preview)")
    code.press("Escape")
    wait_until(lambda: tabs() == before, 30)


def test_escape_leaves_everything_as_it_was(code):
    code.open("cart.py", 2)
    code.open("long.txt", 3)
    code.press("Alt+PageDown")
    scrolled = wait_until(lambda: "3" not in (words := set(code.text.inner_text().split())) and words)
    look_and_escape(code)
    wait_until(lambda: set(code.text.inner_text().split()) == scrolled, 30)
    code.page.keyboard.insert_text("typed ")
    expect(code.cursor).to_contain_text("Ln 3, Col 7")

    code.command("File: Compare Active File with Saved")
    expect(code.tab).to_contain_text("↔")
    look_and_escape(code)
    code.command("File: Revert File")

    code.open("guide.md")
    code.page.get_by_role("treeitem", name="gdpr.md").click()
    expect(code.tab.locator(".italic")).to_be_visible()
    look_and_escape(code)
    code.command("Markdown: Open Preview")
    expect(code.tab).to_contain_text("Preview gdpr.md")
    # It takes the focus as it loads, which would close a picker.
    rendered = code.page.frame_locator("iframe.webview").frame_locator("#active-frame")
    rendered.get_by_text("stay confidential").click()
    look_and_escape(code)

    code.tabs.filter(has_text="cart.py").click()
    code.expect_at("cart.py", 2)


def test_enter_takes_a_hit_of_the_query_that_was_just_pasted(code):
    code.command("Whereat: Find code about…")
    code.answer("Find code about…", "GiftBasket")
    expect(code.best).to_contain_text("GiftBasket")
    # In one turn of the page, so that no answer can come between them.
    code.input.evaluate("""box => {
        box.value = "digest_secret";
        box.dispatchEvent(new Event("input"));
        box.dispatchEvent(new KeyboardEvent("keydown", { code: "Enter", keyCode: 13, bubbles: true }));
    }""")
    code.expect_at("accounts.py", 4)
    expect(code.tabs).to_have_count(1)


def test_the_tree_keeps_the_hits_of_a_selection_and_of_a_picker(code):
    code.open("cart.py", 6, 40)
    code.press("Control+Shift+ArrowRight")
    code.command("Whereat: Search selection")
    expect(code.kept.nth(1)).to_contain_text(re.compile("tax_rate.*shop/tax.py:1"))
    code.command("Whereat: Find doc about…")
    code.answer("Find doc about…", "courier")
    code.page.get_by_label("Keep these results open").click()
    expect(code.kept.first).to_contain_text("courier")
    code.kept.filter(has_text="Shipping").click()
    code.expect_at("guide.md", 5)
    code.kept.first.hover()
    code.kept.first.get_by_label("Dismiss").click()
    expect(code.kept.first).to_contain_text("tax_rate")


def test_a_hit_on_a_remote_branch_opens_read_only_with_an_outline_and_definitions(code, shop):
    code.command("Whereat: Search another branch…")
    code.take("origin/coupons")
    code.answer("Search origin/coupons", "redeem_coupon")
    code.take("shop/coupons.py")
    code.expect_at("coupons.py", 4)
    expect(code.text).to_contain_text("def redeem_coupon")
    code.press("x")
    expect(code.page.locator(".monaco-editor-overlaymessage")).to_contain_text("read-only")
    code.command("Focus on Outline View")
    expect(code.outline).to_have_text(["redeem_coupon"])

    code.command("Whereat: Search another branch…")
    code.take("origin/coupons")
    code.answer("Search origin/coupons", "test_rate")
    code.take("tests/test_tax.py")
    code.expect_at("test_tax.py", 4)
    code.run(":5:14", "line 5")
    code.press("F12")
    code.expect_at("tax.py", 1)
    expect(code.tab).to_contain_text(f"tax.py ({shop.git('rev-parse', 'coupons')[:12]})")


def test_an_unsaved_edit_is_found_also_after_a_restart_of_the_daemon(code, shop):
    code.open("tax.py", 4)
    code.page.keyboard.insert_text("def never_saved(): ...")
    code.ask("#never_sa")
    expect(code.best).to_contain_text("never_saved")
    code.press("Escape")
    assert shop.hits("symbols", query="never_saved") == []

    shop.daemon.stop()
    expect(code.status).to_have_text("whereat")
    code.ask("#never_s")
    expect(code.best).to_contain_text("never_saved")
    expect(code.status).to_have_text("whereat: main")
    code.command("File: Revert File")


def adapters(shop):
    processes = psutil.process_iter(["cmdline", "cwd"])
    return {p.pid for p in processes if p.info["cwd"] == str(shop.path) and p.info["cmdline"][-1:] == ["lsp"]}


def test_a_switch_of_branch_and_its_impact(code, shop):
    shop.git("switch", "-q", "coupons")
    expect(code.status).to_have_text("whereat: coupons")
    code.run("#redeem", "redeem_coupon")
    code.expect_at("coupons.py", 4)
    code.command("Whereat: Impact of this branch")
    expect(code.rows.filter(has_text=re.compile("redeem_coupon.*added"))).to_be_visible()
    code.press("Escape")
    shop.git("switch", "-q", "main")
    expect(code.status).to_have_text("whereat: main")

    # The tab of the file that went with the branch is still open.
    [adapter] = adapters(shop)
    code.command("Whereat: Restart language server")
    wait_until(lambda: adapters(shop) - {adapter})
    expect(code.status).to_have_text("whereat: main")
    code.ask("#redeem_")
    expect(code.rows.filter(has_text="redeem_points")).to_be_visible()
    expect(code.tab).to_contain_text("coupons.py")
    assert code.rows.filter(has_text="redeem_coupon").count() == 0


def test_beside_typescripts_server_nothing_is_doubled_and_ours_is_a_command_away(code):
    outline, hover = code.outline, code.hover
    # This file has no outline by which to notice TypeScript's server. Only that server knows of an alias.
    code.open("index.ts", 1, 12)
    code.hover_until("(alias)")
    code.open("index.ts", 1, 14)
    code.command("Show or Focus Hover")
    expect(hover).to_contain_text("(alias)")
    expect(hover).not_to_contain_text(re.compile("Loading|web/price.ts"))

    code.open("price.ts", 5, 23)
    code.command("Focus on Outline View")
    expect(outline.filter(has_text="formatPrice")).to_have_count(1)
    code.open("price.ts", 5, 16)
    code.command("Show or Focus Hover")
    expect(hover).to_contain_text("free: string")
    expect(hover).not_to_contain_text("web/price.ts")
    expect(outline).to_have_text(["formatPrice", "free"])
    code.ask("#formatPr")
    expect(code.rows.filter(has_text="price.ts")).to_have_text([re.compile(r"formatPrice\(\)")])
    code.ask("#Refunds")
    expect(code.rows).to_have_text([re.compile("## Refunds")])

    code.open("price.ts", 5, 23)
    code.command("Whereat: Find references")
    expect(code.peek).to_contain_text("(3)")
    code.open("cart.py", 6, 42)
    expect(outline.first).to_contain_text("Basket")
    code.command("Show or Focus Hover")
    expect(hover).to_contain_text("goes to the state")
    code.command("Peek Call Hierarchy")
    expect(code.peek).to_contain_text("test_rate")


def test_a_wrong_program_is_a_lasting_warning_with_the_remedy(code, home):
    code.open("tax.py")
    faults = {"nonesuch": "was not found", str(home): "is no program", sys.executable: "is not whereat"}
    for (path, fault), name in zip(faults.items(), ("cart.py", "tax.py", "cart.py"), strict=True):
        configure(home, **{"whereat.path": path})
        expect(code.toasts).to_contain_text(f'"{path}" {fault}')
        code.open(name)
        expect(code.status).to_have_attribute("aria-label", re.compile(f"{fault}.*setting whereat.path"))
    configure(home)
    expect(code.status).to_have_text("whereat: main")


@pytest.fixture(scope="module")
def recorder(tmp_path_factory):
    return Recorder(tmp_path_factory.mktemp("recorder"))


@pytest.fixture(scope="module")
def second(browser, window, home, recorder, tmp_path_factory):
    """A window on a workspace, whose first folder is no repository."""
    folder = tmp_path_factory.mktemp("workspace")
    (folder / "plain").mkdir()
    (folder / "plain/notes.txt").write_text("step0\n")
    list_folders(folder / "all.code-workspace")
    quiet = {"security.workspace.trust.enabled": False, "whereat.offerHooks": False}
    configure(home, **quiet, **{"whereat.path": str(recorder.program)})
    second = Window(browser, window.address, folder / "all.code-workspace")
    expect(second.status).to_have_attribute("aria-label", re.compile("whereat collection add"))
    yield second
    second.page.screenshot(path=folder / "last.png")


def list_folders(workspace, *folders):
    workspace.write_text(json.dumps({"folders": [{"path": str(path)} for path in ("plain", *folders)]}))


def test_the_symbol_search_is_silent_outside_a_repository(second):
    list_folders(second.opened)
    second.ask("#step")
    expect(second.rows).to_have_text(["No matching workspace symbols"])
    second.command("Notifications: Show Notifications")
    expect(second.page.locator(".notifications-center")).to_be_visible()
    assert second.page.locator(".notification-list-item", has_text="workspace/symbol").count() == 0
    second.press("Escape")


def test_rows_name_their_worktree_and_what_an_answer_lacks_is_in_sight(second, shop, tmp_path):
    code, repo = second, Repo(tmp_path / "first", shop.daemon).init().commit(shortfalls.FILES)
    twin = Repo(tmp_path / "twin", shop.daemon)
    repo.git("worktree", "add", "-q", twin.path)
    for each in (repo.write(shortfalls.CHANGE), twin):
        each.call("index", wait="all")
    list_folders(code.opened, repo.path, twin.path)
    expect(code.page.get_by_role("treeitem", name="twin")).to_be_visible()
    code.command("Whereat: Find code about…")
    code.answer("Find code about…", "step7")
    expect(code.rows.nth(1)).to_contain_text("twin • steps.py:8")
    expect(code.best).to_contain_text("first • steps.py:8")
    code.press("Enter")
    code.expect_at("steps.py", 8)

    code.command("Whereat: Impact of this branch")
    expect(code.best).to_contain_text(shortfalls.STOPPED_EARLY)
    expect(code.rows.and_(code.page.locator(".focused"))).to_contain_text("step0")
    code.press("Escape")
    code.expect_at("steps.py", 8)
    code.open("first/till.py", 2, 7)
    code.press("Shift+F12")
    expect(code.toasts).to_contain_text("Less certain, and left out: 1.")

    with shortfalls.one_file_pending(repo):
        code.command("Whereat: Find code about…")
        code.answer("Find code about…", "step7")
        expect(code.best).to_contain_text("Files still being indexed: 1.")
        code.press("Escape")
        expect(code.tab).to_contain_text("till.py")
        code.ask("#step7")
        expect(code.toasts).to_contain_text("Files still being indexed: 1.")


def test_typing_trusts_the_watcher_and_a_pause_checks_in_full(second, shop, recorder, tmp_path):
    code, repo = second, Repo(tmp_path / "polled", shop.daemon).init().commit({"a.py": "def apple(): ...\n"})
    shop.daemon.configure(f'[repository."{repo.path}"]\nwatcher = "polling"')
    repo.call("index", wait="text")
    code.press("Escape")
    list_folders(code.opened, repo.path)
    expect(code.page.get_by_role("treeitem", name="polled")).to_be_visible()
    code.command("Whereat: Find code about…")
    recorder.expect_a_recheck(lambda query: code.answer("Find code about…", query))
    repo.write({"b.py": "def pear(): ...\n"})
    code.answer("Find code about…", "pear")
    expect(code.rows.filter(has_text="b.py:1")).to_be_visible()


def test_setup_is_undone(env, shop, home, tmp_path):
    shutil.copytree(
        home / ".local/share/code-server/extensions", tmp_path / ".local/share/code-server/extensions"
    )
    said = [
        shop.run("setup", "vscode", "--remove", env=env | {"HOME": str(tmp_path)}).stdout for _ in range(2)
    ]
    assert said[0].startswith("Removed") and "not installed" in said[1]


def test_the_sources_pass_tsc_eslint_and_vsce(tmp_path):
    packages = Path(os.environ.get("EDITOR_TOOLS") or missing("TypeScript"), "extension/node_modules")
    shutil.copytree(SOURCES, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("node_modules"))
    (tmp_path / "node_modules").symlink_to(packages)
    for script in ("check", "package"):
        done = subprocess.run([program("npm"), "run", script], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
