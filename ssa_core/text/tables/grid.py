"""Rows of cells, as every format is read before any column has a meaning."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ssa_core import limits
from ssa_core.errors import SSAError

HEADER_WITHIN = 20  # rows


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

    def add(self, line: int, cells: Iterable[str], exact: bool = False) -> None:
        """Keep a row, less its empty last cells. Unless `exact`, outer spaces and CRs go too."""
        row = list(cells) if exact else [cell.strip().replace("\r\n", "\n") for cell in cells]
        while row and not row[-1]:
            row.pop()
        if row:
            self.rows.append(Row(line, row))
        self.require_within_limits(len(row), spare=HEADER_WITHIN)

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
