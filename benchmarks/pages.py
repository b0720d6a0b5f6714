"""The app in Chromium: pointing, starting up and memory, and the timing of keys for all parts."""

import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Locator, Page

from benchmarks.measurements import Measurement, at_most, gigabytes, timed, under
from scripts import driver
from ssa_core.store.registry import built_in

SENTENCE = "The food was wonderful, but the service was slow"
LONG = "The soup was cold but the staff were kind. " * 199 + SENTENCE  # 2,000 tokens
KEYS = " and the wine list was rather too short"
HOP_VIEW = ".ssa.single, .ssa.paired"
FRAME = 1000 / 60  # ms

# From the key going down until the frame that shows it has been painted.
_TIME_NEXT_KEY = """(node, pattern) => {
    const expected = new RegExp(pattern);
    window.latency = new Promise((resolve) => {
        addEventListener("keydown", (event) => {
            // Streamlit draws the view again if a key overtakes a run of the whole page.
            const redrawn = () => (ssaTab.view?.root.isConnected ? ssaTab.view.root : node);
            const check = () => {
                if (!expected.test((node.isConnected ? node : redrawn()).textContent)) return;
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
    page.wait_for_timeout(1200 if len(text) < 1000 else 2500)  # for the run after the pause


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
            # Not every picture has spaces between its words.
            output.evaluate(_TIME_NEXT_KEY, r"\s*".join(map(re.escape, text.split()[-3:])))
            page.keyboard.press(key)
            times.append(page.evaluate("window.latency") / 1000)
    return times


def visit(browser: Browser, url: str, selector: str = "[data-token]") -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.goto(url)
    page.locator(selector).first.wait_for(timeout=120_000)
    return page


def typing_in(page: Page, text: str = SENTENCE, picture: str = HOP_VIEW) -> list[float]:
    """Time the keys of a page of the app. `picture` selects the element that shows the words."""
    return keystrokes(page, page.locator("textarea").first, page.locator(picture), text)


def rows() -> Iterator[Measurement]:
    with TemporaryDirectory() as folder, driver.chromium() as browser:
        with driver.serve(Path(folder)) as server:
            yield from _pointing(browser, server)
        imports = timed(
            lambda: subprocess.run([sys.executable, "-c", "import torch, spacy, streamlit"]), 3
        )
        start = statistics.median(_time_to_first_heatmap(browser, Path(folder)) for _ in range(3))
        yield at_most("Start to first heatmap, against the imports", start, imports, 1.5)


def _pointing(browser: Browser, server: driver.Server) -> Iterator[Measurement]:
    with visit(browser, f"{server.url}/watch") as page:
        for work, text in (
            ("Moving a slider of Watch", SENTENCE),
            ("Moving a slider of Watch, at 2,000 tokens", LONG),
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


def _time_to_first_heatmap(browser: Browser, folder: Path) -> float:
    with browser.new_page() as page:  # open already, with nothing cached
        start = time.perf_counter()
        with driver.serve(folder) as server:
            page.goto(server.url)
            page.wait_for_function("window.ssaTab?.view")
            return time.perf_counter() - start
