"""Writing CSV and xlsx files in which no cell becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_MAX_XLSX_CELL = 32_767
SAFE_CELL_LENGTH = _MAX_XLSX_CELL // 7  # an escaped character takes seven
_NUMBER = re.compile(r" *[-+](\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)? *%? *")
_FORMULA = re.compile(r"[\s\x00-\x1f]*[-=+@＝＋－＠]|[\t\r]")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_PLAIN_INTEGER = re.compile(r"0|-?[1-9]\d{0,14}")

Rows = Iterable[Sequence[object]]


class ExportedFile(NamedTuple):
    content: bytes
    escaped_cells: int = 0  # how many cells got a ' in front


def _is_formula(cell: object) -> bool:
    return isinstance(cell, str) and bool(_FORMULA.match(cell)) and not _NUMBER.fullmatch(cell)


def as_delimited(rows: Rows, delimiter: str) -> ExportedFile:
    """Write UTF-8 with the BOM that Excel needs. A would-be formula gets a ' in front."""
    content = io.BytesIO()
    stream = io.TextIOWrapper(content, "utf-8-sig", newline="")
    writer = csv.writer(stream, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    escaped_cells = 0
    for row in rows:
        cells = list(row)
        for i, cell in enumerate(cells):
            if _is_formula(cell):
                cells[i] = f"'{cell}"
                escaped_cells += 1
        writer.writerow(cells)
    stream.flush()
    return ExportedFile(content.getvalue(), escaped_cells)


def fits_xlsx(rows: Rows) -> bool:
    """Tell whether every cell fits. Check first: openpyxl silently truncates a longer one."""
    texts = (cell for row in rows for cell in row if isinstance(cell, str))
    long = (cell for cell in texts if len(cell) > SAFE_CELL_LENGTH)
    return all(len(_escape_xml(cell)) <= _MAX_XLSX_CELL for cell in long)


def as_xlsx(rows: Rows, guess_numbers: bool = True) -> bytes:
    """Write a workbook. Each text is stored as a string, so it needs no ' in front."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")

    def to_cell(value: object) -> object:
        if isinstance(value, int) and abs(value) >= 10**15:  # Excel keeps only 15 digits
            value = str(value)
        if not isinstance(value, str):
            return value
        if guess_numbers and _PLAIN_INTEGER.fullmatch(value):
            return int(value)
        cell = WriteOnlyCell(sheet, _escape_xml(value))
        cell.data_type = "s"
        return cell

    for row in rows:
        sheet.append([to_cell(value) for value in row])
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def _escape_xml(text: str) -> str:
    return _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
