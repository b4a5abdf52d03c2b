"""The code browser in Chromium, on a gateway and on `whereat dashboard`."""

import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.documents import pdf
from tests.gateway.browsing import FILE, MARKUP, PHONE, SCRIPT, enter, follow, look, open_tab, search, sign_in
from tests.gateway.conftest import SHOP
from tests.gateway.node import launch
from tests.harness import Repo
from tests.indexing.test_submodules import add
from whereat.gateway.http.browser.files import PART_LINES
from whereat.gateway.http.dashboard import LocalSite

ASSETS = {"/style.css", "/script.js"}
GUIDE = f"""# Guide

See [the rate](../shop/tax.py#L3), [the code](/shop) and [below](#small-print). {SCRIPT}

![the logo](logo.svg) ![a photo](photo.png) ![a badge](http://127.0.0.1:1/badge.png)
[run](javascript:alert(3))

<div align="center" style="position: fixed"><img src="logo.svg" alt="a tag">
<img src="http://127.0.0.1:1/a.png">
<details><summary onclick="alert(4)">More</summary>Folded</details>

| Country | Rate |
| :-: | --: |
| uk | 0.2 |

## Small print
"""
MORE = {
    FILE: f"def banner():\n    return '{SCRIPT}'\n",
    "LICENSE": "Permission is granted to any person to use this software, with no warranty of any kind.\n",
    "docs/guide.md": GUIDE,
    "docs/logo.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="12" height="9">'
    '<script>document.documentElement.id = "ran"</script></svg>',
    "docs/photo.png": b"\x89PNG\r\n\x1a\n" + bytes(64),
    "docs/terms.pdf": pdf("Our terms", "Refunds take a fortnight"),
    "docs/long.txt": "".join(
        {3000: "walrus\n", PART_LINES + 5: "narwhal\n"}.get(line, "-\n") for line in range(1, PART_LINES + 10)
    ),
    "shop/stock.go": "package shop\n\nfunc Stock() int {\n\tif true {\n\t\treturn 1\n\t}\n    return 0\n}\n",
    "shop/twice.py": "def twice(count): ...\nfour = twice(twice(1))\n",
    "shop/shelves.py": "".join(f"shelf_{number} = {number}\n" for number in range(1, 26)),
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory, gateway):
    """A namespace with two repositories. `b/shop` has some history, and a branch."""
    repo = Repo(tmp_path_factory.mktemp("shop"), gateway).init().write(SHOP).commit(MORE, "Open the shop")
    first, tax = repo.git("rev-parse", "HEAD"), (repo.path / "shop/tax.py").read_text()
    repo.commit({"shop/tax.py": tax.replace("0.2", "0.25")}, f"Raise the rate {MARKUP}")
    repo.git("switch", "-c", "sale/june")
    repo.commit({"shop/sale.py": "def discount(): ...\n", "shop/tax.py": "VAT = 0\n"}).git("switch", "main")
    other = Repo(tmp_path_factory.mktemp("other"), gateway).init().commit({"cafe.py": "def total(): ...\n"})
    add(other, repo, "vendor/shop")
    key = gateway.key("readers")
    for name, each in (("b/shop", repo), ("a/cafe", other)):
        gateway.add(each, "readers", name)
        gateway.wait_for(key, name, each)
    return SimpleNamespace(key=key, first=first, tip=repo.git("rev-parse", "HEAD"))


@pytest.fixture
def visit(page, gateway, shop):
    """Opens a page about `b/shop`, signed in."""
    page.request.post(gateway.url + "/login", form={"key": shop.key}, max_redirects=0)
    return lambda address: page.goto(gateway.url + address.replace("?", "?repository=b/shop&", 1))


def numbers(lines):
    return [int(text) for text in lines.locator(".n").all_inner_texts()]


