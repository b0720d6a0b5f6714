"""The app in Chromium: typing, pointing, starting up and memory."""

import statistics
import subprocess
import sys
import time
import tomllib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Locator, Page

from benchmarks.measurements import Measurement, at_most, gigabytes, timed, under
from checkpoints.corpora import Corpus
from scripts import driver
from ssa_core.store.registry import built_in

SENTENCE = "The food was wonderful, but the service was slow"
LONG = "The soup was cold but the staff were kind. " * 199 + SENTENCE  # 2,000 tokens
KEYS = " and the wine list was rather too short"
FRAME = 1000 / 60  # ms

# From the key going down until the frame that shows it has been painted.
_TIME_NEXT_KEY = """(node, expected) => {
    window.latency = new Promise((resolve) => {
        addEventListener("keydown", (event) => {
            // Streamlit draws the view again if a key overtakes a run of the whole page.
            const redrawn = () => (ssaTab.view?.root.isConnected ? ssaTab.view.root : node);
            const check = () => {
                if (!(node.isConnected ? node : redrawn()).textContent.includes(expected)) return;
                observer.disconnect();
                clearInterval(polling);
                const painted = () => resolve(performance.now() - event.timeStamp);
                requestAnimationFrame(() => setTimeout(painted));
            };
            const observer = new MutationObserver(check);
            const polling = setInterval(() => node.isConnected || check(), 10);
            observer.observe(node, { subtree: true, childList: true, characterData: true });
        }, { once: true, capture: true });
    });
}"""
# The main thread's work for the frame after each action: script, layout and paint.
_TIME_FRAMES = """async (actions) => {
    const times = [];
    for (const action of actions) {
        await new Promise((resolve) => setTimeout(resolve, 40));
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        action();
        const { port1, port2 } = new MessageChannel();
        await new Promise((resolve) => { port1.onmessage = resolve; port2.postMessage(0); });
        times.push(performance.now() - start);
    }
    return times;
}"""
_POINT = f"""(buttons) => ({_TIME_FRAMES})([...buttons, ...buttons].map(
    (button) => () => button.dispatchEvent(new PointerEvent("pointerenter"))))"""
_SLIDE = f"""(slider) => ({_TIME_FRAMES})(Array.from({{ length: 60 }}, (_, i) => () => {{
    slider.value = i % 5;
    slider.dispatchEvent(new Event("input"));
}}))"""


def _fill(page: Page, box: Locator, output: Locator, text: str) -> None:
    box.fill(text)
    output.get_by_text(text.split()[-1]).first.wait_for(state="attached")
    page.wait_for_timeout(2500)


def keystrokes(page: Page, box: Locator, output: Locator, text: str = SENTENCE) -> list[float]:
    """The seconds that each key takes to show, typed at about a person's pace."""
    _fill(page, box, output, text)
    times = []
    for word in KEYS.split():
        page.keyboard.press("Space")
        text += " "
        for key in word:
            page.wait_for_timeout(120)
            text += key
            output.evaluate(_TIME_NEXT_KEY, text[-40:])
            page.keyboard.press(key)
            times.append(page.evaluate("window.latency") / 1000)
    return times


def visit(browser: Browser, url: str, selector: str = "[data-token]") -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.goto(url)
    page.locator(selector).first.wait_for(timeout=120_000)
    return page


def typing_in(page: Page, text: str = SENTENCE) -> list[float]:
    view = page.locator(".ssa.single, .ssa.paired")
    return keystrokes(page, page.locator("textarea").first, view, text)


def rows() -> Iterator[Measurement]:
    with TemporaryDirectory() as folder, driver.chromium() as browser:
        echo = [*driver.STREAMLIT, str(Path(__file__).with_name("echo.py"))]
        with (
            driver.serve(Path(folder), echo + _settings_of_the_app()) as baseline,
            driver.serve(Path(folder)) as server,
        ):
            yield from _typing(browser, server.url, baseline.url)
            yield _typing_among_reviews(browser, server.url)
            yield from _pointing(browser, server)
        yield _typing_into_a_wrapped_model(browser, Path(folder))

        imports = timed(
            lambda: subprocess.run([sys.executable, "-c", "import torch, spacy, streamlit"]), 3
        )
        start = statistics.median(_time_to_first_heatmap(browser, Path(folder)) for _ in range(3))
        yield at_most("Start to first heatmap, against the imports", start, imports, 1.5)


