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
