import json

import numpy as np
from playwright.sync_api import expect

from ssa_core.models.watch import built_in_frames
from ssa_core.render.hop_colours import text_colours
from ssa_core.render.scene import Pane
from ssa_core.results.replay import replay_scene
from tests.browser.helpers import address, box, download, messages_sent, opacities, wait_for_address

TEXT = "Lovely oysters, but the waiter was rude."


def sliders(page):
    return page.get_by_role("slider", name="Penalty λ"), page.get_by_role("slider", name="Epochs")


def check(page, text, place):
    """The text's shades, the sentence and the figures are those of the frame at a place."""
    scene = replay_scene(built_in_frames().replay(text))
    frame = scene.frames[scene.cells[5 * place[0] + place[1]]]
    expect(page.locator(".replay > .headline")).to_have_text(frame.sentence)
    levels = text_colours(Pane(**scene.frames[0].pane | frame.pane), "attention").levels
    np.testing.assert_allclose(opacities(page), np.divide(levels, 32), atol=0.01)
    assert page.locator(".key b").all_inner_texts()[1] == f"{frame.metrics['overlap']:.2f}"
    assert page.locator(".stat .value").first.inner_text() == frame.pane["stats"][1].value


def test_the_sliders_recolour_and_write_the_address_with_no_rerun(page, visit):
    sent = messages_sent(page)
    visit("watch", text=TEXT)
    check(page, TEXT, (2, 4))
    page.wait_for_timeout(500)
    before, (penalty, epoch) = len(sent), sliders(page)
    columns = page.locator(".row-text").first.bounding_box()
    for slider, key, place in [
        (penalty, "End", (4, 4)),
        (epoch, "ArrowLeft", (4, 3)),
        (epoch, "Home", (4, 0)),
    ]:
        slider.press(key)
        check(page, TEXT, place)
        assert page.locator(".row-text").first.bounding_box() == columns
    expect(epoch).to_have_attribute("aria-valuetext", "untrained")
    assert (address(page)["penalty"], address(page)["epoch"], len(sent)) == ("1", "0", before)

    epoch.press("End")
    box(page).fill("Cold soup")
    wait_for_address(page, "text", "Cold soup")
    check(page, "Cold soup", (4, 4))
    page.reload()
    check(page, "Cold soup", (4, 4))


def test_play_goes_through_every_frame_and_can_be_paused(visit):
    page = visit("watch", text=TEXT, penalty="0.25", hop=3)
    page.get_by_role("button", name="Play: Epochs of training").click()
    for epoch in ("0", "0.25"):
        wait_for_address(page, "epoch", epoch)
    page.get_by_role("button", name="Pause: Epochs of training").click()
    paused = address(page)["epoch"]
    page.wait_for_timeout(1500)
    assert (address(page)["epoch"], address(page)["penalty"]) == (paused, "0.3")
    page.get_by_role("button", name="Play: Epochs of training").click()
    wait_for_address(page, "epoch", "4")
    expect(page.get_by_role("button", name="Play: Epochs of training")).to_be_visible()
    expect(page.locator(".reading")).to_contain_text("Hop 3")


def test_share_saves_the_present_frame_and_a_file_that_plays_offline(visit, tmp_path):
    page = visit("watch", text=TEXT)
    sliders(page)[0].press("Home")
    page.get_by_role("button", name="Share").click()
    saved = json.loads(download(page, "JSON"))
    np.testing.assert_allclose(saved["A"], built_in_frames().replay(TEXT).at([0, 4]).A, atol=1e-5)
    (tmp_path / "w.html").write_bytes(download(page, "HTML"))
    page.goto((tmp_path / "w.html").as_uri())
    check(page, TEXT, (0, 4))
    page.get_by_role("button", name="Play: Penalty λ").click()
    expect(sliders(page)[0]).to_have_attribute("aria-valuetext", "0.004")
