"""The dialog "Add a transformer", against a hub on loopback that holds up the weights."""

import pytest
from playwright.sync_api import expect

from scripts import driver
from ssa_core.pretrained import local_models
from tests.helpers import missing
from tests.local_hub import NAME, WEIGHTS, local_hub

SLOW = 120_000  # ms: the server has to import the library
HELD_AT = 11 * 2**20  # bytes. The hub's client reports after each 10 MiB.


@pytest.fixture(scope="module")
def running_hub(tmp_path_factory):
    if not local_models.is_installed():
        missing(local_models.not_installed_message())
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("model")
    sizes = {"hidden_size": 12, "num_hidden_layers": 1, "intermediate_size": 8}
    BertModel(BertConfig(vocab_size=440_000, **sizes)).save_pretrained(folder)  # 21 MB
    BertTokenizer().save_pretrained(folder)
    with local_hub() as hub:
        hub.publish(folder)
        yield hub


@pytest.fixture(scope="module")
def server(browser, running_hub, tmp_path_factory):
    folder = tmp_path_factory.mktemp("app")
    with pytest.MonkeyPatch.context() as patch:
        for name, value in running_hub.environment(folder / "hf").items():
            patch.setenv(name, value)
        with driver.serve(folder) as server:
            yield server


@pytest.fixture
def hub(running_hub, server):
    hub = running_hub
    hub.hold_at, hub.trickle, hub.refusals = HELD_AT, False, {}
    for event in (hub.holding, hub.release, hub.hung_up, hub.refused):
        event.clear()
    yield hub
    for path in traces_of_the_model(server):
        path.unlink()


def traces_of_the_model(server):
    """Its entry in the list, and its weights in the cache, whole or in part."""
    cached = (server.home.parent / "hf").rglob("*")
    weights = [path for path in cached if path.is_file() and path.stat().st_size > 2**20]
    return [*server.home.glob("transformers/*"), *weights]


def open_dialog(page):
    page.get_by_role("button", name="Add a transformer").click(timeout=SLOW)
    return page.get_by_role("dialog")


def choose(dialog):
    dialog.get_by_role("combobox").click()
    dialog.page.keyboard.type(NAME)
    dialog.page.keyboard.press("Enter")


def start(dialog):
    choose(dialog)
    dialog.get_by_role("button", name="Download (21 MB)").click(timeout=SLOW)
    expect(dialog).to_contain_text("50% of 21 MB", timeout=SLOW)


def close(dialog):
    dialog.get_by_role("button", name="Close").click()
    expect(dialog).to_have_count(0)


def test_cancel_ends_a_stalled_transfer_and_the_model_can_then_be_added(visit, hub, server):
    page = visit("models", wait="h3")
    start(dialog := open_dialog(page))
    dialog.get_by_role("button", name="Cancel").click()
    expect(dialog).to_contain_text("Cancelled. Nothing was added.")
    assert hub.hung_up.wait(SLOW / 1000)
    assert traces_of_the_model(server) == []
    dialog.get_by_role("button", name="Choose again").click()
    start(dialog)
    hub.release.set()
    expect(dialog).to_have_count(0, timeout=SLOW)
    expect(page.get_by_test_id("stText").filter(has_text=NAME)).to_be_visible()


def test_a_slow_download_outlasts_its_dialog_and_a_reload_and_another_tab_can_cancel_it(
    visit, hub, server, context
):
    hub.trickle = True
    page = visit("models", wait="h3")
    start(dialog := open_dialog(page))
    close(dialog)
    page.reload()
    expect(open_dialog(page)).to_contain_text("50% of 21 MB")
    assert not hub.hung_up.is_set()
    with context.new_page() as other:
        other.goto(f"{server.url}/models")
        open_dialog(other).get_by_role("button", name="Cancel").click()
        for tab in (other, page):
            expect(tab.get_by_role("dialog")).to_contain_text("Cancelled. Nothing was added.")
    assert hub.hung_up.wait(SLOW / 1000)
    assert traces_of_the_model(server) == []
    close(dialog)
    expect(open_dialog(page).get_by_role("combobox")).to_be_visible()


def test_a_failure_behind_a_closed_dialog_is_shown_once(visit, hub):
    page = visit("models", wait="h3")
    start(dialog := open_dialog(page))
    close(dialog)
    hub.refusals[WEIGHTS] = 403, {"X-Error-Code": "GatedRepo"}
    hub.release.set()
    assert hub.refused.wait(SLOW / 1000)
    page.reload()
    expect(open_dialog(page)).to_contain_text("is gated")
    close(dialog)
    expect(open_dialog(page).get_by_role("combobox")).to_be_visible()


def test_on_compare_the_model_that_arrives_takes_its_side(visit, hub):
    page = visit("compare", text="A film")
    page.get_by_role("combobox", name="Right checkpoint").click()
    page.keyboard.type("Add a tr")
    page.get_by_role("option", name="Add a transformer").click()
    start(page.get_by_role("dialog"))
    hub.release.set()
    expect(page.locator(".pane h2").last).to_have_text("model, layer 1", timeout=SLOW)
    expect(page.get_by_role("dialog")).to_have_count(0)
