"""Workbooks, archives and columnar files, and what is refused by name."""

import bz2
import io
import json
import lzma
import pickle
import sqlite3
import tarfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import feather, parquet

from ssa_core import SSAError
from ssa_core.common import limits
from tests.tables.helpers import HEADER, WESTERN, delimited, pairs, workbook, zipped

FRAME = pd.DataFrame(WESTERN, columns=HEADER)
CSV = delimited([HEADER, *WESTERN]).encode()


def to_bytes(write, *before, **options):
    write(*before, stream := io.BytesIO(), **options)
    return stream.getvalue()


def write_arrow_stream(table, stream):
    with pa.ipc.new_stream(stream, table.schema) as writer:
        writer.write_table(table)


@pytest.mark.parametrize(
    "content",
    [
        to_bytes(FRAME.to_parquet),
        to_bytes(FRAME.astype({"label": "category"}).to_parquet, compression="zstd"),
        to_bytes(FRAME.to_feather),
        to_bytes(write_arrow_stream, pa.Table.from_pandas(FRAME)),
        bz2.compress(CSV),
        lzma.compress(CSV),
        zipped(**{"data/t.csv": CSV, "__MACOSX/._t.csv": b"\0", "README.txt": b"About it. " * 99}),
        zipped(**{"t.xlsx": workbook([HEADER, *WESTERN])}),
        zipped(**{"t.parquet": to_bytes(FRAME.to_parquet)}),
    ],
    ids=range(9),
)
def test_each_format_gives_the_same_rows_whatever_the_file_is_called(read, content):
    table = read(content, "t.bin")
    assert (pairs(table), table.read_warnings) == (WESTERN, {})


def test_a_sheet_or_a_file_of_a_zip_can_be_chosen_by_name_or_number(read):
    short = [HEADER, *WESTERN[:3]]
    book = workbook(short, [HEADER, *WESTERN])
    assert (
        '"Sheet2" of "t.xlsx" is read, and not "Sheet1"'
        in read(book, "t.xlsx").read_warnings["sheet"]
    )
    archive = zipped(**{"all.csv": CSV, "Sheet1": delimited(short)})
    for content in (book, archive):
        assert pairs(read(content)) == WESTERN
        for sheet in ("Sheet1", "sheet1", "2"):
            table = read(content, sheet=sheet)
            assert (pairs(table), table.read_warnings) == (WESTERN[:3], {})
        with pytest.raises(SSAError, match=r'"May". Choose one of: .*"Sheet1"'):
            read(content, sheet="May")


