"""Finding a table's header, and how wide its rows are meant to be."""

from collections import Counter
from collections.abc import Sequence, Set

from ssa_core.tables.columns import (
    NUMBER,
    SAMPLE_ROWS,
    Column,
    is_header_name,
    is_index_name,
    is_label_name,
    name_key,
    sample_columns,
)
from ssa_core.tables.grid import HEADER_SEARCH_ROWS, Grid, Row, RowUnit, Skipped

_QUALTRICS_IDS = ('{"ImportId"', "{'ImportId'")  # the third line of a Qualtrics export


def extract_header(grid: Grid, hints: Sequence[str]) -> tuple[list[str], int]:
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
    if grid.unit == RowUnit.LINE and _has_unnamed_index(header, grid.rows[:SAMPLE_ROWS]):
        grid.header, grid.header_values = ["", *header.cells], ["", *header.values]


def _find_header_row(grid: Grid, width: int, hints: Sequence[str]) -> int | None:
    """The first full row is the header, unless it is plainly data or plainly a title."""
    rows, wanted = grid.rows, {name_key(hint) for hint in hints if not hint.isdigit()} - {""}
    top = [row.cells for row in rows[:HEADER_SEARCH_ROWS]]
    names = [_count_names(cells, wanted) for cells in top]
    # A title that is merged across the table may be repeated in each cell.
    full = [i for i, cells in enumerate(top) if len(set(cells) - {""}) > 1]
    if width == 1 or not full:  # a list of texts, unless it starts with a column's name
        starts = (i for i, row in enumerate(top[:3]) if _has_text_name(row, wanted) and top[1:])
        at = next(starts, None)
        # A name under a line of text is a text too, unless a gap makes that line a title.
        is_text = at and grid.unit != RowUnit.ROW and rows[at].line not in grid.empty_before
        return None if is_text else at
    first = full[0]
    if _has_qualtrics_ids(rows[2:3]):
        return 0
    for at in sorted(full, key=lambda i: (-names[i], -min(len(top[i]), width))):
        if names[at] > 1 or (names[at] and sum(_votes(rows[at:])) >= (0 if at == first else 1)):
            return at
    for at in full[1:]:
        votes, is_wider = _votes(rows[at:]), len(top[first]) < width <= len(top[at])
        if sum(votes) > 0 and (is_wider or (min(votes) > 0 and "?" not in "".join(top[first]))):
            return at
        if len(top[at]) >= width:
            break
    return first if sum(_votes(rows[first:])) >= 0 else None


def _votes(rows: list[Row]) -> list[float]:
    """Weigh whether each cell of the first row names its column, or (if negative) belongs in it."""
    cells = rows[0].cells
    repeated = rows[0].packed if _count_names(cells) else None  # as where files were joined
    others = [row for row in rows[1:] if row.packed != repeated]
    return [
        _vote(cells[i], below) for i, below in sample_columns(cells, others).items() if cells[i]
    ]


def _vote(cell: str, below: Column) -> float:
    counts = Counter(map(str.casefold, below.values))
    if below.numeric:
        return -2 if NUMBER.fullmatch(cell) else 3
    if cell.casefold() in counts:
        return -3
    if below.categorical and min(counts.values()) > 1:  # the only label that does not recur
        return 3 if len(below.values) >= 20 else 1
    if cell.endswith(tuple(".!。！")):
        return -2
    if len(cell.split()) > 3:
        return 1 if cell.endswith(("?", ":")) and not below.values[0].endswith("?") else -1
    return 0.5 if len(cell.encode()) < below.mean_length / 2 else 0


def _has_text_name(cells: list[str], wanted: Set[str]) -> bool:
    return any(is_header_name(cell) or name_key(cell[:300]) in wanted for cell in cells)


def _count_names(cells: list[str], wanted: Set[str] = frozenset()) -> int:
    return sum(_has_text_name([cell], wanted) or is_label_name(cell) for cell in cells)


def _has_qualtrics_ids(rows: list[Row]) -> bool:
    return any(all(cell.startswith(_QUALTRICS_IDS) for cell in row.cells) for row in rows)


def _continues_header(rows: list[Row], header: list[str]) -> bool:
    """Tell whether the first row continues the header, with a name spelt out or a merged cell."""
    cells = rows[0].cells
    repeats = any(a and name_key(a) == name_key(b) for a, b in zip(cells, header, strict=False))
    return _has_qualtrics_ids(rows[:2]) or (repeats and cells != header and sum(_votes(rows)) > 0)


def _has_unnamed_index(header: Row, rows: list[Row]) -> bool:
    """Detect R's layout, in which each row starts with a name that has no header."""
    one_wider = all(row.width == header.width + 1 for row in rows)
    if not (one_wider and any(row.filled == row.width for row in rows)):
        return False
    names = {row.cells[0] for row in rows}
    plain = all(len(name) < 40 and " " not in name and name.isascii() for name in names)
    return plain and len(names) == len(rows) and not is_index_name(header.cells[0])
