"""What each hop is for, several answers, and the checkpoint that the app opens on."""

import re

import pytest
from playwright.sync_api import expect

import ssa_core
from ssa_core.common.formatting import format_prediction
from ssa_core.results.exports import scene
from tests.browser.helpers import box, go_to, select, upload, wait_for_address

REVIEW = "The pasta was delicious, but our waiter was rude."


@pytest.mark.parametrize(
    ("path", "asked", "names"),
    [
        ("", {}, ["everyday"]),
        ("", {"text": "Cold soup", "hop": "7"}, ["sentiment"]),
        ("compare", {}, ["everyday", "everyday-off"]),
        ("compare", {"hop2": "7"}, ["sentiment", "sentiment-off"]),
        ("compare", {"right": "sentiment-kl"}, ["sentiment", "sentiment-kl"]),
    ],
)
def test_the_app_opens_on_everyday_unless_a_link_was_made_for_sentiment(visit, path, asked, names):
    expect(visit(path, **asked).locator(".pane h2")).to_have_text(names)


def test_each_row_has_its_words_its_push_and_on_pointing_its_profile(visit, sentiment):
    page = visit(model="sentiment", text=REVIEW)
    roles = scene(sentiment.analyze(REVIEW)).panes[0].roles
    expect(page.locator(".favourite-words > :first-child")).to_have_text(
        [r.words[0] for r in roles]
    )
    towards_answer = 1 if sentiment.analyze(REVIEW).label == "positive" else -1
    bars = page.locator(".push > *").evaluate_all("(all) => all.map(({ style }) => style.cssText)")
    for role, bar in zip(roles, bars, strict=True):
        left, width = map(float, re.findall(r"([\d.e-]+)%", bar))
        assert (left - 50 or width) == pytest.approx(50 * towards_answer * role.push, abs=0.01)
    before = page.locator(".rows").bounding_box()
    page.locator(".favourite-words").nth(2).hover()
    expect(page.locator(".hop-profile")).to_contain_text(" ".join(roles[2].profile))
    assert page.locator(".rows").bounding_box() == before
    box(page).fill("Superb")
    expect(page.locator(".stat").last).to_contain_text("cannot be under 56.00")
    expect(page.locator(".note")).to_have_count(0)


def test_the_view_says_what_a_typo_was_read_as_and_the_list_what_a_checkpoint_is_for(visit):
    page = visit(text="The soup was terible")
    expect(page.locator(".read-as")).to_have_text("terible")
    expect(page.locator(".rows-foot")).to_contain_text("terible read as terrible")
    page.get_by_role("combobox", name="Checkpoint").click()
    first = page.get_by_role("option", name="sentiment · negative or positive")
    assert "experiments" in first.evaluate("n => getComputedStyle(n, '::before').content")


def test_choosing_an_answer_shows_its_evidence_and_what_if_and_lasts(visit):
    page, result = visit(model="aspects", text=REVIEW), ssa_core.load("aspects").analyze(REVIEW)
    expect(page.locator(".answer .value")).to_have_text([a.label for a in result.answers.values()])
    page.locator(".answer", has_text="service").click()
    service, chosen = result.answers["service"], page.locator(".answer[aria-pressed=true] .name")
    expect(page.locator(".weight")).to_have_text(
        scene(service).panes[0].maps["evidence"].hop_totals
    )
    expect(page.locator(".answer[aria-pressed=true]")).to_be_focused()
    page.get_by_text("What if: strike out").click()
    expect(page.locator(".outcome")).to_contain_text(
        format_prediction(service.label, service.probabilities)
    )
    wait_for_address(page, "target", "service")
    page.reload()
    expect(chosen).to_have_text("service")
    go_to(page, "Compare")
    expect(chosen).to_have_text(["service", "service"])
    expect(page.locator(".headline")).to_contain_text("for service, both predict negative")
    select(page, "Left checkpoint", "stars")
    expect(chosen).to_have_text(["service"])


def table(rows):
    return "\n".join(["text,food,service", *rows])


def test_dataset_scores_each_answer_by_the_column_of_its_name(visit):
    page = visit("dataset", model="aspects")
    page.get_by_role("radio", name="Upload").click()
    rows = [f'"{REVIEW}",positive,negative', "Awful stale pizza,negative,", "Rude staff,,"]
    upload(page, table(rows), "two.csv")
    page.get_by_role("radio", name="food").click()
    expect(page.get_by_text("100.0% right, of 2 texts")).to_be_visible()
    page.get_by_role("radio", name="service").click()
    expect(page.get_by_text("100.0% right, of 1 text")).to_be_visible()
    expect(page.locator(".answer[aria-current=true] .name")).to_have_text("service")


def test_the_train_page_takes_several_label_columns(visit):
    page = visit("train", wait="input[type=file]")
    pairs = [(food, service) for food in ("good", "bad") for service in ("slow", "quick")] * 8
    rows = [f"on day {i} {a} food and {b} service,{a},{b}" for i, (a, b) in enumerate(pairs)]
    upload(page, table(rows), "two.csv")
    select(page, "Label column", "food")
    page.get_by_role("combobox", name="More label columns").click()
    page.get_by_role("option", name="service").click()
    page.keyboard.press("Escape")
    page.get_by_text("Advanced settings").click()
    page.get_by_role("spinbutton", name="Epochs").fill("2")
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_text(re.compile("Accuracy for service"))).to_be_visible(timeout=120_000)
    page.get_by_role("button", name="Compare the pair").click()
    expect(page.locator(".answer .name")).to_have_text(["food", "service"] * 2)
    expect(page.locator(".favourite-words").first).to_be_visible()
    go_to(page, "Train")
    page.get_by_role("button", name="Train another").click()
    expect(page.locator("input[type=file]")).to_be_attached()
