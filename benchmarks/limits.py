"""Refusing what is past a limit under a cap on memory, and the cost of what is below one."""

import gzip
import os
import resource
import tracemalloc
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import openpyxl
import psutil

import ssa_core
from benchmarks.measurements import Measurement, timed, under
from ssa_core import Model, SSAError
from ssa_core.common import limits
from ssa_core.results.exports import export
from ssa_core.store import registry
from ssa_core.tables.table import read_table
from ssa_core.text.line_splitting import split_lines

SPARE_MEMORY = 400_000_000  # bytes of address space beyond what is in use


def rows() -> Iterator[Measurement]:
    model = ssa_core.load("sentiment", "cpu")
    model.analyze("Loaded, then.")
    with TemporaryDirectory() as name:
        folder = Path(name)
        slowest = max(_refusal(work) for work in _too_much(model, folder))
        yield under("The slowest of ten refusals, with 0.4 GB to spare", slowest, "s", 2)
        units = {"words": "quite good ", "punctuation marks": "!?", "emoji": "😡👍🏽"}
        for kind, unit in units.items():
            works = (partial(_to_html, model, unit * n) for n in (250, 2500))
            yield _growth(f"Ten times the {kind}", *works)
        for n in (20_000, 200_000):
            (folder / f"{n}.csv").write_text(
                "text,label\n" + '"Good, I think",a\nBad,b\n' * (n // 2)
            )
        yield _growth(
            "Ten times the rows",
            *(partial(read_table, folder / f"{n}.csv") for n in (20_000, 200_000)),
        )


def _to_html(model: Model, text: str) -> None:
    export(model.analyze(text), ".html")


def _too_much(model: Model, folder: Path) -> list[Callable[[], object]]:
    with (
        gzip.open(folder / "a.csv.gz", "wb", 1) as packed,
        zipfile.ZipFile(folder / "a.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
        book.open("xl/sharedStrings.xml", "w") as member,
    ):
        for _ in range(100):  # a gigabyte each
            packed.write(block := b"a" * 10_000_000)
            member.write(block)
    sparse = openpyxl.Workbook()  # calamine would allocate every cell between these two
    sparse.worksheets[0]["A1"] = sparse.worksheets[0]["ALL90000"] = "a"
    sparse.save(folder / "stray.xlsx")
    (folder / "rows.csv").write_text("text,label\n" + "a,b\n" * 5 * limits.TABLE_ROWS)
    for name in ("large.csv", "large.safetensors"):
        (folder / name).touch()
        os.truncate(folder / name, 10**10)
    whole = registry.path_of("sentiment").read_bytes()
    claims = whole.replace(
        b'\\"u\\": 96, \\"d_a\\": 100, \\"r\\": 8', b'\\"u\\":4096,\\"d_a\\": 100,\\"r\\": 64'
    )
    (folder / "claims.safetensors").write_bytes(claims)
    return [
        partial(model.analyze, "a" * 10**7),
        partial(model.analyze, "😡" * limits.TEXT_CHARACTERS),
        partial(split_lines, "a\n" * 10**6),
        *(
            partial(read_table, folder / name)
            for name in ("a.csv.gz", "a.xlsx", "stray.xlsx", "rows.csv", "large.csv")
        ),
        *(partial(ssa_core.load, folder / f"{name}.safetensors") for name in ("large", "claims")),
    ]


def _refusal(work: Callable[[], object]) -> float:
    def refused() -> None:
        try:
            work()
        except SSAError:
            return
        raise AssertionError(f"{work!r:.200} was accepted")

    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(
        resource.RLIMIT_AS, (psutil.Process().memory_info().vms + SPARE_MEMORY, hard)
    )
    try:
        return timed(refused)
    finally:
        resource.setrlimit(resource.RLIMIT_AS, (soft, hard))


def _growth(work: str, small: Callable[[], object], large: Callable[[], object]) -> Measurement:
    """Memory is what Python and NumPy allocate; torch's own is not traced."""
    slower, peaks = timed(large, 5) / timed(small, 5), []
    for each in (small, large):
        tracemalloc.start()
        each()
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    larger = peaks[1] / peaks[0]
    ours = f"{slower:.1f}× the time, {larger:.1f}× the memory"
    return Measurement(work, ours, target="about 10×", met=max(slower, larger) <= 15)
