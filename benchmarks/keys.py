"""Typing into the app in Chromium: how soon a key shows, and what is sent at a pause."""

import statistics
import tomllib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, WebSocket
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.measurements import Measurement, at_most, under
from benchmarks.pages import HOP_VIEW, LONG, SENTENCE, keystrokes, typing_in, visit
from checkpoints.corpora import Corpus
from scripts import driver

FIVE_LINES = "\n".join(
    ["A lovely stay.", "The room was dirty.", "Not bad at all.", "We will not be back.", SENTENCE]
)
# The Tour's map is a hop view too.
_STEP = "[class*=st-key-step_] .ssa:is(.single, .paired)"
_WHAT_IF = ".st-key-what_if .ssa"
# One page for each kind of picture: its address, and the element that shows the words.
_LESSONS = {
    "the Tour: the whole network": ("tour?step=16", _STEP),
    "the Tour: the matrix H": ("tour?step=2", ".ssa:has(.matrix)"),
    "the Tour: attention": ("tour?step=5", _STEP),
    "the Tour: two checkpoints": ("tour?step=8", _STEP),
    "the Tour: What if": ("tour?step=17", _WHAT_IF),
    "the Tour: Watch's replay": ("tour?step=14", _STEP),
    "a slide: evidence": ("?present=1&slide=2", HOP_VIEW),
    "a slide: two checkpoints": ("?present=1&slide=3", HOP_VIEW),
}


def rows() -> Iterator[Measurement]:
    with TemporaryDirectory() as folder, driver.chromium() as browser:
        echo = [*driver.STREAMLIT, str(Path(__file__).with_name("echo.py"))]
        with (
            driver.serve(Path(folder), echo + _settings_of_the_app()) as baseline,
            driver.serve(Path(folder)) as server,
        ):
            yield from _pages(browser, server.url, baseline.url)
            yield from _lessons_and_lines(browser, server.url)
            yield _among_reviews(browser, server.url)
            yield from _sent_at_a_pause(browser, server.url)
        yield _wrapped_model(browser, Path(folder))


def _settings_of_the_app() -> list[str]:
    """As flags. Among them is that no garbage is collected after a run."""
    sections = tomllib.loads((driver.ROOT / "app/.streamlit/config.toml").read_text("utf-8"))
    del sections["theme"]
    return [f"--{name}.{key}={value}" for name in sections for key, value in sections[name].items()]


def _median_keys(*typings: Callable[[], list[float]]) -> list[float]:
    """The median key of each, over three rounds."""
    rounds = [[typing() for typing in typings] for _ in range(3)]
    return [statistics.median(chain(*times)) for times in zip(*rounds, strict=True)]


def _pages(browser: Browser, url: str, echo_url: str) -> Iterator[Measurement]:
    with (
        visit(browser, echo_url, "input") as echo,
        visit(browser, f"{url}/?model=sentiment") as explore,
        visit(browser, f"{url}/?model=sentiment&view=flow", ".flow") as flow,
        visit(browser, f"{url}/compare?left=sentiment") as compare,
        visit(browser, f"{url}/watch") as watch,
    ):
        echoed, in_rows, in_flow, compared, watched, long, watched_long = _median_keys(
            partial(keystrokes, echo, echo.locator("input"), echo.get_by_test_id("stMain")),
            *(partial(typing_in, page) for page in (explore, flow, compare, watch)),
            *(partial(typing_in, page, LONG) for page in (explore, watch)),
        )
    yield at_most("A key on Explore, in rows, against an echo", in_rows, echoed, 1.2)
    yield at_most("A key on Explore, in the flow, against an echo", in_flow, echoed, 1.2)
    yield at_most("A key on Explore at 2,000 tokens, against a sentence", long, in_rows, 4)
    yield at_most("A key on Compare, against Explore", compared, in_rows, 1.5)
    yield at_most("A key on Watch, against Explore", watched, in_rows, 3)
    yield at_most("A key on Watch at 2,000 tokens, against Explore's", watched_long, long, 2)


def _lessons_and_lines(browser: Browser, url: str) -> Iterator[Measurement]:
    """Explore has the checkpoint that the Tour uses, which is the one that the app opens on."""
    with ExitStack() as pages:

        def typing(path: str, picture: str, text: str = SENTENCE) -> Callable[[], list[float]]:
            page = pages.enter_context(visit(browser, f"{url}/{path}", picture))
            return partial(typing_in, page, text, picture)

        explore, by_line, *lessons = _median_keys(
            typing("", HOP_VIEW),
            typing("?lines=1&line=5", HOP_VIEW, FIVE_LINES),
            *(typing(*lesson) for lesson in _LESSONS.values()),
        )
    for name, seconds in zip(_LESSONS, lessons, strict=True):
        yield at_most(f"A key in {name}, against Explore", seconds, explore, 1.5)
    yield at_most("A key with one text a line, of five, against Explore", by_line, explore, 1.5)


def _among_reviews(browser: Browser, url: str) -> Measurement:
    first, *others = (" ".join(text.split()) for text in Corpus("imdb").read("dev")[0][:200])

    def typing(*texts: str) -> list[float]:
        with visit(browser, f"{url}/?model=sentiment&lines=1&line={len(texts)}") as page:
            page.locator("textarea").first.fill("\n".join(texts))
            page.locator("button.line").nth(len(texts) - 1).click()
            return typing_in(page, "\n".join(texts))

    many, one = _median_keys(partial(typing, *others, first), partial(typing, first))
    return at_most("A key among 200 pasted reviews, against one review", many, one, 2)


def _wrapped_model(browser: Browser, folder: Path) -> Measurement:
    with (
        driver.serve(folder, driver.with_models(driver.ROOT / "examples/own_model.py")) as server,
        visit(browser, f"{server.url}/?model=epoch-6") as wrapped,
        visit(browser, f"{server.url}/?model=everyday") as checkpoint,
    ):
        ours, baseline = _median_keys(partial(typing_in, wrapped), partial(typing_in, checkpoint))
    return at_most("A key with a wrapped model, against `everyday`", ours, baseline, 1.1)


def _sent_at_a_pause(browser: Browser, url: str) -> Iterator[Measurement]:
    with browser.new_page() as page:
        messages = streamlit_messages(page)
        page.goto(url)
        for text in ("A first text", SENTENCE):
            messages.clear()
            page.locator("textarea").first.fill(text, timeout=120_000)
            page.wait_for_function(
                "text => new URLSearchParams(location.search).get('text') === text", arg=text
            )
    code = sum(len(each.encode()) for message in messages for each in code_in(message))
    # None of the app's files is among these. Streamlit needs a script for each component, which is
    # one import, and the headings in the list of checkpoints are a few generated rules of CSS.
    yield under("Scripts and styles sent at a pause on Explore", code / 1000, "KB", 2)
    total = sum(message.ByteSize() for message in messages)
    yield Measurement("All that is sent at that pause", f"{total / 1000:.3g} KB")


def streamlit_messages(page: Page) -> list[ForwardMsg]:
    """A growing list of what Streamlit sends to the page. Call this before the visit."""
    messages = []

    def listen(socket: WebSocket) -> None:
        if socket.url.endswith("/_stcore/stream"):
            socket.on("framereceived", lambda frame: messages.append(ForwardMsg.FromString(frame)))

    page.on("websocket", listen)
    return messages


def code_in(message: ForwardMsg) -> list[str]:
    """The scripts, style sheets and HTML that a message carries."""
    element = message.delta.new_element
    component = element.bidi_component
    parts = component.js_content, component.css_content, component.html_content, element.html.body
    return [part for part in parts if part]
