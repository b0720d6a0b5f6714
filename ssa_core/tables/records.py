"""JSON and JSON Lines."""

import io
import json
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from ssa_core.errors import SSAError
from ssa_core.tables.grid import Grid
from ssa_core.text.normalise import mend

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_parse = partial(json.loads, strict=False, parse_constant=lambda _: None)


def read_json(name: str, text: str, suffix: str) -> Grid | None:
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
        grid = Grid(name, "JSON", unit="record", typed=True)
        return _filled(grid, enumerate(_records(whole), start=1))
    if start != "[" or "\n[" in text:
        grid = Grid(name, "JSON Lines", typed=True)
        if len(_filled(grid, _lines(text, grid)).rows) >= max(1, len(grid.skipped)):
            return grid
    if suffix not in _SUFFIXES:
        return None
    where = f" at line {fault.lineno:,}" if isinstance(fault, json.JSONDecodeError) else ""
    raise SSAError(f"{name} is not valid JSON{where}. Mend it, or export the file again.")


def _lines(text: str, grid: Grid) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(io.StringIO(text), start=1):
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
        return [lists["columns"], *lists["data"]]
    tables = [rows for rows in lists.values() if rows and isinstance(rows[0], dict)]
    if len(tables) == 1:
        return tables[0]
    if whole and len(lists) == len(whole) and len({len(column) for column in lists.values()}) == 1:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if whole and all(isinstance(value, dict) for value in whole.values()):
        inner = dict.fromkeys(key for value in whole.values() for key in value)
        if not all(key.isdigit() for key in inner):
            return list(whole.values())
        return [{name: column.get(key) for name, column in whole.items()} for key in inner]
    return [whole]


def _filled(grid: Grid, records: Iterable[tuple[int, Any]]) -> Grid:
    columns: dict[str, str] = {}  # under the name in lower case, as first spelled
    for number, record in records:
        if isinstance(record, dict):
            cells = {key.strip().lower(): value for key, value in record.items()}
            for key in record:
                columns.setdefault(key.strip().lower(), mend(key.strip()))
            record = [cells.get(column) for column in columns]
        elif not isinstance(record, list):
            record = [record]
        grid.require_within_limits(len(record))
        exact = "rationales" in columns  # their offsets count every character
        grid.add(number, map(_text_of, record), exact, values=record)
    grid.header = list(columns.values()) or None
    return grid


def _text_of(value: Any) -> str:
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return mend(text)
