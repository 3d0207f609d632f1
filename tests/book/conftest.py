"""The built site on localhost, and a headless Chromium to read it with."""

import functools
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.book.inspection import SITE

# Python takes some seconds to start, and more on a busy machine.
expect.set_options(timeout=60_000)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def serve():
    """Give a function that serves a folder and returns its address."""
    servers = []

    def start(folder):
        handler = functools.partial(QuietHandler, directory=folder)
        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}/"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="session")
def home(serve):
    return serve(SITE)


@pytest.fixture(scope="session")
def chromium():
    program = shutil.which("chromium")
    assert program, "These tests need chromium on PATH."
    with sync_playwright() as playwright:
        # Readers have scrollbars, which Playwright would hide.
        yield playwright.chromium.launch(
            executable_path=program, ignore_default_args=["--hide-scrollbars"]
        )


@pytest.fixture(scope="session")
def window(chromium):
    return chromium.new_context(permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def tab(window):
    tab = window.new_page()
    yield tab
    tab.close()
