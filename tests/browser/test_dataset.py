import datetime
import json
import re
from dataclasses import replace

import openpyxl
import pandas as pd
from playwright.sync_api import expect

import ssa_core
from ssa_core.store import checkpoint
from ssa_core.store.card import Target
from tests.browser.helpers import alert, box, select, upload, wait_for_address
from tests.helpers import ROOT, two_targets
from tests.tables.helpers import workbook

ROWS = [
    "A wonderful stay,1,a",
    "Dreadful food,0,b",
    "Lovely staff,1,c",
    "A filthy room,1,d",
    ",1,e",
]


def upload_rows(page, rows):
    page.get_by_role("radio", name="Upload").click()
    upload(page, "\n".join(["review,label,own", *rows]))


def downloaded(page, kind):
    page.get_by_role("button", name="Download results").click()
    with page.expect_download() as download:
        page.get_by_role("button", name=kind, exact=True).click()
    return download.value.path()


def open_confusion_matrix(page):
    page.get_by_role("tab", name="Errors").click()
    page.get_by_role("radio", name="Confusion matrix").click()


def listed(page, text):
    return page.locator("button.listed").filter(has_text=text)


def test_from_an_upload_through_the_confusion_matrix_to_a_wrong_texts_hops(visit):
    page = visit("dataset", model="sentiment")
    expect(page.get_by_text("right, of 120 texts")).to_be_visible()
    upload_rows(page, [*ROWS, "!" * 6000 + ",0,f"])
    expect(page.get_by_text("2 rows skipped")).to_be_visible()
    expect(page.get_by_text("right, of")).to_have_count(0)
    select(page, "0 means", "negative")
    expect(page.get_by_text("right, of 1 text")).to_be_visible()
    select(page, "1 means", "positive")
    expect(page.get_by_text("75.0% right, of 4 texts")).to_be_visible()
    open_confusion_matrix(page)
    page.get_by_role("button", name="positive, predicted negative: 1").click()
    expect(page.locator(".text")).to_have_text("A filthy room")

    results = pd.read_excel(downloaded(page, "xlsx"))
    assert results["own"].tolist() == list("abcdef")
    assert results["correct (sentiment)"].tolist()[:4] == [True, True, True, False]


def test_pasted_lines_can_be_searched_and_chosen(visit):
    page = visit("dataset", model="sentiment")
    page.get_by_role("radio", name="Paste").click()
    box(page).fill("Cold soup\nWarm bread\nSour (wine)")
    page.get_by_role("button", name="Read them").click()
    expect(page.locator(".text")).to_have_text("Cold soup")
    listed(page, "Warm bread").click()
    expect(page.locator(".text")).to_have_text("Warm bread")
    page.get_by_role("textbox", name="Containing").fill("(WINE")
    page.keyboard.press("Enter")
    expect(page.locator(".text")).to_have_text("Sour (wine)")


def test_each_listed_text_has_its_own_key_words_shaded_fifty_to_a_page(visit, sentiment):
    texts = pd.read_csv(ROOT / "app/sample-reviews.csv")["text"]
    page = visit("dataset", model="sentiment")
    expect(page.locator(".listed .words")).to_have_text(texts[:50].tolist())
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".listed .words")).to_have_text(texts[50:100].tolist())
    result = sentiment.analyze(texts[53])
    words = pd.Series(result.token_evidence, result.tokens).drop([".", ","], errors="ignore")
    marks = listed(page, texts[53]).locator("mark")
    assert set(marks.all_inner_texts()) == set(words[words > 0].nlargest(3).index)
    expect(page.locator(".head")).not_to_contain_text("Overlap")
    select(page, "Order", "Most overlap first")
    expect(page.locator(".head")).to_contain_text("Overlap")
    expect(page.locator(".extent")).to_have_text("1 to 50 of 120 texts")


def test_two_checkpoints_side_by_side_and_a_disagreement_in_compare(visit):
    page = visit("dataset", model="sentiment")
    select(page, "Second checkpoint", "sentiment-strong")
    expect(page.get_by_text("right, of 120 texts")).to_have_count(2)
    page.get_by_role("tab", name="Hops").click()
    expect(page.locator("summary.profile")).to_have_count(16)
    expect(page.locator(".st-key-profiles_1")).to_contain_text("Sits on token 1")
    page.get_by_role("tab", name="Map").click()
    expect(page.locator(".scatterlayer .point")).to_have_count(2 * 121)
    page.locator(".scatterlayer .point").nth(30).click(force=True)
    expect(page.locator(".query-text small")).to_have_text(re.compile(r"line (?!2$)"))
    page.get_by_role("tab", name="Disagreements").click()
    expect(page.get_by_text("disagree on")).to_be_visible()
    expect(page.locator(".pane")).to_have_count(2)  # and no longer the Map's one
    text = page.locator(".pane .text").first.inner_text()
    page.get_by_role("button", name="Open in Compare").click()
    wait_for_address(page, "text", text)
    expect(page.locator(".headline")).to_contain_text("it predicts")


