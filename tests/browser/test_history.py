"""Reload, Back and links keep what the visitor chose."""

import re

from playwright.sync_api import expect

from tests.browser.helpers import address, box, go_to, pressed, select, tokens, wait_for_address

LONG = "Quite pleasant. " * 600


def test_text_and_checkpoint_survive_a_reload_on_a_page_that_shows_neither(visit):
    page = visit()
    select(page, "Checkpoint", "stars")
    wait_for_address(page, "model", "stars")
    for text, other in (("Tea & cake", "Models"), (LONG, "Train")):
        box(page).fill(text)
        expect(page.locator(".text")).to_have_text(text)
        go_to(page, other)
        wait_for_address(page, "model", "stars")
        page.reload()
        expect(page.locator("input[type=file]")).to_be_attached()
        go_to(page, "Explore")
        expect(box(page)).to_have_value(text)
        expect(page.locator(".pane")).to_have_attribute("aria-label", "stars")


def test_back_and_forward_work_at_once_and_bring_back_a_long_text(visit):
    page = visit(text="One", model="sentiment")
    page.wait_for_function("history.state?.written")
    box(page).fill(LONG)
    wait_for_address(page, "kept", "1")
    page.get_by_role("button", name="A long review").click()
    wait_for_address(page, "kept", None)
    page.go_back()
    expect(box(page)).to_have_value(LONG)
    expect(tokens(page)).to_have_count(1800)
    page.go_back()
    expect(page.locator(".text")).to_have_text("One")
    page.go_forward()
    page.go_forward()
    expect(page.locator(".text")).to_contain_text("Would we go back?")
    go_to(page, "Compare")
    box(page).fill("Two")
    wait_for_address(page, "text", "Two")
    page.go_back()
    page.go_back()
    expect(page).to_have_title("Explore · SSA Explorer")
    expect(page.locator(".text")).to_contain_text(["Would we go back?"])
    expect(box(page)).to_have_value(re.compile("^We booked"))


def test_the_open_line_lasts_through_a_reload_and_compare(visit):
    page = visit(text="Fine tea\nCold soup\nWarm bread", lines=1)
    page.locator(".line").nth(1).click()
    wait_for_address(page, "line", "2")
    page.reload()
    expect(page.locator(".text")).to_have_text("Cold soup")
    go_to(page, "Compare")
    expect(page.locator(".text")).to_have_text(["Cold soup"] * 2)
    page.locator(".line").nth(2).click()
    expect(page.locator(".text")).to_have_text(["Warm bread"] * 2)
    go_to(page, "Explore")
    expect(page.locator(".text")).to_have_text(["Warm bread"])


def test_a_links_pin_and_modes_give_way_to_later_choices(visit):
    page = visit(text="Fine tea", hop=3, show="evidence", square="cosine")
    for name in ("Where it looks", "hop 2"):
        page.get_by_role("button", name=name, exact=True).click()
    box(page).hover()
    box(page).fill("")
    expect(tokens(page)).to_have_count(0)
    box(page).fill("Cold soup")
    wait_for_address(page, "text", "Cold soup")
    for _ in ("as it is", "reloaded"):
        expect(page.locator(".reading")).to_contain_text(re.compile("Hop 2.*pinned"))
        expect(pressed(page)).to_have_text(["Where it looks", "cosine"])
        page.reload()
    assert "show" not in address(page)


def test_a_redraw_keeps_the_keyboards_focus(visit):
    page = visit()
    for name in ("hop 3", "cosine"):
        page.get_by_role("button", name=name, exact=True).focus()
        before = page.evaluate("ssaTab.view.width")
        page.set_viewport_size({"width": page.viewport_size["width"] - 150, "height": 900})
        page.wait_for_function("before => ssaTab.view.width < before", arg=before)
        expect(page.get_by_role("button", name=name, exact=True)).to_be_focused()


def test_dark_holds_between_addresses(browser, server):
    with browser.new_context() as own:
        page = own.new_page()
        page.goto(f"{server.url}/compare")
        wait_for_address(page, "left", "everyday")
        page.get_by_role("button", name="Main menu").click()
        page.get_by_role("menuitemradio", name="Dark").click()
        expect(page.locator(".ssa.paired")).to_have_attribute("data-theme", "dark")
        page.goto(server.url)
        expect(page.locator(".ssa.single")).to_have_attribute("data-theme", "dark")


def test_esc_in_an_input_method_stays_in_the_box_and_keeps_the_pin(visit):
    page = visit("tour", step=5, hop=2)
    box(page).focus()
    box(page).dispatch_event("keydown", {"key": "Escape", "isComposing": True})
    expect(box(page)).to_be_focused()
    expect(page.locator(".reading")).to_contain_text("pinned")
    page.keyboard.press("Escape")
    expect(box(page)).not_to_be_focused()


def test_boxes_are_spoken_of_only_where_there_are_any(visit):
    page = visit("compare", left="sentiment-strong", right="sentiment-off", hop="1,2", hop2="1,2")
    for side, boxed in enumerate([False, True]):
        pane = page.locator(".pane").nth(side)
        assert bool(pane.locator("[data-token][style*=box-shadow]").count()) is boxed
        assert ("are boxed" in pane.locator(".reading").text_content()) is boxed


def test_back_finds_what_was_typed_just_before_a_change_of_page(visit):
    page = visit(text="One")
    wait_for_address(page, "model", "everyday")
    box(page).fill("One more")
    go_to(page, "Compare")
    wait_for_address(page, "left", "everyday")
    page.go_back()
    expect(page.locator(".text")).to_have_text(["One more"])
