"""A table in HTML or in Excel's older XML, which many programs export under the name .xls."""

import re
from html.parser import HTMLParser

from ssa_core.common.errors import SSAError
from ssa_core.tables.grid import Grid, RowUnit, TableFile

_DOCUMENT = re.compile(r"\s*<(\?xml|!doctype|html|head|meta|table|workbook)\b", re.IGNORECASE)
_SUFFIXES = (".xls", ".html", ".htm", ".xml")
_ROW_TAGS, _CELL_TAGS = ("tr", "row"), ("td", "th", "cell")


def read_markup(source: TableFile, text: str, suffix: str) -> Grid | None:
    """Read the first table, or return None if the text is not markup."""
    if not (_DOCUMENT.match(text) or (suffix in _SUFFIXES and text.lstrip().startswith("<"))):
        return None
    parser = _TableParser(Grid(source, "a table in markup", unit=RowUnit.ROW))
    try:
        parser.feed(text)
    except AssertionError as error:  # HTMLParser raises this for an unknown declaration
        raise SSAError(f"{source.name} is damaged HTML or XML. Save the table as CSV.") from error
    parser.end_row()
    if not parser.grid.rows:
        raise SSAError(f"{source.name} is HTML or XML with no table in it. Save the table as CSV.")
    if parser.tables > 1:
        parser.grid.read_warnings[""] = (
            f"Only the first of {parser.tables:,} tables in {source.name} is read."
        )
    return parser.grid


class _TableParser(HTMLParser):
    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.grid, self.tables = grid, 0
        self._line = 1
        self._cells: list[list[str]] = []  # each is a list of text fragments
        self._cell: list[str] | None = None
        self._rowspans: dict[int, tuple[int, list[str]]] = {}  # column: (last row, merged cell)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tables += tag == "table"
        if self.tables != 1:
            return
        if tag in _ROW_TAGS:
            self.end_row()
        elif tag in _CELL_TAGS:
            self._start_cell({k: int(v) for k, v in attrs if v and v.isdecimal() and len(v) < 7})
        elif tag == "br" and self._cell is not None:
            self._cell.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag in _CELL_TAGS:
            self._cell = None

    def handle_data(self, data: str) -> None:
        if self._cell is not None and self.tables == 1:
            self._cell.append(re.sub(r"\n\s*", " ", data))

    def end_row(self) -> None:
        if self._cells:
            self._fill_spans()
            self.grid.add(self._line, map("".join, self._cells))
            self._line, self._cells, self._cell = self._line + 1, [], None

    def _start_cell(self, attributes: dict[str, int]) -> None:
        self._fill_spans()
        self._cells += [[]] * (attributes.get("ss:index", 0) - 1 - len(self._cells))
        self._cell = []
        if extra_rows := attributes.get("ss:mergedown", attributes.get("rowspan", 1) - 1):
            self._rowspans[len(self._cells)] = self._line + extra_rows, self._cell
        extra_columns = attributes.get("ss:mergeacross", attributes.get("colspan", 1) - 1)
        self._cells += [self._cell, *[[]] * extra_columns]
        self.grid.require_within_limits(len(self._cells))

    def _fill_spans(self) -> None:
        while (above := self._rowspans.get(len(self._cells))) and above[0] >= self._line:
            self._cells.append(above[1])