def test_cancelling_and_going_on_at_once_counts_no_row_twice(visit):
    page = visit("dataset", model="sentiment-off")
    text = "The soup was cold but the staff were kind " * 20
    upload_rows(page, [f"{text},negative,a"] * 5_000)
    for _ in range(2):
        page.get_by_role("button", name="Cancel", exact=True).click()
        expect(alert(page)).to_contain_text("5,000 texts with sentiment-off: cancelled at")
        page.get_by_role("button", name="Go on").click()
    page.get_by_role("tab", name="Hops").click(timeout=120_000)
    once = ssa_core.survey(ssa_core.load("sentiment-off"), [text] * 50).hops["flag"].tolist()
    expect(page.locator("summary.profile .note")).to_have_text([flag for flag in once if flag])


def test_the_download_pastes_beside_the_chosen_sheet_with_its_types(visit):
    day = datetime.datetime(2025, 5, 4)
    rows = [
        ("text", "label", "price", "day", "paid", "change"),
        ("A wonderful stay", "positive", 1.5, day, True, "-12%"),
        ("Dreadful food", None, 2.25, day, False, "+3%"),
        (None, "negative", 3.5, day, True, "0%"),
        (None,) * 6,
        ("Lovely staff " * 40, "positive", 4.5, day, True, "1%"),
    ]
    page = visit("dataset", model="sentiment")
    page.get_by_role("radio", name="Upload").click()
    upload(page, workbook(rows, [("text",), *[("Something else",)] * 9]), "t.xlsx")
    expect(alert(page)).to_contain_text('Only the sheet "Sheet2"')
    select(page, "Sheet", "Sheet1")
    expect(page.get_by_text("right, of 2 texts")).to_be_visible()
    with downloaded(page, "xlsx").open("rb") as file:
        written = [(*row, *[None] * 7) for row in openpyxl.load_workbook(file).active.values]
    assert [row[:6] for row in written] == rows
    assert [row[6] for row in written[1:]] == ["positive", "negative", None, None, "positive"]


def test_a_guessed_encoding_is_warned_of_and_can_be_put_right(visit):
    page = visit("dataset", model="sentiment")
    page.get_by_role("radio", name="Upload").click()
    upload(page, "text\nWe paid Ł20".encode("cp1250"))
    expect(alert(page)).to_contain_text('which reads "£20"')
    page.get_by_role("button", name="Encoding and delimiter").click()
    select(page, "Encoding", "Windows-1250")
    expect(page.locator(".text")).to_have_text("We paid Ł20")
    expect(alert(page)).to_have_count(0)


def test_labels_from_0_are_matched_to_stars_and_nothing_carries_over_to_the_next_table(visit):
    texts = ["Disgusting food and rude service. Never again.", "So-so", "Okay", "Good", "Perfect!"]
    page = visit("dataset", model="stars")
    upload_rows(page, [f"{text},{label},x" for label, text in enumerate(texts)])
    expect(page.get_by_text("right, of 5 texts")).to_be_visible()
    open_confusion_matrix(page)
    expect(page.get_by_role("button", name="1, predicted 1: 1")).to_be_visible()
    expect(page.get_by_role("button", name="5, predicted 5: 1")).to_be_visible()
    page.get_by_text("matched in order").click()
    page.wait_for_timeout(1000)  # a list closes if what holds it is still unfolding
    select(page, "4 means", "3")
    page.get_by_role("button", name="3, predicted 5: 1").click()
    expect(page.locator(".text")).to_have_text("Perfect!")
    upload(page, "\n".join(["review,label", *(f"{t} Yes.,{i}" for i, t in enumerate(texts))]))
    expect(page.get_by_role("radio", name="By label")).to_be_checked()
    page.get_by_role("radio", name="Confusion matrix").click()
    expect(page.get_by_role("button", name="5, predicted 5: 1")).to_be_visible()
    expect(page.get_by_text('labelled "3" and predicted as "5"')).to_have_count(0)


def test_disagreements_between_two_tasks_follow_the_mapping(visit):
    page = visit("dataset", model="sentiment")
    upload_rows(page, ["Perfect food! Wonderful!,positive,a", "Disgusting food.,negative,b"])
    select(page, "Second checkpoint", "stars")
    select(page, "negative means", "1")
    expect(page.get_by_text("right, of 1 text")).to_be_visible()
    select(page, "positive means", "5")
    expect(page.get_by_text("right, of 2 texts")).to_have_count(2)
    page.get_by_role("tab", name="Disagreements").click()
    expect(page.get_by_text("disagree on 0 of 2 texts")).to_be_visible()


