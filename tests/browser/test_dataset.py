import pandas as pd
from playwright.sync_api import expect

from tests.browser.helpers import alert, box, select, wait_for_address

ROWS = [
    "A wonderful stay,1,a",
    "Dreadful food,0,b",
    "Lovely staff,1,c",
    "A filthy room,1,d",
    ",1,e",
]


def upload(page, rows):
    page.get_by_role("radio", name="Upload").click()
    content = "\n".join(["review,label,own", *rows]).encode()
    page.locator("input[type=file]").set_input_files(
        {"name": "t.csv", "mimeType": "text/csv", "buffer": content}
    )


def test_from_an_upload_through_the_confusion_matrix_to_a_wrong_texts_hops(visit):
    page = visit("dataset", model="sentiment")
    expect(page.get_by_text("right, of 120 texts")).to_be_visible()
    upload(page, [*ROWS, "!" * 6000 + ",0,f"])
    expect(page.get_by_text("2 rows skipped")).to_be_visible()
    expect(page.get_by_text("right, of")).to_have_count(0)
    select(page, "0 means", "negative")
    expect(page.get_by_text("right, of 1 text")).to_be_visible()
    select(page, "1 means", "positive")
    expect(page.get_by_text("75.0%")).to_be_visible()
    page.get_by_role("button", name="positive, predicted negative: 1").click()
    expect(page.locator(".text")).to_have_text("A filthy room")

    page.get_by_role("button", name="Download results").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="xlsx").click()
    results = pd.read_excel(download.value.path())
    assert results["own"].tolist() == list("abcdf")
    assert results["correct (sentiment)"].tolist()[:4] == [True, True, True, False]


def test_pasted_lines_can_be_searched_and_chosen(visit):
    page = visit("dataset", model="sentiment")
    page.get_by_role("radio", name="Paste").click()
    box(page).fill("Cold soup\nWarm bread\nSour (wine)")
    page.get_by_role("button", name="Read them").click()
    expect(page.locator(".text")).to_have_text("Cold soup")
    page.get_by_test_id("stDataFrame").click(position={"x": 60, "y": 88})
    expect(page.locator(".text")).to_have_text("Warm bread")
    page.get_by_role("textbox", name="Search").fill("(WINE")
    page.keyboard.press("Enter")
    expect(page.locator(".text")).to_have_text("Sour (wine)")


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
    expect(page.get_by_role("spinbutton").first).not_to_have_value("1")
    page.get_by_role("tab", name="Disagreements").click()
    expect(page.get_by_text("disagree on")).to_be_visible()
    text = page.locator(".pane .text").first.inner_text()
    page.get_by_role("button", name="Open in Compare").click()
    wait_for_address(page, "text", text)
    expect(page.locator(".headline")).to_contain_text("it predicts")


def test_long_work_can_be_cancelled(visit):
    page = visit("dataset", model="sentiment")
    upload(page, ["The soup was cold but the staff were kind " * 20 + ",1,a"] * 20_000)
    page.get_by_role("button", name="Cancel", exact=True).click()
    expect(alert(page)).to_contain_text("of 20,000 texts")
    expect(page.get_by_role("button", name="Go on")).to_be_visible()
