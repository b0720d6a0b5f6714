"""Rows of cells, as every format is read before any column has a meaning."""

import pickle
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ssa_core.common import limits
from ssa_core.common.errors import SSAError
from ssa_core.text.normalise import replace_surrogates

HEADER_WITHIN = 20  # rows
ABOVE_HEADER = "above the header"
_BETWEEN = "\udcff"  # the byte 0xFF, which is in no UTF-8 text
_ROW_BYTES = 200  # what Python spends on a row besides its content


class Row(NamedTuple):
    """Its cells are packed into one string of bytes. A list would cost 60 bytes more for each."""

    line: int
    packed: bytes = b""
    filled: int = 0  # cells, up to the last that is not empty
    width: int = 0  # with the empty ones after it
    given: bytes | None = None  # the values as they came, where those differ

    @property
    def cells(self) -> list[str]:
        return self.packed.decode(errors="surrogateescape").split(_BETWEEN) if self.filled else []

    @property
    def values(self) -> Sequence[object]:
        """The cells before they were made text and trimmed."""
        values: Sequence[object] = pickle.loads(self.given) if self.given else self.cells
        return values


class Skipped(NamedTuple):
    line: int
    reason: str


class TooLarge(SSAError):
    """A file is past its limit in bytes."""


@dataclass(frozen=True)
class TableFile:
    """A file, and what the user has said about it. What is not said is worked out."""

    name: str  # in quotes
    encoding: str | None = None
    sheet: str | None = None  # of a workbook; or a split of a JSON file, or a file of a zip
    delimiter: str | None = None
    most_bytes: int = field(default_factory=lambda: limits.TABLE_BYTES)

    def require_size(self, size: int) -> None:
        if size > self.most_bytes:
            raise TooLarge(
                f"{self.name} is larger than the limit of {self.most_bytes / 1e6:.0f} MB, "
                "unpacked. Split it, or take a sample."
            )


@dataclass
class Grid:
    source: TableFile
    format: str
    unit: str = "line"  # what a row's number counts
    header: list[str] | None = None
    rows: list[Row] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    size: int = 0  # in memory
    sheets: list[str] = field(default_factory=list)  # to choose from, the one that was read first
    encoding: str = ""  # if it was read from text
    delimiter: str = ""  # if its lines were cut at one
    doubts: dict[str, str] = field(default_factory=dict)  # warnings, by the option that ends them
    uncomputed: dict[int, int] = field(default_factory=dict)  # by column, a formula's row
    # What it takes to write the table back as it came:
    typed: bool = False  # its format tells numbers from text
    header_values: Sequence[object] | None = None
    empty_before: dict[int, int] = field(default_factory=dict)  # rows, by the next one's line
    empty_after: int = 0  # rows after the last of `rows`
    _empty: int = 0

    @property
    def name(self) -> str:
        return self.source.name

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
            kept = pickle.dumps(original) if changed else None
            self.rows.append(Row(line, packed := _packed(row), len(row), len(given), kept))
            self.size += _ROW_BYTES + len(packed) + len(kept or b"")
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
        self.require_rows(max(len(self.rows), len(self.skipped)) - spare)
        if columns > limits.TABLE_COLUMNS:
            raise SSAError(
                f"{self.name} has more than the limit of {limits.TABLE_COLUMNS:,} columns. "
                "Keep the text and the label, and remove the rest."
            )
        # A workbook or a Parquet file stores a text once, however many rows have it.
        self.source.require_size((self.size - _ROW_BYTES * len(self.rows)) // limits.TABLE_SWELLING)

    def require_rows(self, rows: int) -> None:
        if rows > limits.TABLE_ROWS:
            raise SSAError(
                f"{self.name} has more than the limit of {limits.TABLE_ROWS:,} rows. "
                "Split it, or take a sample."
            )


def _packed(cells: list[str]) -> bytes:
    try:
        "".join(cells).encode()
    except UnicodeEncodeError:
        cells = list(map(replace_surrogates, cells))
    return _BETWEEN.join(cells).encode(errors="surrogateescape")
