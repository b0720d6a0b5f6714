"""JSON and JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from ssa_core.common.errors import SSAError
from ssa_core.tables.columns import is_header_name, is_label_name
from ssa_core.tables.delimited import split_file_lines
from ssa_core.tables.grid import Grid, RowUnit, TableFile
from ssa_core.tables.sheet_choice import SPLITS, choose_part, note_chosen_part
from ssa_core.text.normalise import replace_surrogates

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_parse = json.JSONDecoder(strict=False).decode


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
    raise SSAError(f"{source.name} is not valid JSON{where}. Fix it, or export the file again.")


def _read_document(source: TableFile, document: Any) -> Grid:
    grid = Grid(source, "JSON", unit=RowUnit.RECORD, typed=True)
    if not (splits := dict(_find_splits(grid, document))):
        return _fill_grid(grid, enumerate(_extract_records(grid, document), start=1))
    sizes = {name: len(rows) for name, rows in splits.items()}
    chosen = choose_part(source, sizes, "split") if len(sizes) > 1 or len(document) == 1 else None
    _fill_grid(grid, enumerate(splits[chosen or next(iter(splits))], start=1))
    return note_chosen_part(grid, chosen, sizes, "split") if chosen else grid


def _find_splits(grid: Grid, document: Any, path: str = "") -> Iterator[tuple[str, list[Any]]]:
    """Find the tables inside a document, such as train and test, or a web service's hits.hits."""
    if not isinstance(document, dict) or _is_pandas_split(document) or path.count(".") > 3:
        return
    if any(is_header_name(key) and not _is_table(value) for key, value in document.items()):
        return  # these are columns
    for key, part in document.items():
        name = replace_surrogates(path + key)
        if _is_table(part) or (key.lower() in SPLITS and isinstance(part, list | dict)):
            yield name, _extract_records(grid, part)
        elif not key.isdigit():
            yield from _find_splits(grid, part, f"{name}.")


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], list | dict)


def _is_pandas_split(document: dict[str, Any]) -> bool:
    return all(isinstance(document.get(key), list) for key in ("columns", "data"))


def _parse_lines(text: str, grid: Grid) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(split_file_lines(grid.source, text), start=1):
        if line.strip():
            try:
                yield number, _parse(line.lstrip("\ufeff"))
            except (ValueError, RecursionError):
                grid.skip(number, "not valid JSON")


def _extract_records(grid: Grid, document: Any) -> list[Any]:
    """Extract a document's rows, from the shapes that pandas and web services write."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    if _is_pandas_split(document):
        header, rows, index = lists["columns"], lists["data"], lists.get("index", [])
        if _is_custom_index(index) and len(index) == len(rows) and _all_are(list, rows):
            return [[*header, "index"], *([*r, i] for r, i in zip(rows, index, strict=True))]
        return [header, *rows] if _all_are(str | int, header) else rows
    texts = [each for each in lists.values() if each[1:] and isinstance(each[0], str)]
    if document.keys() == {"name", "index", "data"} and "data" in lists:  # a Series
        return lists["data"]
    if len(texts) == 1 and len(lists) < len(document) and not _has_text(document):
        return texts[0]
    if all(key.isdigit() and isinstance(text, str | None) for key, text in document.items()):
        return list(document.values())
    if len(lists) == len(document) and len({len(column) for column in lists.values()}) == 1:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if not _all_are(dict, document.values()):
        return [document]
    inner = list(dict.fromkeys(key for value in document.values() for key in value))
    if _is_keyed_by_column(list(document), inner):
        grid.source.require_rows(len(inner))
        by_key: dict[str, Any] = {key: {} for key in inner}
        for name, column in document.items():
            for key, value in column.items():
                by_key[key][name] = value
        document = by_key
    if _is_custom_index(document) and not any("index" in row for row in document.values()):
        return [row | {"index": key} for key, row in document.items()]
    return list(document.values())


def _all_are(kind: Any, values: Iterable[object]) -> bool:
    return all(isinstance(value, kind) for value in values)


def _is_keyed_by_column(outer: list[str], inner: list[str]) -> bool:
    outer_named, inner_named = (any(map(is_header_name, keys[:1_000])) for keys in (outer, inner))
    by_name = outer_named if outer_named != inner_named else len(outer) < len(inner)
    return by_name or all(key.isdigit() for key in inner)


def _is_custom_index(index: Iterable[object]) -> bool:
    return any(str(key) != str(number) for number, key in enumerate(index))


def _fill_grid(grid: Grid, records: Iterable[tuple[int, Any]]) -> Grid:
    columns = _KeyColumns()
    for number, record in records:
        if isinstance(record, dict):
            record = columns.row_of(record)
        elif not isinstance(record, list):
            record = [record]
        grid.require_within_limits(len(record))
        exact = "rationales" in columns.by_lower_case  # their offsets count every character
        grid.add(number, map(cell_text, record), exact, values=record)
        grid.keep_empty_rows()
    grid.header = columns.names or None
    return grid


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
