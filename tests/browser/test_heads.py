"""A transformer on Explore, and in a saved page."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

import ssa_core
from ssa_core.common.formatting import format_number, format_prediction
from ssa_core.patterns import Selection
from ssa_core.render.scene import build_scene
from ssa_core.results import exports
from ssa_core.results.head_rows import select as select_rows
from tests.browser.helpers import (
    address,
    alert,
    box,
    download,
    go_to,
    select,
    tokens,
    upload,
    wait_for_address,
)
from tests.browser.test_site_equals_python import assert_close

PRONOUN = "The animal didn't cross the street because it was too tired"
PANE = """() => JSON.stringify(
    document.querySelector("[data-ssa-scene]").shadowRoot.querySelector(".ssa").explorer.view.scene.panes[0],
    (_, value) => (value?.buffer ? [...value] : value))"""


@pytest.fixture(scope="module")
def decoder(distilgpt2):
    return ssa_core.transformer(distilgpt2, device="cpu")


def title(page):
    return page.locator(".headline")


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_the_tour_leads_to_the_head_that_links_it_to_animal(visit, distilgpt2):
    page = visit("tour", step=17, wait=".outcome")
    page.get_by_role("button", name="of a transformer").click()
    expect(title(page)).to_contain_text("attends to in layer 6", timeout=120_000)
    click(page, "A pronoun")
    expect(page.locator(".prediction .value")).to_have_text("“to” 21%")
    tokens(page).nth(8).click()
    expect(title(page)).to_have_text("What “it” attends to in layer 6")
    click(page, "All heads")
    expect(page.locator(".head-grid canvas")).to_have_count(72)
    tokens(page).nth(1).click(modifiers=["Shift"])
    best = page.locator(".ranking button").first
    expect(best).to_have_text("layer 3, head 4 0.92")
    best.click()
    expect(page.locator(".open-head .reading")).to_have_text("it → animal 0.92")
    expect(page.locator(".queries bdi")).to_have_text(tokens(page).all_inner_texts())
    wait_for_address(page, "layer", "3")
    assert address(page).items() >= {"model": distilgpt2, "query": "9", "hop": "4"}.items()
    page.reload()
    expect(page.locator(".open-head .reading")).to_have_text("it → animal 0.92")
    page.locator(".queries bdi").nth(5).click()
    wait_for_address(page, "query", "6")
    page.mouse.move(0, 0)
    expect(page.locator(".open-head .reading")).to_have_text("the → animal 0.26")
    box(page).fill(f"{PRONOUN} now")
    wait_for_address(page, "text", f"{PRONOUN} now")
    click(page, "One layer")
    page.go_back()
    expect(tokens(page)).to_have_count(12)
    expect(page.locator(".open-head .reading")).to_have_text("the → animal 0.26")


def test_the_text_layer_and_query_go_to_compare_and_back_even_in_mid_typing(visit, distilgpt2):
    page = visit(model=distilgpt2, text="Then the cat saw it", layer=3, query=5, special=0)
    box(page).fill("And then the cat saw it")
    expect(title(page)).to_have_text("What “it” attends to in layer 3")
    wait_for_address(page, "query", "6")
    box(page).fill("And then the cat saw it go")
    go_to(page, "Compare")
    expect(tokens(page)).to_have_text(["then", "the", "cat", "saw", "it", "go"])
    expect(page.locator(".text .query")).to_have_text("it")
    page.get_by_role("slider", name="Layer").press("ArrowLeft")
    wait_for_address(page, "left_layer", "2")
    go_to(page, "Explore")
    expect(title(page)).to_have_text("What “it” attends to in layer 2")
    wait_for_address(page, "left_layer", None)


def test_the_layer_and_query_last_through_typing_and_reach_links_and_files(
    visit, decoder, distilgpt2
):
    page = visit(model=distilgpt2, text=PRONOUN, layer=3, query=9)
    page.get_by_role("slider", name="Layer").press("ArrowRight")
    click(page, "Without")
    box(page).press("End")
    page.keyboard.type(" now")
    expect(tokens(page).last).to_have_text("now")
    expect(title(page)).to_have_text("What “it” attends to in layer 4")
    expect(page.locator(".pane .note")).to_contain_text("The first token, “The”, is left out.")
    click(page, "Share")
    saved = json.loads(download(page, "JSON"))
    rows = decoder.analyze(f"{PRONOUN} now", layer=3, query=8).A[:, 1:]
    np.testing.assert_allclose(np.array(saved["A"])[:, 1:], rows / rows.sum(1)[:, None], atol=1e-3)
    wait_for_address(page, "special", "0")
    page.keyboard.press("Escape")
    click(page, "A contrast")
    expect(title(page)).to_have_text("What “.” attends to in layer 4")
    wait_for_address(page, "query", None)
    select(page, "Checkpoint", "sentiment")
    expect(page.locator(".hop-row")).to_have_count(8)
    wait_for_address(page, "layer", None)


def test_a_query_changes_without_the_preview_socket_and_a_missing_one_is_named(
    page, visit, distilgpt2
):
    page.route_web_socket("**/preview", lambda socket: socket.close())
    visit(model="distilgpt2", text="One two three", layer=9, query=9)
    notes = [
        "There is no layer 9, so this is the last.",
        "There is no token 9, so the query is “three”.",
    ]
    expect(page.locator(".heads .note")).to_have_text(notes)
    tokens(page).nth(1).click()
    expect(title(page)).to_have_text("What “two” attends to in layer 6")
    wait_for_address(page, "model", distilgpt2)


def test_redundant_heads_are_listed_and_the_strongest_supporters_can_be_switched_off(
    visit, distilbert
):
    result = ssa_core.transformer(distilbert, device="cpu").analyze(text := "Wonderful but slow")
    page = visit(model=distilbert, text=text, view="alike")
    ((first, second, similarity),) = result.similar_heads(1)
    names = "".join(f"layer {layer + 1}, head {head + 1}" for layer, head in (first, second))
    expect(page.locator(".similar-heads li").first).to_have_text(f"{similarity:.2f}{names}")
    page.get_by_text("What if: strike out words, or switch heads off").click()
    for _ in range(3):
        click(page, "Switch off the next strongest supporter")
    strongest = np.argsort(-result.head_importance(), axis=None)[:3]
    after = result.what_if(without_heads=[divmod(int(index), 12) for index in strongest])
    assert format_prediction(*after) != format_prediction(result.label, result.probabilities)
    expect(page.locator(".outcome .value").last).to_have_text(format_prediction(*after))
    go_to(page, "Compare")
    expect(page.locator(".headline")).to_contain_text("the heads overlap")
    expect(page.locator(".prediction .value").first).to_contain_text(result.label)


def test_a_classifier_is_scored_in_dataset_with_its_most_alike_heads(visit, distilbert):
    page = visit("dataset", model=distilbert)
    expect(page.get_by_text("right, of 120 texts")).to_be_visible()
    page.get_by_role("tab", name="Alike heads").click()
    expect(page.locator(".similar-heads li").first).to_contain_text(
        "layer 2, head 1layer 2, head 10"
    )


def test_files_of_all_heads_are_explored_and_compared_head_by_head(visit):
    rng = np.random.default_rng(0)
    before = rng.dirichlet(np.ones(3), (2, 2, 3))
    after = before.copy()
    after[1, 0] = np.eye(3)
    page = visit("compare")
    for name, A in {"before": before, "after": after}.items():
        page.get_by_role("button", name="Open a file").click()
        upload(page, json.dumps({"tokens": ["a", "b", "c"], "A": A.tolist()}), f"{name}.json")
        expect(page.locator(".pane h2").get_by_text(name)).to_be_visible()
    page.get_by_text("Head by head").click()
    expect(page.get_by_text("differ most in layer 2, head 1")).to_be_visible()
    page.get_by_role("button", name="layer 1, head 2").click()
    expect(page.locator(".two-patterns h3").first).to_have_text("layer 1, head 2 of before")
    go_to(page, "Explore")
    expect(title(page)).to_have_text("What “a” attends to in layer 2")
    tokens(page).last.click()
    expect(title(page)).to_have_text("What “c” attends to in layer 2")
    weights = before[1, :, 2].mean(axis=0)
    expect(page.locator(".reading").first).to_contain_text(format_number(weights[2]))


def test_a_demo_opens_no_transformer_that_its_host_has_not_listed(page, visit, distilgpt2):
    page.set_extra_http_headers({"X-Forwarded-For": "127.0.0.1"})
    for path, more in (("", {}), ("watch", {"present": 1, "slide": 1})):
        visit(path, model=distilgpt2, **more)
        expect(alert(page)).to_contain_text("A demo has only those")
        expect(page.locator(".hop-row")).to_have_count(8)


def test_a_saved_page_has_every_head_and_draws_what_python_does(page, decoder, tmp_path):
    result = decoder.analyze(PRONOUN)
    result.save(tmp_path / "heads.html")
    page.goto((tmp_path / "heads.html").as_uri())
    for layer, query, special in ((2, 8, True), (0, 3, False), (1, 0, False)):
        page.get_by_role("slider", name="Layer").fill(str(layer + 1))
        tokens(page).nth(query).click()
        click(page, "With the first token" if special else "Without")
        expected = build_scene([select_rows(result.attention, Selection(layer, query, special))])
        expect(title(page)).to_have_text(expected.headline)
        pane = json.loads(page.evaluate(PANE))
        del pane["masked"], pane["stats"][0]["others"]
        assert_close(pane, expected.panes[0])
    click(page, "All heads")
    page.get_by_role("button", name="layer 6, head 12").click()
    expect(page.locator(".pattern .keys bdi")).to_have_count(12)


def test_a_saved_page_of_a_long_text_says_what_it_left_out(page, decoder, tmp_path, monkeypatch):
    monkeypatch.setattr(exports, "SAVED_VALUES", 1_000)
    decoder.analyze(PRONOUN, layer=2, query=8).save(tmp_path / "a.html", view="map", hops=[3])
    page.goto((tmp_path / "a.html").as_uri())
    expect(page.locator(".heads .note")).to_contain_text("Other queries are left out")
    expect(page.locator(".open-head .reading")).to_have_text("it → animal 0.92")
    page.get_by_role("button", name="layer 1, head 1", exact=True).click()
    expect(title(page)).to_have_text("What “it” attends to in layer 1")
    expect(page.locator(".open-head")).to_contain_text("only a small picture")
