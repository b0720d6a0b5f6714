"""Cutting lines into cells, whichever way they are quoted."""

import importlib.util
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from ssa_core.common import limits

SAMPLE = 300  # lines


def _private_csv() -> Any:
    """A second instance of the csv parser, so that the host program keeps its own cell limit."""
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


class Record(NamedTuple):
    line: int  # its first
    cells: list[str]
    sound: bool = True  # or its quotes made no sense, and were left as they are


def dialect_of(sample: list[str], delimiter: str) -> Dialect:
    """The usual quoting, unless another leaves fewer rows amiss or is plain to see."""

    def amiss(dialect: Dialect) -> int:
        rows = list(records(sample, dialect))
        even = max(Counter(len(row.cells) for row in rows).values(), default=0)
        return len(rows) - even + sum(not row.sound for row in rows)

    text, bar = "\n".join(sample), re.escape(delimiter)
    cell = r"(?:'(?:[^'\\]|\\.|'')*+'|[-+.\d]*+)"
    wrapped = sum(
        "'" in line and bool(re.fullmatch(f"{cell}(?:{bar}{cell})+", line)) for line in sample
    )
    quotes = "'" if wrapped > 0.9 * len(sample) else "\"'"
    choices = [
        Dialect(delimiter, quote, escaped)
        for quote in quotes
        for escaped in (False, True)
        if not escaped or f"\\{quote}" in text
    ]
    # A writer that doubles quotes would have put this line's cell in quotes. Tabs often have none.
    if delimiter != "\t" and any(0 < line.count('\\"') == line.count('"') for line in sample):
        choices.sort(key=lambda dialect: dialect != (delimiter, '"', True))
    return min(choices, key=amiss)


def records(lines: list[str], dialect: Dialect) -> Iterator[Record]:
    """Records as the csv module reads them, except that a stray quote spoils no other line."""
    delimiter, quote, escaped = dialect
    start, patience = 0, 5 * len(lines)  # reading lines again and again would take quadratic time
    plain = (line.split("\t", 9) for line in lines[:SAMPLE] if '"' not in line and "\t" in line)
    labels = {cell for cells in plain for cell in cells if cell and " " not in cell}
    # A backslash that escapes nothing is a backslash, as in a path.
    lone = re.compile(rf"(\\[\\{quote}{re.escape(delimiter)}])|\\")
    while start < len(lines):
        line = lines[start]
        record, used = Record(start + 1, line.split(delimiter, limits.TABLE_COLUMNS)), 1
        if quote in line or (escaped and "\\" in line):
            following = (
                lines[i] + "\n" for i in range(start, len(lines) if patience > 0 else start + 1)
            )
            if escaped:
                following = (lone.sub(lambda match: match[1] or "\\\\", each) for each in following)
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
                if delimiter == "\t" and _are_rows(spanned, len(cells), labels):
                    raise csv.Error
                record, used = Record(start + 1, cells), reader.line_num
            except csv.Error:
                record, patience = record._replace(sound=False), patience - reader.line_num
        yield record
        start += used


def _are_rows(spanned: list[str], width: int, labels: set[str]) -> bool:
    """Whether what looks like one quoted text is whole rows between two stray quotes.

    Many programs write tabbed files with no quoting at all.
    """
    rows = [line.split("\t") for line in spanned]
    return len(rows) > 1 and all(len(row) == width and labels.intersection(row) for row in rows)
