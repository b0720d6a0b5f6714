import csv
import io
import zipfile

import openpyxl

WESTERN = [
    ("The café was “lovely”, really", "good"),
    ('He said "never again"; so did I', "bad"),
    ("Two lines,\nboth sad", "bad"),
    ("NA", "None"),
    ("It cost €5 and wasn’t worth it", "bad"),
    ("null", "None"),
    ("Crème brûlée to remember", "good"),
    ("A fine, quiet place", "good"),
]
HEADER = ("text", "label")


def delimited(rows, delimiter=",", end="\n", quoting=csv.QUOTE_MINIMAL):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, lineterminator="\n", quoting=quoting).writerows(rows)
    return stream.getvalue().replace("\n", end)


def workbook(*sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def zipped(**files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def pairs(table):
    return list(zip(table.texts, table.labels, strict=True))
