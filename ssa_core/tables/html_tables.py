"""A table in HTML or in Excel's older XML, which many programs export under the name .xls."""

import re
from html.parser import HTMLParser

from ssa_core.common.errors import SSAError
from ssa_core.tables.grid import Grid, TableFile

_DOCUMENT = re.compile(r"\s*<(\?xml|!doctype|html|head|meta|table|workbook)\b", re.IGNORECASE)
_SUFFIXES = (".xls", ".html", ".htm", ".xml")
_ROWS, _CELLS = ("tr", "row"), ("td", "th", "cell")


def read_markup(source: TableFile, text: str, suffix: str) -> Grid | None:
    """The first table, or None if the text is not markup."""
    if not (_DOCUMENT.match(text) or (suffix in _SUFFIXES and text.lstrip().startswith("<"))):
        return None
    parser = _Rows(Grid(source, "a table in markup", unit="row"))
    try:
        parser.feed(text)
    except AssertionError as error:  # how it refuses a declaration that it does not know
        raise SSAError(f"{source.name} is damaged HTML or XML. Save the table as CSV.") from error
    parser.end_row()
    if not parser.grid.rows:
        raise SSAError(f"{source.name} is HTML or XML with no table in it. Save the table as CSV.")
    if parser.tables > 1:
        parser.grid.doubts[""] = (
            f"Only the first of {parser.tables:,} tables in {source.name} is read."
        )
    return parser.grid


class _Rows(HTMLParser):
    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.grid, self.tables = grid, 0
        self._line = 1
        self._cells: list[list[str]] = []  # each in pieces
        self._cell: list[str] | None = None
        self._spanning: dict[int, tuple[int, list[str]]] = {}  # by column: to which row, and what

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tables += tag == "table"
        if self.tables != 1:
            return
        if tag in _ROWS:
            self.end_row()
        elif tag in _CELLS:
            self._start_cell({k: int(v) for k, v in attrs if v and v.isdecimal() and len(v) < 7})
        elif tag == "br" and self._cell is not None:
            self._cell.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag in _CELLS:
            self._cell = None

    def handle_data(self, data: str) -> None:
        if self._cell is not None and self.tables == 1:
            self._cell.append(re.sub(r"\n\s*", " ", data))

    def end_row(self) -> None:
        if self._cells:
            self._fill_spans()
            self.grid.add(self._line, map("".join, self._cells))
            self._line, self._cells, self._cell = self._line + 1, [], None

    def _start_cell(self, numbers: dict[str, int]) -> None:
        self._fill_spans()
        self._cells += [[]] * (numbers.get("ss:index", 0) - 1 - len(self._cells))
        self._cell = []
        if below := numbers.get("ss:mergedown", numbers.get("rowspan", 1) - 1):
            self._spanning[len(self._cells)] = self._line + below, self._cell
        beside = numbers.get("ss:mergeacross", numbers.get("colspan", 1) - 1)
        self._cells += [self._cell, *[[]] * beside]
        self.grid.require_within_limits(len(self._cells))

    def _fill_spans(self) -> None:
        while (above := self._spanning.get(len(self._cells))) and above[0] >= self._line:
            self._cells.append(above[1])
