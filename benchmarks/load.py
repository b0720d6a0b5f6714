"""`make load`: fifty visitors on a read-only demo for five minutes, on loopback."""

import os
import random
import re
import statistics
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import visitors
from benchmarks.measurements import duration, gigabytes
from benchmarks.pages import typing_in, visit
from scripts import driver

TYPISTS, UPLOADERS = 44, 5  # and one in Chromium
ROWS = 2_000
WORDS = re.findall(r"[a-z]+", (driver.ROOT / "app" / "sample-reviews.csv").read_text("utf-8"))


class LoadTest:
    def __init__(self, url: str, seconds: float) -> None:
        self._url, self._until = url, time.monotonic() + seconds
        self.times: dict[str, list[float]] = defaultdict(list)

    @property
    def is_running(self) -> bool:
        return time.monotonic() < self._until

    def type(self, number: int) -> None:
        """Sentence after sentence, with a pause after one word in five and a look at the end."""
        rng = random.Random(number)
        time.sleep(rng.uniform(0, 10))
        with visitors.typist(self._url) as typist:
            while self.is_running:
                text = f"visitor{number}"
                for word in _sentence(rng).split():
                    for key in f" {word}":
                        self.times["A key"].append(typist.key(text := text + key))
                        time.sleep(rng.uniform(0.1, 0.3))
                    if rng.random() < 0.2:
                        self._pause(typist, text, 1)
                self._pause(typist, text, rng.uniform(2, 6))

    def upload(self, number: int) -> None:
        """Table after table, each in a new tab."""
        rng = random.Random(number)
        time.sleep(rng.uniform(0, 30))
        while self.is_running:
            texts = [_sentence(rng) for _ in range(ROWS)]
            with visitors.uploaded(self._url, f"visitor{number}.csv", texts) as seconds:
                self.times[f"{ROWS:,} rows, upload to table"].append(seconds)
                time.sleep(rng.uniform(10, 30))

    def _pause(self, typist: visitors.Typist, text: str, seconds: float) -> None:
        time.sleep(0.5)
        self.times["The page's run after a pause"].append(typist.pause(text))
        time.sleep(seconds - 0.5)


def _sentence(rng: random.Random) -> str:
    return " ".join(rng.choices(WORDS, k=rng.randint(5, 25)))


def main(seconds: float) -> None:
    os.environ["SSA_READ_ONLY"] = "1"
    with (
        TemporaryDirectory() as folder,
        driver.serve(Path(folder)) as server,
        driver.chromium() as browser,
        ThreadPoolExecutor(TYPISTS + UPLOADERS) as pool,
    ):
        page, load, memory = visit(browser, server.url), LoadTest(server.url, seconds), []
        others = [pool.submit(load.type, number) for number in range(TYPISTS)]
        others += [pool.submit(load.upload, TYPISTS + number) for number in range(UPLOADERS)]
        while load.is_running:
            load.times["A key in Chromium, until painted"] += typing_in(page)
            memory.append(gigabytes(server.pid))
            if "visitor" in page.locator(".text").inner_text():
                raise AssertionError("The browser saw another visitor's text")
        for visitor in others:
            visitor.result()
        if "Traceback" in (log := server.log.read_text()):
            raise AssertionError(log)

    print("| | Count | Median | 95th percentile |\n|---|---|---|---|")
    for name, times in sorted(load.times.items()):
        median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"| {name} | {len(times):,} | {duration(median)} | {duration(slow)} |")
    samples = [memory[round(i * (len(memory) - 1) / 10)] for i in range(11)]
    print("Server memory from start to end, GB:", *(f"{value:.2f}" for value in samples))
    print("No error, and nobody saw another's text.")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 300)
