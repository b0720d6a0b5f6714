"""A row of the benchmark's table, and what the benchmarks share."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

import psutil


class Measurement(NamedTuple):
    work: str
    ours: str
    baseline: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None


def at_most(work: str, ours: float, baseline: float, times: float) -> Measurement:
    ratio = ours / baseline
    return Measurement(
        work, duration(ours), duration(baseline), f"{ratio:.2f}×", f"≤ {times:g}×", ratio <= times
    )


def faster(work: str, ours: float, baseline: float, times: float | None = None) -> Measurement:
    ratio = baseline / ours
    shown = duration(ours), duration(baseline), f"{ratio:.1f}× faster"
    return (
        Measurement(work, *shown, f"≥ {times:g}×", ratio >= times)
        if times
        else Measurement(work, *shown)
    )


def under(work: str, value: float, unit: str, limit: float) -> Measurement:
    return Measurement(
        work, f"{value:.3g} {unit}", target=f"≤ {limit:.3g} {unit}", met=value <= limit
    )


def timed(work: Callable[[], object], repeats: int = 1) -> float:
    """The median of some runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def interleaved_medians(*works: Callable[[], object]) -> list[float]:
    """The median of three runs of each. They take turns, so that a slow minute falls on all."""
    rounds = [[timed(work) for work in works] for _ in range(3)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def gigabytes(pid: int) -> float:
    return psutil.Process(pid).memory_info().rss / 1e9


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"
