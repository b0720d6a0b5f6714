import pytest
from playwright.sync_api import expect

import ssa_core
from ssa_core.store import checkpoint
from tests.browser.helpers import choose_pairing, tokens
from tests.helpers import SENTENCE, tiny_checkpoint


@pytest.mark.parametrize(("name", "r"), [("everyday", 4), ("sentiment", 8), ("aspects", 5)])
def test_a_pair_leads_with_the_verdict_and_fits_the_screen(visit, name, r):
    page = visit("compare", text=SENTENCE, left=name)
    verdict = ssa_core.compare(SENTENCE, *map(ssa_core.load, [name, f"{name}-off"])).verdict
    expect(page.locator(".headline")).to_have_text(verdict)
    for part in page.locator(".pane, .difference").all():
        expect(part).to_be_in_viewport(ratio=1)
    tokens(page, 1).nth(3).hover()
    expect(page.locator("[data-token].marked")).to_have_text(["wonderful"] * 2)
    expect(page.get_by_role("row")).to_contain_text([f"{name}-off", "Penalty λ"])
    page.get_by_text("Exact numbers").click()
    expect(page.locator(".js-plotly-plot .heatmap-label")).to_have_count(2 * r * r)


def test_it_copes_with_other_hops_labels_and_tokenisers(visit, server):
    odd = tiny_checkpoint(labels=("<b>x</b>", "$y$", "z"), language="xx", r=30)
    checkpoint.write(odd, server.home / "odd.safetensors")
    page = visit("compare", text="I don't like it", left="sentiment", right="odd")
    tokens(page, 1).nth(1).hover()
    expect(page.locator("[data-token].marked")).to_have_text(["do", "n't", "don't"])
    expect(page.get_by_role("cell", name="<b>x</b>, $y$, z")).to_be_visible()
    for pane in page.locator(".pane").all():
        expect(pane.locator(".square")).to_be_in_viewport(ratio=1)


def test_a_named_pairing_is_a_click_away(visit):
    page = visit("compare", text=SENTENCE)
    choose_pairing(page, "The paper's 30 hops")
    expect(page.locator(".pane h2")).to_have_text(["sentiment-30", "sentiment-30-off"])
    expect(page.locator(".name button")).to_have_count(60)
    page.get_by_role("button", name="Examples").click()
    page.get_by_role("menuitem", name="A product").click()
    expect(tokens(page).first).to_have_text("Cheap")


@pytest.mark.parametrize("delay", [2, 4, 6])
def test_a_click_is_not_lost_to_a_typing_pause_that_ends_just_after_it(page, visit, delay):
    page.add_init_script(
        f"""addEventListener("pointerup", () => {{
          ssaTab.pauseTimer = setTimeout(() => ssaTab.runPage(), {delay});
        }}, true)"""
    )
    visit("compare")
    choose_pairing(page, "Hops find roles")
    expect(page.locator(".pane h2")).to_have_text(["aspects", "aspects-off"])
