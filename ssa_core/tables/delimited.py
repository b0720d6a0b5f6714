"""CSV, TSV and their dialects, and plain text with one text a line."""

import re
from collections import Counter

from ssa_core.common import limits
from ssa_core.common.errors import SSAError, quoted
from ssa_core.tables.columns import is_known_name
from ssa_core.tables.grid import HEADER_WITHIN, Grid, TableFile
from ssa_core.tables.labelled_lines import read_tagged
from ssa_core.tables.quoting import SAMPLE, Dialect, Record, dialect_of, records

DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_MOST_LINES = 50 * limits.TABLE_ROWS


def read_delimited(source: TableFile, text: str, suffix: str) -> Grid:
    if declared := _DECLARED.match(text):
        text = text[declared.end() - 1 :]  # its line stays, empty, so that the others keep count
    lines = [line.lstrip("\ufeff") for line in lines_of(source, text)]
    sample = [line for line in lines[: 100 * SAMPLE] if line.strip()][:SAMPLE]
    if source.delimiter is not None:
        delimiter = _given(source.delimiter)
    elif declared and declared[1] not in "\"'\\":
        delimiter = declared[1]
    else:
        delimiter = _delimiter(sample, suffix)
        if grid := read_tagged(source, lines, sample, delimiter):
            return grid
    if delimiter is None:
        return _one_a_line(source, lines, suffix)
    grid = Grid(source, f"separated by {DELIMITERS.get(delimiter, delimiter)}", delimiter=delimiter)
    for number, cells, _ in records(lines, dialect_of(sample, delimiter)):
        grid.add(number, cells)
        if lines[number - 1].strip(" "):
            grid.keep_empty_rows()
    return grid


def lines_of(source: TableFile, text: str) -> list[str]:
    if text.count("\n") > _MOST_LINES:
        raise SSAError(
            f"{source.name} has more than {_MOST_LINES:,} lines, and the limit is "
            f"{limits.TABLE_ROWS:,} rows. Split it, or take a sample."
        )
    return text.split("\n")


def _given(delimiter: str) -> str | None:
    named = {"none": None, "tab": "\t", "\\t": "\t"}.get(delimiter.lower(), delimiter)
    if named is not None and (len(named) != 1 or named in "\"'\\\r\n \0"):
        raise SSAError(
            f"{quoted(delimiter)} cannot be the delimiter. "
            "Give one character that is no quote or space, or tab, or none for one text a line."
        )
    return named


def _one_a_line(source: TableFile, lines: list[str], suffix: str) -> Grid:
    grid = Grid(source, "one text a line")
    if suffix in (".csv", ".tsv"):  # only a spreadsheet's export has quotes around its one column
        found = records(lines, Dialect(","))
    else:
        found = (Record(number, [line]) for number, line in enumerate(lines, start=1))
    for number, cells, _ in found:
        grid.add(number, cells if len(cells) == 1 else [lines[number - 1]])
        if lines[number - 1].strip():
            grid.keep_empty_rows()
    return grid


def _delimiter(sample: list[str], suffix: str) -> str | None:
    """The delimiter that gives the most even rows, or None for lines of prose."""
    scores = {}
    for delimiter in DELIMITERS:
        rows = [row.cells for row in records(sample, Dialect(delimiter)) if any(row.cells)]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        if not widths:
            continue
        width, count = widths.most_common(1)[0]
        first = next(i for i, cells in enumerate(rows) if len(cells) == width)
        evenness = count / (len(rows) - (first if first < min(count, HEADER_WITHIN) else 0))
        # A sentence may have a column's name between its commas, but then it has spaces too.
        headers = (cells for cells in rows[:HEADER_WITHIN] if _is_header(cells))
        named = any(evenness >= 0.6 or not cells[1].startswith(" ") for cells in headers)
        even = [cells for cells in rows if len(cells) == width]
        prose = delimiter != "\t" and _is_prose(even, tabular=suffix in (".csv", ".tsv"))
        ragged = _ends_in_labels(rows)  # such as a text with commas and no quotes
        if named or (evenness >= 0.6 and not prose) or ragged:
            scores[delimiter] = (named, evenness)
    return max(scores, key=scores.__getitem__, default=None)


def _is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and any(map(is_known_name, cells)) and all(len(c) < 60 for c in cells)


def _is_prose(rows: list[list[str]], tabular: bool) -> bool:
    """Whether these are sentences that merely happen to have the same number of commas."""
    spaced = sum(cells[1].startswith((" ", '" ', "” ")) for cells in rows) > len(rows) / 2
    columns = list(zip(*rows, strict=True))
    repeats = len(rows) > 3 and any(len(set(column)) <= len(rows) / 2 for column in columns)
    terse = any(all(re.fullmatch(r"\s*[\w.+-]*\w\s*|", c) for c in column) for column in columns)
    if spaced:
        return not (terse and (repeats or tabular))
    return not (repeats or terse or tabular)


def _ends_in_labels(rows: list[list[str]]) -> bool:
    """Whether nearly every row begins or ends with one of a few words."""
    split = [cells for cells in rows if len(cells) > 1]
    if len(split) < max(6, 0.9 * len(rows)):
        return False
    ends = ({cells[end] for cells in split} for end in (0, -1))
    return any(1 < len(end) <= len(split) / 3 and " " not in "".join(end) for end in ends)
