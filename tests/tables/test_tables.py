import csv
import gzip
import json
import os
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ssa_core import SSAError
from ssa_core.common import limits
from ssa_core.tables.table import read_table
from ssa_core.text.language import detect_language
from tests.tables.helpers import HEADER, WESTERN, delimited, pairs, workbook, zipped

CHINESE = [("房间很干净，位置也方便", "好评"), ("太吵了，WiFi很慢", "差评")] * 2 + [
    ("早餐不错\n下次还来", "好评"),
    ("再也不来了", "差评"),
]


def records(rows):
    return [dict(zip(HEADER, row, strict=True)) for row in rows]


LAYOUTS = {
    "clean": lambda rows: [HEADER, *rows],
    "no header": lambda rows: rows,
    "label first": lambda rows: [row[::-1] for row in [HEADER, *rows]],
    "other names": lambda rows: [("Was sie sagten", "Urteil"), *rows],
    "title": lambda rows: [("Reviews, spring", ""), (), HEADER, *rows],
    "title of two cells": lambda rows: [("Reviews", "spring"), HEADER, *rows],
    "title and other names": lambda rows: [("Export", "May"), ("Meinung", "Urteil"), *rows],
    "index": lambda rows: [("", *HEADER), *((i, *row) for i, row in enumerate(rows))],
    "index, no header": lambda rows: [(i, *row) for i, row in enumerate(rows)],
    "empty rows": lambda rows: [HEADER, (), *rows[:2], ("", ""), *rows[2:], ()],
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("rows", "legacy"), [(WESTERN, "cp1252"), (CHINESE, "gbk")], ids=["en", "zh"]
)
def test_every_encoding_dialect_and_layout_gives_the_same_rows(read, layout, rows, legacy):
    cells = LAYOUTS[layout](rows)
    assert pairs(read(workbook(cells), "t.xlsx")) == rows
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", legacy):
        for delimiter in ",;\t":
            for end in ("\n", "\r\n", "\r"):
                for prefix in ("", f"sep={delimiter}{end}"):
                    content = (prefix + delimited(cells, delimiter, end)).encode(encoding)
                    # chardet takes a lone CR as a sign of the old Macintosh's encoding.
                    told = encoding if (encoding, end) == ("cp1252", "\r") else None
                    for name in ("t.csv", "t.txt"):
                        assert pairs(read(content, name, encoding=told)) == rows, (content, name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.json", json.dumps(records(WESTERN), indent=1)),
        ("t.json", json.dumps({"version": 1, "data": records(WESTERN)})),
        ("t.json", json.dumps({"columns": HEADER, "data": WESTERN})),
        ("t.json", json.dumps(dict(zip(HEADER, zip(*WESTERN, strict=True), strict=True)))),
        (
            "t.json",
            json.dumps({k: dict(enumerate(r[i] for r in WESTERN)) for i, k in enumerate(HEADER)}),
        ),
        ("t.jsonl", "\n".join(map(json.dumps, records(WESTERN)))),
        ("t.txt", "\r\n\r\n".join(map(json.dumps, records(WESTERN)))),
        ("t.csv", delimited([HEADER, *WESTERN], quoting=csv.QUOTE_ALL)),
    ],
    ids=range(8),
)
def test_every_format_gives_the_same_rows_gzipped_or_not(read, name, content):
    assert pairs(read(content, name)) == WESTERN
    assert pairs(read(gzip.compress(content.encode()), f"{name}.gz")) == WESTERN


@pytest.mark.parametrize(
    ("rows", "encoding"),
    [
        ([("A fine stay", "好"), ("A poor one", "差")], "gbk"),
        ([("Größe", "a"), ("Grüße", "b")], "cp1252"),
    ],
)
def test_a_few_high_bytes_are_enough_to_tell_gbk_from_windows_1252(read, rows, encoding):
    assert pairs(read(delimited([HEADER, *rows]).encode(encoding))) == rows


def test_a_text_file_may_be_one_text_a_line(read):
    lines = ["Nice room, poor view", '"Great" they said, wrongly', "Cheap, cheerful", "[sic], no"]
    table = read("\n\n".join(lines), "t.txt")
    assert (table.texts, table.labels) == (lines, None)


def test_stray_quotes_in_tabbed_text_swallow_no_rows(read):
    rows = [
        ('"Open only', "a"),
        ("plain", "b"),
        ('close only"', "a"),
        ('"Up" is fine', "b"),
        ("so", "a"),
    ]
    assert pairs(read("\n".join(map("\t".join, [HEADER, *rows])), "t.tsv")) == rows


def test_spellings_of_a_label_are_one_under_the_commonest(read):
    labels = ["positive ", "Positive", "Positive", "positive.", "1.0", "1", "1", "NA", "1.5", "10"]
    table = read(delimited([HEADER, *(("a text", label) for label in labels)]))
    assert table.label_counts == {"1": 3, "1.5": 1, "10": 1, "NA": 1, "Positive": 4}


