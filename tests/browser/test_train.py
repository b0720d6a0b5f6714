import re

import psutil
from playwright.sync_api import expect

from ssa_core.store.checkpoint import read_card
from tests.browser.helpers import alert, go_to, select, tokens, upload, wait_for_address
from tests.helpers import ROOT

UPLOAD = "input[type=file]"


def children(server):
    return psutil.Process(server.pid).children()


def test_an_uploaded_table_becomes_a_pair_that_opens_in_compare(visit, server):
    page = visit("train", wait=UPLOAD)
    content = (ROOT / "app/sample-reviews.csv").read_text() + ",positive,film\n"
    file = {"name": "my notes.csv", "mimeType": "text/csv", "buffer": content.encode("utf-16")}
    page.locator(UPLOAD).set_input_files(file)
    expect(alert(page)).to_contain_text("sentiment or topic")
    select(page, "Label column", "topic")
    expect(page.get_by_text("120 rows")).to_be_visible()
    expect(page.get_by_text("1 row skipped")).to_be_visible()
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    page.reload()
    expect(page.locator(".pane h2")).to_have_text(["my-notes", "my-notes-off"], timeout=120_000)
    expect(page.locator(".js-plotly-plot")).to_have_count(4)
    page.get_by_role("slider", name="Epochs of training").press("Home", timeout=120_000)
    expect(page.locator(".replay > .headline")).to_contain_text(
        "Before training, the hops are near"
    )
    expect(alert(page)).to_contain_text("Kept epoch 20 of 20: the last")
    first = page.locator(".pane .text").inner_text()
    page.get_by_role("combobox", name="How the hops moved on").click()
    page.get_by_role("option").nth(1).click()
    expect(page.locator(".pane .text")).not_to_have_text(first)
    page.get_by_role("button", name="Compare the pair").click()
    wait_for_address(page, "right", "my-notes-off")
    expect(page.locator(".headline")).to_contain_text("With the penalty, the hops overlap less")
    assert children(server) == []
    go_to(page, "Train")
    page.get_by_role("button", name="Train another").click()
    expect(page.locator(UPLOAD)).to_be_attached()


def test_a_run_keeps_its_name_and_its_place_until_cancel_leaves_nothing(visit, server, tiny_file):
    page = visit("train", wait=UPLOAD)
    page.get_by_role("button", name="Try the sample table").click()
    page.get_by_role("textbox", name="Name").fill("../sentiment")
    page.get_by_role("button", name="Train", exact=True).click()
    expect(alert(page)).to_contain_text("cannot be a checkpoint")
    page.get_by_role("textbox", name="Name").fill("doomed")
    page.get_by_text("Advanced settings").click()
    page.get_by_role("spinbutton", name="Epochs").fill("1000")
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    go_to(page, "Explore")
    expect(tokens(page)).to_have_count(12)
    assert len(children(server)) == 1
    go_to(page, "Models")
    expect(page.get_by_text("Add a checkpoint")).to_be_attached()
    upload(page, tiny_file.read_bytes(), "doomed.safetensors")
    expect(alert(page)).to_contain_text(re.compile("Added doomed-2.*still training"))
    (server.home / "doomed-2.safetensors").unlink()
    go_to(page, "Train")
    page.get_by_role("button", name="Cancel").click()
    expect(alert(page)).to_have_text(re.compile("Cancelled"))
    assert children(server) == []
    assert not list(server.home.glob("*doomed*"))

    with page.context.new_page() as newer:
        newer.goto(f"{server.url}/train")
        for name in ("Train another", "Try the sample table"):
            newer.get_by_role("button", name=name).click()
        newer.get_by_text("Advanced settings").click()
        newer.get_by_role("spinbutton", name="Epochs").fill("1000")
        newer.get_by_role("button", name="Train", exact=True).click()
        expect(newer.get_by_role("button", name="Cancel")).to_be_visible()
    page.get_by_role("button", name="Train another").click()
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Train another").click()
    expect(page.locator(UPLOAD)).to_be_attached()
    assert children(server) == []


def test_the_form_outlives_cancel_and_a_failure_and_only_a_saved_name_is_forgotten(visit, server):
    page = visit("train", wait=UPLOAD)
    upload(page, (ROOT / "app/sample-reviews.csv").read_bytes(), "notes.csv")
    select(page, "Label column", "topic")
    page.get_by_text("Advanced settings").click()
    chosen = {"Sizes": "paper", "Head": "pruned", "Penalty term": "kl", "Word vectors of": "none"}
    for label, option in chosen.items():
        select(page, label, option)
    typed = {"Hops r": "3", "LSTM units u": "8", "Attention units": "9", "Penalty λ": "0.2"}
    typed |= {"Epochs": "1000", "Seed": "7", "Cost of empty words": "0.05"}
    typed |= {"Language": "en", "Name": "typed"}

    def field(label):
        return page.locator("input").and_(page.get_by_label(label)).first

    def train():
        page.get_by_role("button", name="Train", exact=True).click()
        expect(page.get_by_role("button", name="Cancel")).to_be_visible()

    def return_to_form(outcome):
        expect(alert(page)).to_contain_text(outcome, timeout=120_000)
        page.get_by_role("button", name="Train another").click()
        page.get_by_text("Advanced settings").click()
        for label, value in (typed | chosen | {"Label column": "topic"}).items():
            expect(field(label)).to_have_value(value)

    for label, value in typed.items():
        field(label).fill(value)
    page.get_by_text("Balance the labels").click()
    expect(field("Balance the labels")).to_be_checked()
    train()
    go_to(page, "Tour")
    go_to(page, "Train")
    page.get_by_role("button", name="Cancel").click()
    return_to_form("Cancelled")

    train()
    (worker,) = children(server)
    worker.kill()
    return_to_form("Training ended early")

    field("Epochs").fill("1")
    train()
    typed |= {"Epochs": "1", "Name": "notes"}
    return_to_form("Done")
    card = read_card(server.home / "typed.safetensors")
    assert (card.config.r, card.config.head, card.settings.seed) == (3, "pruned", 7)
    assert card.settings.balance
    for path in server.home.glob("typed*"):
        path.unlink()
