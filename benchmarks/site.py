"""The live page, opened from disk in Chromium."""

import statistics
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from benchmarks.measurements import Measurement, under
from benchmarks.pages import FRAME, KEYS, LONG, typing_in, visit
from scripts import driver
from ssa_core.site.live_page import live_page

TWO_FRAMES = 2 * FRAME
_FIRST_PICTURE = """new Promise((resolve) => requestAnimationFrame(function look() {
    const drawn = document.querySelector("#picture")?.shadowRoot?.querySelector("[data-token]");
    drawn ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look);
}))"""
# From each key going down until the frame that has it in the text box.
_IN_THE_BOX = """window.waits = [];
addEventListener("keydown", ({ timeStamp }) => requestAnimationFrame(
    () => setTimeout(() => waits.push(performance.now() - timeStamp))))"""


def rows() -> Iterator[Measurement]:
    with TemporaryDirectory() as folder, driver.chromium() as browser:
        for name in ("everyday", "sentiment"):
            file = Path(folder, f"{name}.html")
            size = file.write_bytes(live_page(name).content)
            yield under(f"The size of the live page of `{name}`", size / 1e6, "MB", 13)
            first = statistics.median(_opening(browser, file) for _ in range(3))
            yield under(f"Opening the live page of `{name}`", first, "s", 2)
            with visit(browser, file.as_uri()) as page:
                key = 1000 * statistics.median(typing_in(page))
                yield under(f"A key on the live page of `{name}`", key, "ms", TWO_FRAMES)
        with visit(browser, file.as_uri()) as page:
            page.locator("textarea").fill(LONG)
            page.locator("[data-token='1999']").first.wait_for(state="attached")
            page.evaluate(_IN_THE_BOX)
            page.keyboard.type(KEYS, delay=120)
            key = statistics.median(page.evaluate("waits"))
            yield under("A key to the live page's text box, at 2,000 tokens", key, "ms", TWO_FRAMES)


def _opening(browser: Browser, file: Path) -> float:
    with browser.new_page() as page:
        page.add_init_script(f"window.first = {_FIRST_PICTURE}")
        page.goto(file.as_uri())
        return float(page.evaluate("first")) / 1000
