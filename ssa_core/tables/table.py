"""A table's texts and labels, and an account of every row that was left out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ssa_core import limits
from ssa_core.errors import SSAError, quoted
from ssa_core.tables import columns, pairs
from ssa_core.tables.formats import read_grid
from ssa_core.tables.grid import Grid, Row, Skipped
from ssa_core.tables.labels import same_labels, unified
from ssa_core.text.tokens import is_blank


@dataclass(frozen=True)
class Table:
    name: str  # the file's, in quotes
    format: str
    unit: str  # what a row's number counts: line, row or record
    columns: list[str]
    text_column: str
    rows: list[Row]
    texts: list[str]
    targets: dict[str, list[str]]  # by column, each row's label; empty where it has none
    skipped: list[Skipped]
    notes: list[str]  # what to know before training on it

    @property
    def label_column(self) -> str | None:
        """The first, as `labels` and `label_counts` are the first column's."""
        return next(iter(self.targets), None)

    @property
    def labels(self) -> list[str] | None:
        return next(iter(self.targets.values()), None)

    @property
    def label_counts(self) -> dict[str, int]:
        return dict(sorted(Counter(filter(None, self.labels or [])).items()))

    def only(self, column: str) -> "Table":
        return replace(self, targets={column: self.targets[column]})


class Sheet:
    """A file's rows and named columns, before the text and the label are chosen."""

    def __init__(self, grid: Grid, hints: Iterable[str | None] = ()) -> None:
        self.grid = grid
        self.names = columns.settle_header(grid, [hint for hint in hints if hint])
        self._columns = columns.columns_of(self.names, grid.rows)
        if not self._columns:
            raise SSAError(f"{grid.name} has no rows. Give a table with a text in each row.")

    def text_candidates(self) -> list[str]:
        found = columns.text_candidates(self._columns)
        named = [name for name in self.names if name.casefold() == "text"]  # even if it is empty
        return named if len(named) == 1 else [self.names[i] for i in found]

    def label_candidates(self, text: str) -> list[str]:
        found = columns.label_candidates(self._columns, self.names.index(text))
        return [self.names[i] for i in found]

    def table(self, text_column: str, *label_columns: str | None) -> Table:
        """A row needs a label in only one of the label columns."""
        grid, width = self.grid, len(self.names)
        if text_column in label_columns:
            raise SSAError(f"{quoted(text_column)} cannot be both text and label. Choose another.")
        text = self.names.index(text_column)
        labels = {name: self.names.index(name) for name in label_columns if name is not None}
        rows, skipped = [], list(grid.skipped)
        for line, cells in grid.rows:
            padded = cells + [""] * (width - len(cells))
            if len(cells) > width:
                reason = f"{len(cells)} cells, not {width}: a text may be missing its quotes"
            elif cells == grid.header:
                reason = "the header again"
            elif is_blank(padded[text]):
                reason = "no text"
            elif labels and all(is_blank(padded[i]) for i in labels.values()):
                reason = "no label"
            else:
                rows.append(Row(line, padded))
                continue
            skipped.append(Skipped(line, reason))
        if not rows:
            line, reason = skipped[-1]
            raise SSAError(
                f"No row of {grid.name} can be used ({grid.unit} {line:,}: {reason}). "
                "Check which columns hold the text and the label."
            )
        others = [c for i, c in self._columns.items() if i not in (text, *labels.values())]
        unread = [column.name for column in others if pairs.holds_text(column)]
        return Table(
            name=grid.name,
            format=grid.format,
            unit=grid.unit,
            columns=self.names,
            text_column=text_column,
            rows=rows,
            texts=[cells[text] for _, cells in rows],
            targets={name: unified([cells[i] for _, cells in rows]) for name, i in labels.items()},
            skipped=sorted(skipped),
            notes=[pairs.note_on(text_column, unread)] if unread else [],
        )


def read_sheet(path: Path, hints: Iterable[str | None] = ()) -> Sheet:
    """`hints` are names that the user expects among the columns."""
    try:
        with path.open("rb") as file:
            size = path.stat().st_size or limits.TABLE_BYTES  # a pipe has none
            content = file.read(min(size, limits.TABLE_BYTES) + 1)
    except OSError as error:
        message = f"Could not read {quoted(path, 200)}: {error.strerror}. Check the path."
        raise SSAError(message) from error
    return Sheet(read_grid(path.name, content), hints)


def read_table(
    path: Path,
    text_column: str | None = None,
    label_columns: Sequence[str] | None = None,
    targets: Sequence[str] = (),
) -> Table:
    """Read a file. A column is given by name or number, or else found.

    `targets` are those of a model with several: columns of their names are found first.
    """
    given = list(label_columns or [])
    sheet = read_sheet(path, (text_column, *given, *targets))
    labels = [_chosen(sheet, "label", each, []) for each in given]
    labels = labels or list(same_labels(sheet.names, targets))
    text = text_column_of(sheet, text_column, *labels)
    return sheet.table(
        text, *(labels or [_chosen(sheet, "label", None, sheet.label_candidates(text))])
    )


def text_column_of(sheet: Sheet, given: str | None, *labels: str | None) -> str:
    found = sheet.text_candidates()
    return _chosen(sheet, "text", given, [name for name in found if name not in labels]) or found[0]


def _chosen(sheet: Sheet, role: str, given: str | None, candidates: list[str]) -> str | None:
    if given is not None:
        return sheet.names[columns.position_of(given, sheet.names, sheet.grid.name)]
    if len(candidates) > 1:
        pair = f" {pairs.NOT_SUPPORTED}" if any(map(pairs.is_half_of_a_pair, candidates)) else ""
        raise SSAError(
            f"{sheet.grid.name} has {len(candidates)} columns that could be the {role}: "
            f"{' and '.join(map(quoted, candidates))}.{pair} Choose one with --{role}-column."
        )
    return next(iter(candidates), None)
