"""A table's texts and labels, and an account of every row that was left out."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ssa_core.common import limits
from ssa_core.common.errors import SSAError, quoted
from ssa_core.tables import columns, nested, sentence_pairs
from ssa_core.tables.formats import read_grid
from ssa_core.tables.grid import Grid, Row, RowUnit, Skipped, TableFile
from ssa_core.tables.header import extract_header
from ssa_core.tables.label_folders import read_folder
from ssa_core.tables.labels import match_spellings, multi_label_warning, unify_spellings
from ssa_core.text.tokens import is_blank


@dataclass(frozen=True)
class Table:
    name: str  # the file's, in quotes
    format: str
    unit: RowUnit
    columns: list[str]
    text_column: str
    rows: list[Row]
    texts: list[str]
    targets: dict[str, list[str]]  # by column, each row's label; empty where it has none
    skipped: list[Skipped]
    unlabelled_texts: list[str]  # of the rows that were skipped only for their labels
    above_header: list[Skipped]  # those of `skipped` that stand above the header
    unread_columns: list[str]  # the other columns that hold text
    read_warnings: dict[str, str]  # what had to be guessed, by the option that settles it

    @property
    def label_column(self) -> str | None:
        """The first label column, which `labels` and `label_counts` also refer to."""
        return next(iter(self.targets), None)

    @property
    def labels(self) -> list[str] | None:
        return next(iter(self.targets.values()), None)

    @property
    def label_counts(self) -> dict[str, int]:
        return dict(sorted(Counter(filter(None, self.labels or [])).items()))

    @property
    def multi_label_note(self) -> str:
        """A warning if cells of the first label column hold several labels, or an empty string."""
        if self.label_column is None:
            return ""
        labels = dict.fromkeys(filter(None, self.targets[self.label_column]))
        return multi_label_warning(self.label_column, list(labels))

    @property
    def notes(self) -> list[str]:
        """The warnings to show before training on this table."""
        notes = [self.only(column).multi_label_note for column in self.targets]
        if self.unread_columns:
            notes.append(sentence_pairs.unread_text_warning(self.text_column, self.unread_columns))
        return list(filter(None, notes))

    def only(self, column: str) -> "Table":
        return replace(self, targets={column: self.targets[column]})


class Sheet:
    """A file's rows and named columns, before the text and the label are chosen."""

    def __init__(self, grid: Grid, hints: Iterable[str | None] = ()) -> None:
        self.grid = grid
        self.names, self._width = extract_header(grid, [hint for hint in hints if hint])
        self._columns = columns.sample_columns(self.names[: self._width], grid.rows)
        # What can be chosen: the columns, and then the paths inside any nested values.
        self.fields = nested.add_fields(self.names, self._columns, grid.rows if grid.typed else [])
        # A column of formulas without values gets a placeholder, so that no other is chosen for it.
        for i in grid.uncomputed.keys() & range(self._width):
            self._columns.setdefault(i, columns.Column(self.names[i], ["=?"] * 9))
        if not self._columns:
            others = f" Or choose another sheet: {quoted(grid.sheets[1])}." if grid.sheets else ""
            raise SSAError(
                f"{grid.name} has no rows. Give a table with a text in each row.{others}"
            )

    def text_candidates(self) -> list[str]:
        found = columns.text_candidates(self._columns)
        named = [name for name in self.names if name.casefold() == "text"]  # even if it is empty
        return named if len(named) == 1 else self._prefer_uncomputed(found, columns.is_header_name)

    def label_candidates(self, text: str) -> list[str]:
        found = columns.label_candidates(self._columns, self.fields.index(text))
        if self._prodigy_answer is not None:  # Prodigy may ask about one label, or offer several
            varied = {c.name for c in self._columns.values() if c.distinct > 1}
            return [next((name for name in ("accept", "label") if name in varied), "answer")]
        names = self._prefer_uncomputed(found, columns.is_label_name)
        return [name for name in names if name != text]

    @cached_property
    def _prodigy_answer(self) -> int | None:
        """The column in which Prodigy says whether a row's label was accepted."""
        return self.names.index("answer") if {"answer", "_task_hash"} <= {*self.names} else None

    def _prefer_uncomputed(self, found: list[int], is_named: Callable[[str], bool]) -> list[str]:
        """Prefer a column of valueless formulas to one that was found only by its content."""
        if not any(is_named(self.fields[i]) for i in found):
            found = [i for i in self.grid.uncomputed if i in self._columns] or found
        return [self.fields[i] for i in found]

    def table(self, text_column: str, *label_columns: str, unlabelled: bool = False) -> Table:
        """Extract texts and labels. A row with no label at all is skipped, unless `unlabelled`."""
        grid = self.grid
        if text_column in label_columns:
            raise SSAError(f"{quoted(text_column)} cannot be both text and label. Choose another.")
        text = self.fields.index(text_column)
        labels = {name: self.fields.index(name) for name in label_columns}
        self._require_computed([text, *labels.values()])
        rows, texts, unlabelled_texts = [], [], []
        skipped = [*grid.above_header, *grid.skipped]
        targets: dict[str, list[str]] = {name: [] for name in labels}
        required = [] if unlabelled else list(labels.values())
        for row in grid.rows:
            cells = self._cells(row, text)
            reason = self._flatten(row, cells, [text, *labels.values()])
            if reason := reason or self._skip_reason(row, cells, text, required):
                skipped.append(Skipped(row.line, reason))
                text_error = self._flatten(row, cells, [text])
                if not (text_error or self._skip_reason(row, cells, text, [])):
                    unlabelled_texts.append(cells[text])
                continue
            rows.append(row)
            texts.append(cells[text])
            for name, i in labels.items():
                targets[name].append(sys.intern(cells[i]))
        if not rows and not skipped:
            raise SSAError(f"{grid.name} has no text under its header. Add some rows.")
        if not rows:
            line, reason = skipped[-1]
            raise SSAError(
                f"No row of {grid.name} can be used ({grid.unit} {line:,}: {reason}). "
                "Check which columns hold the text and the label."
            )
        others = [c for i, c in self._columns.items() if i not in (text, *labels.values())]
        return Table(
            name=grid.name,
            format=grid.format,
            unit=grid.unit,
            columns=self.names,
            text_column=text_column,
            rows=rows,
            texts=texts,
            targets={name: unify_spellings(values) for name, values in targets.items()},
            skipped=sorted(skipped),
            unlabelled_texts=unlabelled_texts,
            above_header=grid.above_header,
            unread_columns=[c.name for c in others if sentence_pairs.holds_text(c)],
            read_warnings=grid.read_warnings,
        )

    def _cells(self, row: Row, text: int) -> list[str]:
        """Return a cell for each column, rejoining a final text that was split at its commas."""
        cells = row.cells
        if text == self._width - 1 and row.filled <= len(self.names) and self._overflows(row, text):
            cells[text] = ",".join(map(str, row.values[text : row.filled])).strip()
        return cells + [""] * (len(self.fields) - len(cells))

    def _flatten(self, row: Row, cells: list[str], chosen: list[int]) -> str | None:
        """Put plain values in the chosen cells that are nested, or return why that cannot be."""
        could_be = [i for i in chosen if i >= len(self.names) or cells[i].startswith(("[", "{"))]
        values = dict(zip(self.names, row.values, strict=False)) if could_be else {}
        for i in could_be:
            if i >= len(self.names) or nested.is_nested(values.get(self.names[i])):
                try:
                    cells[i] = nested.plain_value(values, self.fields[i], is_text=i == chosen[0])
                except SSAError as error:
                    return str(error)
        return None

    def _overflows(self, row: Row, text: int) -> bool:
        """Tell whether cells beyond the usual width are the rest of a text that had no quotes."""
        too_many = self.grid.delimiter == "," and row.filled > self._width > text
        return too_many and str(row.values[text + 1]).startswith(" ")

    def _skip_reason(self, row: Row, cells: list[str], text: int, labels: list[int]) -> str | None:
        if row.filled > len(self.names) or (text < self._width - 1 and self._overflows(row, text)):
            return f"{row.filled} cells, not {self._width}: a text may be missing its quotes"
        if cells[: row.filled] == self.grid.header:
            return "the header again"
        if is_blank(cells[text]):
            return "no text"
        verdict = (
            cells[self._prodigy_answer] if self._prodigy_answer is not None and labels else "accept"
        )
        if verdict == "ignore" or (verdict != "accept" and self._prodigy_answer not in labels):
            return f'its "answer" is {quoted(verdict)}'
        return "no label" if labels and all(is_blank(cells[i]) for i in labels) else None

    def _require_computed(self, chosen: list[int]) -> None:
        if uncomputed := self.grid.uncomputed.keys() & chosen:
            i = min(uncomputed)
            raise SSAError(
                f"The column {quoted(self.names[i])} of {self.grid.name} has formulas whose values "
                f"were never stored, as in row {self.grid.uncomputed[i]:,}. "
                "Open the workbook in a spreadsheet and save it again."
            )


