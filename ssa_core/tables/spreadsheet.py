"""Tables for spreadsheets, in which no cell becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

LONGEST_XLSX_CELL = 32_767
SURE_TO_FIT = LONGEST_XLSX_CELL // 7  # an escaped character takes seven
_NUMBER = re.compile(r" *[-+](\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)? *%? *")
_FORMULA = re.compile(r"[\s\x00-\x1f]*[-=+@＝＋－＠]|[\t\r]")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_PLAIN_INTEGER = re.compile(r"0|-?[1-9]\d{0,14}")

Rows = Iterable[Sequence[object]]


class File(NamedTuple):
    content: bytes
    marked: int = 0  # cells that got a ' in front


def _is_formula(cell: object) -> bool:
    """Whether a spreadsheet would run this cell of a CSV file."""
    return isinstance(cell, str) and bool(_FORMULA.match(cell)) and not _NUMBER.fullmatch(cell)


def as_csv(rows: Rows) -> bytes:
    return as_delimited(rows, ",").content


def as_delimited(rows: Rows, delimiter: str) -> File:
    """UTF-8 with the mark that Excel needs. Text that would start a formula gets a ' in front."""
    stream = io.TextIOWrapper(content := io.BytesIO(), "utf-8-sig", newline="")
    writer = csv.writer(stream, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    marked = 0
    for row in rows:
        cells = list(row)
        for i, cell in enumerate(cells):
            if _is_formula(cell):
                cells[i] = f"'{cell}"
                marked += 1
        writer.writerow(cells)
    stream.flush()
    return File(content.getvalue(), marked)


def fits_xlsx(rows: Rows) -> bool:
    """Ask this first: openpyxl cuts a longer cell short without a word."""
    texts = (cell for row in rows for cell in row if isinstance(cell, str))
    long = (cell for cell in texts if len(cell) > SURE_TO_FIT)
    return all(len(_escaped(cell)) <= LONGEST_XLSX_CELL for cell in long)


def as_xlsx(rows: Rows, guess_numbers: bool = True) -> bytes:
    """Each text is stored as a string, so it needs no mark."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")

    def safe(value: object) -> object:
        if isinstance(value, int) and abs(value) >= 10**15:  # a number there keeps 15 digits
            value = str(value)
        if not isinstance(value, str):
            return value
        if guess_numbers and _PLAIN_INTEGER.fullmatch(value):
            return int(value)
        cell = WriteOnlyCell(sheet, _escaped(value))
        cell.data_type = "s"
        return cell

    for row in rows:
        sheet.append([safe(value) for value in row])
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def _escaped(text: str) -> str:
    return _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
