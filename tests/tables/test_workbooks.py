"""Workbooks of each kind, and the bounds on the process that reads them."""

import io
import os
import struct
import zipfile
from functools import partial
from html import escape

import openpyxl
import pytest

from ssa_core import SSAError
from ssa_core.tables import isolation
from ssa_core.tables.grid import TableFile
from tests.tables.helpers import HEADER, WESTERN, pairs, workbook, zipped

ROWS = [(text, label) for text, label in WESTERN if "\n" not in text]


def rewritten(content, *replacements):
    archive = zipfile.ZipFile(io.BytesIO(content))
    files = {name: archive.read(name).decode() for name in archive.namelist()}
    for old, new in replacements:
        assert any(old in text for text in files.values())
        files = {name: text.replace(old, new) for name, text in files.items()}
    return zipped(**files)


def strict_xlsx(rows):
    usual, strict = "http://schemas.openxmlformats.org", "http://purl.oclc.org/ooxml"
    return rewritten(
        workbook(rows),
        (f"{usual}/spreadsheetml/2006", f"{strict}/spreadsheetml"),
        (f"{usual}/officeDocument/2006", f"{strict}/officeDocument"),
    )


def ods(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    lines = ("".join(cell.format(escape(value)) for value in row) for row in rows)
    body = "".join(f"<table:table-row>{line}</table:table-row>" for line in lines)
    files = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<table:table table:name="Reviews">{body}</table:table>',
    }
    return zipped(**files)


def xls(rows):
    """Write BIFF8 records as the one stream of a compound file."""

    def record(kind, data=b""):
        return struct.pack("<HH", kind, len(data)) + data

    def start(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    book = (
        start(5) + record(0x85, struct.pack("<IHBB", 37, 0, 1, 0) + b"A") + record(10) + start(16)
    )
    for i, row in enumerate(rows):
        for j, text in enumerate(row):
            book += record(
                0x204, struct.pack("<4HB", i, j, 0, len(text), 1) + text.encode("utf-16-le")
            )
    book = (book + record(10)).ljust(4096, b"\0")

    def entry(name, kind, child, sector, size):
        fields = (name.encode("utf-16-le"), 2 * len(name) + 2, kind, -1, -1, child, sector, size)
        return struct.pack("<64sHBx3i36xiQ", *fields)

    magic = bytes.fromhex("d0cf11e0a1b11ae1")
    header = struct.pack(
        "<8s16x5H10x9i", magic, 62, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, -2, 0, -2, 0, 0
    )
    sectors = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    folder = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, len(book))
    return (
        header.ljust(512, b"\xff") + sectors.ljust(512, b"\xff") + folder.ljust(512, b"\0") + book
    )


@pytest.mark.parametrize("write", [strict_xlsx, ods, xls])
def test_each_kind_of_workbook_gives_the_same_rows(read, write):
    table = read(write([HEADER, *ROWS, ("No label",)]), "t.bin")
    assert (pairs(table), table.skipped) == (ROWS, [(len(ROWS) + 2, "no label")])


def test_a_table_away_from_the_corner_keeps_its_row_numbers_and_whole_numbers(read):
    rows = [(), (), (None, *HEADER), (None, "Fine", 5), (None, None, 1), (None, "Poor", 1)]
    table = read(workbook(rows), text_column="2")
    assert (pairs(table), table.skipped) == ([("Fine", "5"), ("Poor", "1")], [(5, "no text")])


def test_a_formula_whose_stored_value_is_empty_is_no_obstacle(read):
    content = workbook([HEADER, *ROWS, ("No label", '=""')])
    content = rewritten(content, ("><f>", ' t="str"><f>'))
    assert pairs(read(content)) == ROWS


@pytest.mark.parametrize("corner", ["XFD1048576", "ALL40000"])
def test_a_stray_cell_far_away_is_refused_and_ends_no_process(read, corner):
    book = openpyxl.load_workbook(io.BytesIO(workbook([HEADER, *ROWS])))
    book["Sheet1"][corner] = "x"
    book.save(stream := io.BytesIO())
    with pytest.raises(SSAError, match=r"limit of 400 MB.*far outside"):
        read(stream.getvalue())


def test_a_span_in_html_cannot_take_all_the_memory(read, monkeypatch):
    monkeypatch.setattr(isolation, "_BASE_MEMORY", 200_000_000)
    with pytest.raises(SSAError, match="limit of 200 MB"):
        read('<table><tr><td colspan="2000000000" rowspan="9">a</table>', "t.html")


def test_a_parser_that_aborts_or_never_ends_gives_an_SSAError(monkeypatch):
    run = partial(isolation.run_isolated, TableFile("t"), "workbook", 0)
    with pytest.raises(SSAError, match="damaged"):
        run(os.abort)
    monkeypatch.setattr(isolation, "_BASE_SECONDS", 1)
    with pytest.raises(SSAError, match="or 1 seconds"):
        run(partial(exec, "while True: pass"))
