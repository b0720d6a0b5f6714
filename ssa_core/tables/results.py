"""Writing results beside a user's own columns, row for row."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat

from ssa_core.errors import SSAError
from ssa_core.files import require_format
from ssa_core.tables import spreadsheet
from ssa_core.tables.grid import ABOVE_HEADER, Grid, Row
from ssa_core.tables.table import Sheet
from ssa_core.text.normalise import mend

SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl")

Rows = list[list[object]]


def beside(
    sheet: Sheet,
    added: Sequence[str],
    results: Mapping[int, Sequence[object]],
    problems: Mapping[int, str],
) -> Rows:
    """A header, then every row as it came, with its results or else its problem, both by line."""
    grid = sheet.grid
    width = max(len(sheet.names), *(len(row.cells) for row in grid.rows))
    names = [*sheet.names, *(f"column {i + 1}" for i in range(len(sheet.names), width))]
    own = list(grid.originals.get(grid.header_line or -1, grid.header or []))[: len(sheet.names)]
    header = [*own, *names[len(own) :]]
    for name in [*added, "problem"]:
        header.append(_unused(name, header))
    rows, nothing = [header], None if grid.typed else ""
    for line, cells in _in_order(grid):
        padded = [*cells[:width], *repeat(nothing, width - len(cells))]
        if line in results:
            rows.append([*padded, *results[line], None])
        else:
            rows.append([*padded, *repeat(None, len(added)), problems.get(line, "an empty row")])
    return rows


def _in_order(grid: Grid) -> Iterator[tuple[int, Sequence[object]]]:
    """The line and values of each row under the header. An empty row has no line: −1."""
    unparsed = [Row(line, []) for line, reason in grid.skipped if reason != ABOVE_HEADER]
    for line, cells in sorted([*grid.rows, *unparsed], key=lambda row: row.line):
        yield from repeat((-1, []), grid.empty_before.get(line, 0))
        yield line, grid.originals.get(line, cells)
    yield from repeat((-1, []), grid.empty_after)


def _unused(name: str, taken: Iterable[object]) -> str:
    names, candidate, number = set(map(str, taken)), name, 1
    while candidate in names:
        number += 1
        candidate = f"{name} ({number})"
    return candidate


def as_file(rows: Rows, suffix: str, typed: bool) -> bytes:
    """`typed` says that the table's format told numbers from text, so nothing is to be guessed."""
    require_format(suffix, SUFFIXES)
    if suffix in (".json", ".jsonl"):
        keys: list[str] = []
        for name in rows[0]:
            keys.append(_unused("" if name is None else str(name), keys))
        records = [_json(dict(zip(keys, row, strict=True))) for row in rows[1:]]
        text = "\n".join(records) if suffix == ".jsonl" else "[\n" + ",\n".join(records) + "\n]"
        return f"{text}\n".encode()
    flat = [[_flat(value) for value in row] for row in rows]
    if suffix != ".xlsx":
        return spreadsheet.as_csv(flat, "\t" if suffix == ".tsv" else ",")
    if not spreadsheet.fits_xlsx(flat):
        raise SSAError("A text is longer than a cell of xlsx can hold. Write a .csv file.")
    return spreadsheet.as_xlsx(flat, guess_numbers=not typed)


def _json(value: object) -> str:
    return mend(json.dumps(value, ensure_ascii=False, default=str))


def _flat(value: object) -> object:
    if isinstance(value, list | dict):
        return _json(value)
    return mend(value) if isinstance(value, str) else value
