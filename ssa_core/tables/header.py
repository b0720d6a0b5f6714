"""Finding a table's header, and how wide its rows are meant to be."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ssa_core.tables.columns import (
    NUMBER,
    SAMPLE,
    columns_of,
    is_index_name,
    is_known_name,
    is_label_name,
    plain_name,
)
from ssa_core.tables.grid import ABOVE_HEADER, HEADER_WITHIN, Grid, Row, Skipped

IN_HEADER = "part of the header"
_IMPORT_IDS = ('{"ImportId"', "{'ImportId'")  # the third line of a Qualtrics export


def settle_header(grid: Grid, hints: Sequence[str] = ()) -> tuple[list[str], int]:
    """Move the header and what is above it out of the rows.

    Gives the columns' names, and how many of them a row is expected to fill.
    """
    widths = Counter(row.filled for row in grid.rows[:SAMPLE])
    width = max(widths, key=lambda w: (widths[w] * (1 if w > 1 else 0.2), w), default=0)
    written = Counter(row.width for row in grid.rows[:SAMPLE]).most_common(1)
    room = written[0][0] if written else 0  # with the empty cells that end most rows
    if grid.header is None and (at := _header_row(grid, width, hints)) is not None:
        room = grid.rows[at].width
        _take_header(grid, at)
    grid.require_within_limits()
    header = grid.header or []
    if grid.unit == "row":  # in a sheet, a cell beyond the header is no sign of a stray delimiter
        width = max((row.filled for row in grid.rows), default=0)
    elif _names_in(header) > 1 or (header and widths[width] < 0.9 * widths.total()):
        width = len(header)
    usual = max(width, len(header))
    width = max([usual, *(row.filled for row in grid.rows if row.width <= room)])
    names = [*header, *[""] * (width - len(header))]
    names = [name or f"column {i}" for i, name in enumerate(names, start=1)]
    names = [f"{name} ({i + 1})" if name in names[:i] else name for i, name in enumerate(names)]
    return names, usual


def _take_header(grid: Grid, at: int) -> None:
    grid.skipped += [Skipped(row.line, ABOVE_HEADER) for row in grid.rows[:at]]
    header, *grid.rows = grid.rows[at:]
    grid.header, grid.header_values = header.cells, header.values
    while grid.rows[1:] and (_has_import_ids(grid.rows[:2]) or _repeats(grid.rows, grid.header)):
        grid.skipped.append(Skipped(grid.rows.pop(0).line, IN_HEADER))
    if grid.unit == "line" and _lacks_row_names(header, grid.rows):
        grid.header, grid.header_values = ["", *header.cells], ["", *header.values]


def _header_row(grid: Grid, width: int, hints: Sequence[str]) -> int | None:
    rows = grid.rows
    top = [row.cells for row in rows[:HEADER_WITHIN]]
    if _has_import_ids(rows[2:3]):
        return 0
    wanted = {plain_name(hint) for hint in hints if not hint.isdigit()}
    full = [i for i, cells in enumerate(top) if sum(map(bool, cells)) >= min(width, 2)]
    named = [
        i for i in full if any(is_known_name(c) or plain_name(c) in wanted for c in top[i] if c)
    ]
    if width == 1:
        if not named or named[0] > 2 or len(rows) == 1:
            return None
        # Under a line of text it is a text too, unless a gap makes that line a title.
        apart = grid.unit == "row" or rows[named[0]].line in grid.empty_before
        return named[0] if named[0] == 0 or apart else None
    # A title may have a column's name in it too, so the row with most of them goes first.
    for index in sorted(named, key=lambda i: -_names_in(top[i])):
        if index == full[0] or _names_in(top[index]) > 1 or _is_unlike(rows[index:], width):
            return index
    unlike = takewhile(lambda index: _is_unlike(rows[index:], width), full[:3])
    return max(unlike, default=None)


def _names_in(cells: list[str]) -> int:
    return sum(is_known_name(cell) or is_label_name(cell) for cell in cells)


def _is_unlike(rows: list[Row], width: int) -> bool:
    """Whether the first row names the others: it stands over numbers, or over other labels."""
    cells = rows[0].cells
    if not any(len(c.split()) > 4 or len(c) > 40 or c.endswith(tuple(".!。！")) for c in cells):
        return next(_misfits(rows, width), None) is not None
    # A form's questions are as long as texts, so what stands over a label must be no label.
    misfits = list(_misfits(rows, width))
    return len(misfits) > 1 or any(len(c.split()) > 3 or c.endswith(("?", "？")) for c in misfits)


def _misfits(rows: list[Row], width: int) -> Iterator[str]:
    """The cells of the first row that are words over numbers, or a label that never recurs."""
    cells = rows[0].cells
    for i, below in columns_of([""] * min(width, len(cells)), rows[1:]).items():
        if not cells[i] or len(below.values) < 3:
            continue
        if below.numeric:
            if not NUMBER.fullmatch(cells[i]):
                yield cells[i]
        elif below.categorical and cells[i].casefold() not in map(str.casefold, below.values):
            others = (row.cells[i].casefold() for row in rows[1:] if i < row.filled)
            if cells[i].casefold() not in others:
                yield cells[i]


def _has_import_ids(rows: list[Row]) -> bool:
    return any(all(cell.startswith(_IMPORT_IDS) for cell in row.cells) for row in rows)


def _repeats(rows: list[Row], header: list[str]) -> bool:
    """Whether the first row goes on with a header: a name spelt out, or merged over two rows."""
    cells = rows[0].cells
    again = any(a and plain_name(a) == plain_name(b) for a, b in zip(cells, header, strict=False))
    return again and cells != header and _is_unlike(rows, len(header))


def _lacks_row_names(header: Row, rows: list[Row]) -> bool:
    """R writes a name before each row, and none above them."""
    sample = rows[:SAMPLE]
    if not sample or is_index_name(header.cells[0]):
        return False
    one_wider = all(row.width == header.width + 1 for row in sample)
    if not (one_wider and any(row.filled == row.width for row in sample)):
        return False
    names = {row.cells[0] for row in sample}
    plain = all(len(name) < 40 and " " not in name and name.isascii() for name in names)
    return plain and len(names) == len(sample)
