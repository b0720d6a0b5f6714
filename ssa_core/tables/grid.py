"""Rows of cells, as every format is read before any column has a meaning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ssa_core import limits
from ssa_core.errors import SSAError

HEADER_WITHIN = 20  # rows
ABOVE_HEADER = "above the header"


class Row(NamedTuple):
    line: int
    cells: list[str]


class Skipped(NamedTuple):
    line: int
    reason: str


@dataclass
class Grid:
    name: str  # the file's, in quotes
    format: str
    unit: str = "line"  # what a row's number counts
    header: list[str] | None = None
    rows: list[Row] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    # What it takes to write the table back as it came:
    typed: bool = False  # its format tells numbers from text
    header_line: int | None = None
    originals: dict[int, Sequence[object]] = field(default_factory=dict)  # where `rows` differ
    empty_before: dict[int, int] = field(default_factory=dict)  # rows, by the next one's line
    empty_after: int = 0  # rows after the last of `rows`
    _empty: int = 0

    def add(
        self,
        line: int,
        cells: Iterable[str],
        exact: bool = False,
        values: Sequence[object] | None = None,
    ) -> None:
        """Keep a row, less its empty last cells. Unless `exact`, outer spaces and CRs go too.

        `values` are what the cells were before they became text.
        """
        given = list(cells)
        row = given.copy() if exact else [cell.strip().replace("\r\n", "\n") for cell in given]
        original = given if values is None else values
        changed = row != original
        while row and not row[-1]:
            row.pop()
        if row:
            self.rows.append(Row(line, row))
            if changed:
                self.originals[line] = original
            if self._empty:
                self.empty_before[line] = self._empty
            self.empty_after = 0
        self._empty = 0 if row else self._empty + 1
        self.require_within_limits(len(row), spare=HEADER_WITHIN)

    def keep_empty_rows(self) -> None:
        """The row just added was written out, so even if it is empty it is no mere blank line."""
        self.empty_after = self._empty

    def skip(self, line: int, reason: str) -> None:
        self.skipped.append(Skipped(line, reason))
        self.require_within_limits(spare=HEADER_WITHIN)

    def require_within_limits(self, columns: int = 0, spare: int = 0) -> None:
        if max(len(self.rows), len(self.skipped)) > limits.TABLE_ROWS + spare:
            raise SSAError(
                f"{self.name} has more than the limit of {limits.TABLE_ROWS:,} rows. "
                "Split it, or take a sample."
            )
        if columns > limits.TABLE_COLUMNS:
            raise SSAError(
                f"{self.name} has more than the limit of {limits.TABLE_COLUMNS:,} columns. "
                "Keep the text and the label, and remove the rest."
            )
