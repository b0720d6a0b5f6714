"""The Words tab of Dataset, and the downloads that carry key words."""

import pandas as pd
from playwright.sync_api import expect

from tests.browser.helpers import upload

GOOD, BAD = ["lovely", "superb", "perfect"], ["rude", "filthy", "awful"]


def downloaded_table(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name, exact=True).click()
    return pd.read_csv(started.value.path())


def test_from_a_possible_leak_to_its_texts_and_the_downloads(visit):
    rows = [f"Room {i} was {GOOD[i % 3]},positive" for i in range(36)]
    rows += [f"Room {i} was {BAD[i % 3]}{' ZQX' if i < 12 else ''},negative" for i in range(36)]
    page = visit("dataset", model="sentiment")
    page.get_by_role("radio", name="Upload").click()
    upload(page, "\n".join(["text,label", *rows]))
    expect(page.get_by_text("right, of 72 texts")).to_be_visible()
    page.get_by_role("tab", name="Words").click()
    leak = "Possible leak: zqx is in 12 of the 36 texts labelled negative, and in no other."
    expect(page.locator(".leaks")).to_contain_text(leak)
    expect(page.locator(".listed mark")).to_have_text(["ZQX"] * 12)

    page.locator("button.label", has_text="positive").click()
    expect(page.locator(".listed mark")).to_have_text(["lovely"] * 12)
    page.locator("button.entry", has_text="superb").click()
    expect(page.locator(".listed mark")).to_have_text(["superb"] * 12)
    words = downloaded_table(page, "Download the words")
    assert words[words["possible_leak"]]["word"].tolist() == ["zqx"]

    page.get_by_role("button", name="Download results").click()
    results = downloaded_table(page, "CSV")
    assert results["keywords (sentiment)"][0].startswith("lovely")
