import os
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser import harness
from tests.shared_files import require

PAGE_OPTIONS = {"viewport": harness.DEFAULT_VIEWPORT, "locale": "en-US"}

expect.set_options(timeout=15_000)  # two browsers may be sharing two cores


@pytest.fixture(scope="session")
def server():
    require(harness.CHROMIUM, "Chromium")
    with harness.start_server() as server:
        yield server


@pytest.fixture(scope="session")
def shared_context(server, tmp_path_factory):
    """A persistent context, because only that keeps compiled scripts between page loads."""
    # The headless shell is the same engine without the browser's own interface, and is faster.
    executable = os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch_persistent_context(
            tmp_path_factory.mktemp("profile"),
            executable_path=executable or harness.CHROMIUM,
            args=["--disable-quic"],
            **PAGE_OPTIONS,
        ) as context,
    ):
        yield context


@pytest.fixture(scope="session")
def browser(shared_context):
    return shared_context.browser


@pytest.fixture(scope="session")
def browser_errors():
    """JavaScript errors of any page, and its requests to other hosts."""
    return []


@pytest.fixture(autouse=True)
def check_for_errors(server, browser_errors):
    browser_errors.clear()
    log_length = len(server.read_log())
    yield
    assert not browser_errors
    assert "Traceback" not in server.read_log()[log_length:]


def monitor_page(page, browser_errors):
    def check_host(request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1"):
            browser_errors.append(f"requested {request.url}")

    page.set_default_timeout(30_000)
    page.on("pageerror", lambda error: browser_errors.append(error.stack))
    page.on("request", check_host)
    page.on("websocket", check_host)
    return page


@pytest.fixture(scope="session")
def page(shared_context, browser_errors):
    """One page for most tests, since a new one takes seconds to load its scripts."""
    return monitor_page(shared_context.pages[0], browser_errors)


@pytest.fixture
def new_page(browser, browser_errors):
    """A function that opens a page in a browser context of its own."""
    pages = []

    def open_page(**options):
        pages.append(monitor_page(browser.new_page(**PAGE_OPTIONS | options), browser_errors))
        return pages[-1]

    yield open_page
    for page in pages:
        page.close()
