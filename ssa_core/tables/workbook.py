"""Excel's xlsx."""

import io
import re
import warnings
from collections import defaultdict
from typing import Any

from ssa_core.common.errors import SSAError
from ssa_core.tables.grid import Grid, RowUnit, TableFile
from ssa_core.tables.sheet_choice import choose_part, note_chosen_part

_LAST_ROW = 2**20
# When it streams a sheet, openpyxl reports neither merged cells nor formulas without a value.
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]{1,3})(\d+):[A-Z]{1,3}(\d+)"')
_UNCOMPUTED = re.compile(
    rb'<c r="([A-Z]{1,3})(\d+)"(?![^<>]*t="str")[^<>]*+>\s*<f\b[^<>]*+>(?:[^<]*+</f>)?'
    rb"\s*(?:<v ?/>|<v></v>)?\s*</c>"
)


def read_workbook(source: TableFile, content: bytes) -> Grid:
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = {
                sheet.title: sheet
                for sheet in book.worksheets
                if sheet.sheet_state == "visible" or sheet.title == source.sheet
            }
            sizes = dict.fromkeys(sheets, 1)
            if source.sheet is not None:
                chosen = choose_part(source, sizes, "sheet")
                grid = _read_worksheet(source, sheets[chosen])
                return note_chosen_part(grid, chosen, sizes, "sheet")
            longest = None
            for title, sheet in sheets.items():
                grid = _read_worksheet(source, sheet)
                sizes[title] = len(grid.rows)
                if longest is None or len(grid.rows) > len(longest.rows):
                    longest = grid
            chosen = choose_part(source, sizes, "sheet", prefer_train=False)
            assert longest
            return note_chosen_part(longest, chosen, sizes, "sheet")
    except SSAError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        message = f"{source.name} is damaged, or a zip file but no workbook. Save it again."
        raise SSAError(message) from error


def _read_worksheet(source: TableFile, sheet: Any) -> Grid:
    from openpyxl.utils import column_index_from_string
    from openpyxl.utils.escape import unescape

    def column_of(letters: bytes) -> int:
        return column_index_from_string(letters.decode()) - 1

    grid = Grid(source, "xlsx", unit=RowUnit.ROW, typed=True)
    with sheet._get_source() as stream:
        xml = stream.read()
    for formula in _UNCOMPUTED.finditer(xml):
        grid.uncomputed.setdefault(column_of(formula[1]), int(formula[2]))
    merges = defaultdict(list)  # by first row: the column, and the last row
    for merge in _MERGED.finditer(xml):
        merges[int(merge[2])].append((column_of(merge[1]), int(merge[3])))

    sheet.reset_dimensions()  # writers misstate them
    above: dict[int, tuple[int, object]] = {}  # column: (last row, merged value)
    for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        if line > _LAST_ROW:
            raise ValueError("past the last row of any sheet")
        grid.require_within_limits(len(values))
        row = [unescape(value) if isinstance(value, str) else value for value in values]
        above = {column: merged for column, merged in above.items() if merged[0] >= line}
        if any(value is not None for value in row):
            for column, (_, value) in above.items():
                row += [None] * (column + 1 - len(row))
                row[column] = value
        above |= {c: (last, row[c]) for c, last in merges.get(line, ()) if c < len(row)}
        grid.add(line, ("" if value is None else str(value) for value in row), values=row)
    return grid
