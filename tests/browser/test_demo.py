"""The five-minute demo of docs/guides/teaching.md, given as it is written."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import FITS, box, tokens, wait_for_address
from tests.helpers import ROOT

REVIEW = "The pasta was delicious, but our waiter was rude and the room was very loud."
GUIDE = (ROOT / "docs/guides/teaching.md").read_text("utf-8")
SCRIPT = GUIDE.partition("## A five-minute demo")[2]
TITLES = re.findall(r"^\| \d \| (.+?) \|", SCRIPT, re.MULTILINE)
SLOW_SERVER = """
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) { setTimeout(() => send.call(this, data), 1500); };
"""


def test_a_slide_that_is_left_in_mid_play_does_not_set_the_next_ones_sliders(page, visit):
    page.add_init_script(SLOW_SERVER)
    visit(present=1, slide=5, text=REVIEW)
    wait_for_address(page, "epoch", "0")
    page.keyboard.press("PageDown")
    wait_for_address(page, "slide", "6")
    expect(page.locator(".headline")).to_be_visible()
    wait_for_address(page, "epoch", "4")


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1920, 1080)])
def test_the_demo_minute_by_minute_by_keyboard_without_leaving_present(page, visit, width, height):
    page.set_viewport_size({"width": width, "height": height})
    titles = iter(TITLES)

    def arrive(picture, key="PageDown"):
        page.keyboard.press(key)
        expect(page.get_by_role("heading", level=1)).to_contain_text(next(titles))
        expect(page.locator(picture).first).to_be_visible()
        page.wait_for_function(FITS, timeout=10_000)

    visit()
    page.get_by_text("Present", exact=True).click()
    wait_for_address(page, "present", "1")

    # Minute 0: the room's review, hop by hop.
    box(page).fill(REVIEW)
    expect(page.locator(".text")).to_have_text(REVIEW)
    arrive(".single.large", "Escape")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".reading")).to_contain_text("Hop 1: delicious")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".reading")).to_contain_text("Hop 2: but")
    assert tokens(page).first.bounding_box()["height"] > height / 20
    box(page).press("End")
    page.keyboard.type(" Ugh.")
    arrive(".legend:has-text('evidence')")  # straight after typing
    expect(page.locator(".text")).to_have_text([f"{REVIEW} Ugh."])

    # Minute 1: the penalty.
    arrive(".pane[aria-label=everyday-off]")
    expect(page.locator(".headline")).to_contain_text("With the penalty, the hops overlap less")
    arrive(".pane[aria-label=aspects-off]")
    expect(page.locator(".pane").first.locator(".rows")).to_contain_text(
        re.compile("food.*service")
    )

    # Minutes 2 and 3: both sliders play by themselves.
    arrive(".replay:has-text('Before training')")
    expect(page.locator(".replay > .headline")).to_contain_text("have parted")
    arrive(".replay:has-text('share much')")
    expect(page.locator(".replay > .headline")).to_contain_text("frozen on a position")
    page.wait_for_function(FITS)
    arrive(".pane[aria-label=sentiment-strong]")

    # Minute 4: whether any of it matters.
    arrive(".js-plotly-plot")
    expect(page.get_by_text("without the top")).to_be_in_viewport(ratio=1)
    arrive(".text button[aria-pressed=true]")
    expect(page.locator(".outcome")).to_contain_text(re.compile("Before.*Now"))
    wait_for_address(page, "slide", "9")
    expect(page.locator(".text button").first).to_be_focused()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="pasta")).to_have_attribute("aria-pressed", "true")

    # Minute 5: all of it at once.
    arrive(".flow")
    assert next(titles, None) is None
    wait_for_address(page, "slide", "10")
    page.reload()
    expect(page.locator(".flow")).to_be_visible()
    page.keyboard.press("PageUp")
    expect(page.get_by_role("heading", level=1)).to_contain_text(TITLES[-2])
    expect(page.get_by_role("link", name="Models")).to_be_hidden()


@pytest.mark.parametrize(
    ("path", "left"), [("compare", "aspects"), ("compare", "sentiment-30"), ("watch", "stars")]
)
def test_a_page_is_presented_as_it_stands_and_leads_on_to_the_demo(page, visit, path, left):
    page.set_viewport_size({"width": 1280, "height": 720})
    visit(path, text=REVIEW, left=left, present=1)
    page.wait_for_function(FITS, timeout=10_000)
    expect(page.locator(".pane").first).to_have_attribute(
        "aria-label", left if path == "compare" else "λ = 0.02, epoch 4"
    )
    page.keyboard.press("PageDown")
    wait_for_address(page, "slide", "4" if path == "compare" else "6")
    page.get_by_text("Present", exact=True).click()
    wait_for_address(page, "slide", None)


@pytest.mark.parametrize("slide", [1, 3, 4, 5, 6, 7])
def test_a_review_of_38_tokens_is_whole_and_fills_a_small_projector(page, visit, slide):
    page.set_viewport_size({"width": 1280, "height": 720})
    text = (
        "We booked a table for eight, waited forty minutes in the cold, and the staff never said "
        "sorry, but the lamb was superb and the wine list is the best in town by far."
    )
    visit(text=text, present=1, slide=slide)
    page.wait_for_function(FITS, timeout=10_000)
    is_whole = "(nodes) => nodes.every((node) => node.scrollHeight <= node.clientHeight + 1)"
    assert page.locator(".text").evaluate_all(is_whole)
    picture = page.locator(".panes").bounding_box()
    assert picture["y"] + picture["height"] > 0.85 * 720
