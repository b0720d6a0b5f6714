"""Make the README's recording and the docs' screenshots from the real app: `make pictures`."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Page, expect

from scripts import driver

DOCS = driver.ROOT / "docs/images"
SENTENCE = "The waiter was lovely, but the pasta was awful."
WIDTH = 1000
MAX_BYTES = 2_000_000


class Recording:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.frames: list[Image.Image] = []
        self.durations: list[int] = []

    def hold(self, milliseconds: int) -> None:
        shot = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        size = WIDTH, shot.height * WIDTH // shot.width
        self.frames.append(shot.resize(size, Image.Resampling.LANCZOS))
        self.durations.append(milliseconds)

    def save(self, path: Path) -> None:
        first, *rest = (frame.quantize(128, dither=Image.Dither.NONE) for frame in self.frames)
        first.save(path, save_all=True, append_images=rest, duration=self.durations, loop=0)
        if path.stat().st_size > MAX_BYTES:
            raise SystemExit(f"{path.name} is over {MAX_BYTES:,} bytes. Record fewer frames.")


def perform(page: Page, recording: Recording) -> None:
    words = SENTENCE.split()
    for count in range(2, len(words) + 1):
        page.locator("textarea").fill(typed := " ".join(words[:count]))
        expect(page.locator(".text")).to_have_text(typed)
        recording.hold(1500 if count == len(words) else 380)
    for hop in page.locator(".name button").all():
        hop.hover()
        recording.hold(1100)
    page.get_by_role("button", name="Whole network").click()
    page.mouse.move(0, 0)
    recording.hold(3500)
    page.locator(".pane").screenshot(path=DOCS / "flow.png")
    page.get_by_role("link", name="Compare").click()
    expect(page.locator(".pane")).to_have_count(2)
    page.mouse.move(0, 0)
    page.wait_for_timeout(1000)
    recording.hold(4000)
    page.screenshot(path=DOCS / "compare.png")
    page.get_by_role("link", name="Watch").click()
    page.get_by_role("button", name="Three aspects").click()
    expect(page.locator(".replay .text")).to_contain_text("pasta")
    page.mouse.move(0, 0)
    page.wait_for_timeout(1000)
    page.screenshot(path=DOCS / "watch.png")


def show_heads(page: Page, url: str) -> None:
    """This needs the transformer to be here: ssa fetch distilgpt2."""
    page.goto(f"{url}/?model=distilgpt2&layer=3&query=9&view=map&hop=4&word=2-animal")
    page.locator(".pattern").wait_for(timeout=120_000)
    page.wait_for_timeout(1000)
    shot = Image.open(io.BytesIO(page.locator(".ssa.heads").screenshot())).convert("RGB")
    shot.quantize(128, Image.Quantize.FASTOCTREE).save(DOCS / "heads.png", optimize=True)


def main() -> None:
    with (
        TemporaryDirectory() as folder,
        driver.serve(Path(folder)) as server,
        driver.chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(server.url)
        page.locator("[data-token]").first.wait_for(timeout=120_000)
        perform(page, recording := Recording(page))
        show_heads(page, server.url)
    recording.save(DOCS / "demo.gif")


if __name__ == "__main__":
    main()
