"""Part of `make load`: a short text's keys, while six visitors type into long texts on Watch."""

import itertools
import multiprocessing
import os
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import psutil

from benchmarks import visitors
from benchmarks.measurements import duration
from benchmarks.pages import KEYS, SENTENCE
from scripts import driver

VISITORS, CLOSED_TABS = 6, 20
LONG = "The soup was cold but the staff were kind. " * 490  # 4,900 tokens
MAX_SLOWDOWN = 3
# As threads, the visitors would hold this process's GIL while they parse their pictures.
_PROCESSES = multiprocessing.get_context("spawn")


def _short_keys(typist: visitors.Typist) -> list[float]:
    times = []
    for _, typed in itertools.product(range(4), range(1, len(KEYS) + 1)):
        times.append(typist.key(SENTENCE + KEYS[:typed]))
        time.sleep(0.12)
    return times


def _long_keys(url: str, number: int, done: Event) -> list[float]:
    """Type as fast as the pictures come, with a run of the page after every third key."""
    times: list[float] = []
    with visitors.typist(url, "watch") as typist:
        while not done.is_set():
            text = f"{LONG}{number} {len(times)}"
            times.append(typist.key(text))
            if len(times) % 3 == number % 3:
                typist.pause(text)
    return times


def _cpu_for_closed_tabs(server: driver.Server) -> float:
    """The server's seconds of CPU, for tabs that each send a long text and close at once."""
    process = psutil.Process(server.pid)
    with ExitStack() as tabs:
        typists = [
            tabs.enter_context(visitors.typist(server.url, "watch")) for _ in range(CLOSED_TABS)
        ]
        before = sum(process.cpu_times()[:2])
        for typist in typists:
            typist.key_without_waiting(LONG)
    while process.cpu_percent(1) > 20:
        pass
    return sum(process.cpu_times()[:2]) - before


def main() -> None:
    os.environ["SSA_READ_ONLY"] = "1"
    with (
        TemporaryDirectory() as folder,
        driver.serve(Path(folder)) as server,
        visitors.typist(server.url) as typist,
        _PROCESSES.Manager() as manager,
        ProcessPoolExecutor(VISITORS, _PROCESSES) as pool,
    ):
        idle, done = _short_keys(typist), manager.Event()
        others = [pool.submit(_long_keys, server.url, n, done) for n in range(VISITORS)]
        time.sleep(20)  # for them to start
        try:
            busy = _short_keys(typist)
        finally:
            done.set()
        long = [seconds for other in others for seconds in other.result()]
        wasted = _cpu_for_closed_tabs(server)

    print("| | Count | Median | 95th percentile |\n|---|---|---|---|")
    rows = {
        "A short text's key, alone": idle,
        "A short text's key, beside the long texts": busy,
        "A long text's key": long,
    }
    for name, times in rows.items():
        median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"| {name} | {len(times):,} | {duration(median)} | {duration(slow)} |")
    slowdown = statistics.median(busy) / statistics.median(idle)
    verdict = "met" if slowdown <= MAX_SLOWDOWN else "MISSED"
    print(f"The median is {slowdown:.1f} times as long. The target of {MAX_SLOWDOWN} is {verdict}.")
    print(f"{CLOSED_TABS} tabs that closed after a long text cost {duration(wasted)} of CPU.")


if __name__ == "__main__":
    main()