def test_a_merged_label_belongs_to_each_of_its_rows(read):
    rows = [(f"Text number {i}", "ab"[i // 3]) for i in range(6)]
    book = openpyxl.load_workbook(io.BytesIO(workbook([HEADER, *rows, ("The last text", None)])))
    for cells in ("B2:B4", "B5:B7"):
        book["Sheet1"].merge_cells(cells)
    table = read(to_bytes(book.save))
    assert (pairs(table), table.skipped) == (rows, [(8, "no label")])
    html = pd.DataFrame(rows, columns=HEADER).assign(n=1).set_index(["label", "text"]).to_html()
    assert pairs(read(html, "t.xls")) == rows


@pytest.mark.parametrize("name", ["label", "verdict"])
def test_no_other_column_stands_in_for_formulas_with_no_value(read, name):
    rows = [(text, i % 2, f'=IF(B{i + 2},"a","b")') for i, (text, _) in enumerate(WESTERN)]
    content = workbook([("text", "n", name), *rows])
    with pytest.raises(SSAError, match=f'"{name}" .* formulas whose values were never stored'):
        read(content)
    assert read(content, label_columns=["n"]).label_counts == {"0": 4, "1": 4}


def test_numbered_labels_get_the_names_that_hugging_face_stores(read):
    metadata = {"info": {"features": {"label": {"names": ["neg", "pos"]}}}}
    table = pa.table({"text": ["Fine", "Poor", "Odd"], "label": [1, 0, -1]})
    table = table.replace_schema_metadata({"huggingface": json.dumps(metadata)})
    assert pairs(read(to_bytes(parquet.write_table, table))) == [("Fine", "pos"), ("Poor", "neg")]


def test_typed_cells_survive_ssa_predict(ssa, tmp_path):
    when = pd.Timestamp("2025-05-04 10:30")
    cells = {"text": ["Fine", "Poor"], "x": [1.5, None], "ok": [True, False], "when": when}
    frame = pd.DataFrame(cells | {"zoned": when.tz_localize("UTC"), "tags": [["a"], []]})
    frame.to_parquet(tmp_path / "t.parquet")
    for suffix in ("xlsx", "jsonl", "csv"):
        done = ssa(
            "predict", "sentiment", tmp_path / "t.parquet", "--out", tmp_path / f"o.{suffix}"
        )
        assert not done.failed
    _, first, _ = openpyxl.load_workbook(tmp_path / "o.xlsx").active.values
    assert first[:6] == ("Fine", 1.5, True, when, "2025-05-04 10:30:00+00:00", '["a"]')


@pytest.mark.parametrize("write", [parquet.write_table, feather.write_feather])
def test_a_time_that_python_cannot_hold_spoils_no_file(read, write):
    times = pa.array([0, 253_402_300_800_000], pa.timestamp("ms"))
    nested = {"all": pa.ListArray.from_arrays([0, 1, 2], times)}
    nested["about"] = pa.StructArray.from_arrays([times], ["until"])
    table = pa.table({"text": ["Fine", "Poor"], "label": ["a", "b"], "until": times} | nested)
    found = read(to_bytes(write, table))
    assert pairs(found) == [("Fine", "a"), ("Poor", "b")]
    assert all("10000-01-01" in cell for cell in found.rows[1].cells[2:])


def test_html_keeps_its_cells_as_text_under_a_merged_title(read):
    rows = [("007", "NA"), ("1,000", "TRUE"), ("Café &amp; bar", "1.50")]
    cells = "".join(f"<tr><td>{a}<td>{b}" for a, b in [("Text", "Verdict"), *rows])
    html = f'<?xml version="1.0" encoding="latin-1"?><table><tr><th colspan="2">Reviews{cells}'
    table = read(html, "t.xls", label_columns=["2"])
    assert pairs(table) == [*rows[:2], ("Café & bar", "1.50")]
    assert table.skipped == [(1, "above the header")]


def sqlite_bytes():
    connection = sqlite3.connect(":memory:")
    connection.execute("create table t (text)")
    return connection.serialize()


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (pickle.dumps(WESTERN), "pickle"),
        (sqlite_bytes(), "SQLite"),
        (to_bytes(FRAME.iloc[[3, 5]].to_stata, version=118), "Stata"),
        (tarfile.TarInfo("t.csv").tobuf(), "tar archive"),
        (zipped(**{"content.xml": b"<a/>"}), "another kind of document"),
        (zipped(**{"word/document.xml": b""}), "Word document"),
        (zipped(**{"a.zip": zipped(t=CSV)}), "a zip in a zip"),
        (b"% notes\n@RELATION reviews\n", "ARFF"),
        (b'<?xml version="1.0"?><reviews><review>Fine</review></reviews>', "XML with no table"),
        (to_bytes(FRAME.to_parquet)[:-20], "damaged Parquet"),
    ],
    ids=range(10),
)
def test_a_format_that_is_not_read_is_refused_by_name(read, content, kind):
    with pytest.raises(SSAError, match=kind):
        read(content)


@pytest.mark.parametrize("write", [parquet.write_table, feather.write_feather])
@pytest.mark.parametrize("shared", [True, False])
def test_a_small_columnar_file_cannot_unpack_past_the_limit(read, monkeypatch, write, shared):
    monkeypatch.setattr(limits, "TABLE_BYTES", 1_000_000)
    texts = pa.array(["word " * 20_000 + ("" if shared else str(i)) for i in range(150)])
    content = to_bytes(write, pa.table({"text": texts}), compression="zstd")
    assert len(content) < 100_000
    with pytest.raises(SSAError, match="limit of 1 MB"):
        read(content)


def test_a_parquet_file_cannot_hide_its_size_in_a_list(read, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_BYTES", 1_000_000)
    table = pa.table({"text": ["Fine"], "zeros": [[0] * 2_000_000]})
    with pytest.raises(SSAError, match="limit of 1 MB"):
        read(to_bytes(parquet.write_table, table))


def test_damage_anywhere_in_a_parquet_files_footer_does_not_end_the_process(read):
    content, refused = to_bytes(FRAME.to_parquet, store_schema=False), 0
    for at in range(len(content) - int.from_bytes(content[-8:-4], "little") - 8, len(content)):
        try:
            read(content[:at] + bytes([content[at] ^ 0x30]) + content[at + 1 :])
        except SSAError:
            refused += 1
    assert refused > 20
