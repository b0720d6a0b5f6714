"""Keys are answered over a socket of their own, and the page never falls out of step with that."""

import json

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks import visitors
from benchmarks.keys import code_in, streamlit_messages
from ssa_core.text.line_splitting import split_lines
from tests.awkward import AWKWARD
from tests.browser.helpers import (
    address,
    alert,
    box,
    download,
    go_to,
    opacities,
    select,
    wait_for_address,
)

# With `held`, Streamlit's answers wait in that list. With `mute`, no preview is asked for.
# `asked` lists the requests for previews.
SOCKETS = """
window.WebSocket = class extends WebSocket {
  constructor(url, protocols) {
    super(url, protocols);
    window[url.endsWith("/preview") ? "previews" : "stream"] = this;
    this.addEventListener("message", (event) => {
      if (this !== window.stream || !window.held) return;
      event.stopImmediatePropagation();
      held.push(event.data);
    });
  }
  send(data) {
    if (this === window.previews) (window.asked ??= []).push(JSON.parse(data));
    if (this !== window.previews || !window.mute) super.send(data);
  }
};
window.release = () => {
  const all = held;
  held = null;
  for (const data of all) stream.dispatchEvent(new MessageEvent("message", { data }));
};
"""
SHOWN = "root => [...root.querySelectorAll('.pane, .headline')].map(node => node.textContent)"


@pytest.fixture
def live(page, visit):
    def go(path="", **parameters):
        page.add_init_script(SOCKETS)
        visit(path, **parameters)
        page.wait_for_function("window.previews?.readyState === 1 && history.state?.written")
        return page

    return go


def ask(server, message, origin=None):
    url = f"ws{server.url.removeprefix('http')}/compare/preview"
    with connect(url, origin=origin or server.url, proxy=None) as socket:
        socket.send(message if isinstance(message, str) else json.dumps(message))
        return json.loads(socket.recv(60))


@pytest.mark.parametrize("path", ["", "compare", "watch"])
def test_a_key_needs_no_run_and_gives_the_picture_that_a_link_does(live, path):
    page = live(path, text="A first text, which is longer", model="aspects", target="food", hop=2)
    page.evaluate("window.held = []")
    box(page).fill("Teribble soup")
    expect(page.locator(".text").first).to_have_text("Teribble soup")
    view = page.locator(".ssa.single, .ssa.paired")

    def picture():
        drawings = view.locator("canvas").evaluate_all("all => all.map(c => c.toDataURL())")
        return view.evaluate(SHOWN), opacities(page), drawings

    previewed = picture()
    page.evaluate("release()")
    wait_for_address(page, "text", "Teribble soup")
    page.goto(page.url.replace("?", "?anew&"))
    expect(page.locator(".text").first).to_have_text("Teribble soup")
    assert picture() == previewed


@pytest.mark.parametrize(
    ("path", "parameters", "drawn"),
    [
        ("tour", {"step": 1}, ".matrix"),
        ("tour", {"step": 8}, ".paired"),
        ("tour", {"step": 9}, ".toy"),
        ("tour", {"step": 14}, ".replay"),
        ("tour", {"step": 17}, ".outcome"),
        ("", {"present": 1, "slide": 4, "lines": 1, "line": 2}, ".paired"),
        ("", {"present": 1, "slide": 9}, ".outcome"),
        ("compare", {"lines": 1, "line": 2}, ".paired"),
    ],
)
def test_a_lesson_or_a_list_follows_a_key_with_no_run_as_a_link_shows_it(
    live, path, parameters, drawn
):
    page, text = live(path, wait=drawn, text="Fine tea\nWarm bread", **parameters), "Fine tea\nBad"
    parts = page.locator(f".lesson, .lines, {drawn}")
    page.evaluate("window.held = []")
    box(page).fill(text)
    expect(parts.filter(has_text="bread")).to_have_count(0)
    expect(page.locator(".ssa .text, .matrix, .toy").first).to_contain_text("Bad")
    previewed = parts.all_text_contents()
    page.evaluate("release()")
    wait_for_address(page, "text", text)
    page.goto(page.url.replace("?", "?anew&"))
    expect(parts).to_have_text(previewed)


def test_a_formula_is_dimmed_until_its_shapes_are_those_of_the_text(live):
    page = live("tour", wait=".queries", step=15, text="Cold soup")
    formula = page.locator(".katex-display")
    expect(formula).to_have_css("opacity", "1")
    page.evaluate("window.held = []")
    box(page).fill("Cold soup and tea and cake")
    expect(page.locator(".lesson")).to_contain_text("alone has 36.")
    expect(page.locator(".queries")).to_contain_text("6 tokens × 6 tokens")
    expect(formula).to_have_css("opacity", "0.35")
    page.evaluate("release()")
    expect(formula).to_contain_text("6×6")
    expect(formula).to_have_css("opacity", "1")


