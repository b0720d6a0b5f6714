import pytest
from playwright.sync_api import expect

import ssa_core
from ssa_core.pretrained import local_models
from tests.browser.helpers import (
    address,
    alert,
    box,
    choose_pairing,
    go_to,
    select,
    tokens,
    wait_for_address,
)

SLOW = 120_000  # ms: the server has to import the library


def test_heads_beside_a_checkpoint_follow_the_slider_the_switches_and_the_address(
    visit, distilbert
):
    page = visit("compare", text="Unbelievably good gnocchi")
    select(page, "Right checkpoint", local_models.short_name(distilbert))
    expect(tokens(page, 1).first).to_have_text("[CLS]", timeout=SLOW)
    expect(page.locator(".pane").nth(1).locator(".name button").last).to_have_accessible_name(
        "head 12"
    )
    page.get_by_role("slider", name="Layer").press("ArrowLeft")
    wait_for_address(page, "right_layer", "5")
    page.get_by_role("button", name="Whole words").click()
    page.get_by_role("button", name="Without", exact=True).click()
    expect(tokens(page, 1)).to_have_text(["Unbelievably", "good", "gnocchi"])
    wait_for_address(page, "right_special", "0")
    seen = ssa_core.heads(distilbert, "Unbelievably good gnocchi", 4, special=False, merge=True)
    page.reload()
    expect(page.locator(".pane .note")).to_have_text(seen.notes)
    expect(page.locator(".layers .key b").first).to_have_text(f"{seen.overlap:.2f}")
    by_layer = ", ".join(f"{overlap:.2f}" for overlap in seen.overlap_by_layer)
    assert by_layer in page.locator(".layers .chart").get_attribute("aria-label")
    page.go_back()
    expect(tokens(page, 1).first).to_have_text("[CLS]")
    box(page).fill("word " * 600)
    expect(alert(page)).to_contain_text("602 word pieces")
    choose_pairing(page, "Penalty on and off")
    expect(page.locator(".pane h2")).to_have_text(["everyday", "everyday-off"])
    wait_for_address(page, "right_heads", None)


def test_a_link_gets_no_transformer_that_is_not_offered(visit, minilm):
    for name in ("someone/model", str(local_models.find_cached(minilm).folder)):
        page = visit("compare", right_heads=name)
        expect(alert(page)).to_contain_text("is not ready here")
        expect(page.locator(".pane h2")).to_have_text(["everyday", "everyday-off"])


def test_a_demo_offers_only_what_its_host_has_listed(page, visit, server, minilm, monkeypatch):
    page.set_extra_http_headers({"X-Forwarded-For": "127.0.0.1"})
    monkeypatch.setenv("SSA_HOME", str(server.home))

    def offered():
        visit("compare").get_by_role("combobox", name="Right checkpoint").click()
        expect(page.get_by_role("option").first).to_be_visible()
        return [o for o in page.get_by_role("option").all_inner_texts() if "transformer" in o]

    assert offered() == []
    local_models.add(local_models.folder_of(minilm))
    assert offered() == ["all-MiniLM-L6-v2 · sentence-transformers"]
    local_models.forget(minilm)


@pytest.mark.usefixtures("minilm")
def test_a_pair_over_an_encoder_is_trained_and_works_on_every_page(visit, server):
    page = visit("train", wait="input[type=file]")
    page.get_by_role("button", name="Try the sample table").click()
    page.get_by_role("combobox", name="Encoder").click()
    page.get_by_role("option", name="Add a transformer").click()
    page.get_by_role("dialog").get_by_role("combobox").click()
    page.get_by_role("option", name="small and quick").click()
    page.get_by_role("button", name="Add it").click()
    expect(page.get_by_role("dialog")).to_have_count(0, timeout=SLOW)
    page.get_by_role("textbox", name="Name").fill("over")
    page.get_by_role("button", name="Train", exact=True).click()
    page.get_by_role("button", name="Compare the pair").click(timeout=SLOW)
    expect(page.locator(".headline")).to_contain_text("With the penalty, the hops overlap less")
    go_to(page, "Explore")
    box(page).fill("The gnocchi didn't arrive")
    expect(tokens(page)).to_have_text(["The", "gnocchi", "didn't", "arrive"])
    label = ssa_core.load(server.home / "over.safetensors").analyze(box(page).input_value()).label
    expect(page.locator(".stat .value").first).to_contain_text(label)
    wait_for_address(page, "text", "The gnocchi didn't arrive")
    page.get_by_text("Do the top words matter?").click()
    expect(page.locator(".st-key-verdict")).to_contain_text(f"{label} goes from")
    assert address(page)["model"] == "over"
    go_to(page, "Dataset")
    page.get_by_role("tab", name="Hops").click(timeout=SLOW)
    expect(page.locator(".js-plotly-plot")).to_have_count(1)
    go_to(page, "Models")
    expect(page.get_by_text("Over all-MiniLM-L6-v2")).to_have_count(2)
    go_to(page, "Train")
    page.get_by_role("button", name="Train another").click()
    expect(page.locator("input[type=file]")).to_be_attached()
    for path in [*server.home.glob("over*"), *server.home.glob("transformers/*")]:
        path.unlink()
