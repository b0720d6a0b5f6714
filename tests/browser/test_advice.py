"""What Explore says of `everyday`'s limits, and where its buttons lead."""

from playwright.sync_api import expect

import ssa_core
from ssa_core.common.examples import FAILURE_TEXT, FAILURE_TITLE
from ssa_core.site.live_page import live_page
from tests.browser.helpers import box, tokens, wait_for_address


def test_a_text_that_grows_long_is_sent_to_sentiment(visit):
    page, text = visit(text="Fine"), "good " * 80
    advice = page.locator(".advice")
    box(page).fill(text)
    wait_for_address(page, "text", text)
    expect(advice).to_have_count(0)
    page.keyboard.type("!")
    expect(advice).to_contain_text("learned from short texts")
    expect(page.get_by_text("learned from short texts")).to_have_count(1)
    page.keyboard.press("Backspace")
    expect(advice).to_have_count(0)
    page.keyboard.type("?")
    page.get_by_role("button", name="Switch to sentiment").click()
    wait_for_address(page, "model", "sentiment")
    expect(advice).to_have_count(0)
    expect(box(page)).to_have_value(text + "?")


def test_the_failure_leads_to_what_if_and_on_to_a_transformer(visit, distilbert):
    page = visit()
    page.get_by_role("button", name=FAILURE_TITLE).click()
    expect(page.locator(".advice")).to_contain_text("the model calls it negative")
    page.get_by_role("button", name="See why in What if").click()
    expect(page.locator(".outcome")).to_be_in_viewport(ratio=1)
    expect(page.locator(".misread")).to_have_text("never")
    page.locator(".misread").click()
    expect(page.locator(".outcome .value")).to_contain_text(["negative", "positive"])

    page.get_by_text("About everyday").click()
    expect(page.get_by_text("3.4 million parameters")).to_be_visible()
    page.get_by_role("button", name="Try a transformer").click()
    expect(page.locator(".prediction .value")).to_contain_text("POSITIVE", timeout=120_000)
    expect(box(page)).to_have_value(FAILURE_TEXT)
    expect(page.locator(".advice")).to_have_count(0)


def test_the_live_page_has_pythons_note_from_the_same_length(page, tmp_path):
    (tmp_path / "live.html").write_bytes(live_page("everyday").content)
    page.goto((tmp_path / "live.html").as_uri() + "#alone=1")
    expect(tokens(page).first).to_be_attached()  # the page has put its example in the box
    for length in (80, 81):
        box(page).fill(text := "good " * length)
        expect(tokens(page)).to_have_count(length)
        expect(page.locator(".note")).to_have_text(ssa_core.load("everyday").analyze(text).notes)
