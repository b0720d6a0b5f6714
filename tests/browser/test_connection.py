"""The picture follows the box, or says that it does not, whatever happens to the server."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from scripts import driver
from tests.browser.helpers import box, select, wait_for_address

SOCKETS = """
window.sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(url, protocols) {
    super(window.away ? url.replace(/\\w+$/, "nowhere") : url, protocols);
    sockets.push(this);
  }
};
"""


@pytest.fixture
def page(context):
    """Without the usual watch on the console, where Streamlit complains of a lost connection."""
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    yield page
    page.close()
    assert [
        fault for fault in faults if "//localhost:" not in fault
    ] == []  # Firefox's, of requests


def test_after_a_restart_the_page_has_its_text_and_checkpoint_and_follows_typing(page, tmp_path):
    with driver.serve(tmp_path) as server:
        page.goto(f"{server.url}/?text=First&model=sentiment")
        expect(page.locator(".text")).to_have_text("First", timeout=60_000)
        select(page, "Checkpoint", "stars")
        wait_for_address(page, "model", "stars")
        box(page).fill("Before the restart")
        wait_for_address(page, "text", "Before the restart")
    box(page).fill("Typed with no server")
    expect(page.get_by_text("The picture is not yet of this text")).to_be_attached()
    with driver.serve(tmp_path, port=urlsplit(server.url).port) as server:
        expect(page.locator(".text")).to_have_text("Typed with no server", timeout=90_000)
        expect(page.locator(".pane")).to_have_attribute("aria-label", "stars")
        expect(page.get_by_text("The picture is not yet of this text")).to_have_count(0)
        expect(page.get_by_text("The server cannot be reached")).to_have_count(0)
        box(page).fill("And after it")
        expect(page.locator(".text")).to_have_text("And after it")
        wait_for_address(page, "text", "And after it")
        assert "Traceback" not in server.log.read_text()


def test_keys_reach_the_box_while_the_server_is_down(page, tmp_path):
    with driver.serve(tmp_path) as server:
        page.goto(f"{server.url}/?text=Soup")
        expect(page.locator(".text")).to_have_text("Soup", timeout=60_000)
        box(page).click()
    notice, typed = page.get_by_text("The server cannot be reached"), "Soup"
    while not notice.count() and len(typed) < 300:
        page.keyboard.type("!", delay=100)
        typed += "!"
    page.keyboard.type(" and more")
    expect(notice).to_be_visible()
    expect(box(page)).to_have_value(f"{typed} and more")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_text_typed_in_a_break_is_read_when_it_ends(page, visit):
    page.add_init_script(SOCKETS)
    visit(text="Before")
    page.evaluate("window.away = true; sockets.forEach(socket => socket.close())")
    box(page).fill("In the break")
    expect(page.get_by_text("The picture is not yet of this text")).to_be_attached()
    expect(page.locator(".text")).to_have_text("Before")
    page.evaluate("window.away = false")
    expect(page.locator(".text")).to_have_text("In the break")
    wait_for_address(page, "text", "In the break")


def test_a_reload_keeps_what_the_server_never_heard(page, visit):
    page.add_init_script(SOCKETS)
    visit(text="Before")
    wait_for_address(page, "model", "everyday")
    page.evaluate("window.away = true; sockets.forEach(socket => socket.close())")
    box(page).fill("Unheard")
    page.reload()
    expect(page.locator(".text")).to_have_text("Unheard")
    expect(box(page)).to_have_value("Unheard")


def test_back_holds_when_the_tab_asks_again_before_the_answer_has_come(page, visit):
    """That second message still carries each control's old value."""
    held, sent = None, []

    def relay(tab):
        server = tab.connect_to_server()
        tab.on_message(lambda message: (sent.append(message), server.send(message)))
        server.on_message(
            lambda message: tab.send(message) if held is None else held.append((tab, message))
        )

    page.route_web_socket("**/_stcore/stream", relay)
    visit(text="Soup", model="stars")
    select(page, "Checkpoint", "sentiment")
    wait_for_address(page, "model", "sentiment")
    held = []
    page.go_back()
    while not held:
        page.wait_for_timeout(50)
    sent.clear()
    while not sent:
        page.wait_for_timeout(50)
    late, held = held, None
    for tab, message in late:
        tab.send(message)
    box(page).fill("Bread")
    wait_for_address(page, "text", "Bread")
    expect(page.locator(".pane")).to_have_attribute("aria-label", "stars")