def test_what_was_struck_out_of_a_text_is_forgotten_when_a_key_changes_it(live):
    page = live("tour", wait=".outcome", step=17, text="Not good")
    at_first = page.locator(".outcome").text_content()
    page.get_by_role("button", name="Reset").click()
    expect(page.locator(".outcome")).not_to_have_text(at_first)
    for text in ("Not good at all", "Not good"):
        box(page).fill(text)
        wait_for_address(page, "text", text)
    expect(page.locator(".text [aria-pressed=true]")).to_have_count(1)
    expect(page.locator(".outcome")).to_have_text(at_first)


def test_with_one_text_a_line_a_key_sends_only_what_it_changed(live):
    page = live(text="Fine tea\nCold soup\nWarm bread", lines=1, line=2)
    page.evaluate("window.held = []")
    for text, asked in [
        ("Fine tea\nCold soups\nWarm bread", ["Cold soups", ["Cold soups"]]),
        ("Fine tea\nCold soups\nWarm rolls", ["", ["Warm rolls"]]),
        ("Fine tea\n \u200b\n\u2800\x01\nWarm rolls\u2028Ugh", ["Warm rolls", ["Ugh"]]),
    ]:
        box(page).fill(text)
        lines = split_lines(text)
        expect(page.locator(".line .shaded")).to_have_text(lines)
        expect(page.locator(".text")).to_have_text(lines[1])
        assert page.evaluate("[asked.at(-1).text, asked.at(-1).changed_lines]") == asked


def test_a_pause_sends_no_code(page, live):
    messages = streamlit_messages(page)
    live("tour", step=5, present=1, text="One")
    messages.clear()
    box(page).fill("Two")
    wait_for_address(page, "text", "Two")
    code = [each for message in messages for each in code_in(message)]
    assert any('load("hop-view")' in each for each in code)
    assert [each for each in code if len(each) > 200 or "await import" not in each] == []


def test_a_tab_that_meets_newer_code_reloads_with_its_text(live):
    page = live(text="One")
    url = page.evaluate("ssaCodeUrl")
    assert "immutable" in page.request.get(url).headers["cache-control"]
    assert page.request.get(url.replace("/ssa-", "/ssa-0")).status == 404
    page.evaluate("window.held = []")
    box(page).fill("Two")
    with page.expect_event("load"):
        page.evaluate("void import(ssaCodeUrl + '?newer')")
    expect(page.locator(".text")).to_have_text("Two")


def test_a_pinned_word_leaves_the_address_with_the_text_and_returns_with_it(live):
    page = live(text="Cold soup", word="2-soup")
    box(page).fill("Cold soup today")
    wait_for_address(page, "text", "Cold soup today")
    assert address(page)["word"] == "2-soup"
    box(page).fill("Cold tea")
    wait_for_address(page, "text", "Cold tea")
    wait_for_address(page, "word", None)
    page.go_back()
    expect(page.locator(".text")).to_have_text("Cold soup today")
    page.wait_for_function("!ssaTab.isRestoring")
    assert address(page)["word"] == "2-soup"


def test_a_key_in_a_long_text_gets_the_frame_on_screen_and_the_run_brings_the_others(live):
    text = "The soup was cold but the staff were kind. " * 20
    page = live("watch", text=text + "Fine")
    sentence, waiting = page.locator(".replay > .headline"), page.locator(".replay > .waiting")
    before = sentence.text_content()
    page.evaluate("window.held = []")
    box(page).fill(text + "Awful")
    expect(page.locator(".text")).to_contain_text("Awful")
    previewed, overlap = opacities(page), page.locator(".overlap .value").text_content()
    assert (sentence.text_content(), waiting.count()) == (before, 0)

    penalty = page.get_by_role("slider", name="Penalty λ")
    penalty.press("ArrowLeft")
    expect(sentence).to_contain_text("still reading")
    expect(waiting).to_contain_text("Awful")
    page.evaluate("release()")
    expect(waiting).to_have_count(0)
    expect(sentence).to_contain_text("on dev")
    expect(page.locator(".text")).to_contain_text("Awful")
    penalty.press("ArrowRight")
    expect(page.locator(".overlap .value")).to_have_text(overlap)
    assert opacities(page) == pytest.approx(previewed, abs=0.07)  # the scale may move a little


