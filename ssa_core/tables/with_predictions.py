"""Writing results beside a user's own columns, row for row."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from uuid import UUID

from ssa_core.common.errors import SSAError
from ssa_core.common.files import require_format
from ssa_core.tables import spreadsheet
from ssa_core.tables.grid import ABOVE_HEADER, Grid, Row
from ssa_core.tables.json_tables import text_of
from ssa_core.tables.spreadsheet import File
from ssa_core.tables.table import Sheet
from ssa_core.text.normalise import replace_surrogates

SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl")
_EMPTY = Row(line=-1)


@dataclass(frozen=True)
class TableWithPredictions:
    """A header, then every row as it came, with its results or else its problem.

    The rows are made as they are asked for, since all at once can take gigabytes.
    """

    sheet: Sheet
    added: Sequence[str]
    results: Mapping[int, Sequence[object]]  # by line, as the problems are
    problems: Mapping[int, str]

    @cached_property
    def _width(self) -> int:
        """Of the user's own columns."""
        return max(len(self.sheet.names), *(row.filled for row in self.sheet.grid.rows))

    @property
    def header(self) -> list[object]:
        sheet, grid = self.sheet, self.sheet.grid
        names = [*sheet.names, *(f"column {i + 1}" for i in range(len(sheet.names), self._width))]
        own = list(grid.header_values or grid.header or [])[: len(sheet.names)]
        header = [*own, *names[len(own) :]]
        for name in [*self.added, "problem"]:
            header.append(_unused(name, header))
        return header

    @property
    def rows(self) -> int:
        """How many stand under the header."""
        return sum(1 for _ in _in_order(self.sheet.grid))

    def __iter__(self) -> Iterator[list[object]]:
        yield self.header
        grid, width = self.sheet.grid, self._width
        nothing, no_results = None if grid.typed else "", [None] * len(self.added)
        for row in _in_order(grid):
            cells = row.values
            padded = [*cells[:width], *repeat(nothing, width - len(cells))]
            if row.line in self.results:
                yield [*padded, *self.results[row.line], None]
            else:
                yield [*padded, *no_results, self.problems.get(row.line, "an empty row")]

    def as_file(self, suffix: str) -> File:
        require_format(suffix, SUFFIXES)
        if suffix in (".json", ".jsonl"):
            return File(_as_json(iter(self), lines=suffix == ".jsonl"))
        flat = ([_flat(value) for value in row] for row in self)
        if suffix != ".xlsx":
            return spreadsheet.as_delimited(flat, "\t" if suffix == ".tsv" else ",")
        if not fits_xlsx(self.sheet):
            raise SSAError("A text is longer than a cell of xlsx can hold. Write a .csv file.")
        return File(spreadsheet.as_xlsx(flat, guess_numbers=not self.sheet.grid.typed))


def fits_xlsx(sheet: Sheet) -> bool:
    long = (
        row for row in sheet.grid.rows if len(row.given or row.packed) > spreadsheet.SURE_TO_FIT
    )
    return spreadsheet.fits_xlsx([_flat(value) for value in row.values] for row in long)


def _in_order(grid: Grid) -> Iterator[Row]:
    """Each row under the header, even one that is empty or could not be parsed."""
    unparsed = [Row(line) for line, reason in grid.skipped if reason != ABOVE_HEADER]
    for row in sorted([*grid.rows, *unparsed], key=lambda row: row.line):
        yield from repeat(_EMPTY, grid.empty_before.get(row.line, 0))
        yield row
    yield from repeat(_EMPTY, grid.empty_after)


def _unused(name: str, taken: Iterable[object]) -> str:
    names, candidate, number = set(map(str, taken)), name, 1
    while candidate in names:
        number += 1
        candidate = f"{name} ({number})"
    return candidate


def _as_json(rows: Iterator[list[object]], lines: bool) -> bytes:
    keys: list[str] = []
    for name in next(rows):
        keys.append(_unused("" if name is None else str(name), keys))
    without_nan = ([None if value != value else value for value in row] for row in rows)
    records = [_json(dict(zip(keys, row, strict=True))) for row in without_nan]
    text = "\n".join(records) if lines else "[\n" + ",\n".join(records) + "\n]"
    return f"{text}\n".encode()


def _json(value: object) -> str:
    return replace_surrogates(json.dumps(value, ensure_ascii=False, default=str))


def _flat(value: object) -> object:
    if isinstance(value, list | dict):
        return _json(value)
    if isinstance(value, bytes | UUID) or getattr(value, "tzinfo", None):  # no cell holds these
        return text_of(value)
    if isinstance(value, str):
        return replace_surrogates(value)
    return None if value != value else value
