"""CSV, TSV and their dialects, and plain text with one text a line."""

import re
from collections import Counter
from itertools import pairwise

from ssa_core.common import limits
from ssa_core.common.errors import SSAError, quoted
from ssa_core.tables.columns import is_header_name
from ssa_core.tables.grid import HEADER_SEARCH_ROWS, TOO_LARGE_REMEDY, Grid, TableFile
from ssa_core.tables.labelled_lines import read_labelled_lines
from ssa_core.tables.quoting import SAMPLE_LINES, CsvRecord, Dialect, detect_dialect, parse_records

DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_MAX_LINES = 50 * limits.TABLE_ROWS


def read_delimited(source: TableFile, text: str, suffix: str) -> Grid:
    if declared := _SEP_LINE.match(text):
        text = text[declared.end() - 1 :]  # an empty line stays, to keep the line numbers
    lines = [line.lstrip("\ufeff") for line in split_file_lines(source, text)]
    sample = [line for line in lines[: 100 * SAMPLE_LINES] if line.strip()][:SAMPLE_LINES]
    if source.delimiter is not None:
        delimiter = _parse_delimiter(source.delimiter)
    elif declared and declared[1] not in "\"'\\":
        delimiter = declared[1]
    else:
        if (delimiter := _detect_delimiter(sample, suffix)) in (None, "\t"):
            _refuse_one_token_a_line(source, lines)
        if grid := read_labelled_lines(source, lines, sample, delimiter):
            return grid
    if delimiter is None:
        return _read_plain_lines(source, lines, suffix)
    grid = Grid(source, f"separated by {DELIMITERS.get(delimiter, delimiter)}", delimiter=delimiter)
    for number, cells, _ in parse_records(lines, detect_dialect(sample, delimiter)):
        grid.add(number, cells)
        if lines[number - 1].strip(" "):
            grid.keep_empty_rows()
    return grid


def split_file_lines(source: TableFile, text: str) -> list[str]:
    if text.count("\n") > _MAX_LINES:
        raise SSAError(
            f"{source.name} has more than {_MAX_LINES:,} lines, and the limit is "
            f"{limits.TABLE_ROWS:,} rows. {TOO_LARGE_REMEDY}"
        )
    return text.split("\n")


def _refuse_one_token_a_line(source: TableFile, lines: list[str]) -> None:
    """Detect CoNLL's layout: blocks of lines, each with a word and the same number of tags."""
    top = [line.split(None, 20) for line in lines[:2_000] if not line.startswith("# ")]
    cells = [
        cell.strip() for line in lines[:2_000] if "\t" in line for cell in line.split("\t", 20)
    ]
    if sum(" " in cell for cell in cells) > len(cells) / 50:  # these are whole texts
        return
    gaps = sum(bool(line and not before) for before, line in pairwise(top))
    counts = Counter(map(len, filter(None, top)))
    for width, count in counts.most_common(1):
        distinct = [len(set(c)) for c in zip(*(t for t in top if len(t) == width), strict=True)]
        are_tags = distinct[-1] < min(max(distinct[:2]), count / 3)
        if are_tags and 2 <= gaps <= count / 3 and count >= 0.75 * counts.total():
            raise SSAError(
                f"{source.name} has one token a line, as CoNLL files do, and a table needs a whole "
                "text in each row. Join each text's tokens, or give the delimiter to read lines."
            )


def _parse_delimiter(delimiter: str) -> str | None:
    character = {"none": None, "tab": "\t", "\\t": "\t"}.get(delimiter.lower(), delimiter)
    if character is not None and (len(character) != 1 or character in "\"'\\\r\n \0"):
        raise SSAError(
            f"{quoted(delimiter)} cannot be the delimiter. "
            "Give one character that is no quote or space, or tab, or none for one text a line."
        )
    return character


def _read_plain_lines(source: TableFile, lines: list[str], suffix: str) -> Grid:
    grid = Grid(source, "one text a line")
    if suffix in (".csv", ".tsv"):  # only a spreadsheet's export has quotes around its one column
        found = parse_records(lines, Dialect(","))
    else:
        found = (CsvRecord(number, [line]) for number, line in enumerate(lines, start=1))
    for number, cells, _ in found:
        grid.add(number, cells if len(cells) == 1 else [lines[number - 1]])
        if lines[number - 1].strip():
            grid.keep_empty_rows()
    return grid


def _detect_delimiter(sample: list[str], suffix: str) -> str | None:
    """Detect the delimiter that gives the most even rows, or return None for lines of prose."""
    scores = {}
    for delimiter in DELIMITERS:
        rows = [row.cells for row in parse_records(sample, Dialect(delimiter)) if any(row.cells)]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        if not widths:
            continue
        width, count = widths.most_common(1)[0]
        first = next(i for i, cells in enumerate(rows) if len(cells) == width)
        title_rows = first if first < min(count, HEADER_SEARCH_ROWS) else 0
        evenness = count / (len(rows) - title_rows)
        # A sentence may have a column's name between its commas, but then it has spaces too.
        headers = (cells for cells in rows[:HEADER_SEARCH_ROWS] if _is_header(cells))
        has_header = any(evenness >= 0.6 or not cells[1].startswith(" ") for cells in headers)
        even = [cells for cells in rows if len(cells) == width]
        prose = delimiter != "\t" and _is_prose(even, tabular=suffix in (".csv", ".tsv"))
        ragged = _has_label_at_edge(rows)  # such as a text with commas and no quotes
        if has_header or (evenness >= 0.6 and not prose) or ragged:
            scores[delimiter] = (has_header, evenness)
    return max(scores, key=scores.__getitem__, default=None)


def _is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and any(map(is_header_name, cells)) and all(len(c) < 60 for c in cells)


def _is_prose(rows: list[list[str]], tabular: bool) -> bool:
    """Tell whether these are sentences that happen to have the same number of commas."""
    spaced = sum(cells[1].startswith((" ", '" ', "” ")) for cells in rows) > len(rows) / 2
    columns = list(zip(*rows, strict=True))
    repeats = len(rows) > 3 and any(len(set(column)) <= len(rows) / 2 for column in columns)
    one_word = any(all(re.fullmatch(r"\s*[\w.+-]*\w\s*|", c) for c in column) for column in columns)
    if spaced:
        return not (one_word and (repeats or tabular))
    return not (repeats or one_word or tabular)


def _has_label_at_edge(rows: list[list[str]]) -> bool:
    """Tell whether nearly every row begins or ends with one of a few words."""
    split = [cells for cells in rows if len(cells) > 1]
    if len(split) < max(6, 0.9 * len(rows)):
        return False
    ends = ({cells[end] for cells in split} for end in (0, -1))
    return any(1 < len(end) <= len(split) / 3 and " " not in "".join(end) for end in ends)