def test_a_late_run_does_not_bring_back_an_earlier_text(live):
    page = live(text="One")
    page.evaluate("window.held = []")
    box(page).fill("One two")
    page.wait_for_function(
        "held.some(message => new TextDecoder().decode(message).includes('panes'))"
    )
    box(page).fill("One two three")
    expect(page.locator(".text")).to_have_text("One two three")
    page.evaluate("window.before = ssaTab.previews.source; release(); held = []")
    page.wait_for_function("ssaTab.previews.source !== before")
    assert page.locator(".text").text_content() == "One two three"


def test_what_is_clicked_straight_after_a_key_finds_that_text(live):
    page = live(text="One")
    box(page).fill("For a file")
    page.get_by_role("button", name="Share").click()
    assert json.loads(download(page, "JSON"))["text"] == "For a file"
    page.keyboard.press("Escape")
    box(page).fill("For another checkpoint")
    select(page, "Checkpoint", "stars")
    expect(page.locator(".pane")).to_have_attribute("aria-label", "stars")
    expect(page.locator(".text")).to_have_text("For another checkpoint")
    box(page).fill("For another page")
    go_to(page, "Compare")
    expect(page.locator(".text")).to_have_text(["For another page"] * 2)


def test_the_last_keys_reach_a_page_with_no_box_though_nothing_told_of_the_click(live):
    page = live(text="One")
    box(page).fill("One more")
    page.get_by_role("link", name="Models", exact=True).dispatch_event("click")
    expect(page).to_have_title("Models · SSA Explorer")
    wait_for_address(page, "text", "One more")
    assert "/models" in page.url


def test_an_example_takes_the_place_of_a_previewed_text_even_if_it_was_there_before(live):
    page = live()
    first = box(page).input_value()
    box(page).fill("Mine")
    expect(page.locator(".text")).to_have_text("Mine")
    page.locator(".st-key-examples button").first.dispatch_event("click")
    expect(page.locator(".text")).to_have_text(first)
    expect(box(page)).to_have_value(first)


def test_the_page_speaks_where_a_preview_cannot_and_then_previews_go_on(live):
    page = live(text="One")
    box(page).fill(AWKWARD["chinese"])
    expect(page.get_by_role("button", name="Switch to chinese")).to_be_visible()
    box(page).fill("")
    expect(alert(page)).to_contain_text("Type or paste")
    box(page).fill("Two")
    wait_for_address(page, "text", "Two")
    page.evaluate("window.held = []")
    box(page).fill("Three")
    expect(page.locator(".text")).to_have_text("Three")


@pytest.mark.parametrize("fault", ["previews.close()", "window.mute = true"])
def test_the_picture_follows_without_previews_too(live, fault):
    page = live(text="One")
    page.evaluate(fault)
    for text in ("Two", "Three"):
        box(page).fill(text)
        expect(page.locator(".text")).to_have_text(text)


def test_a_hop_that_is_pointed_at_stays_so_through_the_run_after_a_pause(live):
    page = live(text="One")
    box(page).fill("Cold soup")
    expect(page.locator(".text")).to_have_text("Cold soup")
    page.get_by_role("button", name="hop 2", exact=True).hover()
    wait_for_address(page, "text", "Cold soup")
    expect(page.locator(".reading")).to_contain_text("Hop 2")


def test_the_socket_opens_no_path_and_answers_nonsense_with_nothing(server, tiny_file):
    good = {"page": "explore", "models": ["sentiment"], "text": "Fine"}
    assert ask(server, good)["scene"]["panes"][0]["tokens"] == ["Fine"]
    models = [[str(tiny_file)], ["stars"] * 3, [1], "stars", []]
    texts = [None, " ", "\ud800", "a" * 50_001]
    wrong = [*(good | {"models": m} for m in models), *(good | {"text": t} for t in texts)]
    wrong += [good | {"changed_lines": ["a"] * 201}, {"page": "tour", "text": "a", "step": "None"}]
    for message in [*wrong, good | {"page": "train"}, "{", "{}", "[" * 100_000]:
        assert ask(server, message) is None
    assert "Traceback" not in server.log.read_text()


def test_another_sites_page_is_refused(server):
    with pytest.raises(InvalidStatus, match="403"):
        ask(server, "{}", origin="http://elsewhere.invalid")


def test_the_visitors_of_the_load_test_are_answered(server):
    with visitors.typist(server.url) as typist:
        assert min(typist.key("Fine tea"), typist.pause("Fine tea"), typist.pause("Tea")) > 0
    with visitors.uploaded(server.url, "t.csv", ["fine tea", "cold soup"]) as seconds:
        assert seconds > 0
