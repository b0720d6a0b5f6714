"""The whole network in one picture."""

import pytest
from playwright.sync_api import expect

import ssa_core
from tests.browser.helpers import box, download, wait_for_address
from tests.helpers import SENTENCE

WORDS = "The soup was rather cold but the staff were kind".split() * 30  # noqa: SIM905
OVERLAPS = """(nodes) => {
  const boxes = nodes.map((node) => node.getBoundingClientRect());
  const touch = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
  const isOutside = (a) => a.left < 0 || a.right > innerWidth;
  const isFaulty = (a, i) => isOutside(a) || boxes.slice(0, i).some((b) => touch(a, b));
  return nodes.filter((_, i) => isFaulty(boxes[i], i)).map((node) => node.textContent);
}"""


def test_it_is_a_second_view_that_follows_typing_and_lasts_and_can_be_saved(visit):
    page = visit(text=SENTENCE)
    page.get_by_role("button", name="Whole network").click()
    wait_for_address(page, "view", "flow")
    box(page).fill("Lovely warm soup")
    expect(page.locator(".flow-word")).to_have_text(["Lovely", "warm", "soup"])
    wait_for_address(page, "text", "Lovely warm soup")
    page.reload()
    label = ssa_core.load("everyday").analyze("Lovely warm soup").label
    expect(page.locator(".flow-answer.predicted")).to_contain_text(label)
    page.get_by_role("button", name="Share").click()
    assert b"Attention: A" in download(page, "SVG")


def test_pointing_at_any_part_follows_it_through(visit):
    page = visit(text=SENTENCE, view="flow", wait=".flow")

    def expect_lit(words, hops, answers):
        expect(page.locator(".lit > .flow-word")).to_have_text(words)
        expect(page.locator(".flow-hop.lit .title")).to_have_text(hops)
        expect(page.locator(".flow-answer.lit")).to_contain_text(answers)

    page.get_by_role("button", name="hop 4").hover()
    expect_lit(["painfully", "slow"], ["complaint"], ["negative"])
    expect(page.locator("path.lit")).to_have_count(3)
    page.locator(".state").nth(3).hover()
    expect_lit(["wonderful"], ["praise"], ["other"])
    page.locator(".flow-answer", has_text="other").hover()
    expect_lit(["wonderful"], ["praise"], ["other"])
    page.locator(".flow-answer.predicted").hover()
    expect(page.locator(".flow-hop.lit")).to_have_count(3)


@pytest.mark.parametrize("width", [1440, 390])
@pytest.mark.parametrize("model", ["everyday", "sentiment", "sentiment-30"])
def test_it_stays_readable_from_three_tokens_to_forty_and_beyond(page, visit, model, width):
    page.set_viewport_size({"width": width, "height": 900})
    visit(model=model, view="flow", wait=".flow")
    for n in (3, 16, 28, 40, 300):
        box(page).fill(" ".join(WORDS[:n]))
        expect(page.locator(".flow-word")).to_have_count(n if n <= 40 else 24)
        assert page.locator(".flow-word bdi, .flow-hop, .flow-answer").evaluate_all(OVERLAPS) == []
        size = "(node) => parseFloat(getComputedStyle(node).fontSize)"
        assert page.locator(".flow-word").first.evaluate(size) >= 11.5
    expect(page.get_by_text("Of 300 tokens, the 24 with most attention")).to_be_visible()


def test_the_tour_opens_on_it_and_keeps_it_as_a_map(visit):
    page = visit(wait="[data-testid=stPageLink]")
    page.get_by_role("link", name="Take the tour").click()
    expect(page.locator(".st-key-lesson")).to_contain_text("attention")
    page.get_by_role("button", name="and keeps a summary").click()
    wait_for_address(page, "step", "6")
    expect(page.locator(".miniature [aria-current=true] b")).to_have_text("M")
    page.locator(".miniature .stage", has_text="words").click()
    wait_for_address(page, "step", "1")


def test_the_live_page_has_it(page, ssa, tmp_path):
    ssa("site", "--out", file := tmp_path / "live.html")
    page.goto(f"{file.as_uri()}#text=Cold+soup&view=flow")
    expect(page.locator(".flow-word")).to_have_text(["Cold", "soup"])
    page.get_by_role("button", name="Penalty on and off").click()
    expect(page.locator(".text")).to_have_count(2)
    page.get_by_role("button", name="Whole network").click()
    expect(page.locator(".flow-hop")).to_have_count(4)
    assert "view=flow" in page.url
