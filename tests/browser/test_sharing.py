import io
import json
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

import ssa_core
from ssa_core.render.display_options import DisplayOptions
from ssa_core.results.exports import export, scene
from tests.awkward import AWKWARD, MARKUP
from tests.browser.helpers import box, download, pressed, tokens, wait_for_address
from tests.helpers import SENTENCE

CLIPPED = """() => {
    const frame = document.querySelector("svg").getBoundingClientRect();
    const outside = (r) => r.left < frame.left || r.right > frame.right || r.top < frame.top || r.bottom > frame.bottom;
    return [...document.querySelectorAll("text")].filter((t) => outside(t.getBoundingClientRect())).map((t) => t.textContent);
}"""  # noqa: E501


def test_exports_and_the_link_show_what_is_on_screen(visit, sentiment):
    page = visit(model="sentiment", text=SENTENCE)
    for name in ("What counts", "hop 3", "cosine", "Share"):
        page.get_by_role("button", name=name, exact=True).click()
    view = DisplayOptions("evidence", "cosine", [[2]])
    assert download(page, "SVG") == export(sentiment.analyze(SENTENCE), ".svg", view)
    picture = Image.open(io.BytesIO(download(page, "PNG")))
    assert (picture.width, round(picture.info["dpi"][0])) == (2250, 300)
    assert len(picture.getcolors(1 << 24)) > 100
    assert download(page, "PDF") == export(sentiment.analyze(SENTENCE), ".pdf", view)
    assert json.loads(download(page, "JSON"))["text"] == SENTENCE

    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    page.goto(page.evaluate("navigator.clipboard.readText()"))
    expect(page.locator(".reading")).to_contain_text(re.compile("Hop 3.*pinned"))
    expect(pressed(page)).to_have_text(["What counts", "cosine"])
    expect(box(page)).to_have_value(SENTENCE)


def test_compare_exports_both_sides(visit):
    page = visit("compare")
    page.get_by_role("button", name="Share").click()
    assert json.loads(download(page, "JSON"))["right"]["checkpoint"] == "everyday-off"


@pytest.mark.parametrize("path", ["", "compare"])
def test_presenting_is_large_bare_in_the_address_and_keeps_the_keys(page, visit, path):
    page.set_viewport_size({"width": 1280, "height": 720})
    visit(path)
    small = tokens(page).first.bounding_box()["height"]
    page.get_by_text("Present", exact=True).click()
    wait_for_address(page, "present", "1")
    expect(page.get_by_role("link", name="Models")).to_be_hidden()
    expect(page.locator(".ssa.large .square").last).to_be_in_viewport(ratio=1)
    assert tokens(page).first.bounding_box()["height"] > 1.1 * small
    page.keyboard.press("ArrowRight")
    expect(page.locator(".reading").first).to_contain_text("Hop 1")
    page.get_by_text("Present", exact=True).click()
    expect(page.get_by_role("link", name="Models")).to_be_visible()


def test_html_and_svg_of_each_awkward_text_open_offline_and_whole(
    page, sentiment, sentiment_off, tmp_path
):
    for index, (name, text) in enumerate(AWKWARD.items()):
        comparison = ssa_core.compare(text, sentiment, sentiment_off)
        subject = comparison if index % 2 else comparison.left
        for suffix in ("html", "svg"):
            subject.save(tmp_path / f"{index}.{suffix}")
        page.goto((tmp_path / f"{index}.html").as_uri())
        assert tokens(page).all_text_contents() == scene(subject).panes[0].tokens, name
        page.keyboard.press("ArrowRight")
        expect(page.locator(".reading").first).to_contain_text("Hop 1")
        page.goto((tmp_path / f"{index}.svg").as_uri())
        assert page.evaluate(CLIPPED) == [], name


def test_several_views_share_a_notebook_and_the_text_shows_without_scripts(page, sentiment):
    pieces = [sentiment.analyze(text)._repr_html_() for text in (SENTENCE, MARKUP, SENTENCE)]
    page.set_content("".join(pieces))
    page.get_by_role("button", name="hop 2").last.click()
    expect(page.locator(".reading")).to_contain_text(["All 8", "All 8", "Hop 2"])

    page.set_content(re.sub(r"(?s)<script.*</script>", "", pieces[1]))
    expect(page.get_by_text(MARKUP)).to_be_visible()
    assert page.locator("span[style*=background-color]").count() == len(
        sentiment.analyze(MARKUP).tokens
    )
    assert page.locator("img, i").count() == 0


@pytest.mark.parametrize("width", [2, 3.2, 5.2, 7.5])
def test_a_figure_is_whole_at_any_width_in_any_font(page, sentiment, tmp_path, width):
    long = "A name that goes on and on, " * 2
    pieces = ssa_core.view(["[CLS]", "W" * 30, "##m"] * 7, [[1e-5] * 21] * 100, long)
    results = [
        *sentiment.analyze_many(AWKWARD.values()),
        ssa_core.load("sentiment-30").analyze(SENTENCE),
    ]
    ssa_core.stack(results).save(tmp_path / "a.svg", width=width, show="evidence")
    pieces.against(pieces).save(tmp_path / "b.svg", width=width, hops=[0, 99])
    for name in ("a.svg", "b.svg"):
        page.goto((tmp_path / name).as_uri())
        for font in ("sans-serif", "serif", "monospace", "Noto Sans CJK SC"):
            page.evaluate("font => { document.documentElement.style.fontFamily = font }", font)
            assert page.evaluate(CLIPPED) == [], (name, font)


def test_each_text_of_a_stack_is_a_hop_view_of_its_own(page, sentiment, tmp_path):
    both = ssa_core.stack(sentiment.analyze_many([SENTENCE, "Horrid tea"]))
    both.save(tmp_path / "a.html", hops=[2])
    page.goto((tmp_path / "a.html").as_uri())
    page.get_by_role("button", name="hop 5").last.click()
    expect(page.locator(".reading")).to_contain_text(["Hop 3", "Hop 5"])
