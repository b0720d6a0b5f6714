"""The Dataset page and training, on tables of real sentences."""

import csv
import itertools
import statistics
import subprocess
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page

from benchmarks.measurements import Measurement, at_most, gigabytes, timed, under
from benchmarks.pages import typing_in, visit
from checkpoints.corpora import Corpus
from scripts import driver
from ssa_core.common.progress import ProgressBar
from ssa_core.pretrained.downloading import find_or_download
from ssa_core.store.checkpoint import read_card

SENTENCES = ("sst2", "yelp-sentences", "tweets")


def write_table(path: Path, corpora: Sequence[str], count: int) -> Path:
    """No text is repeated, which would favour the tokeniser's cache."""
    rows: dict[str, str] = {}
    for corpus in corpora:
        # Rows that no starting vectors saw: `chinese` learned from the train split of its corpus.
        for split in ("dev", "test") if corpus == "shopping-zh" else ("train",):
            rows |= zip(*Corpus(corpus).read(split), strict=True)
    assert len(rows) >= count
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *itertools.islice(rows.items(), count)])
    return path


def rows() -> Iterator[Measurement]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        with driver.chromium() as browser, driver.serve(folder) as server:
            yield from _in_the_app(browser, server, folder)
        for corpus in ("trec", "shopping-zh"):
            yield _training(folder, corpus)
        yield _over_an_encoder(folder)
        yield _two_at_once(folder)


def _in_the_app(browser: Browser, server: driver.Server, folder: Path) -> Iterator[Measurement]:
    small, large = (write_table(folder / f"{n}.csv", SENTENCES, n) for n in (10_000, 200_000))
    with visit(browser, f"{server.url}/dataset") as page:
        start = _upload(page, small)
        page.get_by_text("1 to 50 of 10,000 texts").wait_for(timeout=120_000)
        yield under("10,000 sentences, upload to table", time.perf_counter() - start, "s", 15)
    with visit(browser, server.url) as typist, visit(browser, f"{server.url}/dataset") as page:
        start, peak = _upload(page, large), 0.0
        page.get_by_role("button", name="Cancel", exact=True).wait_for(timeout=120_000)
        yield _typing("A key while 200,000 sentences are read", typist)
        while not page.get_by_text("1 to 50 of 200,000 texts").count():
            peak = max(peak, gigabytes(server.pid))
            page.wait_for_timeout(200)
        yield Measurement(
            "200,000 sentences, upload to table", f"{time.perf_counter() - start:.0f} s"
        )
        yield under(
            "Peak server memory with 200,000 sentences", max(peak, gigabytes(server.pid)), "GB", 4
        )
    with (
        visit(browser, server.url) as typist,
        visit(browser, f"{server.url}/train", "button") as page,
    ):
        page.locator("input[type=file]").set_input_files(small)
        page.get_by_role("button", name="Train", exact=True).click()
        page.locator("[data-token]").first.wait_for(timeout=120_000)
        page.close()
        yield _typing("A key during training", typist)


def _upload(page: Page, table: Path) -> float:
    page.get_by_role("radio", name="Upload").click()
    page.locator("input[type=file]").wait_for(state="attached")
    start = time.perf_counter()
    page.locator("input[type=file]").set_input_files(table)
    return start


def _typing(work: str, page: Page) -> Measurement:
    return Measurement(work, f"{1000 * statistics.median(typing_in(page)):.0f} ms")


def _training(folder: Path, corpus: str) -> Measurement:
    table, out = write_table(folder / "t.csv", [corpus], 4_000), folder / f"{corpus}.safetensors"
    command = [driver.SSA, "train", str(table), "--out", str(out)]
    seconds = timed(lambda: subprocess.run(command, check=True, capture_output=True))
    score = read_card(out).scores[0]
    close = score.accuracy >= (score.baseline or 0) - 0.01
    return Measurement(
        f"`ssa train` on 4,000 rows of `{corpus}`",
        f"{seconds:.0f} s, {score.accuracy:.1%}",
        f"TF-IDF {score.baseline:.1%}",
        target="≤ 60 s, within a point",
        met=seconds <= 60 and close,
    )


def _over_an_encoder(folder: Path) -> Measurement:
    encoder = find_or_download("all-MiniLM-L6-v2", ProgressBar()).name  # before the timing
    table, out = write_table(folder / "t.csv", ["tweets"], 1_000), folder / "over.safetensors"
    command = [driver.SSA, "train", str(table), "--out", str(out), "--encoder", encoder, "--pair"]
    seconds = timed(lambda: subprocess.run(command, check=True, capture_output=True))
    return under("A pair over MiniLM, on 1,000 tweets", seconds, "s", 60)


def _two_at_once(folder: Path) -> Measurement:
    table = write_table(folder / "t.csv", ["trec"], 1_000)

    def train(name: str) -> None:
        command = [driver.SSA, "train", str(table), "--out", str(folder / f"{name}.safetensors")]
        subprocess.run([*command, "--overwrite"], check=True, capture_output=True)

    in_turn = timed(lambda: [*map(train, "ab")])
    with ThreadPoolExecutor(2) as pool:
        together = timed(lambda: [*pool.map(train, "ab")])
    return at_most("Two training runs at once, against one after the other", together, in_turn, 1.2)
