import os
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from scripts import driver
from tests.helpers import missing

expect.set_options(timeout=20_000)
FIREFOX = os.environ.get("SSA_FIREFOX")
ONE_RENDERER = "--process-per-site"  # tabs share compiled scripts, which saves a fifth of a visit


@pytest.fixture(scope="package")
def browser():
    if not FIREFOX and not driver.chromium_path():
        missing("Chromium was not found: install it, or set SSA_CHROMIUM to its path")
    with driver.firefox(FIREFOX) if FIREFOX else driver.chromium(ONE_RENDERER) as browser:
        yield browser


@pytest.fixture(scope="package")
def shared_context(browser):
    """One for all tests, so that the browser loads Streamlit's scripts once."""
    return browser.new_context(permissions=[] if FIREFOX else ["clipboard-read", "clipboard-write"])


@pytest.fixture(scope="package")
def server(shared_context, tmp_path_factory):
    with driver.serve(tmp_path_factory.mktemp("app")) as server:
        server.home.mkdir()
        shared_context.new_page().goto(f"{server.url}/_stcore/health")  # keeps the renderer alive
        yield server


@pytest.fixture(scope="package")
def context(shared_context):
    """A module may override this, or `server`, so neither can depend on the other."""
    return shared_context


@pytest.fixture
def page(context):
    """A tab that fails the test on a script error, or on a request that leaves the machine."""
    page, faults = context.new_page(), []
    page.set_viewport_size({"width": 1440, "height": 900})

    def check(request):
        address = urlsplit(request.url)
        if address.scheme not in ("data", "blob", "file") and address.hostname != "localhost":
            faults.append(f"request for {request.url}")

    def logged(message):
        # Streamlit looks for its base path by trying the page's own first.
        if message.type == "error" and "/_stcore/" not in message.location["url"] + message.text:
            faults.append(message.text)

    page.on("request", check)
    page.on("websocket", check)
    page.on("console", logged)
    page.on("pageerror", lambda error: faults.append(str(error)))
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def visit(page, server):
    """Open a page of the app. A traceback in the server's log fails the test."""
    start = len(server.log.read_text())

    def go(path="", wait="[data-token]", **parameters):
        page.goto(f"{server.url}/{path}?{urlencode(parameters)}")
        expect(page.locator(wait).first).to_be_attached(timeout=60_000)
        return page

    yield go
    assert "Traceback" not in server.log.read_text()[start:]
