import re
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

FITS = """() => {
    const main = document.querySelector("[data-testid=stMain]");
    return main.scrollHeight <= main.clientHeight && main.scrollWidth <= main.clientWidth;
}"""


def tokens(page, side=0):
    return page.locator(".pane").nth(side).locator("[data-token]")


def box(page):
    return page.locator("textarea").first


def opacities(page, side=0):
    """How strongly each token of the running text is shaded, from 0 to 1."""
    script = (
        "nodes => nodes.map(n => +(getComputedStyle(n).backgroundColor.match(/[\\d.]+/g)[3] ?? 1))"
    )
    return tokens(page, side).evaluate_all(script)


def address(page):
    return dict(parse_qsl(urlsplit(page.url).query, keep_blank_values=True))


def wait_for_address(page, name, value):
    script = "([name, value]) => new URLSearchParams(location.search).get(name) === value"
    page.wait_for_function(script, arg=[name, value])


def select(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(option)
    page.get_by_role("option").filter(has_text=re.compile(f"^{re.escape(option)}( · |$)")).click()


def choose_pairing(page, name):
    page.locator(".st-key-pairing button").first.click()
    page.get_by_role("menuitem", name=name).click()


def go_to(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    expect(page).to_have_title(f"{name} · SSA Explorer")


def alert(page):
    return page.get_by_test_id("stAlert")


def messages_sent(page):
    """A growing list of what the page sends to the server. Call it before the visit."""
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    return sent


def download(page, name):
    with page.expect_download() as event:
        page.locator("#menu").get_by_role("button", name=name).click()
    return event.value.path().read_bytes()


def upload(page, content, name="t.csv"):
    content = content.encode() if isinstance(content, str) else content
    file = {"name": name, "mimeType": "a/b", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)


def pressed(page):
    return page.locator(".switch:not([aria-label=View]) [aria-pressed=true]")
