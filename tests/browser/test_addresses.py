"""The released page addresses and their parameters. Add to them, and never take away."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import box, pressed

ARRIVE = "(to) => { history.pushState({}, '', to); dispatchEvent(new PopStateEvent('popstate')) }"


def test_explore_takes_each_of_its_parameters(visit):
    asked = {"show": "evidence", "square": "identity", "hop": "3", "lines": "1", "present": "1"}
    page = visit(text="Cold soup\nFine tea", model="stars", **asked)
    expect(page.locator(".line")).to_have_count(2)
    expect(page.locator(".ssa.large .pane")).to_have_attribute("aria-label", "stars")
    expect(pressed(page)).to_have_text(["What counts", "AAᵀ − I"])
    expect(page.locator(".reading")).to_contain_text(re.compile("Hop 3.*pinned"))


def test_compare_takes_each_of_its_parameters(visit):
    asked = {"left": "stars", "right": "questions", "square": "cosine", "hop": "2,5", "hop2": "4"}
    page = visit("compare", text="Cold soup", **asked)
    expect(page.locator(".pane h2")).to_have_text(["stars", "questions"])
    expect(page.locator(".reading")).to_contain_text(["Hops 2 and 5: cosine", "Hop 4"])
    expect(box(page)).to_have_value("Cold soup")


def test_the_tour_takes_a_text_and_a_step(visit):
    page = visit("tour", text="Cold soup", step=10)
    expect(page.get_by_role("heading", level=1)).to_contain_text("KL")
    expect(box(page)).to_have_value("Cold soup")


@pytest.mark.parametrize("name", ["Dataset", "Models", "Train"])
def test_the_other_pages_keep_their_addresses(visit, name):
    page = visit(name.lower(), wait="[data-testid=stMain] button")
    expect(page).to_have_title(f"{name} · SSA Explorer")


def test_each_released_step_opens_its_topic(visit):
    topics = "vectors,BiLSTM,One hop,One hop,hops: A,embedding,prediction,repeat,The penalty,KL"
    page = visit("tour", wait="h1")
    for step, topic in enumerate([*topics.split(","), "on and off", "Too much"], start=1):
        page.evaluate(ARRIVE, f"?step={step}")
        expect(page.get_by_role("heading", level=1)).to_contain_text(topic)


@pytest.mark.parametrize(("path", "sides"), [("", 1), ("compare", 2)])
def test_a_line_and_a_target_are_taken(visit, path, sides):
    page = visit(path, text="Fine tea\nCold soup", model="aspects", lines=1, line=2, target="food")
    expect(page.locator(".text")).to_have_text(["Cold soup"] * sides)
    expect(page.locator(".answer[aria-pressed=true] .name")).to_have_text(["food"] * sides)


@pytest.mark.parametrize(
    ("path", "asked", "name"),
    [
        ("", {}, "everyday"),
        ("", {"hop": 3}, "sentiment"),
        ("compare", {"right": "stars"}, "sentiment"),
    ],
)
def test_an_address_with_no_checkpoint_keeps_its_meaning(visit, path, asked, name):
    page = visit(path, text="Cold soup", **asked)
    expect(page.locator(".pane").first).to_have_attribute("aria-label", name)


def test_watch_takes_a_text_a_penalty_and_an_epoch(visit):
    page = visit("watch", text="Cold soup", penalty="0.3", epoch="0")
    expect(box(page)).to_have_value("Cold soup")
    for name, value in [("Penalty λ", "0.3"), ("Epochs", "untrained")]:
        expect(page.get_by_role("slider", name=name)).to_have_attribute("aria-valuetext", value)


def test_each_side_of_compare_takes_a_transformer(visit, minilm):
    asked = {}
    for side, layer in [("left", 2), ("right", 3)]:
        own = {"heads": minilm, "layer": layer, "special": 0, "merge": 1}
        asked |= {f"{side}_{key}": value for key, value in own.items()}
    page = visit("compare", text="Cold gnocchi", **asked)
    expect(page.locator(".pane h2")).to_contain_text(["layer 2", "layer 3"])
    expect(page.locator(".pane [data-token]")).to_have_text(["Cold", "gnocchi"] * 2)


def test_the_live_page_takes_each_of_its_parameters(page, ssa, tmp_path):
    ssa("site", "--model", "aspects", "--out", file := tmp_path / "live.html")
    page.goto(f"{file.as_uri()}#text=Cold+soup&hop=2,5&hop2=4&square=cosine")
    expect(page.locator(".reading")).to_contain_text(["Hops 2 and 5: cosine", "Hop 4"])
    page.goto(f"{file.as_uri()}#text=Fine+tea&alone=1&target=food&show=evidence&square=identity")
    expect(page.locator(".text")).to_have_text(["Fine tea"])
    expect(page.locator(".answer[aria-pressed=true] .name")).to_have_text(["food"])
    expect(pressed(page)).to_contain_text(["What counts", "AAᵀ − I"])
