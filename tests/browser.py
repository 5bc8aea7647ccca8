"""JupyterLab in Chromium, as a reader meets it. The browser tests and benchmarks share this."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# In CI a missing browser is a failure, not a skip.
needs_chromium = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="Chromium is not on PATH"
)
_QUIET = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_SETTINGS = {"docmanager-extension/plugin": {"autosave": False}}
NOTEBOOK = ".jp-NotebookPanel:not(.lm-mod-hidden) .jp-Notebook"
SCREEN = ".featlab-main .featlab-screen canvas"
PLAIN_LAB = (sys.executable, "-m", "jupyterlab")


@contextmanager
def lab_server(program, home=None):
    """Run a JupyterLab on a free port, with its settings and trust in `home`. Yields its details."""
    with tempfile.TemporaryDirectory() as scratch:
        home, runtime = Path(home or scratch), Path(scratch)
        for name, values in _SETTINGS.items():
            file = home / "config/lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values))
        environment = os.environ | {
            "JUPYTER_CONFIG_DIR": str(home / "config"),
            "JUPYTER_DATA_DIR": str(home / "data"),
            "JUPYTER_RUNTIME_DIR": scratch,
        }
        options = [
            "--no-browser",
            "--allow-root",
            "--port",
            "0",
            "--expose-app-in-browser",
            "--LabApp.extension_manager=readonly",
        ]
        with (runtime / "log").open("w") as log:
            server = subprocess.Popen(
                [*program, *options],
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=scratch,
            )
        try:
            deadline = time.monotonic() + 240
            while "is running at" not in (said := (runtime / "log").read_text()):
                assert server.poll() is None and time.monotonic() < deadline, said
                time.sleep(0.2)
            yield json.loads(next(runtime.glob("jpserver-*.json")).read_text())
        finally:
            server.terminate()
            server.wait(60)


def course_server(folder, command=(sys.executable, "-m", "featlab"), home=None):
    """Run `featlab start FOLDER`, as `lab_server` does."""
    return lab_server([*command, "start", folder], home)


def visit(page, server, path=""):
    page.goto(f"{server['url']}{path}?token={server['token']}")
    page.wait_for_selector(f"{NOTEBOOK} .jp-Cell")
    page.evaluate("async () => { await jupyterapp.restored }")
    page.wait_for_selector("#jupyterlab-splash", state="detached")


@contextmanager
def chromium():
    assert CHROMIUM, "Install Chromium, and put it on PATH."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
        yield browser
        browser.close()


def new_page(browser, width=1400, height=1000, **device):
    page = browser.new_page(viewport={"width": width, "height": height}, **device)
    page.set_default_timeout(240_000)
    # JupyterLab asks before its tab is left or reloaded.
    page.on("dialog", lambda dialog: dialog.accept())
    return page


@contextmanager
def lab_page(server, width=1400, height=1000, **device):
    with chromium() as browser:
        page = new_page(browser, width, height, **device)
        visit(page, server)
        yield page


def command(page, name, **arguments):
    page.evaluate(
        "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }",
        [name, arguments],
    )


def open_notebook(page, path):
    """Open one notebook alone, wait for its kernel, and return its locator."""
    page.evaluate("""async () => {
        await jupyterapp.restored;
        for (const widget of [...jupyterapp.shell.widgets("main")]) {
            await widget.sessionContext?.ready;
            await widget.sessionContext?.shutdown();
            widget.dispose();
        }
    }""")
    command(page, "docmanager:open", path=path)
    page.wait_for_function(
        "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    return page.locator(NOTEBOOK)


def wait_for_cells(page):
    """JupyterLab draws the cells that are out of sight in its idle moments."""
    page.wait_for_function(
        "jupyterapp.shell.currentWidget?.content.widgets?.every(c => !c.isPlaceholder() && c.isAttached)"
    )


def wait_for_explorers(page):
    """Until each explorer that is live has painted its picture."""
    page.wait_for_function(
        """screen => [...document.querySelectorAll(".featlab-live")].every(
            live => live.querySelector(screen)?.hasAttribute("width")
                || live.querySelector(".featlab-sentence:not([hidden])"))""",
        arg=SCREEN,
    )


def run_all(page):
    command(page, "notebook:run-all-cells")
    wait_for_cells(page)
    wait_for_explorers(page)


def changes_pixels(page, screen, action):
    """Do the action, and wait for the canvas `screen` to show something else."""
    before = screen.evaluate("canvas => canvas.toDataURL()")
    action()
    page.wait_for_function(
        "([canvas, before]) => canvas.toDataURL() != before",
        arg=[screen.element_handle(), before],
        polling=100,
    )
    return screen.evaluate("canvas => canvas.toDataURL()") != before
