"""The packaged extension in VS Code, as code-server runs it. Only `.ci/vscode` runs these tests."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from integrations.clients import with_rename
from support import CHECKOUT, CODE, SCRIPTS

PATIENCE = 45  # seconds
NOTES = "# Shop\n\nStart in `src/old.py`.\n\nOrders are in `src/orders.py`.\n\nRead [the guide](docs/guide.md#steps).\n"
FILES = {"CLAUDE.md": NOTES, "src/orders.py": "ORDERS = []\n", "docs/guide.md": "# Guide\n\n## Steps\n", "a.py": CODE}
SETTINGS = {
    "telemetry.telemetryLevel": "off",
    "files.autoSave": "off",
    "workbench.startupEditor": "none",
    "security.workspace.trust.startupPrompt": "never",
    "chat.disableAIFeatures": True,
    "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False,
    "workbench.secondarySideBar.defaultVisibility": "hidden",
}

expect.set_options(timeout=PATIENCE * 1000)


class Editor:
    def __init__(self, page):
        self.page = page
        self.status_bar = page.locator(".statusbar")
        self.problems = page.locator(".markers-panel .monaco-list-row")
        self.text = page.locator(".editor-instance .view-lines").first

    def quick_input(self, text, choice=None):
        self.page.keyboard.press("Control+P")
        self.page.locator(".quick-input-widget input").first.fill(text)
        expect(self.page.locator(".quick-input-list .monaco-list-row").first).to_contain_text(choice or text)
        self.page.keyboard.press("Enter")

    def open(self, name):
        self.quick_input(name)
        expect(self.page.locator(".tab.active")).to_contain_text(name)

    def click_on(self, line, column):
        self.quick_input(f":{line}:{column}", str(line))

    def screenshot(self, name):
        self.page.screenshot(path=Path(os.environ["SCREENSHOTS"], f"{name}.png"))


def eventually(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def editor(tmp_path, request):
    @contextmanager
    def started(project, settings=None, on_path=False, trusted=True):
        (tmp_path / "data/User").mkdir(parents=True)
        (tmp_path / "data/User/settings.json").write_text(json.dumps(SETTINGS | (settings or {})))
        folders = [str(Path(shutil.which("code-server")).parent), "/usr/bin", "/bin", *([SCRIPTS] if on_path else [])]
        # With VSCODE_CLI the editor keeps this PATH, and does not ask the login shell for another.
        environment = {"HOME": str(tmp_path), "PATH": os.pathsep.join(folders), "VSCODE_CLI": "1"}
        program = ["code-server", "--user-data-dir", tmp_path / "data", "--extensions-dir", tmp_path / "extensions"]
        package = CHECKOUT / "lint/vscode/doc-check.vsix"
        subprocess.run([*program, "--install-extension", package], env=environment, check=True)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        options = [
            "--bind-addr",
            f"127.0.0.1:{port}",
            "--auth",
            "none",
            "--disable-telemetry",
            "--disable-update-check",
        ]
        server = subprocess.Popen(
            [*program, *options, *(["--disable-workspace-trust"] if trusted else [])], env=environment, process_group=0
        )
        request.addfinalizer(lambda: os.killpg(server.pid, 9))
        eventually(lambda: is_listening(port))
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            window = Editor(browser.new_page(viewport={"width": 1200, "height": 700}))
            window.page.goto(f"http://127.0.0.1:{port}/?folder={project.root}")
            try:
                yield window
            finally:
                window.screenshot(request.node.name)

    return started


def with_program_in_environment(sandbox):
    sandbox.write({".gitignore": ".venv/\n", ".venv/bin/activate": ""})
    (sandbox.root / ".venv/bin/doc-check").symlink_to(Path(SCRIPTS, "doc-check"))
    return sandbox


def test_a_session_with_the_program_of_the_project(sandbox, editor):
    with_program_in_environment(sandbox).commit({**FILES, "src/old.py": "OLD = 1\n"})
    sandbox.commit({"src/old.py": None, "src/new.py": "OLD = 1\n"})
    with editor(sandbox) as window:
        expect(window.status_bar).to_contain_text("tokens at launch")
        window.open("CLAUDE.md")
        window.page.keyboard.press("Control+Shift+M")
        expect(window.problems.filter(has_text="was renamed to")).to_have_count(1)
        window.click_on(3, 14)
        expect(window.page.locator(".lightBulbWidget")).to_be_visible()
        window.page.keyboard.press("Control+.")
        expect(window.page.locator(".action-widget").first).to_contain_text("Fix:")
        window.screenshot("quick-fix")
        window.page.keyboard.press("Enter")
        expect(window.text).to_contain_text("src/new.py")
        expect(window.problems).to_have_count(0)

        window.click_on(7, 22)
        window.page.keyboard.press("F12")
        expect(window.page.locator(".tab.active")).to_contain_text("guide.md")
        expect(window.status_bar).to_contain_text("Ln 3, Col 1")

        explorer = window.page.locator(".explorer-folders-view")
        explorer.get_by_text("src", exact=True).click()
        explorer.get_by_text("orders.py").click()
        expect(window.page.locator(".tab.active")).to_contain_text("orders.py")
        # Opening the file may take the focus from the explorer, so the key goes to the explorer itself.
        explorer.get_by_role("tree").press("F2")
        explorer.locator("input").fill("sales.py")
        window.page.keyboard.press("Enter")
        expect(window.page.locator(".monaco-dialog-box")).to_contain_text("doc-check")
        window.screenshot("rename")
        window.page.locator(".monaco-dialog-box").get_by_role("button", name="OK").click()
        expect(window.page.locator(".tab.active")).to_contain_text("sales.py")
        window.page.locator(".tab", has_text="CLAUDE.md").click()
        expect(window.text).to_contain_text("src/sales.py")

        window.status_bar.get_by_text("tokens at launch").click()
        expect(window.page.locator(".quick-input-list")).to_contain_text("7 lines")


@pytest.mark.parametrize(
    "setting", [{"docCheck.fixOnSave": True}, {"editor.codeActionsOnSave": {"source.fixAll": "explicit"}}]
)
def test_fix_on_save_with_the_program_on_path(sandbox, editor, setting):
    with_rename(sandbox, {"CLAUDE.md": "# Shop\n\nStart in [the entry](src/old.py).\n"})
    with editor(sandbox, setting, on_path=True) as window:
        expect(window.status_bar).to_contain_text("10 tokens at launch")
        window.open("CLAUDE.md")
        window.click_on(1, 7)
        window.page.keyboard.type(" and warehouse")
        expect(window.status_bar).to_contain_text("14 tokens at launch")
        window.page.keyboard.press("Control+S")
        eventually(lambda: sandbox.read("CLAUDE.md") == "# Shop and warehouse\n\nStart in [the entry](src/new.py).\n")


def test_an_untrusted_workspace_does_not_choose_the_program(sandbox, editor):
    sandbox.write({**FILES, ".vscode/settings.json": json.dumps({"docCheck.path": "./.venv/bin/doc-check"})})
    sandbox.write({".venv/bin/doc-check": f"#!/bin/sh\ntouch '{sandbox.root}/ran'\n"})
    (sandbox.root / ".venv/bin/doc-check").chmod(0o755)
    with editor(sandbox, trusted=False) as window:
        expect(window.status_bar).to_contain_text("Restricted Mode")
        expect(window.status_bar).to_contain_text("doc-check: not found")
        expect(window.page.locator(".notifications-toasts")).to_contain_text("pipx install")
    assert not (sandbox.root / "ran").exists()
