"""A real server and a real browser. `visit("itemsets")` gives a loaded Playwright page, as a new visitor."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE
from urllib.parse import urlsplit

import pytest

from tests.browser.driving import open_page, wait_for_server

# The server's own connections are watched from inside it, by an audit hook. For each item name on its standard input,
# it also says on its standard output whether a database with that item is still in memory.
SERVER = """
import gc, sys, threading, traceback

def answer():
    for name in map(str.strip, sys.stdin):
        gc.collect()
        held = any(type(each).__name__ == "Database" and name in each.items for each in gc.get_objects())
        print(held, file=sys.__stdout__, flush=True)

sys.stdout = sys.stderr
threading.Thread(target=answer, daemon=True).start()

def watch(event, args):
    if event == "open" and any(at.f_code.co_name == "rollover" for at, _ in traceback.walk_stack(sys._getframe())):
        print("TEMPORARY FILE", flush=True)
    if event == "socket.connect" and isinstance(args[1], tuple) and args[1][0] != "127.0.0.1":
        print("OUTSIDE", args[1], flush=True)
    if event == "socket.getaddrinfo" and args[0] not in ("127.0.0.1", "localhost"):
        print("OUTSIDE", args[0], flush=True)

sys.addaudithook(watch)
from ufim.ui.server.launch import launch
launch(port=0, browser=False)
"""


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    log: Path

    def holds(self, item):
        print(item, file=self.process.stdin, flush=True)
        return {"True": True, "False": False}[self.process.stdout.readline().strip()]


def missing(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture(scope="session")
def browser():
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("Browser tests need Playwright: pip install playwright")
    with sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path)
        path = next(filter(None, map(shutil.which, names)), None)
        if path is None:
            missing("Browser tests need Chromium: put it on PATH, or run `playwright install chromium`")
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    log = folder / "log.txt"
    env = {**os.environ, "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "10", "UFIM_HOLD_MINUTES": "0.15"}
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-c", SERVER], cwd=folder, env=env, stdin=PIPE, stdout=PIPE, stderr=output, text=True
        )
    try:
        yield Server(wait_for_server(process, log), process, log)
    finally:
        process.kill()
        process.communicate()


@pytest.fixture
def visit(browser, server):
    """Open pages. The test fails if one meets a fault, or if the browser or the server reaches for another machine."""
    contexts, outside = [], []
    logged = server.log.stat().st_size

    def leaves(url):
        return urlsplit(url).scheme in ("http", "https") and not url.startswith(server.url)

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    def visit(path="", *, dark=False):
        context = browser.new_context(viewport={"width": 1366, "height": 768}, color_scheme="dark" if dark else "light")
        context.route(leaves, refuse)
        contexts.append(context)
        return open_page(context, f"{server.url}/{path}")

    yield visit
    faults = [page.locator(".ufim-crash, [data-testid=stException]").count() for c in contexts for page in c.pages]
    for context in contexts:
        context.close()
    log = server.log.read_bytes()[logged:].decode(errors="replace")
    assert not any(faults) and "Traceback" not in log, log
    assert not outside and "OUTSIDE" not in log, (outside, log)
