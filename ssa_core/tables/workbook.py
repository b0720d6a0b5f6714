"""Workbooks: xlsx, xlsb, xls and ods. Call this through `run_isolated`."""

import io
from contextlib import suppress
from typing import Any

from ssa_core.tables.grid import Grid, RowUnit, TableFile
from ssa_core.tables.sheet_choice import choose_part, note_chosen_part

_FORMULA_SEARCH_ROWS = 2_000


def read_workbook(source: TableFile, content: bytes, kind: str) -> Grid:
    from python_calamine import SheetVisibleEnum, load_workbook

    book = load_workbook(io.BytesIO(content))
    sizes = {
        sheet.name: 1
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible or sheet.name == source.sheet
    }
    names = list(sizes) if source.sheet is None else [choose_part(source, sizes, "sheet")]
    chosen, longest = names[0], Grid(source, kind, unit=RowUnit.ROW)
    for name in names:
        grid = _read_sheet(
            Grid(source, kind, RowUnit.ROW, typed=True), book.get_sheet_by_name(name)
        )
        sizes[name] = len(grid.rows)
        if len(grid.rows) > len(longest.rows):
            chosen, longest = name, grid
    if kind == "xlsx" and any(None in row.values for row in longest.rows[:_FORMULA_SEARCH_ROWS]):
        with suppress(Exception):  # as for Strict Open XML, in which Excel stores every value
            longest.uncomputed = _find_uncomputed(content, chosen)
    return note_chosen_part(longest, chosen, sizes, "sheet")


def _read_sheet(grid: Grid, sheet: Any) -> Grid:
    if sheet.start is None:  # it is empty
        return grid
    grid.require_within_limits(sheet.end[1] + 1)
    merges = sorted(sheet.merged_cell_ranges or [], reverse=True)
    merged: dict[int, tuple[int, object]] = {}  # by column: the last row, and the value
    for index, values in enumerate(sheet.to_python(), start=sheet.start[0]):
        row = [None] * sheet.start[1] + list(map(_as_stored, values))
        while merges and merges[-1][0][0] <= index:
            (_, column), (last_row, _) = merges.pop()
            if column < len(row):
                merged[column] = last_row, row[column]
        if any(value is not None for value in row):
            for column, (last_row, value) in merged.items():
                row[column] = value if index <= last_row else row[column]
        grid.add(index + 1, ("" if value is None else str(value) for value in row), values=row)
    return grid


def _as_stored(value: object) -> object:
    """Undo calamine's conventions: an empty cell is an empty string, and every number a float."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e18:
        return int(value)
    return None if value == "" else value


def _find_uncomputed(content: bytes, name: str) -> dict[int, int]:
    """Find the first row of each column with a valueless formula. Calamine shows no formulas."""
    from openpyxl import load_workbook

    books = (load_workbook(io.BytesIO(content), True, data_only=only) for only in (False, True))
    formulas, values = (book[name].iter_rows(max_row=_FORMULA_SEARCH_ROWS) for book in books)
    found: dict[int, int] = {}
    for line, rows in enumerate(zip(formulas, values, strict=True), start=1):
        for column, (formula, stored) in enumerate(zip(*rows, strict=True)):
            if formula.data_type == "f" and stored.value is None and stored.data_type != "str":
                found.setdefault(column, line)
    return found
