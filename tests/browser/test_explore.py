import pytest
from playwright.sync_api import expect

import ssa_core
from ssa_core.common.formatting import percent
from tests.awkward import AWKWARD, MARKUP
from tests.browser.helpers import address, alert, box, go_to, select, tokens, wait_for_address
from tests.helpers import SENTENCE


def test_it_opens_on_an_example_with_the_librarys_numbers(visit):
    page = visit()
    result = ssa_core.load("everyday").analyze(box(page).input_value())
    assert tokens(page).all_text_contents() == result.tokens
    label, overlap, penalty = page.locator(".stat .value").all_inner_texts()
    assert label == f"{result.label} {percent(result.probabilities[result.label])}"
    assert [float(overlap), float(penalty)] == pytest.approx(
        [result.overlap, result.penalty], abs=0.011
    )
    expect(page.get_by_text("Running on")).to_be_visible()
    page.get_by_role("button", name="As people type").click()
    expect(page.locator(".text")).to_contain_text("the music was sooo goooood")
    assert box(page).input_value().startswith("the plot")


@pytest.mark.parametrize("delay", [0, 35])
def test_the_picture_follows_typing_and_no_keystroke_is_lost(visit, delay):
    page = visit(text="Well")
    typed = ", the bed was soft and the view was simply marvellous"
    box(page).click()
    page.keyboard.type(typed, delay=delay)
    expect(page.locator(".text")).to_have_text("Well" + typed)
    wait_for_address(page, "text", "Well" + typed)
    page.keyboard.type("!")
    expect(box(page)).to_have_value(f"Well{typed}!")


def test_text_and_checkpoint_survive_a_reload_and_a_change_of_page(visit):
    page = visit()
    select(page, "Checkpoint", "sentiment-off")
    wait_for_address(page, "model", "sentiment-off")
    box(page).fill("Tea & cake = 100% joy?")
    wait_for_address(page, "text", "Tea & cake = 100% joy?")
    page.reload()
    expect(box(page)).to_have_value("Tea & cake = 100% joy?")
    go_to(page, "Compare")
    wait_for_address(page, "left", "sentiment-off")
    expect(page.locator(".text")).to_have_text(["Tea & cake = 100% joy?"] * 2)
    assert address(page)["right"] == "sentiment"
    box(page).fill("Back again")
    expect(tokens(page)).to_have_count(2)
    go_to(page, "Explore")
    wait_for_address(page, "model", "sentiment-off")
    expect(box(page)).to_have_value("Back again")


def test_a_text_too_long_for_a_link_says_so_and_survives_a_reload(visit):
    page, text = visit(), "Quite pleasant. " * 600
    box(page).fill(text)
    wait_for_address(page, "text", None)
    expect(page.get_by_text("Too long for a link")).to_be_visible()
    page.reload()
    expect(tokens(page)).to_have_count(1800)
    expect(box(page)).to_have_value(text)


def test_each_line_can_be_a_text_of_its_own(visit):
    page = visit(text="A wonderful hotel\n\nAn awful, filthy room")
    page.get_by_text("One text a line").click()
    expect(page.locator(".line")).to_contain_text(["positive", "negative"])
    expect(tokens(page)).to_have_count(3)
    page.locator(".line").nth(1).click()
    expect(page.locator(".text")).to_have_text("An awful, filthy room")


def test_plotly_shows_one_matrix_at_a_time_and_catches_up_after_typing(visit):
    page = visit(text="the best of the best")
    page.get_by_text("Exact numbers").click()
    ticks = page.locator(".js-plotly-plot .xtick text")
    expect(ticks).to_have_text(["the", "best", "of", "the", "best"])
    box(page).fill("$5 & $6")
    expect(ticks).to_have_text(["$", "5", "&", "$", "6"])
    page.get_by_role("radio", name="M", exact=True).click()
    # Streamlit keeps the old chart for a moment beside the new one.
    expect(page.locator(".js-plotly-plot")).to_contain_text(["unit of H"])
    expect(page.locator(".js-plotly-plot")).to_have_count(1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \u200b", "Type or paste"),
        ("ab " * 17_000, "limit is 50,000"),
        ("!" * 5001, "limit is 5,000"),
    ],
    ids=["blank", "characters", "tokens"],
)
def test_a_text_that_cannot_be_read_gets_a_message_and_stays(visit, text, message):
    page = visit()
    box(page).fill(text)
    expect(alert(page)).to_contain_text(message)
    expect(box(page)).to_have_value(text)
    expect(page.locator("[data-token]")).to_have_count(0)


@pytest.mark.parametrize(
    "name", [MARKUP[:58], "$a$ **b** :smile: http://x.invalid a@b.org -> www.x.org"]
)
def test_an_unknown_checkpoint_is_named_literally_and_the_text_stays(visit, name):
    page = visit(text=SENTENCE, model=name)
    assert f'no checkpoint "{name}"' in alert(page).inner_text().replace("\u2060", "")
    assert alert(page).locator("a, img, strong, .katex").count() == 0
    expect(box(page)).to_have_value(SENTENCE)


def test_an_address_cannot_open_a_path(visit, tiny_file):
    expect(alert(visit(model=str(tiny_file)))).to_contain_text("There is no checkpoint")


def test_a_damaged_checkpoint_gets_a_message_and_the_text_stays(visit, server):
    (server.home / "broken.safetensors").write_bytes(b"nonsense")
    page = visit(text=SENTENCE, model="broken", wait="[data-testid=stAlert]")
    expect(alert(page)).to_contain_text("damaged")
    expect(box(page)).to_have_value(SENTENCE)
    (server.home / "broken.safetensors").unlink()


def test_chinese_text_gets_the_chinese_checkpoint_offered(visit):
    page = visit(text=AWKWARD["chinese"])
    page.get_by_role("button", name="Switch to chinese").click()
    wait_for_address(page, "model", "chinese")
    expect(page.locator(".note")).to_have_count(0)
    expect(box(page)).to_have_value(AWKWARD["chinese"])


def test_each_task_has_its_own_examples(visit):
    page = visit()
    select(page, "Checkpoint", "questions")
    expect(tokens(page).first).to_have_text("How")
    expect(page.locator(".stat .value").first).to_contain_text("number")


def test_typing_on_while_the_address_catches_up_loses_nothing(visit):
    page, typed = visit(text="So"), "So"
    box(page).click()
    for pause in range(490, 570, 10):  # around the moment at which the address is written
        page.keyboard.type("o")
        page.wait_for_timeout(pause)
        typed += "o"
    wait_for_address(page, "text", typed)
    expect(box(page)).to_have_value(typed)
    page.go_back()
    expect(box(page)).not_to_have_value(typed)