def read_sheet(path: Path, hints: Iterable[str | None] = (), **options: Any) -> Sheet:
    """Read a file or folder. `hints` are expected column names; `options` go to `TableFile`."""
    source = TableFile(quoted(path.name or path), **options)
    try:
        if path.is_dir():
            return Sheet(read_folder(source, path))
        with path.open("rb") as file:
            size = path.stat().st_size or limits.TABLE_BYTES  # a pipe has none
            content = file.read(min(size, limits.TABLE_BYTES) + 1)
    except OSError as error:
        name = quoted(error.filename or path, 200)
        raise SSAError(f"Could not read {name}: {error.strerror}. Check the path.") from error
    return Sheet(read_grid(path.name, content, source), hints)


def read_table(
    path: Path,
    text_column: str | None = None,
    label_columns: Sequence[str] | None = None,
    targets: Sequence[str] = (),
    **options: Any,
) -> Table:
    """Read a file's texts and labels. A column is given by name or number, or else detected.

    `targets` are the targets of a model with several. Columns with their names are preferred.
    """
    given = list(label_columns or [])
    sheet = read_sheet(path, (text_column, *given, *targets), **options)
    named_as_targets = list(match_spellings(sheet.fields, targets))
    labels = [_resolve(sheet, each) for each in given] or named_as_targets
    text = find_text_column(sheet, text_column, *labels)
    if not labels:
        labels = sheet.label_candidates(text)
        _require_unambiguous(sheet, "label", labels)
    return sheet.table(text, *labels)


def find_text_column(sheet: Sheet, given: str | None, *labels: str) -> str:
    if given is not None:
        return _resolve(sheet, given)
    found = sheet.text_candidates()
    free = [name for name in found if name not in labels]
    _require_unambiguous(sheet, "text", free)
    return (free or found)[0]


def _resolve(sheet: Sheet, given: str) -> str:
    return sheet.fields[columns.find_column(given, sheet.fields, sheet.grid.name)]


def _require_unambiguous(sheet: Sheet, role: str, candidates: list[str]) -> None:
    if len(candidates) > 1:
        is_pair = any(map(sentence_pairs.is_pair_column, candidates))
        pair = f" {sentence_pairs.NOT_SUPPORTED}" if is_pair else ""
        raise SSAError(
            f"{sheet.grid.name} has {len(candidates)} columns that could be the {role}: "
            f"{' and '.join(map(quoted, candidates))}.{pair} Choose one with --{role}-column."
        )