def test_the_search_and_the_row_are_there_after_explore_and_back(visit):
    page = visit("dataset", model="sentiment")
    upload_rows(page, [f"{text},positive,a" for text in ("Cold soup", "Tea", "Hot soup")])
    expect(page.locator(".text")).to_have_text("Cold soup")
    page.get_by_role("textbox", name="Containing").fill("soup")
    page.keyboard.press("Enter")
    expect(page.locator("button.listed")).to_have_count(2)
    listed(page, "Hot soup").click()
    expect(page.locator(".text")).to_have_text("Hot soup")
    page.get_by_role("button", name="Open in Explore").click()
    wait_for_address(page, "text", "Hot soup")
    page.go_back()
    expect(page.get_by_role("textbox", name="Containing")).to_have_value("soup")
    expect(page.locator(".text")).to_have_text("Hot soup")


ASPECTS = [
    "text,rating,food",
    "Perfect food! Wonderful!,5,positive",
    "Disgusting food. Never again.,1,negative",
    "We went there on a Monday.,3,",
]


def upload_aspects(page):
    page.get_by_role("radio", name="Upload").click()
    upload(page, "\n".join(ASPECTS))
    expect(page.get_by_role("combobox", name="More label columns")).to_be_visible()


def answer(page, name):
    page.get_by_role("radio", name=name, exact=True).click()


def test_a_chosen_column_is_scored_and_only_under_its_own_question(visit):
    page = visit("dataset", model="aspects")
    upload_aspects(page)
    select(page, re.compile("^Label column"), "rating")
    expect(page.get_by_text("right, of 3 texts")).to_be_visible()
    select(page, "Second checkpoint", "stars")
    expect(page.get_by_text("By the column rating")).to_have_count(2)
    expect(page.get_by_role("tab", name="Disagreements")).to_be_visible()
    answer(page, "food")
    expect(page.get_by_text("stars has no answer to this question.")).to_be_visible()
    expect(page.get_by_text("right, of")).to_have_text(["aspects: 100.0% right, of 2 texts."])
    expect(page.get_by_role("tab")).to_have_text(
        ["Texts", "Errors", "Words", "Search", "Hops", "Map"]
    )
    page.get_by_role("tab", name="Map").click()
    expect(page.locator(".scatterlayer .point")).to_have_count(2 * 4)


def test_sentiment_is_not_taken_for_food_until_the_visitor_maps_it(visit):
    page = visit("dataset", model="sentiment")
    select(page, "Second checkpoint", "aspects")
    expect(page.get_by_role("radio", name="label of sentiment")).to_be_checked()
    expect(page.get_by_text("right, of")).to_have_text([re.compile("^sentiment: .* 120 texts")])
    upload_aspects(page)
    answer(page, "food")
    expect(page.get_by_text("right, of")).to_have_text(["aspects: 100.0% right, of 2 texts."])
    expect(page.get_by_role("tab", name="Disagreements")).to_have_count(0)
    select(page, "positive means", "positive")
    expect(page.get_by_text("By the column food")).to_have_count(2)
    expect(page.get_by_role("radio", name="label of sentiment")).to_have_count(0)


def test_two_spellings_of_a_target_are_one_answer(visit, server):
    tiny = two_targets()
    targets = [tiny.card.targets[0], Target("Food", ["negative", "not mentioned", "positive"])]
    path = server.home / "capitals.safetensors"
    checkpoint.write(replace(tiny, card=replace(tiny.card, targets=targets)), path)
    try:
        page = visit("dataset", model="aspects")
        select(page, "Second checkpoint", "capitals")
        upload_aspects(page)
        answer(page, "food")
        expect(page.get_by_text("By the column food")).to_have_count(2)
        expect(page.get_by_role("radio", name="Food", exact=True)).to_have_count(0)
        page.get_by_role("tab", name="Disagreements").click()
        expect(page.get_by_text("disagree on")).to_be_visible()
    finally:
        path.unlink()


def test_another_language_and_the_mark_in_csv_are_said_and_the_exact_texts_can_be_had(visit):
    page = visit("dataset", model="sentiment")
    expect(alert(page)).to_have_count(0)
    upload_rows(page, ["@user el hotel es muy bonito pero hay ruido,positive,a"])
    expect(alert(page)).to_contain_text("(line 2): The text seems to be in another language")
    record = json.loads(downloaded(page, "JSON Lines").read_text())
    expect(page.get_by_text("CSV puts a ' before")).to_be_visible()
    assert record["review"].startswith("@user")
    assert record["correct (sentiment)"] is (record["prediction (sentiment)"] == "positive")
