"""CSV, TSV and their dialects, and plain text with one text a line."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

from ssa_core import limits
from ssa_core.errors import SSAError, quoted
from ssa_core.tables.columns import is_known_name
from ssa_core.tables.grid import HEADER_WITHIN, Grid, Source
from ssa_core.tables.tagged import read_tagged

DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_HAS_ITS_QUOTES = re.compile(r"""'.*'$|".*\\"|.*\\['"]""")
_SAMPLE = 300  # lines
_MOST_LINES = 50 * limits.TABLE_ROWS

csv.field_size_limit(limits.TABLE_BYTES)

_Record = tuple[int, list[str]]  # the number of its first line, and its cells


def read_delimited(source: Source, text: str, suffix: str) -> Grid:
    if declared := _DECLARED.match(text):
        text = text[declared.end() - 1 :]  # its line stays, empty, so that the others keep count
    lines = [line.lstrip("\ufeff") for line in lines_of(source, text)]
    sample = [line for line in lines[: 100 * _SAMPLE] if line.strip()][:_SAMPLE]
    if source.delimiter is not None:
        delimiter = _given(source.delimiter)
    elif declared and declared[1] != '"':
        delimiter = declared[1]
    else:
        delimiter = _delimiter(sample, suffix)
        if grid := read_tagged(source, lines, sample, delimiter):
            return grid
    if delimiter is None:
        return _one_a_line(source, lines, suffix)
    grid = Grid(source, f"separated by {DELIMITERS.get(delimiter, delimiter)}")
    quote, escaped = _quoting(sample, delimiter)
    for number, cells in _records(_unescaped(lines, quote) if escaped else lines, delimiter, quote):
        grid.add(number, cells)
        if lines[number - 1].strip(" "):
            grid.keep_empty_rows()
    return grid


def lines_of(source: Source, text: str) -> list[str]:
    if text.count("\n") > _MOST_LINES:
        raise SSAError(
            f"{source.name} has more than {_MOST_LINES:,} lines, and the limit is "
            f"{limits.TABLE_ROWS:,} rows. Split it, or take a sample."
        )
    return text.split("\n")


def _given(delimiter: str) -> str | None:
    named = {"none": None, "tab": "\t", "\\t": "\t"}.get(delimiter.lower(), delimiter)
    if named is not None and (len(named) != 1 or named in "\"'\r\n \0"):
        raise SSAError(
            f"{quoted(delimiter)} cannot be the delimiter. "
            "Give one character that is no quote or space, or tab, or none for one text a line."
        )
    return named


def _one_a_line(source: Source, lines: list[str], suffix: str) -> Grid:
    grid = Grid(source, "one text a line")
    # Only a spreadsheet's export has quotes around its one column.
    records = _records(lines, ",") if suffix in (".csv", ".tsv") else _unquoted(lines, "\n")
    for number, cells in records:
        grid.add(number, cells if len(cells) == 1 else [lines[number - 1]])
        if lines[number - 1].strip():
            grid.keep_empty_rows()
    return grid


def _quoting(sample: list[str], delimiter: str) -> tuple[str, bool]:
    """The quote, and whether a backslash escapes it: whichever leaves the fewest rows amiss."""

    def amiss(quoting: tuple[str, bool]) -> int:
        quote, escaped = quoting
        lines = _unescaped(sample, quote) if escaped else sample
        rows = [cells for _, cells in _records(lines, delimiter, quote)]
        ((_, even),) = Counter(map(len, rows)).most_common(1) or [(0, 0)]
        left_over = sum(any(map(_HAS_ITS_QUOTES.match, cells)) for cells in rows)
        return len(rows) - even + left_over

    usual, text = ('"', False), "\n".join(sample)
    others = [(q, e) for q in "\"'" for e in (False, True) if ("\\" + q if e else q) in text]
    best = min([usual, *others], key=amiss)
    # One text in single quotes is a quotation. It takes a delimiter inside, or every row.
    if best[0] == "'" and amiss(usual) - amiss(best) < 0.9 * len(sample):
        widths = [{len(c) for _, c in _records(sample, delimiter, q)} for q in "\"'"]
        return best if len(widths[1]) < len(widths[0]) or best[1] else usual
    return best


def _unescaped(lines: list[str], quote: str) -> list[str]:
    """With each escaped quote doubled, as the csv module expects. Other backslashes stay."""
    escape = re.compile(rf"\\([\\{quote}])")
    return [escape.sub(lambda m: 2 * quote if m[1] == quote else "\\", line) for line in lines]


def _delimiter(sample: list[str], suffix: str) -> str | None:
    """The delimiter that gives the most even rows, or None for lines of prose."""
    scores = {}
    for delimiter in DELIMITERS:
        rows = [cells for _, cells in _records(sample, delimiter) if any(cells)]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        if not widths:
            continue
        width, count = widths.most_common(1)[0]
        first = next(i for i, cells in enumerate(rows) if len(cells) == width)
        evenness = count / (len(rows) - (first if first < min(count, HEADER_WITHIN) else 0))
        named = any(_is_header(cells) for cells in rows[:HEADER_WITHIN])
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
    spaced = sum(cells[1].startswith(" ") for cells in rows) > len(rows) / 2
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


def _unquoted(lines: list[str], delimiter: str) -> Iterator[_Record]:
    for number, line in enumerate(lines, start=1):
        yield number, line.split(delimiter, limits.TABLE_COLUMNS)


def _records(lines: list[str], delimiter: str, quote: str = '"') -> Iterator[_Record]:
    """Records as the csv module reads them, except that a stray quote spoils no other line."""
    start, patience = 0, 5 * len(lines)  # reading lines again and again would take quadratic time
    plain = (line.split("\t", 9) for line in lines[:_SAMPLE] if '"' not in line and "\t" in line)
    labels = {cell for cells in plain for cell in cells if cell and " " not in cell}
    while start < len(lines):
        line = lines[start]
        cells, used = line.split(delimiter, limits.TABLE_COLUMNS), 1
        if quote in line:
            following = (
                lines[i] + "\n" for i in range(start, len(lines) if patience > 0 else start + 1)
            )
            reader = csv.reader(
                following, delimiter=delimiter, quotechar=quote, strict=True, skipinitialspace=True
            )
            try:
                parsed = next(reader)
                spanned = lines[start : start + reader.line_num]
                if delimiter == "\t" and _are_rows(spanned, len(parsed), labels):
                    raise csv.Error
                cells, used = parsed, reader.line_num
            except csv.Error:
                patience -= reader.line_num
        yield start + 1, cells
        start += used


def _are_rows(spanned: list[str], width: int, labels: set[str]) -> bool:
    """Whether what looks like one quoted text is whole rows between two stray quotes.

    Many programs write tabbed files with no quoting at all.
    """
    rows = [line.split("\t") for line in spanned]
    return len(rows) > 1 and all(len(row) == width and labels.intersection(row) for row in rows)
