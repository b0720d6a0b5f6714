"""The live page, as its readers and its author use it."""

import shutil
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import ssa_core
from ssa_core.results.exports import scene
from ssa_core.site.live_page import live_page
from ssa_core.store import checkpoint, registry
from tests.awkward import MARKUP
from tests.browser.helpers import box, download, tokens
from tests.helpers import ROOT, SENTENCE, tiny_checkpoint


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("site") / "live.html"
    path.write_bytes(live_page("aspects").content)
    return path


def wait_for_hash(page, name, value):
    page.wait_for_function(
        "([name, value]) => new URLSearchParams(location.hash.slice(1)).get(name) === value",
        arg=[name, value],
    )


def test_typing_choosing_and_reloading_with_no_request(page, file):
    schemes = []
    page.on("request", lambda request: schemes.append(urlsplit(request.url).scheme))
    page.goto(file.as_uri())
    expect(page.locator(".pane h2")).to_have_text(["aspects", "aspects-off"])
    box(page).fill("")
    expect(page.get_by_role("status")).to_contain_text("The text is empty")
    box(page).press_sequentially("Rude waiter, 100% #1 & more")
    results = [
        ssa_core.load(n).analyze(box(page).input_value()) for n in ("aspects", "aspects-off")
    ]
    expect(page.locator(".headline")).to_have_text(results[0].against(results[1]).verdict)
    page.get_by_role("button", name="Only aspects").click()
    expect(page.locator(".pane")).to_have_count(1)
    page.locator(".answer", has_text="service").click()
    page.get_by_role("button", name="hop 2", exact=True).click()
    wait_for_hash(page, "hop", "2")
    assert parse_qs(urlsplit(page.url).fragment)["text"] == [results[0].text]
    page.reload()
    expect(tokens(page)).to_have_text(results[0].tokens)
    expect(page.locator(".answer[aria-pressed=true]")).to_contain_text("service")
    expect(page.locator(".switch [aria-pressed=true]").first).to_have_text("What counts")
    expect(page.locator(".reading")).to_contain_text("Hop 2")
    figures = [stat.value for stat in scene(results[0]).panes[0].stats[1:]]
    expect(page.locator(".stat .value")).to_have_text(figures)
    assert set(schemes) <= {"file", "blob"}


def test_another_link_in_the_same_tab_and_back(page, file):
    page.goto(f"{file.as_uri()}#text=Lovely+soup&hop=99&square=x&target=__proto__")
    expect(tokens(page)).to_have_text(["Lovely", "soup"])
    page.evaluate("(hash) => { location.hash = hash; }", urlencode({"text": MARKUP}))
    expect(page.locator(".text").first).to_have_text(MARKUP)
    page.go_back()
    expect(tokens(page)).to_have_text(["Lovely", "soup"])


def test_the_last_key_wins_over_a_long_text_that_is_still_being_read(page, file):
    page.goto(file.as_uri())
    expect(tokens(page).first).to_be_attached()  # the page has put its example in the box
    box(page).fill("good food " * 2_000)
    box(page).press("End")
    box(page).press_sequentially("bad")
    expect(tokens(page).last).to_have_text("bad")
    box(page).fill("good food " * 2_400)
    box(page).fill("Awful")
    expect(tokens(page)).to_have_text(["Awful"])
    expect(page.locator("#picture")).not_to_have_attribute("aria-busy", "true")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_it_fits_a_phone_and_axe_finds_nothing_serious(page, file, theme):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme=theme)
    page.goto(file.as_uri())
    expect(page.locator(".ssa")).to_have_attribute("data-theme", theme)
    expect(page.locator("#picture")).to_have_css("opacity", "1")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    found = Axe().run(page).response["violations"]
    assert [v["id"] for v in found if v["impact"] in ("serious", "critical")] == []


def test_it_works_in_a_sandboxed_frame(page, file):
    slide = file.with_name("slide.html")
    frame = '<iframe sandbox="allow-scripts" src="live.html#text=Fine" width=1200 height=700>'
    slide.write_text(f'<link rel="icon" href="data:,">{frame}</iframe>')
    page.goto(slide.as_uri())
    inside = page.frame_locator("iframe")
    expect(inside.locator("[data-token]")).to_have_text(["Fine", "Fine"])
    inside.locator("textarea").fill("Bad")
    expect(inside.locator("[data-token]")).to_have_text(["Bad", "Bad"])


def test_share_gives_the_page_of_the_checkpoint_on_the_text(visit, tmp_path):
    page = visit(model="questions", text="Who wrote it?")
    page.get_by_role("button", name="Share").click()
    (tmp_path / "live.html").write_bytes(download(page, "Live page"))
    page.goto((tmp_path / "live.html").as_uri())
    expect(page.locator(".pane h2")).to_have_text(["questions", "questions-off"])
    expect(box(page)).to_have_value("Who wrote it?")


def test_share_on_watch_gives_a_page_of_the_text(visit):
    page = visit("watch", text="Soggy gnocchi")
    page.get_by_role("button", name="Share").click()
    assert b'{"text": "Soggy gnocchi"' in download(page, "Live page")


def test_an_answer_that_the_page_lacks_is_named(page, file):
    page.goto(f"{file.as_uri()}#text=Fine&target=decor")
    expect(page.locator("#message")).to_contain_text("no answer named “decor”")
    expect(tokens(page).first).to_have_text("Fine")


def test_the_command_keeps_a_users_words_as_text(page, ssa, tmp_path):
    mine = tmp_path / "<b>{x}&.safetensors"
    checkpoint.write(tiny_checkpoint(labels=["</script><!--", "<img src=x>"]), mine)
    ssa("site", "--model", mine, "--text", MARKUP, "--out", tmp_path / "a.html")
    page.goto((tmp_path / "a.html").as_uri())
    expect(page.locator(".text")).to_have_text(MARKUP)
    expect(page.locator("h1")).to_contain_text(mine.stem)
    expect(page.locator(".stat").first).to_contain_text("</script><!--")
    expect(page.locator("#views button")).to_have_count(0)


def test_the_largest_built_in_pair_is_at_most_13_MB():
    files = registry.built_in()
    paired = [name for name in files if f"{name}-off" in files]
    largest = max(paired, key=lambda name: files[name].stat().st_size)
    assert max(len(live_page(name).content) for name in (largest, "everyday")) <= 13e6


def test_what_cannot_run_in_a_page_is_refused_or_left_out(ssa, tmp_path):
    with_encoder, out = ROOT / "tests/fixtures/format-2-encoder.safetensors", tmp_path / "a.html"
    assert "with a BiLSTM" in ssa("site", "--model", with_encoder, "--out", out).err
    assert "End the name in .html" in ssa("site", "--out", out.with_suffix(".pdf")).err
    assert "empty" in ssa("site", "--model", "questions", "--text", " ", "--out", out).err
    assert not out.exists()
    checkpoint.write(tiny_checkpoint(), mine := tmp_path / "mine.safetensors")
    for write, reason in [
        (lambda twin: checkpoint.write(tiny_checkpoint(language="de"), twin), "other tokens"),
        (lambda twin: twin.write_bytes(b"cut short"), "damaged"),
        (lambda twin: shutil.copy(with_encoder, twin), "pretrained encoder"),
    ]:
        write(tmp_path / "mine-off.safetensors")
        stderr = ssa("site", "--model", mine, "--text", SENTENCE, "--out", out).err
        assert "twin is left out" in stderr
        assert reason in stderr
        assert 'It runs "mine", in' in stderr
