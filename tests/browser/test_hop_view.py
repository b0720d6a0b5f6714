import re

import numpy as np
import pytest
from playwright.sync_api import expect

from ssa_core.render.scene import build_scene
from tests.awkward import AWKWARD
from tests.browser.helpers import box, messages_sent, opacities, tokens
from tests.helpers import SENTENCE


def test_pointing_links_every_part_with_no_rerun(page, visit, sentiment):
    sent = messages_sent(page)
    visit(model="sentiment", text=SENTENCE)
    result, readout = sentiment.analyze(SENTENCE), page.locator(".reading")
    page.wait_for_timeout(500)
    before = len(sent)

    page.get_by_role("button", name="hop 3").hover()
    np.testing.assert_allclose(opacities(page), result.A[2] / result.A.max(), atol=0.02)

    tokens(page).nth(3).hover()
    expect(page.locator(".words .marked")).to_have_text("wonderful")
    weights = [float(t.replace("≈", "")) for t in page.locator(".values span").all_inner_texts()]
    np.testing.assert_allclose(weights, result.A[:, 3], atol=0.001)

    square = page.locator(".square canvas")
    cell = square.bounding_box()["width"] / 8
    square.scroll_into_view_if_needed()
    bounds = square.bounding_box()
    square.hover(position={"x": 4.5 * cell, "y": 1.5 * cell})
    assert square.bounding_box() == bounds
    expect(readout).to_contain_text("Hops 2 and 5")
    shown = float(re.search(r"AAᵀ (\d+\.\d+)", readout.inner_text())[1])
    assert shown == pytest.approx(result.redundancy[1, 4], abs=0.006)
    assert page.locator("[data-token][style*=linear-gradient]").count() > 0

    for mode in ("AAᵀ − I", "cosine"):
        page.get_by_role("button", name=mode, exact=True).click()
        expect(page.locator(".square-foot .legend")).to_contain_text(mode)
    assert len(sent) == before


def test_a_click_pins_keys_step_and_escape_releases(visit):
    page = visit(model="sentiment", text=SENTENCE)
    readout = page.locator(".reading")
    page.keyboard.press("ArrowRight")
    expect(readout).to_contain_text("Hop 1")
    page.get_by_role("button", name="hop 7").click()
    page.mouse.move(0, 0)
    expect(readout).to_contain_text(re.compile("Hop 7.*pinned"))
    for key, expected in [("ArrowDown", "Hop 8"), ("ArrowDown", "All 8"), ("ArrowUp", "Hop 8")]:
        page.keyboard.press(key)
        expect(readout).to_contain_text(expected)
    page.keyboard.press("Shift+ArrowRight")
    expect(page.locator("[data-token].marked")).to_have_text("The")

    box(page).fill("Another text altogether")
    page.keyboard.press("ArrowLeft")
    expect(tokens(page)).to_have_count(3)
    expect(readout).to_contain_text("Hop 8")
    page.keyboard.press("Escape")
    expect(readout).to_contain_text("All 8 hops")


def test_a_click_on_a_strip_scrolls_a_long_text_there_and_shades_all_of_it(visit, sentiment):
    page = visit(model="sentiment")
    box(page).fill("The soup was cold but the staff were kind. " * 200)
    expect(tokens(page)).to_have_count(2000)
    expect(tokens(page).nth(1900)).not_to_be_in_viewport()
    expect(page.locator(".top-words > span")).to_have_count(8)
    strip = page.locator(".rows canvas")
    strip.click(position={"x": strip.bounding_box()["width"] * 0.95, "y": 5})
    expect(tokens(page).nth(1900)).to_be_in_viewport()
    A = sentiment.analyze(box(page).input_value()).A
    page.wait_for_timeout(500)
    np.testing.assert_allclose(opacities(page), np.sqrt(A[0] / A.max()), atol=0.02)


@pytest.mark.parametrize("width", [1440, 390])
def test_awkward_texts_are_shown_as_typed_inside_the_page(page, visit, sentiment, width):
    page.set_viewport_size({"width": width, "height": 900})
    visit(model="sentiment")
    paste = "(box, units) => { box.value = String.fromCharCode(...units); box.oninput() }"
    for name, text in AWKWARD.items():
        box(page).evaluate(
            paste, np.frombuffer(text.encode("utf-16-le", "surrogatepass"), "<u2").tolist()
        )
        (pane,) = build_scene([sentiment.analyze(text).attention]).panes
        body = "".join(
            gap + token for gap, token in zip(["", *pane.gaps[1:]], pane.tokens, strict=False)
        )
        expect(page.locator(".text")).to_have_js_property("textContent", body)
        assert tokens(page).all_text_contents() == pane.tokens, name
        assert page.locator(".ssa img, .ssa i, .ssa a, .ssa script").count() == 0, name
        assert page.locator("[data-token].unknown").count() == len(pane.unknown), name
        assert page.locator(".note").all_text_contents() == pane.notes, name
        assert page.locator(".pane").evaluate("pane => pane.scrollWidth <= pane.clientWidth"), name


def test_right_to_left_text_runs_from_the_right(visit):
    first, second = tokens(visit(text=AWKWARD["hebrew"])).all()[:2]
    assert first.bounding_box()["x"] > second.bounding_box()["x"]


def test_the_view_follows_the_theme(page, visit):
    page.emulate_media(color_scheme="dark")
    expect(visit().locator(".ssa.single")).to_have_attribute("data-theme", "dark")
