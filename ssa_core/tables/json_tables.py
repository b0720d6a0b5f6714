"""JSON and JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from ssa_core.common import limits
from ssa_core.common.errors import SSAError
from ssa_core.tables.columns import is_known_name, is_label_name
from ssa_core.tables.delimited import lines_of
from ssa_core.tables.grid import Grid, TableFile
from ssa_core.tables.sheet_choice import choose_part, name_part
from ssa_core.text.normalise import replace_surrogates

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_SPLITS = {"train", "dev", "val", "valid", "validation", "test"}
_parse = partial(json.loads, strict=False, parse_constant=lambda _: None)


def read_json(source: TableFile, text: str, suffix: str) -> Grid | None:
    """The grid, or None if the text is not JSON and its name does not say that it is."""
    text = text.rstrip()
    start = text.lstrip()[:1]
    if not start or (start not in "[{" and suffix not in _SUFFIXES):
        return None
    try:
        whole = _parse(text)
    except (ValueError, RecursionError) as error:
        fault = error
    else:
        return _document(source, whole)
    if start != "[" or "\n[" in text:
        grid = Grid(source, "JSON Lines", typed=True)
        rows, damaged = len(_filled(grid, _lines(text, grid)).rows), len(grid.skipped)
        if rows > damaged or (rows == damaged and start in "[{"):
            return grid
    if suffix not in _SUFFIXES:
        return None
    where = f" at line {fault.lineno:,}" if isinstance(fault, json.JSONDecodeError) else ""
    raise SSAError(f"{source.name} is not valid JSON{where}. Mend it, or export the file again.")


def _document(source: TableFile, whole: Any) -> Grid:
    grid, splits = Grid(source, "JSON", unit="record", typed=True), _splits(whole)
    if not splits:
        return _filled(grid, enumerate(_records(whole), start=1))
    sizes = {replace_surrogates(name): len(rows) for name, rows in splits.items()}
    chosen = choose_part(source, sizes, "split")
    rows = next(rows for name, rows in splits.items() if replace_surrogates(name) == chosen)
    return name_part(_filled(grid, enumerate(rows, start=1)), chosen, sizes, "split")


def _splits(whole: Any) -> dict[str, list[Any]]:
    """The rows of each, if a document holds several tables under names such as train and test."""
    if not isinstance(whole, dict) or {"columns", "data"} <= whole.keys():
        return {}
    if any(map(is_known_name, whole)):  # these are columns
        return {}
    named = not _SPLITS.isdisjoint(map(str.lower, whole))
    splits = {
        name: _records(part)
        for name, part in whole.items()
        if (part and isinstance(part, list) and isinstance(part[0], list | dict))
        or (named and isinstance(part, list | dict))
    }
    return splits if len(splits) > 1 or (splits and len(whole) == 1) else {}


def _lines(text: str, grid: Grid) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines_of(grid.source, text), start=1):
        if line.strip():
            try:
                yield number, _parse(line.lstrip("\ufeff"))
            except (ValueError, RecursionError):
                grid.skip(number, "not valid JSON")


def _records(whole: Any) -> list[Any]:
    """The rows of a document, in the shapes that pandas and web services write."""
    if not isinstance(whole, dict):
        return whole if isinstance(whole, list) else [whole]
    lists = {key: value for key, value in whole.items() if isinstance(value, list)}
    if {"columns", "data"} <= lists.keys():
        header, rows = lists["columns"], lists["data"]
        if _is_own(index := lists.get("index", [])) and len(index) == len(rows):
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
    if whole.keys() == {"name", "index", "data"} and "data" in lists:  # a Series
        return lists["data"]
    if len(texts) == 1 and len(lists) < len(whole) and not _has_text(whole):
        return texts[0]
    if all(key.isdigit() and isinstance(text, str | None) for key, text in whole.items()):
        return list(whole.values())
    if whole and len(lists) == len(whole) and len({len(column) for column in lists.values()}) == 1:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if whole and all(isinstance(value, dict) for value in whole.values()):
        inner = dict.fromkeys(key for value in whole.values() for key in value)
        if not _are_columns(list(whole), list(inner)):
            return _indexed(whole)
        by_key: dict[str, dict[str, Any]] = {key: {} for key in inner}
        for name, column in whole.items():
            for key, value in column.items():
                by_key[key][name] = value
        return _indexed(by_key)
    return [whole]


def _are_columns(outer: list[str], inner: list[str]) -> bool:
    """Whether a dictionary of dictionaries has a key for each column, and not for each row."""
    if len(outer) > limits.TABLE_COLUMNS:
        return False
    if all(key.isdigit() for key in inner):
        return True
    named = [any(map(is_known_name, keys[: limits.TABLE_COLUMNS])) for keys in (outer, inner)]
    return named[0] if named[0] != named[1] else len(outer) < len(inner)


def _is_own(index: Iterable[object]) -> bool:
    """Whether the rows' keys say more than their order does."""
    return any(str(key) != str(number) for number, key in enumerate(index))


def _indexed(rows: dict[str, dict[str, Any]]) -> list[Any]:
    """The rows, with their keys as a last column if those are the user's own."""
    if not _is_own(rows) or any("index" in row for row in rows.values()):
        return list(rows.values())
    return [row | {"index": key} for key, row in rows.items()]


def _filled(grid: Grid, records: Iterable[tuple[int, Any]]) -> Grid:
    columns = _Columns()
    for number, record in records:
        if isinstance(record, dict):
            record = columns.row_of(_with_inner_text(record))
        elif not isinstance(record, list):
            record = [record]
        grid.require_within_limits(len(record))
        exact = "rationales" in columns.by_lower_case  # their offsets count every character
        grid.add(number, map(text_of, record), exact, values=record)
        grid.keep_empty_rows()
    grid.header = columns.names or None
    return grid


def _with_inner_text(record: dict[str, Any]) -> dict[str, Any]:
    """Labelling tools keep the text one level down, as in {"data": {"text": …}}."""
    inner = [value for value in record.values() if isinstance(value, dict) and "text" in value]
    if len(inner) != 1 or "text" in record or _has_text(record):
        return record
    return record | {"text": inner[0]["text"]}


def _has_text(record: dict[str, Any]) -> bool:
    return any(
        isinstance(record[key], str) and is_known_name(key) and not is_label_name(key)
        for key in record
    )


class _Columns:
    """Keys that differ in case are one column, as first spelled, unless one record has both."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.by_lower_case: dict[str, int] = {}
        self._by_key: dict[str, int] = {}

    def row_of(self, record: dict[str, Any]) -> list[Any]:
        cells: dict[int, Any] = {}
        for key in sorted(record, key=lambda key: key not in self._by_key):  # the known ones first
            plain = key.strip().lower()
            column = self._by_key.get(key, self.by_lower_case.get(plain))
            if column is None or column in cells:
                column = len(self.names)
                self.names.append(replace_surrogates(key.strip()))
            self.by_lower_case.setdefault(plain, column)
            self._by_key[key] = column
            cells[column] = record[key]
        return [cells.get(column) for column in range(len(self.names))]


def text_of(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, bool | int | float | list | dict):
        return (
            ""
            if value != value
            else replace_surrogates(json.dumps(value, ensure_ascii=False, default=str))
        )
    return replace_surrogates(str(value))
