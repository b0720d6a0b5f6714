"""JSON and JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from ssa_core.common import limits
from ssa_core.common.errors import SSAError
from ssa_core.tables.columns import is_header_name, is_label_name
from ssa_core.tables.delimited import split_file_lines
from ssa_core.tables.grid import Grid, RowUnit, TableFile
from ssa_core.tables.sheet_choice import choose_part, note_chosen_part
from ssa_core.text.normalise import replace_surrogates

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_SPLITS = {"train", "dev", "val", "valid", "validation", "test"}
_parse = partial(json.loads, strict=False, parse_constant=lambda _: None)


def read_json(source: TableFile, text: str, suffix: str) -> Grid | None:
    """Read JSON or JSON Lines. Returns None if neither the text nor its suffix is JSON."""
    text = text.rstrip()
    start = text.lstrip()[:1]
    if not start or (start not in "[{" and suffix not in _SUFFIXES):
        return None
    try:
        document = _parse(text)
    except (ValueError, RecursionError) as error:
        failure = error
    else:
        return _read_document(source, document)
    if start != "[" or "\n[" in text:
        grid = Grid(source, "JSON Lines", typed=True)
        _fill_grid(grid, _parse_lines(text, grid))
        rows, damaged = len(grid.rows), len(grid.skipped)
        if rows > damaged or (rows == damaged and start in "[{"):
            return grid
    if suffix not in _SUFFIXES:
        return None
    where = f" at line {failure.lineno:,}" if isinstance(failure, json.JSONDecodeError) else ""
    raise SSAError(f"{source.name} is not valid JSON{where}. Mend it, or export the file again.")


def _read_document(source: TableFile, document: Any) -> Grid:
    grid, splits = Grid(source, "JSON", unit=RowUnit.RECORD, typed=True), _find_splits(document)
    if not splits:
        return _fill_grid(grid, enumerate(_extract_records(document), start=1))
    sizes = {replace_surrogates(name): len(rows) for name, rows in splits.items()}
    chosen = choose_part(source, sizes, "split")
    rows = next(rows for name, rows in splits.items() if replace_surrogates(name) == chosen)
    return note_chosen_part(_fill_grid(grid, enumerate(rows, start=1)), chosen, sizes, "split")


def _find_splits(document: Any) -> dict[str, list[Any]]:
    """Return each split's rows, if a document has tables under names such as train and test."""
    if not isinstance(document, dict) or {"columns", "data"} <= document.keys():
        return {}
    if any(map(is_header_name, document)):  # these are columns
        return {}
    named = not _SPLITS.isdisjoint(map(str.lower, document))
    splits = {
        name: _extract_records(part)
        for name, part in document.items()
        if (part and isinstance(part, list) and isinstance(part[0], list | dict))
        or (named and isinstance(part, list | dict))
    }
    return splits if len(splits) > 1 or (splits and len(document) == 1) else {}


def _parse_lines(text: str, grid: Grid) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(split_file_lines(grid.source, text), start=1):
        if line.strip():
            try:
                yield number, _parse(line.lstrip("\ufeff"))
            except (ValueError, RecursionError):
                grid.skip(number, "not valid JSON")


def _extract_records(document: Any) -> list[Any]:
    """Extract a document's rows, from the shapes that pandas and web services write."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    if {"columns", "data"} <= lists.keys():
        header, rows = lists["columns"], lists["data"]
        if _is_custom_index(index := lists.get("index", [])) and len(index) == len(rows):
            rows = [
                [*row, key] if isinstance(row, list) else row
                for row, key in zip(rows, index, strict=True)
            ]
            header = [*header, "index"]
        return [header, *rows]
    tables = [rows for rows in lists.values() if rows and isinstance(rows[0], dict)]
    if len(tables) == 1:
        return tables[0]
    texts = [each for each in lists.values() if each[1:] and isinstance(each[0], str)]
    if document.keys() == {"name", "index", "data"} and "data" in lists:  # a Series
        return lists["data"]
    if len(texts) == 1 and len(lists) < len(document) and not _has_text(document):
        return texts[0]
    if all(key.isdigit() and isinstance(text, str | None) for key, text in document.items()):
        return list(document.values())
    if len(lists) == len(document) and len({len(column) for column in lists.values()}) == 1:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if document and all(isinstance(value, dict) for value in document.values()):
        inner = dict.fromkeys(key for value in document.values() for key in value)
        if not _is_keyed_by_column(list(document), list(inner)):
            return _rows_with_index(document)
        by_key: dict[str, dict[str, Any]] = {key: {} for key in inner}
        for name, column in document.items():
            for key, value in column.items():
                by_key[key][name] = value
        return _rows_with_index(by_key)
    return [document]


def _is_keyed_by_column(outer: list[str], inner: list[str]) -> bool:
    if len(outer) > limits.TABLE_COLUMNS:
        return False
    if all(key.isdigit() for key in inner):
        return True
    outer_named = any(map(is_header_name, outer))
    inner_named = any(map(is_header_name, inner[: limits.TABLE_COLUMNS]))
    return outer_named if outer_named != inner_named else len(outer) < len(inner)


def _is_custom_index(index: Iterable[object]) -> bool:
    return any(str(key) != str(number) for number, key in enumerate(index))


def _rows_with_index(rows: dict[str, dict[str, Any]]) -> list[Any]:
    if not _is_custom_index(rows) or any("index" in row for row in rows.values()):
        return list(rows.values())
    return [row | {"index": key} for key, row in rows.items()]


def _fill_grid(grid: Grid, records: Iterable[tuple[int, Any]]) -> Grid:
    columns = _KeyColumns()
    for number, record in records:
        if isinstance(record, dict):
            record = columns.row_of(_lift_nested_text(record))
        elif not isinstance(record, list):
            record = [record]
        grid.require_within_limits(len(record))
        exact = "rationales" in columns.by_lower_case  # their offsets count every character
        grid.add(number, map(cell_text, record), exact, values=record)
        grid.keep_empty_rows()
    grid.header = columns.names or None
    return grid


def _lift_nested_text(record: dict[str, Any]) -> dict[str, Any]:
    """Labelling tools keep the text one level down, as in {"data": {"text": …}}."""
    inner = [value for value in record.values() if isinstance(value, dict) and "text" in value]
    if len(inner) != 1 or "text" in record or _has_text(record):
        return record
    return record | {"text": inner[0]["text"]}


def _has_text(record: dict[str, Any]) -> bool:
    return any(
        isinstance(record[key], str) and is_header_name(key) and not is_label_name(key)
        for key in record
    )


class _KeyColumns:
    """Assigns keys to columns. Keys that differ in case share one, unless a record has both."""

    def __init__(self) -> None:
        self.names: list[str] = []  # as first spelled
        self.by_lower_case: dict[str, int] = {}
        self._by_key: dict[str, int] = {}

    def row_of(self, record: dict[str, Any]) -> list[Any]:
        cells: dict[int, Any] = {}
        for key in sorted(record, key=lambda key: key not in self._by_key):  # the known ones first
            lower = key.strip().lower()
            column = self._by_key.get(key, self.by_lower_case.get(lower))
            if column is None or column in cells:
                column = len(self.names)
                self.names.append(replace_surrogates(key.strip()))
            self.by_lower_case.setdefault(lower, column)
            self._by_key[key] = column
            cells[column] = record[key]
        return [cells.get(column) for column in range(len(self.names))]


def cell_text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, bool | int | float | list | dict):
        is_nan = value != value
        value = "" if is_nan else json.dumps(value, ensure_ascii=False, default=str)
    return replace_surrogates(str(value))
