import pickle

from playwright.sync_api import expect

from ssa_core.store import registry
from tests.browser.helpers import alert

UPLOAD = "input[type=file]"


def test_a_card_shows_what_the_file_says(visit, sentiment):
    page = visit("models", wait=UPLOAD)
    for name in registry.built_in():
        expect(page.get_by_text(name, exact=True)).to_be_attached()
    expect(page.get_by_text("Epoch 13 of 22")).to_be_attached()
    page.locator(".st-key-details_sentiment button").click()
    dialog, score = page.get_by_role("dialog"), sentiment.card.scores[0]
    row = dialog.get_by_role("row").filter(has_text="sst2 test").first
    expect(row).to_contain_text(f"{score.accuracy:.1%}{score.baseline:.1%}")
    expect(dialog).to_contain_text("Socher")
    expect(dialog.locator(".js-plotly-plot")).to_have_count(3)
    dialog.get_by_role("button", name="Explore").click()
    expect(page.locator("[data-token]").first).to_be_visible()


def test_a_checkpoint_can_be_uploaded_downloaded_and_removed(visit, server, tiny_file):
    page = visit("models", wait=UPLOAD)
    pickled = {"name": "old.pt", "mimeType": "a/b", "buffer": pickle.dumps({"weights": [1.0]})}
    page.locator(UPLOAD).set_input_files(pickled)
    expect(alert(page)).to_contain_text("is a pickle")
    assert not list(server.home.glob("old*"))

    page.locator(UPLOAD).set_input_files(tiny_file)
    page.locator(".st-key-details_tiny button").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").first.click()
    assert download.value.path().read_bytes() == tiny_file.read_bytes()

    page.get_by_role("button", name="Remove").click()
    assert (server.home / tiny_file.name).exists()
    page.get_by_role("button", name="Yes, remove it").click()
    expect(page.locator(".st-key-details_tiny")).to_have_count(0)
    assert not (server.home / tiny_file.name).exists()


def test_the_study_has_its_charts_with_the_baseline(visit):
    page = visit("models", wait=UPLOAD)
    page.get_by_role("tab", name="The study").click()
    expect(page.locator(".js-plotly-plot")).to_have_count(6)
    expect(page.locator(".js-plotly-plot").first.locator(".legendtext")).to_have_text(
        ["Frobenius penalty", "KL term", "Max pooling"]
    )
