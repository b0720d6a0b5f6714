"""Tables for spreadsheets, in which no cell becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

LONGEST_XLSX_CELL = 32_767
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")
_FORMULA = re.compile(r"[\s\x00-\x1f]*[-=+@＝＋－＠]|[\t\r]")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_PLAIN_INTEGER = re.compile(r"0|-?[1-9]\d{0,14}")

Rows = Iterable[Sequence[object]]


def as_csv(rows: Rows) -> bytes:
    """UTF-8 with the mark that Excel needs. Text that would start a formula gets a ' in front."""

    def safe(cell: object) -> object:
        risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
        return f"'{cell}" if risky else cell

    stream = io.StringIO()
    csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC).writerows(map(safe, row) for row in rows)
    return stream.getvalue().encode("utf-8-sig")


def fits_xlsx(rows: Iterable[Sequence[str]]) -> bool:
    """Ask this first: openpyxl cuts a longer cell short without a word."""
    long = (cell for row in rows for cell in row if len(cell) > LONGEST_XLSX_CELL // 7)
    return all(len(_escaped(cell)) <= LONGEST_XLSX_CELL for cell in long)


def as_xlsx(rows: Rows) -> bytes:
    """Each text is stored as a string, so it needs no mark."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")

    def safe(value: object) -> object:
        if not isinstance(value, str):
            return value
        if _PLAIN_INTEGER.fullmatch(value):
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
