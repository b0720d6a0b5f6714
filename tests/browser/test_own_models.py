"""A user's own models on the pages: the example's, and some that can do less."""

import json
import re

import pytest
from playwright.sync_api import expect

from scripts import driver
from tests.browser.helpers import alert, box, download, go_to, select, tokens, wait_for_address
from tests.helpers import ROOT

MODELS = f"""
import runpy
import ssa_core

models = runpy.run_path({str(ROOT / "examples/own_model.py")!r})["models"]

def lengths(tokens):
    if "boom" in tokens:
        raise ValueError("**no** booms")
    return [len(token) / sum(map(len, tokens)) for token in tokens]

models += [
    ssa_core.wrap(lengths, name="lengths"),
    ssa_core.wrap(lambda tokens: (lengths(tokens), [2.5, len(tokens)]), name="no graph"),
]
"""


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    (folder / "mine.py").write_text(MODELS, "utf-8")
    with driver.serve(folder, driver.with_models("mine.py")) as own:
        yield own


def test_one_types_into_the_examples_network_and_strikes_out_its_words(visit):
    page = visit()
    select(page, "Checkpoint", "epoch-6")
    wait_for_address(page, "model", "epoch-6")
    box(page).fill("It wasn't lovely!")
    expect(tokens(page)).to_have_text(["It", "wasn't", "lovely", "!"])
    assert page.evaluate("ssaTab.previews.latest.asked.text") == "It wasn't lovely!"
    wait_for_address(page, "text", "It wasn't lovely!")
    expect(page.get_by_role("button", name="What counts")).to_be_visible()
    page.get_by_text("What if: strike out words", exact=True).click()
    page.get_by_role("button", name="lovely", exact=True).click()
    expect(page.locator(".outcome")).to_contain_text("points")
    expect(page.get_by_role("group", name="Switch hops off")).to_have_count(0)
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_role("button", name="Live page")).to_be_hidden()
    assert json.loads(download(page, "JSON"))["tokens"][1] == "wasn't"


def test_what_a_model_cannot_do_is_not_offered(visit):
    page = visit(model="lengths", text="Cold soup")
    expect(page.get_by_text("Exact numbers: A and AAᵀ")).to_be_visible()
    for absent in ("What if", "Do the top words", "What counts", "Running on"):
        expect(page.get_by_text(absent)).to_have_count(0)
    page = visit(model="no graph", text="Cold soup today", present=1, slide=9, wait=".outcome")
    expect(page.locator(".outcome .value")).to_contain_text(["1", "0"])
    visit(model="no graph", present=1, slide=2, wait="[data-testid=stAlert]")
    expect(alert(page)).to_contain_text("no evidence")


def test_its_exception_is_shown_with_its_name_and_the_app_goes_on(visit):
    page = visit(model="lengths", text="Cold soup")
    box(page).fill("Cold boom")
    expect(alert(page)).to_contain_text('"lengths" raised "ValueError: **no** booms"')
    box(page).fill("Warm soup")
    expect(tokens(page)).to_have_text(["Warm", "soup"])


def test_it_is_compared_with_another_or_with_a_checkpoint(visit):
    page = visit("compare", left="epoch-1", right="epoch-6", text="It wasn't good")
    expect(page.locator(".headline")).to_contain_text("In epoch-1")
    select(page, "Right checkpoint", "sentiment")
    expect(tokens(page, 1)).to_have_text(["It", "was", "n't", "good"])
    box(page).fill("Lovely")
    expect(page.locator(".text")).to_have_text(["Lovely"] * 2)
    wait_for_address(page, "text", "Lovely")
    expect(page.get_by_text("Settings that differ")).to_have_count(0)


def test_dataset_has_the_tabs_that_the_models_can_fill(visit):
    page = visit("dataset", model="epoch-6")
    expect(page.get_by_text("right, of 120 texts")).to_be_visible()
    expect(page.get_by_role("tab")).to_have_text(["Texts", "Errors", "Words", "Hops"])
    select(page, "Second checkpoint", "sentiment")
    expect(page.get_by_role("tab")).to_have_text(
        ["Texts", "Errors", "Words", "Search", "Hops", "Map", "Disagreements"]
    )
    select(page, re.compile("^Checkpoint"), "lengths")
    expect(page.get_by_text("no answer to score")).to_be_visible()
    expect(page.get_by_role("tab")).to_have_text(
        ["Texts", "Errors", "Words", "Search", "Hops", "Map"]
    )
    go_to(page, "Models")
    expect(page.get_by_text("no graph")).to_be_visible()


def test_watch_plays_them_in_place_of_its_frames(visit):
    page = visit("watch", text="Cold soup")
    page.get_by_text("Your models").click()
    wait_for_address(page, "frames", "own")
    slider = page.get_by_role("slider")
    expect(slider).to_have_attribute("aria-valuetext", "no graph")
    slider.press("Home")
    slider.press("ArrowRight")
    box(page).fill("Lovely warm soup")
    wait_for_address(page, "text", "Lovely warm soup")
    page.reload()
    expect(page.locator(".pane")).to_have_attribute("aria-label", "epoch-2")
    expect(tokens(page)).to_have_count(3)


def test_a_faulty_file_is_reported_and_the_checkpoints_still_work(page, tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text("import nothing_of_that_name")
    monkeypatch.setenv("SSA_MODELS", "mine.py")
    with driver.serve(tmp_path) as server:
        page.goto(f"{server.url}/watch?frames=own&text=Cold")
        expect(tokens(page)).to_have_text(["Cold"], timeout=60_000)
        expect(alert(page)).to_contain_text(["Line 1 raised", "built-in frames"])