def test_folders_lead_to_a_file_and_a_name_to_its_definition_uses_and_history(page, visit):
    visit("/tree?")
    expect(page.locator(".entries a")).to_have_text(["docs", "shop", FILE, "LICENSE", "README.md"])
    expect(page.locator(".markdown h1")).to_have_text("The shop")
    expect(page.locator("main")).to_contain_text("not listed: 1 binary")
    follow(page.locator(".entries"), "shop")
    follow(page, "cart.py")
    expect(page.locator(".outline a")).to_contain_text(["total"])
    expect(page.locator("#L3 .k")).to_have_text("def")

    page.locator("#L4").get_by_role("link", name="tax_rate").click()
    panel = page.get_by_role("region", name="Definition and uses")
    expect(panel.locator(".definition")).to_contain_text("The value added tax of a country.")
    assert numbers(panel.locator(".line")) == [1, 4]
    look(page, "file")
    follow(panel, "shop/tax.py:1")
    expect(page.locator(".line.chosen")).to_contain_text("def tax_rate")

    page.locator("#L1").get_by_role("link", name="tax_rate").click()
    follow(panel, "History")
    expect(page.locator(".subject")).to_have_text([f"Raise the rate {MARKUP}", "Open the shop"])
    expect(page.locator(".line.added").first).to_contain_text("return 0.25")
    look(page, "history")


def test_blame_and_a_question_about_the_past_lead_to_commits(page, visit):
    visit("/file?path=shop/tax.py#L3")
    follow(page, "Blame")
    expect(page.locator(".blame a")).to_have_text(["Open the shop", f"Raise the rate {MARKUP}"])
    follow(page.locator(".line.chosen"), "Raise the rate")
    expect(page.locator(".line:is(.removed, .added) code")).to_have_text(["return 0.2", "return 0.25"])
    look(page, "commit")
    search(page, "when was tax_rate added")
    follow(page, "shop/tax.py")
    expect(page.locator("h1")).to_have_text("Open the shop")
    expect(page.locator("main")).to_contain_text("History starts here")


def test_the_chosen_branch_stays_through_tabs_searches_and_a_comparison(page, visit):
    visit("/tree?path=shop")
    page.locator(".picker summary").click()
    follow(page, "sale/june")
    expect(page.locator(".entries")).to_contain_text("sale.py")
    open_tab(page, "Usage")
    search(page, "discount")
    expect(page.locator(".hits header a")).to_have_text(["shop/sale.py"])

    follow(page, "Compare")
    expect(page.locator("h1")).to_have_text("From main to sale/june")
    expect(page.locator(".symbols")).to_contain_text("removed tax_rate")
    assert numbers(page.locator(".hits .line")) == [1, 4]
    expect(page.locator(".line.added code")).to_have_text(["def discount(): ...", "VAT = 0"])
    look(page, "compare")

    page.get_by_role("combobox", name="Repository").select_option("a/cafe")
    search(page, "total")
    expect(page.locator(".hits header a")).to_have_text(["cafe.py"])


def test_hits_show_the_marked_lines_and_have_a_next_page(page, visit):
    visit("/search?q=prices+path:cart")
    assert numbers(page.locator(".line:has(mark)")) == [3, 4]
    expect(page.locator("mark")).to_have_text(["prices", "prices"])
    look(page, "search")

    search(page, "who calls twice")
    assert numbers(page.locator(".line")) == [2]
    expect(page.locator("mark")).to_have_text(["twice", "twice"])

    search(page, r"/shelf_\d+/")
    assert numbers(page.locator(".line")) == list(range(1, 21))
    follow(page, "Next page")
    expect(page.locator("mark")).to_have_text([f"shelf_{number}" for number in range(21, 26)])
    expect(page.get_by_role("link", name="Next page")).to_have_count(0)

    page.get_by_role("combobox", name="Repository").select_option(label="All repositories")
    search(page, '"def total"')
    expect(page.locator(".hits header")).to_contain_text(["a/cafe", "b/shop"])
    follow(page, "shop/cart.py")
    expect(page.locator(".line.chosen")).to_contain_text("def total(prices)")


def test_words_that_the_repository_lacks_match_nothing(page, visit):
    visit("/search?q=kubernetes+giraffe+ingress+of+a+person+rollout")
    expect(page.locator("h1")).to_have_text("Nothing matches")
    expect(page.locator(".hits")).to_have_count(0)
    expect(page.locator(".tips a")).to_contain_text(["Search thoroughly", "Search all repositories"])
    follow(page, "Show the nearest hits")
    expect(page.locator("h1")).to_contain_text("only the nearest")
    expect(page.locator(".hits header a").first).to_have_text("LICENSE")


