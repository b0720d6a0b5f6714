"""The screen, the link and the exported file show the same thing."""

import json

import pytest
from playwright.sync_api import expect

from ssa_core.common.examples import examples_for
from tests.browser.helpers import (
    address,
    alert,
    box,
    download,
    go_to,
    pressed,
    select,
    tokens,
    wait_for_address,
)
from tests.helpers import SENTENCE


def marked(page):
    return page.locator("[data-token].marked")


@pytest.mark.parametrize("path", ["watch", "tour"])
@pytest.mark.parametrize("model", [{}, {"model": "questions"}], ids=["alone", "with a model"])
def test_a_link_keeps_a_text_that_is_another_pages_example(visit, path, model):
    text = list(examples_for(model.get("model", "everyday")).values())[1]
    page = visit(path, wait="textarea", text=text, **model)
    page.wait_for_function("history.state?.written")
    page.get_by_text("Present", exact=True).click()  # a second run
    wait_for_address(page, "present", "1")
    expect(box(page)).to_have_value(text)
    assert address(page)["text"] == text


def test_a_pinned_word_is_in_the_link_and_the_saved_page(visit, tmp_path):
    page = visit(text=SENTENCE)
    tokens(page).nth(3).click()
    wait_for_address(page, "word", "4-wonderful")
    page.reload()
    expect(marked(page)).to_have_text(["wonderful"])
    page.get_by_role("button", name="Share").click()
    (tmp_path / "a.html").write_bytes(download(page, "HTML"))
    page.goto((tmp_path / "a.html").as_uri())
    expect(marked(page)).to_have_text(["wonderful"])


def test_a_pin_stays_on_its_word_or_lets_go_when_the_tokens_change(visit):
    page = visit("compare", text="unfriendly staff", word="2-staff")
    expect(marked(page)).to_have_text(["staff", "staff"])
    select(page, "Right checkpoint", "chinese")
    expect(page.locator(".pane h2").last).to_have_text("chinese")
    expect(marked(page).first).to_have_text("staff")
    box(page).fill("unfriendly staff here")
    expect(tokens(page)).to_have_count(3)
    expect(marked(page).first).to_have_text("staff")
    box(page).fill("very unfriendly staff here")
    expect(tokens(page)).to_have_count(4)
    expect(marked(page)).to_have_count(0)


def test_clicking_the_chosen_answer_shows_its_evidence(visit):
    page = visit(model="aspects", target="food")
    page.locator(".answer[aria-pressed=true]").click()
    wait_for_address(page, "show", "evidence")
    expect(pressed(page).first).to_have_text("What counts")


def test_a_link_to_an_answer_that_is_not_there_says_so(visit):
    page = visit(model="everyday", target="food")
    expect(alert(page)).to_contain_text('no answer named "food" in everyday')


@pytest.mark.parametrize(
    ("role", "name"),
    [
        ("button", "Share"),
        ("button", "Examples"),
        ("button", "Open a file"),
        ("combobox", "Left checkpoint"),
    ],
)
def test_esc_closes_a_menu_first_and_releases_the_pin_next(visit, role, name):
    page = visit("compare", left="everyday", hop=2)
    menus = page.locator(":popover-open, [role=menu], [role=listbox], [role=dialog]")
    page.get_by_role(role, name=name).click()
    expect(menus.first).to_be_visible()
    page.keyboard.press("Escape")
    expect(menus).to_have_count(0)
    assert address(page)["hop"] == "2"
    page.evaluate("document.activeElement.blur()")
    page.keyboard.press("Escape")
    wait_for_address(page, "hop", None)


def test_exports_that_are_asked_for_at_once_all_arrive(visit):
    page, files = visit(text=SENTENCE), []
    page.on("download", lambda file: files.append(file))
    page.get_by_role("button", name="Share").click()
    for format_ in ("png", "svg", "json"):
        page.locator(f"[data-format={format_}]").dispatch_event("click")
    expect(page.locator("#menu [role=status]")).to_be_empty(timeout=60_000)
    while len(files) < 3:
        page.wait_for_event("download")
    assert [file.suggested_filename[13:] for file in files] == ["png", "svg", "json"]
    assert json.loads(files[2].path().read_bytes())["text"] == SENTENCE


def test_a_transformer_on_compare_outlasts_a_reload_on_another_page(visit, minilm):
    page = visit("compare", wait="textarea", right_heads=minilm, right_layer=2)
    expect(page.locator(".pane h2").last).to_contain_text("layer 2", timeout=120_000)
    go_to(page, "Models")
    wait_for_address(page, "right_layer", "2")
    page.reload()
    page.wait_for_function("window.ssaTab?.server")
    go_to(page, "Compare")
    expect(page.locator(".pane h2").last).to_contain_text("layer 2")
