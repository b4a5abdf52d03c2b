"""What a person does on the pages, in Chromium. `look` leaves pictures in the folder SCREENSHOTS, if set."""

import os

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"
FILE = f'{MARKUP}"&#.py'
SCRIPT = "<script>alert(2)</script>"
PHONE = {"width": 390, "height": 700}
_FOREIGN = "[onerror], img[src]:not([src^='/raw?']), script:not([src^='/script.js?'])"


def look(page, name):
    page.wait_for_load_state()
    assert page.locator(_FOREIGN).count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png", full_page=True)


def follow(within, name, **how):
    link = within.get_by_role("link", name=name, **how).first
    with link.page.expect_navigation():
        link.click()


def open_tab(page, title):
    tabs = page.get_by_role("navigation", name="Site")
    follow(tabs, title, exact=True)
    expect(tabs.locator("[aria-current]")).to_have_text(title)


def press(page, label):
    with page.expect_navigation():
        page.get_by_role("button", name=label).last.click()


def enter(page, label, text):
    field = page.get_by_label(label, exact=True).last
    field.fill(text)
    with page.expect_navigation():
        field.press("Enter")


def sign_in(page, key):
    enter(page, "Key", key)


def search(page, query):
    enter(page, "Query", query)