def test_skipped_rows_are_listed_by_line_with_the_reason(read):
    table = read('Title\ntext,label\n"two\nlines",a\n,b\nno label,\nwell, fine,a\ntext,label\nok,b')
    assert table.texts == ["two\nlines", "ok"]
    assert [(line, reason[:14]) for line, reason in table.skipped] == [
        (1, "above the head"),
        (5, "no text"),
        (6, "no label"),
        (7, "3 cells, not 2"),
        (8, "the header aga"),
    ]
    lines = read('{"text": "a", "label": 0}\n{oops\n{"text": "b", "label": null}', "t.jsonl")
    assert lines.skipped == [(2, "not valid JSON"), (3, "no label")]


def test_ambiguous_columns_are_named_and_an_option_settles_them(read):
    content = "review,comment,stars,sentiment\nGood food,Nice,5,up\nBad food,Poor,1,down"
    with pytest.raises(SSAError, match=r'"review" and "comment".*--text-column'):
        read(content)
    with pytest.raises(SSAError, match=r'"stars" and "sentiment".*--label-column'):
        read(content, text_column="Review")
    with pytest.raises(SSAError, match=r'no column "mood".*"sentiment"'):
        read(content, label_columns=["mood"])
    assert pairs(read(content, text_column="2", label_columns=["stars"])) == [
        ("Nice", "5"),
        ("Poor", "1"),
    ]


def test_a_table_of_one_row_is_read(read):
    for content, name in [
        ("text,label\nFine,a", "t.csv"),
        ('{"text": "Fine", "label": "a"}', "t.jsonl"),
    ]:
        assert pairs(read(content, name)) == [("Fine", "a")]


def test_a_workbook_says_which_sheet_was_read(read):
    table = read(workbook([["Notes"]], [HEADER, *WESTERN]), "t.xlsx")
    assert pairs(table) == WESTERN
    assert '"Sheet2" and not "Sheet1"' in table.format


def broken_workbook(content):
    return zipped(**{"xl/sharedStrings.xml": content})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", b"", "no rows"),
        ("t.csv", b"text,label\n,a\n,b", "line 3: no text"),
        ("t.csv", b"text,label\n", "no rows"),
        ("t.csv", bytes(range(256)) * 4, "not a text file|bytes that are not|not recognised"),
        ("t.json", b'[{"text": "a"},\n{oops}]', "not valid JSON at line 2"),
        ("t.json", b"[" * 50_000, "not valid JSON"),
        ("t.csv.gz", gzip.compress(b"text,label\na,b")[:-6], "damaged gzip"),
        ("t.xlsx", broken_workbook(b"x"), "damaged or locked workbook"),
        ("t.xls", b"\xd0\xcf\x11\xe0", "damaged or locked workbook"),
        ("t.csv.gz", gzip.compress(b"a" * 2_000_000), "limit of 1 MB"),
        ("t.xlsx", broken_workbook(b"a" * 2_000_000), "limit of 1 MB"),
        ("t.csv", b"text,label\n" + b"a,b\n" * 200_001, "limit of 200,000 rows"),
        ("t.csv", b"text," + b"a," * 2_000 + b"\n", "limit of 1,000 columns"),
    ],
    ids=range(13),
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(
    read, monkeypatch, name, content, message
):
    monkeypatch.setattr(limits, "TABLE_BYTES", 1_000_000)
    with pytest.raises(SSAError, match=message):
        read(content, name)


@given(
    st.lists(st.text("ab ,;\t\n\"'é好", min_size=1, max_size=12), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
)
def test_whatever_the_csv_module_writes_is_read_back(tmp_path_factory, texts, delimiter):
    rows = [(f"x{text}x", "pq"[i % 2]) for i, text in enumerate(texts)]
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_text(delimited([HEADER, *rows], delimiter), encoding="utf-8")
    assert pairs(read_table(path)) == rows


@pytest.mark.slow
def test_random_damage_gives_a_table_or_an_SSAError(read):
    rng, outcomes = random.Random(0), set()
    samples = [
        ("t.csv", delimited([HEADER, *WESTERN]).encode()),
        ("t.txt", delimited(CHINESE, "\t").encode("gbk")),
        ("t.json", json.dumps(records(WESTERN)).encode()),
        ("t.jsonl", "\n".join(map(json.dumps, records(CHINESE))).encode()),
        ("t.xlsx", workbook([HEADER, *WESTERN])),
    ]
    for _ in range(int(os.environ.get("SSA_FUZZ", 400))):
        name, content = rng.choice(samples)
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(content) + 1)
            piece = rng.choice([b"", rng.randbytes(2), bytes([rng.choice(b'",;\t\n{}[]\\\0')])])
            content = content[:at] + piece + content[at + rng.choice([0, 1, 9, 400]) :]
        try:
            table = read(content, name)
            assert all(text.encode().strip() for text in table.texts + (table.labels or []))
            outcomes.add("read")
        except SSAError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The room was clean and we would stay there again", "en"),
        ("Das Zimmer war sauber und wir würden wieder dort wohnen", "de"),
        ("La chambre était propre et nous y retournerons avec plaisir", "fr"),
        ("房间很干净，WiFi也快", "zh"),
        ("החדר היה נקי", "xx"),
    ],
)
def test_the_language_is_detected(text, language):
    assert detect_language([text]) == language
