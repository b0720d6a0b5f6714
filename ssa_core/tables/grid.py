"""Rows of cells: the form that every format is read into, before any column has a meaning."""

import pickle
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from ssa_core.common import limits
from ssa_core.common.errors import SSAError
from ssa_core.text.normalise import replace_surrogates

HEADER_SEARCH_ROWS = 20
TOO_LARGE_REMEDY = (
    "Split it, or take a sample. In Python, model.predict labels any number of texts, and Dask can "
    "run it on several machines: see docs/guides/pipelines.md#dask in SSA Explorer's repository."
)
_CELL_SEP = "\udcff"  # the byte 0xFF, which is in no UTF-8 text
_ROW_OVERHEAD = 200  # what Python spends on a row besides its content


class RowUnit(StrEnum):
    """What the row numbers of a table count."""

    LINE = "line"  # of a text file
    ROW = "row"  # of a workbook, an HTML table or a program's lists
    RECORD = "record"  # of a JSON document, Parquet, Arrow or a folder


class Row(NamedTuple):
    """A row whose cells are packed into one byte string. A list would cost 60 more bytes a cell."""

    line: int
    packed: bytes = b""
    filled: int = 0  # the number of cells, up to the last that is not empty
    width: int = 0  # the number of cells, including empty ones at the end
    pickled: bytes | None = None  # the original values, if they differ from the cells

    @property
    def cells(self) -> list[str]:
        return self.packed.decode(errors="surrogateescape").split(_CELL_SEP) if self.filled else []

    @property
    def values(self) -> Sequence[object]:
        """The original values, before they were converted to text and trimmed."""
        values: Sequence[object] = pickle.loads(self.pickled) if self.pickled else self.cells
        return values


class Skipped(NamedTuple):
    line: int
    reason: str


class TooLarge(SSAError):
    """A file is past its limit in bytes."""


@dataclass(frozen=True)
class TableFile:
    """A file's name and the user's options for reading it. An option left as None is detected."""

    name: str  # in quotes
    encoding: str | None = None
    sheet: str | None = None  # of a workbook; or a split of JSON, a file of a zip, or a folder
    delimiter: str | None = None
    max_bytes: int = field(default_factory=lambda: limits.TABLE_BYTES)

    def require_size(self, size: int) -> None:
        if size > self.max_bytes:
            raise TooLarge(
                f"{self.name} is larger than the limit of {self.max_bytes / 1e6:.0f} MB, "
                f"unpacked. {TOO_LARGE_REMEDY}"
            )

    def require_rows(self, rows: int) -> None:
        if rows > limits.TABLE_ROWS:
            raise SSAError(
                f"{self.name} has more than the limit of {limits.TABLE_ROWS:,} rows. "
                f"{TOO_LARGE_REMEDY}"
            )


@dataclass
class Grid:
    source: TableFile
    format: str
    unit: RowUnit = RowUnit.LINE
    header: list[str] | None = None
    rows: list[Row] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    above_header: list[Skipped] = field(default_factory=list)  # such as titles; not in `skipped`
    size: int = 0  # bytes in memory
    sheets: list[str] = field(default_factory=list)  # the one that was read, then the others
    encoding: str = ""  # if it was read from text
    delimiter: str = ""  # if its lines were split at one
    read_warnings: dict[str, str] = field(default_factory=dict)  # by the option that settles each
    uncomputed: dict[int, int] = field(default_factory=dict)  # column: row of a valueless formula
    # These are needed to write the table back as it came.
    typed: bool = False  # its format tells numbers from text
    header_values: Sequence[object] | None = None
    empty_before: dict[int, int] = field(default_factory=dict)  # empty rows, by the next row's line
    empty_after: int = 0  # empty rows after the last of `rows`
    _empty_run: int = 0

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
        """Add a row without its trailing empty cells. Unless `exact`, strip spaces and CRs too.

        `values` are the cells' original values, before they were converted to text.
        """
        raw = list(cells)
        row = raw.copy() if exact else [cell.strip().replace("\r\n", "\n") for cell in raw]
        original = raw if values is None else values
        changed = row != original
        while row and not row[-1]:
            row.pop()
        if row:
            pickled = pickle.dumps(original) if changed else None
            packed = _pack(row)
            self.rows.append(Row(line, packed, filled=len(row), width=len(raw), pickled=pickled))
            self.size += _ROW_OVERHEAD + len(packed) + len(pickled or b"")
            if self._empty_run:
                self.empty_before[line] = self._empty_run
            self.empty_after = 0
        self._empty_run = 0 if row else self._empty_run + 1
        self.require_within_limits(len(row), spare=HEADER_SEARCH_ROWS)

    def keep_empty_rows(self) -> None:
        """Count the empty rows so far as real ones, since the last was not just a blank line."""
        self.empty_after = self._empty_run

    def skip(self, line: int, reason: str) -> None:
        self.skipped.append(Skipped(line, reason))
        self.require_within_limits(spare=HEADER_SEARCH_ROWS)

    def require_within_limits(self, columns: int = 0, spare: int = 0) -> None:
        skipped = len(self.skipped) + len(self.above_header)
        self.source.require_rows(max(len(self.rows), skipped) - spare)
        if columns > limits.TABLE_COLUMNS:
            raise SSAError(
                f"{self.name} has more than the limit of {limits.TABLE_COLUMNS:,} columns. "
                "Keep the text and the label, and remove the rest."
            )
        # A workbook or a Parquet file stores a text once, however many rows have it.
        content_bytes = self.size - _ROW_OVERHEAD * len(self.rows)
        self.source.require_size(content_bytes // limits.TABLE_MEMORY_FACTOR)


def _pack(cells: list[str]) -> bytes:
    try:
        "".join(cells).encode()
    except UnicodeEncodeError:
        cells = list(map(replace_surrogates, cells))
    return _CELL_SEP.join(cells).encode(errors="surrogateescape")