def test_a_wrong_branch_or_pattern_gets_the_form_again(page, visit):
    assert visit("/search?q=discount&branch=sael").status == 404
    expect(page.get_by_role("alert")).to_have_text(
        "There is no branch, tag or commit sael in b/shop. Choose one of these, or type a tag or a commit."
    )
    enter(page, "Branch, tag or commit", "sale/june")
    expect(page.locator("mark")).to_have_text("discount")

    search(page, "/(/")
    expect(page.get_by_label("Query")).to_have_value("/(/")
    expect(page.get_by_role("alert")).to_contain_text("put it in double quotes")
    expect(page.get_by_role("alert").locator("code")).to_have_count(0)


def test_a_hit_far_down_opens_the_whole_file_or_a_part_with_a_way_to_the_rest(page, visit):
    visit("/search?q=narwhal")
    follow(page, "docs/long.txt")
    expect(page.locator(".line.chosen")).to_contain_text("narwhal")
    expect(page.locator(".notice").first).to_contain_text("These are lines 10,001 to 10,009 of 10,009")
    expect(page.get_by_role("link", name="Earlier lines").first).to_have_attribute(
        "href", re.compile("line=1$")
    )

    # As release 0.1.0 wrote a hit's link.
    visit("/file?path=docs%2Flong.txt&line=3000#L3000")
    expect(page.locator("#L3000")).to_be_in_viewport()
    assert page.evaluate("[L1.id, L3000.className]") == ["L1", "line chosen"]


def test_a_link_to_lines_is_pinned_and_survives_signing_in(page, visit, shop):
    visit("/file?path=shop/tax.py")
    page.locator("#L1 .n").click()
    page.locator("#L3 .n").click(modifiers=["Shift"])
    link = page.url
    assert f"commit={shop.tip}" in link and link.endswith("#L1-L3")

    page.context.clear_cookies()
    assert page.goto(link.replace(shop.tip, shop.first)).status == 401
    sign_in(page, "wrong")
    sign_in(page, shop.key)
    expect(page.locator(".line.chosen code")).to_have_text(
        [re.compile("def"), re.compile("tax"), "return 0.2"]
    )
    follow(page, "See it as it is now")
    expect(page.locator("#L3 code")).to_have_text("return 0.25")


def test_a_tab_is_as_wide_as_four_spaces_and_lines_are_copied_as_they_are(page, visit):
    def left(line):
        return page.locator(f"#L{line} .k").first.bounding_box()["x"]

    visit("/file?path=shop/stock.go")
    assert left(4) == pytest.approx(left(7), abs=1) == pytest.approx((left(3) + left(5)) / 2, abs=1)
    page.evaluate("getSelection().selectAllChildren(document.querySelector('.source'))")
    assert page.evaluate("getSelection().toString()").strip() == MORE["shop/stock.go"].strip()


def test_markdown_is_rendered_safely_and_leads_to_the_repositorys_files(page, visit):
    visit("/file?path=docs/guide.md")
    text = page.locator(".markdown")
    expect(text.locator("script, [style], [onclick]")).to_have_count(0)
    expect(text.get_by_text("Folded")).to_have_js_property("open", False)
    expect(text).to_contain_text("[run](javascript:alert(3))")
    for name in ("the logo", "a tag"):
        expect(text.get_by_role("img", name=name)).to_have_js_property("naturalWidth", 12)
    expect(text.get_by_role("cell", name="0.2")).to_have_css("text-align", "right")
    look(page, "markdown")
    follow(text, "below")
    expect(page.locator(":target")).to_have_text("Small print")
    for link, shown in (("the rate", "return 0.25"), ("the code", "cart.py"), ("a photo", "Only text")):
        follow(text, link)
        expect(page.locator(".line.chosen, .entries, [role=alert]")).to_contain_text(shown)
        page.go_back()
    follow(page, "Source")
    expect(page.locator("#L1")).to_contain_text("# Guide")
    visit("/raw?path=docs/logo.svg")
    assert page.evaluate("document.documentElement.id") == ""


def test_an_absent_submodule_is_named_where_it_is_missed(page, visit, gateway):
    page.goto(gateway.url + "/search?repository=a/cafe&q=total")
    expect(page.get_by_role("status")).to_contain_text("Submodules are left out")
    for link in ("cafe.py", "a/cafe", "vendor"):
        follow(page.locator("main"), link)
        expect(page.get_by_role("status")).to_have_count(0)
    expect(page.locator(".entries li").last).to_have_text("shop submodule not downloaded")
    follow(page.locator(".entries"), "shop")
    expect(page.locator("main")).to_contain_text("This is a submodule, and its files are not here")
    assert page.goto(page.url + "s").status == 404