def _settings_of_the_app() -> list[str]:
    """As flags. Among them is that no garbage is collected after a run."""
    sections = tomllib.loads((driver.ROOT / "app/.streamlit/config.toml").read_text("utf-8"))
    del sections["theme"]
    return [f"--{name}.{key}={value}" for name in sections for key, value in sections[name].items()]


def _median_keys(*typings: Callable[[], list[float]]) -> list[float]:
    """The median key of each, over three rounds."""
    rounds = [[typing() for typing in typings] for _ in range(3)]
    return [statistics.median(chain(*times)) for times in zip(*rounds, strict=True)]


def _typing(browser: Browser, url: str, echo_url: str) -> Iterator[Measurement]:
    with (
        visit(browser, echo_url, "input") as echo,
        visit(browser, f"{url}/?model=sentiment") as explore,
        visit(browser, f"{url}/compare?left=sentiment") as compare,
        visit(browser, f"{url}/watch") as watch,
    ):
        echoed, sentence, compared, watched, long, watched_long = _median_keys(
            partial(keystrokes, echo, echo.locator("input"), echo.get_by_test_id("stMain")),
            *(partial(typing_in, page) for page in (explore, compare, watch)),
            *(partial(typing_in, page, LONG) for page in (explore, watch)),
        )
    yield at_most("Keystroke to heatmap, against an echo", sentence, echoed, 1.5)
    yield at_most("The same on Compare, against Explore", compared, sentence, 1.5)
    yield at_most("The same at 2,000 tokens, against a sentence", long, sentence, 4)
    yield at_most("A keystroke on Watch, against Explore", watched, sentence, 3)
    yield at_most("The same at 2,000 tokens", watched_long, long, 3)


def _typing_into_a_wrapped_model(browser: Browser, folder: Path) -> Measurement:
    with (
        driver.serve(folder, driver.with_models(driver.ROOT / "examples/own_model.py")) as server,
        visit(browser, f"{server.url}/?model=epoch-6") as wrapped,
        visit(browser, f"{server.url}/?model=everyday") as checkpoint,
    ):
        ours, baseline = _median_keys(partial(typing_in, wrapped), partial(typing_in, checkpoint))
    return at_most("A key with a wrapped model, against `everyday`", ours, baseline, 1.1)


def _pointing(browser: Browser, server: driver.Server) -> Iterator[Measurement]:
    with visit(browser, f"{server.url}/watch") as page:
        for work, text in (
            ("Moving a slider of Watch", SENTENCE),
            ("The same at 2,000 tokens", LONG),
        ):
            _fill(page, page.locator("textarea"), page.locator(".text"), text)
            frames = page.get_by_role("slider").first.evaluate(_SLIDE)
            yield under(work, statistics.median(frames), "ms", FRAME)

    with visit(browser, f"{server.url}/?model=sentiment-30") as page:
        _fill(page, page.locator("textarea"), page.locator(".text"), LONG)
        frame = statistics.median(page.locator(".hop-row .name").evaluate_all(_POINT))
        yield under("Pointing at a hop, 30 hops and 2,000 tokens", frame, "ms", FRAME)
        for name in built_in():
            page.goto(f"{server.url}/?model={name}")
            page.locator("[data-token]").first.wait_for()
    yield under("Server memory, every built-in checkpoint used", gigabytes(server.pid), "GB", 1.2)


def _typing_among_reviews(browser: Browser, url: str) -> Measurement:
    first, *others = (" ".join(text.split()) for text in Corpus("imdb").read("dev")[0][:200])

    def typing(*texts: str) -> list[float]:
        with visit(browser, f"{url}/?model=sentiment&lines=1&line={len(texts)}") as page:
            page.locator("textarea").first.fill("\n".join(texts))
            page.locator("button.line").nth(len(texts) - 1).click()
            return typing_in(page, "\n".join(texts))

    many, one = _median_keys(partial(typing, *others, first), partial(typing, first))
    return at_most("A key among 200 pasted reviews, against one review", many, one, 2)


def _time_to_first_heatmap(browser: Browser, folder: Path) -> float:
    with browser.new_page() as page:  # open already, with nothing cached
        start = time.perf_counter()
        with driver.serve(folder) as server:
            page.goto(server.url)
            page.wait_for_function("window.ssaTab?.view")
            return time.perf_counter() - start
