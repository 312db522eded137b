"""A real server process and a real Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.support.needs import skip_outside_ci

# The shell starts no window furniture for each page, and so takes far less CPU.
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
_PYTHON = os.environ.get("AAH_TEST_PYTHON", sys.executable)  # to try an installed copy
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_QUIET += ["--disable-gpu", "--disable-software-rasterizer"]  # drawing on an emulated GPU costs more than the tests
# Blocking by a route would turn the cache off, and send each request through this process.
_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """`aah serve` on a loopback port, with its data in `folder`."""

    def __init__(self, folder, *arguments, env=None, command=("serve",)):
        self.folder = Path(folder)
        self.db = self.folder / "sessions.db"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._arguments = [str(argument) for argument in arguments]
        self._env = env or {}
        self._command = command
        self._process = None

    @property
    def output(self):
        return (self.folder / "server.log").read_text(encoding="utf-8")

    def start(self):
        env = {name: value for name, value in os.environ.items() if not name.startswith(("OPENAI_", "ANTHROPIC_"))}
        env |= {"AAH_HOME": str(self.folder / "home"), "PYTHONUNBUFFERED": "1"}
        # The live page would load any local model that this machine has downloaded.
        env |= {"AAH_MODEL_CACHE": str(self.folder / "models")} | self._env
        command = [_PYTHON, "-m", "aah_app", *self._command, "--no-browser", "--port", str(self.port)]
        with (self.folder / "server.log").open("a") as log:
            self._process = subprocess.Popen(
                [*command, "--db", str(self.db), *self._arguments], cwd=self.folder, env=env, stdout=log, stderr=log
            )
        deadline = time.monotonic() + 150
        while time.monotonic() < deadline and self._process.poll() is None:
            try:
                urllib.request.urlopen(f"{self.url}/aah/health", timeout=5).close()
                return self
            except (urllib.error.URLError, OSError):
                time.sleep(0.1)
        self.kill()
        raise AssertionError(f"The server did not start:\n{self.output}")

    def kill(self):
        self._process.kill()
        self._process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


@pytest.fixture(scope="module")
def browser():
    """For one module at a time: Playwright's event loop would be in the way of async tests."""
    from playwright.sync_api import expect, sync_playwright

    path = os.environ.get("AAH_BROWSER") or next(filter(None, map(shutil.which, _BROWSERS)), None)
    if path is None:
        skip_outside_ci("Chromium is not on PATH; set AAH_BROWSER to its path")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=[*_QUIET, _LOOPBACK_ONLY])
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """Opens pages, each with cookies of its own. A request beyond loopback is blocked and fails the test."""
    contexts, outside, errors = [], [], []

    def note_if_outside(request):
        parts = urlsplit(request.url)
        if parts.scheme in ("http", "https", "ws", "wss") and parts.hostname not in ("127.0.0.1", "localhost"):
            outside.append(request.url)

    def open_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options)
        context.set_default_timeout(45_000)
        context.on("request", note_if_outside)
        context.on("weberror", lambda error: errors.append(error.error.stack or str(error.error)))
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert outside == []
    assert [error for error in errors if "/aah/static/" in error] == []


@pytest.fixture
def page(new_page):
    return new_page()


def choose(page, label, option):
    """Pick from a Gradio dropdown. Its options may arrive after the page has loaded."""
    page.wait_for_function("location.pathname !== '/' || window.aahModel")
    page.get_by_label(label, exact=True).click()
    page.get_by_role("option", name=option).first.click()