def test_a_hit_in_a_pdf_names_its_page_and_opens_its_text(page, visit):
    visit("/search?q=fortnight")
    expect(page.locator(".hits .remark")).to_have_text("Page 2")
    follow(page, "Refunds")
    expect(page.locator(".line.chosen")).to_contain_text("Refunds take a fortnight")
    expect(page.locator(".outline a")).to_contain_text(["Page 1", "Page 2"])
    expect(page.get_by_role("link", name="Blame")).to_have_count(0)
    look(page, "pdf")
    follow(page, "History")
    expect(page.locator(".subject")).to_have_text(["Open the shop"])


def test_a_script_that_got_into_a_page_would_not_run(tab, gateway):
    tab.goto(gateway.url)
    with tab.expect_console_message(lambda line: "Security Policy" in line.text):
        tab.evaluate("""() => {
            const script = document.createElement("script");
            script.text = "document.title = 'ran'";
            document.body.append(script);
        }""")
    assert tab.title().endswith("whereat")


def test_the_keyboard_alone_finds_a_file_and_follows_a_name(page, visit):
    visit("/tree?")
    page.keyboard.type("tshcart")
    for _ in ("the list of files", "its first"):
        with page.expect_navigation():
            page.keyboard.press("Enter")
        expect(page.locator("a:focus, .source")).to_be_visible()
    page.keyboard.type("otot")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".line.chosen")).to_contain_text("def total")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".panel h1")).to_have_text("total")
    page.keyboard.press("j")
    expect(page.locator(":focus")).to_have_text("shop/cart.py:3")
    page.keyboard.press("Escape")
    expect(page.locator("#L3 :focus")).to_have_text("total")
    with page.expect_navigation():
        page.keyboard.press("?")
    expect(page.locator("h2")).to_have_text("Keys")
    page.keyboard.press("/")
    expect(page.get_by_label("Query")).to_be_focused()


def test_every_page_fits_a_phone_in_the_dark(page, visit):
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    for name in ("tree?", "search?q=banner", "blame?path=LICENSE", "history?", "compare?branch=sale/june"):
        assert visit(f"/{name}").ok
        look(page, "phone-" + name.partition("?")[0])
    visit("/file?path=shop/cart.py#L4C31")
    expect(page.locator(".panel .definition")).to_be_in_viewport()
    expect(page.locator("body")).to_have_css("background-color", "rgb(16, 19, 24)")
    look(page, "phone-file")


def test_the_dashboard_opens_on_the_working_tree_for_the_browser_with_its_token(page, daemon, new_repo):
    repo = new_repo(SHOP)
    add(repo, new_repo().commit({"money.py": "def cents(): ...\n"}, "Count in cents"), "lib")
    repo.write({FILE: "from shop.tax import tax_rate\n\ndef uncommitted(): ...\n"})
    head = repo.git("rev-parse", "HEAD")
    repo.call("index", wait="text")
    process, url = launch(daemon, "dashboard", "--no-browser", cwd=repo.path / "shop")
    try:
        for path in {route.path for route in LocalSite().application().router.routes} - ASSETS:
            assert page.request.get(url.partition("/open")[0] + path).status == 401, path
        page.goto(url)
        expect(page.locator(".entries a")).to_contain_text(["lib", "shop", FILE, "README.md"])
        search(page, "uncommitted")
        follow(page, FILE)
        expect(page.locator(".toolbar")).to_contain_text("not committed")
        assert head[:10] not in page.content()
        look(page, "local-file")

        page.locator("#L1").get_by_role("link", name="tax_rate").click()
        follow(page, "shop/tax.py:1")
        expect(page.locator("#L2 .n")).to_have_attribute("href", re.compile(f"commit={head}"))
        follow(page, "Compare")
        expect(page.locator(".symbols")).to_contain_text("added uncommitted")

        search(page, "cents")
        follow(page, "lib/money.py")
        follow(page, "Blame")
        expect(page.locator(".blame a")).to_have_text(["Count in cents"])
        for tab, shown in (
            ("Repositories", "files on disk"),
            ("Dashboard", "The pool is off"),
            ("Pool", "no entries"),
            ("Set-up", "whereat setup"),
        ):
            open_tab(page, tab)
            expect(page.locator("main")).to_contain_text(shown)
    finally:
        process.terminate()
        process.wait(60)
