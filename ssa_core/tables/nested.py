"""Flattening a cell's lists and objects into fields with names such as `data.text`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ssa_core.common import limits
from ssa_core.common.errors import SSAError, quoted
from ssa_core.tables.columns import Column, is_label_name, sample_rows
from ssa_core.tables.grid import Row
from ssa_core.tables.json_tables import cell_text

_MAX_DEPTH = 12


def is_nested(value: object) -> bool:
    return isinstance(value, list | dict)


def add_fields(names: list[str], columns: dict[int, Column], rows: Sequence[Row]) -> list[str]:
    """Replace the samples of JSON in `columns` by what is inside it, and return all the names."""
    found: dict[str, list[str]] = defaultdict(list)
    parents: set[int] = set()
    for row in sample_rows(rows):
        values = row.values
        parents |= {i for i, value in enumerate(values) if is_nested(value)}
        for path, parts in _flatten(dict(zip(names, values, strict=False))).items():
            found[path] += filter(None, [", ".join(parts)])
    for i in parents & columns.keys():
        found[names[i]] += [cell for cell in columns.pop(i).values if cell[0] not in "[{"]
        if is_label_name(names[i]) and not found[names[i]]:
            found[names[i]] = ["{}"]  # a placeholder, so that no other column stands in for it
    # An object's keys may be any words, so only the commonest paths are offered.
    paths = sorted(filter(found.get, found), key=lambda path: -len(found[path]))
    fields = names + [path for path in paths[: limits.TABLE_COLUMNS] if path not in names]
    columns |= {i: Column(name, found[name]) for i, name in enumerate(fields) if found[name]}
    return fields


def plain_value(record: Mapping[str, object], path: str, is_text: bool) -> str:
    """Return the text or the label at a path. Tokens are joined by spaces, and labels by commas."""
    found = _flatten(record)
    if record.get(path) and path not in found:
        inner = next((each for each in found if each.startswith(f"{path}.")), None)
        example = f", such as {quoted(inner)}" if inner else ""
        raise SSAError(f"{quoted(path)} holds nested values{example}")
    parts = found[path]
    if is_text and parts[1:] and any(" " in part for part in parts):
        raise SSAError(f"{quoted(path)} holds a list of {len(parts):,} texts, and not one")
    return (" " if is_text else ", ").join(parts)


def _flatten(record: Mapping[str, object]) -> dict[str, list[str]]:
    """Collect, by their paths, the plain values inside a row's lists and objects."""
    fields: dict[str, list[str]] = defaultdict(list)

    def visit(path: str, value: object, depth: int) -> None:
        if depth > _MAX_DEPTH or value is None:
            return
        if isinstance(value, list):
            for item in value:
                if not isinstance(item, list):  # spans and matrices are neither texts nor labels
                    visit(path, item, depth + 1)
        elif not isinstance(value, dict):
            fields[path].append(cell_text(value).strip())
        elif _is_one_hot(path, value):
            fields[path] += [cell_text(label) for label in value if value[label]]
        else:
            role = value.get("role", value.get("from"))  # of a turn in a chat
            prefix = f"{path}.{role}" if isinstance(role, str) and depth else path
            for key, inner in value.items():
                visit(cell_text(f"{prefix}.{key}"), inner, depth + 1)

    for name, value in record.items():
        if is_nested(value):
            visit(name, value, 0)
    return fields


def _is_one_hot(path: str, scores: dict[str, object]) -> bool:
    """Detect labels in spaCy's form: {"good": 1.0, "bad": 0.0}."""
    are_flags = len(scores) > 1 and all(score in (0, 1) for score in scores.values())
    return are_flags and is_label_name(path.rpartition(".")[2])
