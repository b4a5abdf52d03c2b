"""Drives real VS Code, as code-server in Chromium, by its keyboard."""

import contextlib
import json
import os
import re
import subprocess
from urllib.parse import quote

import psutil
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect, sync_playwright

from tests.e2e.programs import program
from tests.harness import wait_until

PATIENT_MS = 60_000
_ATTEMPT_MS = 5_000
_HOVER_MS = 2_000
_SERVER_FLAGS = ["--disable-telemetry", "--disable-update-check", "--disable-proxy", "--auth", "none"]
_BROWSER_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "files.autoSave": "off",
    "git.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "typescript.disableAutomaticTypeAcquisition": True,
    "workbench.colorTheme": "Dark Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}


def configure(home, **settings):
    """Set the user's settings, over those that keep VS Code quiet."""
    for scope in ("User", "Machine"):
        file = home / ".local/share/code-server" / scope / "settings.json"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(_SETTINGS | settings))


@contextlib.contextmanager
def code_server(home, env):
    """The address of a server on loopback, which is ended with all that it started."""
    log = home / "code-server.log"
    command = [program("code-server"), "--bind-addr", "127.0.0.1:0", *_SERVER_FLAGS]
    with log.open("w") as output:
        server = psutil.Popen(
            command, env=env | {"EXTENSIONS_GALLERY": "{}"}, stdout=output, stderr=subprocess.STDOUT
        )
    try:
        yield wait_until(lambda: re.search(r"http://127\.0\.0\.1:\d+", log.read_text()))[0]
    finally:
        for process in [*server.children(recursive=True), server]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        server.wait()


@contextlib.contextmanager
def chromium():
    path = program("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENT_MS)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=_BROWSER_FLAGS) as browser,
    ):
        yield browser


class Window:
    def __init__(self, browser, address, opened):
        """`opened` is a folder, or a workspace's file."""
        self.address, self.opened = address, opened
        self.page = browser.new_page(viewport={"width": 1200, "height": 720})
        self.page.set_default_timeout(PATIENT_MS)
        self.page.goto(
            f"{address}/?{'folder' if opened.is_dir() else 'workspace'}={quote(os.fsencode(opened))}"
        )
        self.press = self.page.keyboard.press
        find = self.page.locator
        self.input = find(".quick-input-widget .quick-input-box input")
        self.rows = find(".quick-input-widget .monaco-list-row")
        self.best = find('.quick-input-widget .monaco-list-row[data-index="0"]')
        self.status = find('[id="whereat.whereat.whereat.status"]')
        self.cursor = find('[id="status.editor.selection"]')
        self.tab = find(".tab.active")
        self.tabs = find(".tabs-container .tab")
        self.outline = find(".outline-tree .monaco-list-row")
        self.hover = find(".monaco-hover:visible")
        self.kept = find(".sidebar .customview-tree .monaco-list-row")
        self.text = find(".editor-instance .view-lines").first
        self.peek = find(".peekview-widget")
        self.toasts = find(".notifications-toasts")

    def ask(self, text):
        """Type in Quick Open, where `>` starts a command and `#` a symbol."""
        self.press("F1")
        self.input.fill(text)

    def take(self, label):
        self.rows.filter(has_text=label).first.click()

    def run(self, text, label):
        """Ask and take, again if an editor that was still opening takes the focus and so closes the list."""

        def attempt():
            with contextlib.suppress(PlaywrightTimeout):
                self.press("F1")
                self.input.fill(text, timeout=_ATTEMPT_MS)
                self.rows.filter(has_text=label).first.click(timeout=_ATTEMPT_MS)
                return True

        wait_until(attempt, PATIENT_MS / 1000)

    def command(self, title):
        self.run(">" + title, title)

    def hover_until(self, text):
        """Ask again until the server that says this has started."""

        def attempt():
            self.command("Show or Focus Hover")
            with contextlib.suppress(PlaywrightTimeout):
                self.hover.filter(has_text=text).wait_for(timeout=_HOVER_MS)
                return True

        wait_until(attempt)

    def answer(self, title, query):
        """Type in the quick pick with this title."""
        expect(self.page.locator(".quick-input-title")).to_have_text(title)
        self.input.fill(query)

    def open(self, path, line=1, column=1):
        name = path.rpartition("/")[2]
        self.run(f"{path}:{line}:{column}", name)
        self.expect_at(name, line)

    def expect_at(self, name, line):
        expect(self.input).to_be_hidden()
        expect(self.tabs.filter(has_text="(preview)")).to_have_count(0)
        expect(self.tab).to_contain_text(name)
        expect(self.cursor).to_contain_text(f"Ln {line},")
