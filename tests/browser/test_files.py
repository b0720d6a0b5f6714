"""Opening one's own attention in Explore and Compare."""

import json
import re

import numpy as np
from playwright.sync_api import expect

import ssa_core
from ssa_core.results.exports import export
from tests.awkward import MARKUP
from tests.browser.helpers import (
    alert,
    box,
    choose_pairing,
    download,
    go_to,
    opacities,
    select,
    tokens,
    wait_for_address,
)
from tests.helpers import SENTENCE

PIECES = ["[CLS]", "not", "wonder", "##ful", "[SEP]"]
A = [[0.5, 0.1, 0.2, 0.1, 0.1], [0, 0.8, 0, 0.2, 0]]
ADDRESS_CHANGED = "url => location.href !== url && history.state?.written"


def open_file(page, name="heads.json", content=None, **fields):
    content = content or json.dumps({"tokens": PIECES, "A": A} | fields).encode()
    page.get_by_role("button", name="Open a file").click()
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator("input[type=file]")).to_have_count(0)


def test_explore_shows_a_file_with_nothing_that_needs_a_network(visit, server):
    page = visit(text=SENTENCE, show="evidence")
    stored = sorted(server.home.iterdir())
    open_file(page)
    expect(tokens(page)).to_have_text(PIECES)
    page.get_by_role("button", name="hop 2").hover()
    np.testing.assert_allclose(opacities(page), np.divide(A[1], 0.8), atol=0.02)
    expect(page.locator(".stat .name")).to_have_text(["Overlap", "Penalty P"])
    for words in ("What if", "top words matter", "What counts", "Running on"):
        expect(page.get_by_text(words)).to_have_count(0)
    page.get_by_text("Exact numbers: A and AAᵀ").click()
    expect(page.locator(".js-plotly-plot .xtick text")).to_have_text(PIECES)

    page.get_by_role("button", name="Share").click()
    assert json.loads(download(page, "JSON"))["tokens"] == PIECES
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_text("A link cannot carry the file")).to_be_visible()
    page.get_by_role("button", name="Back to typing").click()
    expect(box(page)).to_have_value(SENTENCE)
    expect(tokens(page)).to_have_count(12)
    select(page, "Checkpoint", "heads.json (file)")
    expect(tokens(page)).to_have_text(PIECES)
    assert sorted(server.home.iterdir()) == stored


def test_a_file_stays_with_its_visitor_and_a_reload_says_where_it_went(visit, context):
    page = visit(text=SENTENCE)
    open_file(page)
    expect(tokens(page)).to_have_text(PIECES)
    with context.new_page() as other:
        other.goto(page.url)
        expect(alert(other)).to_contain_text("Open it again")
        expect(tokens(other)).to_have_count(12)
        other.get_by_role("combobox", name="Checkpoint").click()
        expect(other.get_by_role("option").first).to_contain_text("everyday")


def test_back_closes_a_file_and_forward_shows_it_again(visit):
    page = visit(text=SENTENCE)
    wait_for_address(page, "model", "everyday")
    before = page.url
    open_file(page)
    page.wait_for_function(ADDRESS_CHANGED, arg=before)
    for move, count in [(page.go_back, 12), (page.go_forward, len(PIECES))]:
        move()
        expect(tokens(page)).to_have_count(count)


def test_back_and_forward_keep_each_file_on_its_side(visit):
    page = visit("compare", text=SENTENCE)
    names = page.locator(".pane h2")
    steps = [
        (lambda: open_file(page), ["heads", "everyday-off"]),
        (lambda: open_file(page, "second.json"), ["heads", "second"]),
        (lambda: select(page, "Left checkpoint", "stars"), ["stars", "second"]),
        (lambda: go_to(page, "Models"), []),
    ]
    for act, shown in steps:
        before = page.url
        act()
        expect(names).to_have_text(shown)
        page.wait_for_function(ADDRESS_CHANGED, arg=before)
    for _, shown in reversed(steps[:-1]):
        page.go_back()
        expect(names).to_have_text(shown)
    page.go_forward()
    expect(names).to_have_text(["heads", "second"])


def test_a_bad_file_gets_its_cause_and_costs_nothing(visit):
    page = visit(text=SENTENCE)
    open_file(page, tokens=[MARKUP, "b", "c", "d", "e"], checkpoint=MARKUP)
    expect(tokens(page).first).to_have_text(MARKUP)
    open_file(page, A=np.transpose(A).tolist())
    expect(alert(page)).to_contain_text("looks transposed")
    expect(tokens(page).first).to_have_text(MARKUP)
    assert page.locator("[data-testid=stMain] :is(img, i, a:not([href$=tour]))").count() == 0
    open_file(page, A=[2, 1, 0, 0, 0])  # the same name again, mended
    expect(page.locator(".note")).to_contain_text("sums to 3.00")
    expect(alert(page)).to_have_count(0)


def test_compare_sets_a_file_beside_a_checkpoint_or_another_file(visit):
    page = visit("compare", text=SENTENCE)
    open_file(page)
    expect(page.locator(".pane h2")).to_have_text(["heads", "everyday-off"])
    expect(tokens(page, 1)).to_have_text(["not", "wonderful"])
    tokens(page, 1).nth(1).hover()
    expect(page.locator("[data-token].marked")).to_have_text(["wonder", "##ful", "wonderful"])
    tokens(page).nth(1).click()
    page.keyboard.press("Shift+ArrowLeft")
    expect(page.locator("[data-token].marked")).to_have_text(["[CLS]"])
    open_file(page, "second.json")
    expect(page.locator(".pane h2")).to_have_text(["heads", "second"])
    open_file(page, checkpoint="mended")
    expect(page.locator(".pane h2")).to_have_text(["mended", "second"])
    choose_pairing(page, "Too much penalty")
    expect(page.locator(".text")).to_have_text([SENTENCE] * 2)


def test_an_exported_comparison_opens_whole_on_both_pages(visit, sentiment, sentiment_off):
    page = visit(text="Another text")
    open_file(page, "a.npz", export(ssa_core.compare(SENTENCE, sentiment, sentiment_off), ".npz"))
    expect(page.locator(".text")).to_have_text(SENTENCE)
    page.get_by_role("button", name="What counts").click()
    expect(page.locator(".text-legend .end")).to_have_text(["negative", "positive"])
    go_to(page, "Compare")
    expect(page.locator(".pane h2")).to_have_text(["sentiment", "sentiment-off"])
    expect(page.locator(".text")).to_have_text([SENTENCE] * 2)
    go_to(page, "Dataset")
    expect(page.get_by_role("combobox", name="Checkpoint", exact=True)).to_have_value(
        re.compile("^everyday")
    )
