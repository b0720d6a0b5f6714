"""Splitting lines into cells, whichever way they are quoted."""

import importlib.util
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from ssa_core.common import limits

SAMPLE_LINES = 300


def _private_csv() -> Any:
    """Load a second copy of the csv parser, so that the host keeps its own field size limit."""
    spec = importlib.util.find_spec("_csv")
    assert spec and spec.loader  # noqa: PT018
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(limits.TABLE_BYTES)
    return module


csv = _private_csv()


class Dialect(NamedTuple):
    delimiter: str
    quote: str = '"'
    escaped: bool = False  # by a backslash, and not by doubling


class CsvRecord(NamedTuple):
    line: int  # the line on which it starts
    cells: list[str]
    well_formed: bool = True  # if false, its quotes made no sense and were left as they are


def detect_dialect(sample: list[str], delimiter: str) -> Dialect:
    """Detect the quoting: the usual, unless another is evident or leaves fewer bad rows."""

    def count_bad_rows(dialect: Dialect) -> int:
        rows = list(parse_records(sample, dialect))
        even = max(Counter(len(row.cells) for row in rows).values(), default=0)
        return len(rows) - even + sum(not row.well_formed for row in rows)

    text, separator = "\n".join(sample), re.escape(delimiter)
    cell = r"(?:'(?:[^'\\]|\\.|'')*+'|[-+.\d]*+)"
    single_quoted = sum(
        "'" in line and bool(re.fullmatch(f"{cell}(?:{separator}{cell})+", line)) for line in sample
    )
    quotes = "'" if single_quoted > 0.9 * len(sample) else "\"'"
    choices = [
        Dialect(delimiter, quote, escaped)
        for quote in quotes
        for escaped in (False, True)
        if not escaped or f"\\{quote}" in text
    ]
    # A writer that doubles quotes would have put this line's cell in quotes. Tabs often have none.
    if delimiter != "\t" and any(0 < line.count('\\"') == line.count('"') for line in sample):
        choices.sort(key=lambda dialect: dialect != Dialect(delimiter, escaped=True))
    return min(choices, key=count_bad_rows)


def parse_records(lines: list[str], dialect: Dialect) -> Iterator[CsvRecord]:
    """Parse as the csv module does, except that a stray quote spoils no other line."""
    delimiter, quote, escaped = dialect
    start = 0
    reread_budget = 5 * len(lines)  # rereading lines without a limit would take quadratic time
    unquoted = (line for line in lines[:SAMPLE_LINES] if '"' not in line and "\t" in line)
    labels = {cell for line in unquoted for cell in line.split("\t", 9) if cell and " " not in cell}
    # A backslash that escapes nothing is a backslash, as in a path.
    backslash = re.compile(rf"(\\[\\{quote}{re.escape(delimiter)}])|\\")
    while start < len(lines):
        line = lines[start]
        record, used = CsvRecord(start + 1, line.split(delimiter, limits.TABLE_COLUMNS)), 1
        if quote in line or (escaped and "\\" in line):
            stop = len(lines) if reread_budget > 0 else start + 1
            following = (lines[i] + "\n" for i in range(start, stop))
            if escaped:
                following = (backslash.sub(lambda m: m[1] or "\\\\", each) for each in following)
            reader = csv.reader(
                following,
                delimiter=delimiter,
                quotechar=quote,
                escapechar="\\" if escaped else None,
                strict=True,
                skipinitialspace=True,
            )
            try:
                cells = next(reader)
                spanned = lines[start : start + reader.line_num]
                if delimiter == "\t" and _are_separate_rows(spanned, len(cells), labels):
                    raise csv.Error
                record, used = CsvRecord(start + 1, cells), reader.line_num
            except csv.Error:
                record = record._replace(well_formed=False)
                reread_budget -= reader.line_num
        yield record
        start += used


def _are_separate_rows(spanned: list[str], width: int, labels: set[str]) -> bool:
    """Detect whole rows between two stray quotes: many programs write TSV with no quoting."""
    rows = [line.split("\t") for line in spanned if line]
    return len(rows) > 1 and all(len(row) >= width and labels.intersection(row) for row in rows)
