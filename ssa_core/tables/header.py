"""Finding a table's header, and how wide its rows are meant to be."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ssa_core.tables.columns import (
    NUMBER,
    SAMPLE_ROWS,
    is_header_name,
    is_index_name,
    is_label_name,
    name_key,
    sample_columns,
)
from ssa_core.tables.grid import HEADER_SEARCH_ROWS, Grid, Row, RowUnit, Skipped

_QUALTRICS_IDS = ('{"ImportId"', "{'ImportId'")  # the third line of a Qualtrics export


def extract_header(grid: Grid, hints: Sequence[str] = ()) -> tuple[list[str], int]:
    """Remove the header, and anything above it, from the grid's rows.

    Returns the columns' names, and how many of them a row is expected to fill.
    """
    widths = Counter(row.filled for row in grid.rows[:SAMPLE_ROWS])
    width = max(widths, key=lambda w: (widths[w] * (1 if w > 1 else 0.2), w), default=0)
    padded_widths = Counter(row.width for row in grid.rows[:SAMPLE_ROWS]).most_common(1)
    padded_width = padded_widths[0][0] if padded_widths else 0  # including empty cells at the end
    if grid.header is None and (index := _find_header_row(grid, width, hints)) is not None:
        padded_width = grid.rows[index].width
        _take_header(grid, index)
    grid.require_within_limits()
    header = grid.header or []
    if grid.unit == RowUnit.ROW:  # in a sheet, an extra cell cannot come from a stray delimiter
        width = max((row.filled for row in grid.rows), default=0)
    elif _count_names(header) > 1 or (header and widths[width] < 0.9 * widths.total()):
        width = len(header)
    usual_width = max(width, len(header))
    width = max([usual_width, *(row.filled for row in grid.rows if row.width <= padded_width)])
    names = [*header, *[""] * (width - len(header))]
    names = [name or f"column {i}" for i, name in enumerate(names, start=1)]
    names = [f"{name} ({i + 1})" if name in names[:i] else name for i, name in enumerate(names)]
    return names, usual_width


def _take_header(grid: Grid, index: int) -> None:
    grid.above_header = [Skipped(row.line, "above the header") for row in grid.rows[:index]]
    header, *grid.rows = grid.rows[index:]
    grid.header, grid.header_values = header.cells, header.values
    while len(grid.rows) > 1 and _continues_header(grid.rows, grid.header):
        grid.skipped.append(Skipped(grid.rows.pop(0).line, "part of the header"))
    if grid.unit == RowUnit.LINE and _has_unnamed_index(header, grid.rows):
        grid.header, grid.header_values = ["", *header.cells], ["", *header.values]


def _find_header_row(grid: Grid, width: int, hints: Sequence[str]) -> int | None:
    rows = grid.rows
    top = [row.cells for row in rows[:HEADER_SEARCH_ROWS]]
    if _has_qualtrics_ids(rows[2:3]):
        return 0
    wanted = {name_key(hint) for hint in hints if not hint.isdigit()}
    full = [i for i, cells in enumerate(top) if sum(map(bool, cells)) >= min(width, 2)]
    named = [
        i for i in full if any(is_header_name(c) or name_key(c) in wanted for c in top[i] if c)
    ]
    if width == 1:
        if not named or named[0] > 2 or len(rows) == 1:
            return None
        # A name under a line of text is a text too, unless a gap makes that line a title.
        after_gap = grid.unit == RowUnit.ROW or rows[named[0]].line in grid.empty_before
        return named[0] if named[0] == 0 or after_gap else None
    # A title may have a column's name in it too, so the row with most of them goes first.
    for at in sorted(named, key=lambda i: -_count_names(top[i])):
        if at == full[0] or _count_names(top[at]) > 1 or _looks_like_header(rows[at:], width):
            return at
    candidates = takewhile(lambda at: _looks_like_header(rows[at:], width), full[:3])
    return max(candidates, default=None)


def _count_names(cells: list[str]) -> int:
    return sum(is_header_name(cell) or is_label_name(cell) for cell in cells)


def _looks_like_header(rows: list[Row], width: int) -> bool:
    """Tell whether the first row names the others: it stands over numbers, or other labels."""
    cells = rows[0].cells
    if not any(len(c.split()) > 4 or len(c) > 40 or c.endswith(tuple(".!。！")) for c in cells):
        return next(_outlier_cells(rows, width), None) is not None
    # A form's questions are as long as texts, so a long row needs more evidence to be a header.
    outliers = list(_outlier_cells(rows, width))
    return len(outliers) > 1 or any(len(c.split()) > 3 or c.endswith(("?", "？")) for c in outliers)


def _outlier_cells(rows: list[Row], width: int) -> Iterator[str]:
    """Yield the first row's cells that are words over numbers, or labels that never recur."""
    cells = rows[0].cells
    for i, below in sample_columns([""] * min(width, len(cells)), rows[1:]).items():
        if not cells[i] or len(below.values) < 3:
            continue
        if below.numeric:
            if not NUMBER.fullmatch(cells[i]):
                yield cells[i]
        elif below.categorical and cells[i].casefold() not in map(str.casefold, below.values):
            others = (row.cells[i].casefold() for row in rows[1:] if i < row.filled)
            if cells[i].casefold() not in others:
                yield cells[i]


def _has_qualtrics_ids(rows: list[Row]) -> bool:
    return any(all(cell.startswith(_QUALTRICS_IDS) for cell in row.cells) for row in rows)


def _continues_header(rows: list[Row], header: list[str]) -> bool:
    """Tell whether the first row continues the header, with a name spelt out or a merged cell."""
    if _has_qualtrics_ids(rows[:2]):
        return True
    cells = rows[0].cells
    repeats = any(a and name_key(a) == name_key(b) for a, b in zip(cells, header, strict=False))
    return repeats and cells != header and _looks_like_header(rows, len(header))


def _has_unnamed_index(header: Row, rows: list[Row]) -> bool:
    """Detect R's layout, in which each row starts with a name that has no header."""
    sample = rows[:SAMPLE_ROWS]
    if not sample or is_index_name(header.cells[0]):
        return False
    one_wider = all(row.width == header.width + 1 for row in sample)
    if not (one_wider and any(row.filled == row.width for row in sample)):
        return False
    names = {row.cells[0] for row in sample}
    plain = all(len(name) < 40 and " " not in name and name.isascii() for name in names)
    return plain and len(names) == len(sample)
