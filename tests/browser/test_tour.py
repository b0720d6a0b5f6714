import pytest
import torch
from playwright.sync_api import expect

import ssa_core
from ssa_core.attention import focus, shared
from ssa_core.nn import penalty
from ssa_core.tour.steps import STEPS
from tests.browser.helpers import FITS, box, wait_for_address


@pytest.mark.parametrize("present", ["0", "1"])
def test_the_whole_tour_by_keyboard_with_the_network_blocked(page, visit, present):
    page.route(lambda url: not url.startswith("http://localhost:"), lambda route: route.abort())
    page.set_viewport_size({"width": 1280, "height": 720})
    visit(
        "tour",
        wait=".flow",
        present=present,
        text="The bed was soft, but the street outside was far too loud at night.",
    )
    for number, (title, entry) in enumerate(STEPS.items(), start=1):
        expect(page.get_by_role("heading", level=1)).to_contain_text(title)
        wait_for_address(page, "step", str(entry.numbers[0]))
        expect(
            page.locator(".card, .flow.down, .queries, .matrix, .toy, .outcome").first
        ).to_be_visible()
        expect(page.locator(".katex")).to_have_count(1)
        page.wait_for_function(FITS, timeout=10_000)
        page.keyboard.press(["ArrowRight", "PageDown", "ArrowDown"][number % 3])
    for key in ("PageUp", "ArrowLeft", "ArrowUp"):
        page.keyboard.press(key)
    wait_for_address(page, "step", str(list(STEPS.values())[-4].numbers[0]))


def test_keys_stay_in_the_box_while_typing_and_the_step_follows_the_text(visit):
    page = visit("tour", step=3)
    box(page).fill("Horrid tea")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("x")
    expect(page.locator(".text")).to_have_text(["Horrid texa"] * 2)
    expect(page.locator(".st-key-lesson")).to_contain_text("“Horrid”")
    expect(page.get_by_role("heading", level=1)).to_contain_text("One hop")


def test_the_toy_agrees_with_the_library(visit):
    page = visit("tour", wait=".toy", step=9)
    expect(page.locator(".st-key-lesson")).to_contain_text("rescaled")
    sliders = page.get_by_role("slider")

    def check():
        A = torch.tensor(sliders.evaluate_all("all => all.map(s => +s.value)")).view(2, -1)
        shown = [float(text) for text in page.locator("[data-figure]").all_inner_texts()]
        expected = [focus(A.numpy()), shared(A.numpy()), penalty(A).item()]
        products = [float(text) for text in page.locator(".products span").all_inner_texts()]
        assert A.sum(dim=1).tolist() == pytest.approx([1, 1])
        assert shown == pytest.approx(expected, abs=0.00051)
        assert products == pytest.approx((A @ A.T).flatten().tolist(), abs=0.0051)
        return shown[2]

    before = check()
    sliders.nth(1).drag_to(sliders.nth(1), target_position={"x": 20, "y": 20})
    assert check() != before
    page.get_by_role("button", name="Different words").click()
    assert check() == 0


def test_the_step_on_transformers_draws_real_queries_beside_a_diagram_that_says_so(visit):
    text = "A <b>dreadful</b> hotel"
    page = visit("tour", wait=".queries", step=15, text=text)
    n = page.locator(".queries .across").first.locator("bdi").count()
    hops, head = page.locator(".queries section").all()
    expect(hops.locator(".down bdi")).to_have_count(4)
    assert (
        head.locator(".down bdi").all_inner_texts()
        == ssa_core.load("everyday").analyze(text).tokens
    )
    expect(page.locator(".st-key-lesson")).to_contain_text(f"{4 * n} weights")
    expect(page.locator(".st-key-lesson")).to_contain_text(f"alone has {n * n}.")
    expect(head).to_contain_text("Only a diagram")
    expect(hops).not_to_contain_text("diagram")


def test_row_names_stand_at_their_rows_and_an_unknown_word_is_marked(page, visit):
    page.set_viewport_size({"width": 1280, "height": 720})
    visit(
        "tour",
        wait=".matrix",
        step=1,
        text="We ate qzxv soup and then " + "a very nice cake , " * 4 + "yes",
    )
    expect(page.locator(".row-names .unknown")).to_have_text("qzxv")
    canvas = page.locator(".matrix canvas").bounding_box()
    assert page.locator(".row-names bdi").count() == 27
    for row, name in enumerate(page.locator(".row-names bdi").all()):
        at, middle = name.bounding_box(), canvas["y"] + (row + 0.5) * canvas["height"] / 27
        assert at["y"] + at["height"] / 2 == pytest.approx(middle, abs=1)
