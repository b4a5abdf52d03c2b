"""The extension, as `whereat setup vscode` packages and installs it, in real VS Code."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.programs import missing, program, user_environment
from tests.e2e.vscode import Window, chromium, code_server, configure
from tests.harness import Daemon, wait_until
from tests.shop import ABOUT_REFUNDS, REFUNDS_LINE, make_shop

SOURCES = Path(__file__).parents[2] / "editors/vscode"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("home"), model=True) as daemon:
        yield make_shop(tmp_path_factory.mktemp("work") / "shop", daemon)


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


def test_a_hit_on_a_remote_branch_opens_read_only(code):
    code.command("Whereat: Search another branch…")
    code.take("origin/coupons")
    code.answer("Search origin/coupons", "redeem_coupon")
    code.take("shop/coupons.py")
    code.expect_at("coupons.py", 4)
    expect(code.text).to_contain_text("def redeem_coupon")
    code.press("x")
    expect(code.page.locator(".monaco-editor-overlaymessage")).to_contain_text("read-only")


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


def test_a_switch_of_branch_and_its_impact(code, shop):
    shop.git("switch", "-q", "coupons")
    expect(code.status).to_have_text("whereat: coupons")
    code.ask("#redeem")
    expect(code.best).to_contain_text("redeem_coupon")
    code.command("Whereat: Impact of this branch")
    expect(code.best).to_contain_text(re.compile("redeem_coupon.*added"))
    shop.git("switch", "-q", "main")
    expect(code.status).to_have_text("whereat: main")


def test_beside_typescripts_server_nothing_is_doubled_and_ours_is_a_command_away(code):
    code.open("price.ts", 5, 23)
    code.command("Focus on Outline View")
    outline = code.page.locator(".outline-tree .monaco-list-row")
    # Only TypeScript's server knows the type, so it is up once the hover has it.
    hover = code.page.locator(".monaco-hover:visible")
    expect(outline.filter(has_text="formatPrice")).to_have_count(1)
    code.open("price.ts", 5, 16)
    wait_until(
        lambda: code.command("Show or Focus Hover") or "free: string" in " ".join(hover.all_inner_texts())
    )
    expect(hover).not_to_contain_text("web/price.ts")
    expect(outline).to_have_text(["formatPrice", "free"])

    code.open("price.ts", 5, 23)
    code.command("Whereat: Find references")
    expect(code.peek).to_contain_text("(2)")
    code.open("cart.py", 6, 42)
    expect(outline.first).to_contain_text("Basket")
    code.command("Show or Focus Hover")
    expect(hover).to_contain_text("goes to the state")
    code.command("Peek Call Hierarchy")
    expect(code.peek).to_contain_text("test_rate")


def test_a_missing_program_is_explained(code, home):
    configure(home, **{"whereat.path": "nonesuch"})
    expect(code.toasts).to_contain_text('The program "nonesuch" was not found')
    configure(home)
    expect(code.status).to_have_text("whereat: main")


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
