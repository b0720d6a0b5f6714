import re

from playwright.sync_api import expect

from ssa_core.store import checkpoint
from tests.browser.helpers import select, upload
from tests.helpers import tiny_checkpoint

ROWS = [
    "text,label",
    "A wonderful stay,positive",
    "Lovely staff,positive",
    "A filthy room,positive",
    "Dreadful food,negative",
]
IS_WHOLE = """root => [...root.querySelectorAll("bdi, button")].every((node) => {
    const { left, right } = node.getBoundingClientRect();
    return left >= 0 && right <= innerWidth;
}) && root.scrollWidth <= root.clientWidth"""


def open_errors(page, rows):
    page.get_by_role("radio", name="Upload").click()
    upload(page, "\n".join(rows))
    expect(page.get_by_text(f"right, of {len(rows) - 1} texts")).to_be_visible()
    page.get_by_role("tab", name="Errors").click()


def test_each_figure_leads_to_its_texts_by_keyboard_too_and_for_either_model(visit):
    page = visit("dataset", model="sentiment")
    open_errors(page, ROWS)
    texts = page.locator(".st-key-browse_errors .words")
    expect(page.locator(".scores tbody th")).to_have_text(["negative", "positive"])
    expect(page.get_by_text('1 text wrongly predicted as "negative"')).to_be_visible()
    expect(texts).to_have_text(["A filthy room"])

    page.get_by_role("button", name="Precision of negative: 50%").focus()
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(texts).to_have_count(3)
    expect(page.get_by_role("button", name="Texts of positive: 3", pressed=True)).to_be_focused()
    page.get_by_role("button", name="Recall of negative: 100%").click()
    expect(page.get_by_text('0 texts labelled "negative" and missed')).to_be_visible()

    select(page, "Second checkpoint", "sentiment-strong")
    expect(page.locator(".scores")).to_have_count(2)
    page.get_by_role("radio", name="Confusion matrix").click()
    expect(page.locator(".matrix")).to_have_count(2)
    page.get_by_role("button", name="negative, predicted negative: 1").last.click()
    expect(page.get_by_text('sentiment-strong: 1 text labelled "negative" and')).to_be_in_viewport()
    expect(texts).to_have_text(["Dreadful food"])


def test_the_matrix_hides_no_column_and_cuts_no_name_at_any_width(visit, server):
    labels = [f"<b>card_payment_wrong_exchange_{i:02}" for i in range(32)]
    path = server.home / "intents.safetensors"
    checkpoint.write(tiny_checkpoint(labels), path)
    try:
        page = visit("dataset", model="intents", wait="[role=radio]")
        open_errors(page, ["text,label", *(f"good food,{label}" for label in labels)])
        expect(page.locator(".scores")).to_be_visible()
        page.get_by_role("radio", name="Confusion matrix").click()
        for width, selector in ((1280, "table.matrix"), (390, "table.cell-list")):
            page.set_viewport_size({"width": width, "height": 800})
            table = page.locator(selector)
            expect(table.get_by_role("rowheader")).to_have_text(labels)
            expect(table.get_by_role("button", name=re.compile(": 1$"))).to_have_count(32)
            page.wait_for_function(IS_WHOLE, arg=page.locator(".ssa", has=table).element_handle())
    finally:
        path.unlink()
