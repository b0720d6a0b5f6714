import re

import numpy as np
import pytest
from playwright.sync_api import expect

import ssa_core
from ssa_core.render.hop_colours import text_colours
from ssa_core.render.scene import build_scene
from tests.awkward import AWKWARD
from tests.browser.helpers import box, messages_sent, opacities, tokens, wait_for_address
from tests.helpers import SENTENCE


def numbers(page):
    """By word of the running text, the hops whose numbers stand under it."""
    under = (
        "(all) => all.map((node) => [node.innerText, getComputedStyle(node, '::after').content])"
    )
    found = {
        word: re.findall(r"\d+", content) for word, content in tokens(page).evaluate_all(under)
    }
    return {word: list(map(int, hops)) for word, hops in found.items() if hops}


@pytest.mark.parametrize(
    "text", ["The soup was cold, and we left. " * 20, "האוכל היה good but bad מאוד"]
)
def test_numbers_stand_under_their_words_in_long_and_right_to_left_texts(visit, text):
    page = visit(text=text)
    [pane] = build_scene([ssa_core.load("everyday").analyze(text).attention]).panes
    expected = text_colours(pane, "attention").numbers
    overlay = page.locator(".text .overlay > *")
    expect(overlay).to_have_count(len(expected))
    for token, number in zip(sorted(expected), overlay.all(), strict=True):
        word, anchor = tokens(page).nth(token).bounding_box(), number.bounding_box()
        assert anchor["x"] == pytest.approx(word["x"] + word["width"] / 2, abs=1.5)
        assert anchor["y"] == pytest.approx(word["y"] + word["height"], abs=1.5)


def test_a_sentence_reads_as_text_in_the_rows_of_two_models_with_eight_hops(visit):
    page = visit("compare", left="sentiment", text=SENTENCE)
    expect(page.locator(".pane .row-text")).to_have_text([SENTENCE] * 16)


def background(locator):
    return locator.evaluate("(node) => getComputedStyle(node).backgroundColor")


def test_a_word_has_its_hops_colour_and_number_and_the_mean_is_a_click_away(visit):
    page, A = visit(text=SENTENCE), ssa_core.load("everyday").analyze(SENTENCE).A
    assert numbers(page) == {
        "food": [3],
        "wonderful": [1],
        "but": [2],
        "painfully": [4],
        "slow": [4],
    }
    np.testing.assert_allclose(opacities(page), A.max(axis=0) / A.max(), atol=0.02)
    for hop, token in enumerate(A.argmax(axis=1)):
        in_row = page.locator(".row-text").nth(hop).locator("span").nth(token)
        assert background(in_row) == background(tokens(page).nth(token))
        badges = page.locator(f".badge[data-hop='{hop + 1}']").all()
        colours = {tuple(re.findall(r"\d+", background(each))[:3]) for each in [in_row, *badges]}
        assert (len(badges), len(colours)) == (3, 1)  # in its row, and on both axes of AAᵀ
    page.get_by_role("button", name="Mean of hops").click()
    wait_for_address(page, "show", "mean")
    np.testing.assert_allclose(opacities(page), A.mean(axis=0) / A.mean(axis=0).max(), atol=0.02)
    assert numbers(page) == {}


def test_a_hop_that_found_nothing_says_so_and_keeps_its_weights_in_its_row(visit):
    page = visit(text="My grandmother died last night.")
    praise = page.locator(".hop-row").first
    expect(praise).to_contain_text("found nothing of its kind")
    assert background(praise.locator(".row-text span", has_text="night")) == "rgb(24, 198, 142)"
    assert opacities(page)[4] < 0.1 < 0.5 < opacities(page)[2]


def test_the_box_shows_that_a_text_goes_on(visit):
    page = visit(model="sentiment")
    expect(page.get_by_role("button", name="Show all")).to_be_hidden()
    page.get_by_role("button", name="A long review").click()
    page.get_by_role("button", name="Show all").click()
    assert box(page).evaluate("(box) => box.scrollHeight <= box.clientHeight + 2")


def test_pointing_links_every_part_with_no_rerun(page, visit, sentiment):
    sent = messages_sent(page)
    visit(model="sentiment", text=SENTENCE)
    result, readout = sentiment.analyze(SENTENCE), page.locator(".reading")
    page.wait_for_timeout(500)
    before = len(sent)

    page.get_by_role("button", name="hop 3").hover()
    np.testing.assert_allclose(opacities(page), result.A[2] / result.A.max(), atol=0.02)

    tokens(page).nth(3).hover()
    expect(page.locator(".row-text .marked")).to_have_text(["wonderful"] * 8)
    weights = [float(t.replace("≈", "")) for t in page.locator(".weight").all_inner_texts()]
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
    assert {hop for hops in numbers(page).values() for hop in hops} == {2, 5}

    for mode in ("AAᵀ − I", "cosine"):
        page.get_by_role("button", name=mode, exact=True).click()
        expect(page.locator(".gram-controls .legend")).to_contain_text(mode)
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
    expect(page.locator(".top-words")).to_have_count(8)
    strip = page.locator(".rows canvas").first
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
