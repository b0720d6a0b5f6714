"""Writing results beside a user's own columns, row for row."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from uuid import UUID

from ssa_core.common.errors import SSAError
from ssa_core.common.files import require_format
from ssa_core.tables import spreadsheet
from ssa_core.tables.grid import Grid, Row
from ssa_core.tables.json_tables import cell_text
from ssa_core.tables.spreadsheet import SAFE_CELL_LENGTH, ExportedFile
from ssa_core.tables.table import Sheet
from ssa_core.text.normalise import replace_surrogates

SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl")
_XLSX_COLUMNS = 16_384
_EMPTY_ROW = Row(line=-1)


@dataclass(frozen=True)
class TableWithPredictions:
    """A header, then every row as it came, with its results and any problem.

    The rows are made as they are asked for, since all at once can take gigabytes.
    """

    sheet: Sheet
    added: Sequence[str]
    results: Mapping[int, Sequence[object]]  # keyed by line, as `problems` is
    problems: Mapping[int, str]

    @cached_property
    def _original_width(self) -> int:
        return max(len(self.sheet.names), *(row.filled for row in self.sheet.grid.rows))

    @property
    def header(self) -> list[object]:
        sheet, grid = self.sheet, self.sheet.grid
        names = [
            *sheet.names,
            *(f"column {i + 1}" for i in range(len(sheet.names), self._original_width)),
        ]
        original = list(grid.header_values or grid.header or [])[: len(sheet.names)]
        header = [*original, *names[len(original) :]]
        return [*header, *_unique_names([*self.added, "problem"], set(map(str, header)))]

    @property
    def rows(self) -> int:
        """The number of rows under the header."""
        return sum(1 for _ in _all_rows(self.sheet.grid))

    def __iter__(self) -> Iterator[list[object]]:
        yield self.header
        grid, width = self.sheet.grid, self._original_width
        filler, no_results = None if grid.typed else "", [None] * len(self.added)
        for row in _all_rows(grid):
            cells = row.values
            padded = [*cells[:width], *repeat(filler, width - len(cells))]
            if row.line in self.results:
                yield [*padded, *self.results[row.line], self.problems.get(row.line)]
            else:
                yield [*padded, *no_results, self.problems.get(row.line, "an empty row")]

    def as_file(self, suffix: str) -> ExportedFile:
        require_format(suffix, SUFFIXES)
        if suffix in (".json", ".jsonl"):
            return _as_json(iter(self), lines=suffix == ".jsonl")
        flat = ([_to_cell(value) for value in row] for row in self)
        if suffix != ".xlsx":
            return spreadsheet.as_delimited(flat, "\t" if suffix == ".tsv" else ",")
        if not (fits_xlsx(self.sheet) and spreadsheet.fits_xlsx(self.results.values())):
            raise SSAError("A text is longer than a cell of xlsx can hold. Write a .csv file.")
        if (columns := len(self.header)) > _XLSX_COLUMNS:
            raise SSAError(
                f"The results have {columns:,} columns, and xlsx holds {_XLSX_COLUMNS:,}. Write a "
                ".csv file."
            )
        finite = ([_infinity_as_text(cell) for cell in row] for row in flat)
        return ExportedFile(spreadsheet.as_xlsx(finite, guess_numbers=not self.sheet.grid.typed))


def fits_xlsx(sheet: Sheet) -> bool:
    long = (row for row in sheet.grid.rows if len(row.pickled or row.packed) > SAFE_CELL_LENGTH)
    return spreadsheet.fits_xlsx([_to_cell(value) for value in row.values] for row in long)


def _all_rows(grid: Grid) -> Iterator[Row]:
    """Yield each row under the header, even one that is empty or could not be parsed."""
    unparsed = [Row(line) for line, _ in grid.skipped]
    for row in sorted([*grid.rows, *unparsed], key=lambda row: row.line):
        yield from repeat(_EMPTY_ROW, grid.empty_before.get(row.line, 0))
        yield row
    yield from repeat(_EMPTY_ROW, grid.empty_after)


def _unique_names(names: Iterable[str], taken: set[str]) -> Iterator[str]:
    for name in names:
        candidate, number = name, 1
        while candidate in taken:
            number += 1
            candidate = f"{name} ({number})"
        taken.add(candidate)
        yield candidate


def _as_json(rows: Iterator[list[object]], lines: bool) -> ExportedFile:
    """Write valid JSON, which has no NaN or Infinity. `escaped_cells` counts their replacements."""
    replaced: list[str] = []

    def replace_constant(name: str) -> str | None:
        replaced.append(name)
        return None if name == "NaN" else name

    decoder = json.JSONDecoder(parse_constant=replace_constant)
    keys = list(_unique_names(("" if name is None else str(name) for name in next(rows)), set()))
    records = [_dumps(dict(zip(keys, row, strict=True))) for row in rows]
    for i, record in enumerate(records):
        if "NaN" in record or "Infinity" in record:  # perhaps only in a text, which stays as it is
            records[i] = _dumps(decoder.decode(record))
    text = "\n".join(records) if lines else "[\n" + ",\n".join(records) + "\n]"
    return ExportedFile(f"{text}\n".encode(), len(replaced))


def _dumps(value: object) -> str:
    return replace_surrogates(json.dumps(value, ensure_ascii=False, default=str))


def _infinity_as_text(cell: object) -> object:
    """A workbook has no such number, and would leave the cell empty."""
    return json.dumps(cell) if isinstance(cell, float) and math.isinf(cell) else cell


def _to_cell(value: object) -> object:
    if isinstance(value, list | dict):
        return _dumps(value)
    if isinstance(value, bytes | UUID) or getattr(value, "tzinfo", None):  # no cell holds these
        return cell_text(value)
    if isinstance(value, str):
        return replace_surrogates(value)
    return None if value != value else value
