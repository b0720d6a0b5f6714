"""Tables that come from no file: pasted lines, and a program's lists."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

from ssa_core.common.arguments import describe_value, is_sequence, require_list, require_type
from ssa_core.common.errors import SSAError, quoted
from ssa_core.tables.grid import Grid, RowUnit, TableFile
from ssa_core.tables.labels import label_key, match_spellings
from ssa_core.tables.sentence_pairs import NOT_SUPPORTED
from ssa_core.tables.table import Sheet, Table
from ssa_core.text.line_splitting import split_lines
from ssa_core.text.normalise import replace_surrogates

Labels = Iterable[object] | Mapping[str, Iterable[object]]  # one list, or a list for each target


def sheet_from_lines(text: str) -> Sheet | None:
    """Read pasted lines as one column called `text`, or return None if there are none."""
    grid = Grid(TableFile("The pasted text"), "one text a line", header=["text"])
    for number, line in enumerate(split_lines(replace_surrogates(text)), start=1):
        grid.add(number, [line])
    return Sheet(grid) if grid.rows else None


def table_from_lists(texts: object, labels: object, name: str = "your data") -> Table:
    """Build the table that a file with these columns would give. Its rows are numbered from 0."""
    given = validate_texts(texts)
    targets = validate_targets(labels, len(given))
    names = [f"label {i}" for i in range(len(targets))]  # a target may itself be called text
    source = TableFile(name, max_bytes=sys.maxsize)
    grid = Grid(source, "lists", unit=RowUnit.ROW, header=["text", *names])
    for row, cells in enumerate(zip(given, *targets.values(), strict=True)):
        if any(cell.strip() for cell in cells):
            grid.add(row, cells)
        else:
            grid.skip(row, "no text")
    if not grid.rows:
        raise SSAError(f"There is no text in {name}. Give at least one.")
    table = Sheet(grid).table("text", *names)
    return replace(table, targets=dict(zip(targets, table.targets.values(), strict=True)))


def validate_targets(labels: object, text_count: int) -> dict[str, list[str]]:
    """Validate labels, and return them by target. A plain list is the target `label`."""
    if not isinstance(labels, Mapping):
        return {"label": validate_labels(labels, text_count)}
    targets: dict[str, list[str]] = {}
    for key, values in labels.items():
        name = replace_surrogates(
            require_type(key, str, "A target's name", 'Give lists, as in {"food": […]}.')
        )
        if not label_key(name) or match_spellings([name], list(targets)):
            raise SSAError(f"The target {quoted(name)} has no name of its own. Rename it.")
        try:
            targets[name] = validate_labels(values, text_count)
        except SSAError as error:
            raise SSAError(f"For {quoted(name)}: {error}") from None
    if not targets:
        raise SSAError("labels names no target. Give a list of labels, or a dict of such lists.")
    return targets


def validate_texts(texts: object) -> list[str]:
    """Validate a list of texts. A missing text becomes an empty one."""
    given = require_list(texts, "texts")
    for index, text in enumerate(given):
        if not (isinstance(text, str) or is_missing(text)):
            remedy = NOT_SUPPORTED if is_sequence(text) else "Give each text as a string."
            raise SSAError(f"texts[{index}] cannot be {describe_value(text)}. {remedy}")
    return [replace_surrogates(text) if isinstance(text, str) else "" for text in given]


def validate_labels(labels: object, text_count: int) -> list[str]:
    """Validate one label for each text, spelled as a file would have it. A missing one is empty."""
    given = require_list(labels, "labels")
    if len(given) != text_count:
        counts = f"{text_count:,} texts and {len(given):,} labels"
        raise SSAError(f"There are {counts}. Give one label for each text.")
    return [_label_to_text(label, index) for index, label in enumerate(given)]


def _label_to_text(label: Any, index: int) -> str:
    if is_sequence(label) or isinstance(label, dict | bytes):
        raise SSAError(
            f"labels[{index}] cannot be {describe_value(label)}. "
            "Give each text one string or number."
        )
    label = label.item() if hasattr(label, "item") else label
    if is_missing(label):
        return ""
    # pandas turns whole numbers into floats as soon as one of them is missing.
    if isinstance(label, float) and label.is_integer():
        return str(int(label))
    return replace_surrogates(str(label))


def is_missing(value: object) -> bool:
    """Tell whether a value is None, NaN, or pandas' NA or NaT."""
    is_nan = isinstance(value, Real) and value != value
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")
