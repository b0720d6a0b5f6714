import csv
import io
import json
from datetime import datetime
from math import inf, nan

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from tests.helpers import ROOT

CSV = (
    "Reviews of May\r\n"
    ",text,price,prediction\r\n"
    '007,"  A lovely, quiet room ",1.50,x\r\n'
    "008,,-12%,\r\n"
    "\r\n"
    '009,"Cold soup,\nrude staff",NA,\r\n'
    f"010,{'!' * 6000},,\r\n"
    "011,Bad, really,2,y\r\n"
    "012,Superb wine,3,z\r\n\r\n"
)


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def test_every_row_keeps_its_place_and_its_cells(ssa, sentiment, tmp_path):
    (tmp_path / "t.csv").write_bytes(CSV.encode())
    done = ssa("predict", "sentiment", tmp_path / "t.csv")
    (header, *rows), given = rows_of(done.out), rows_of(CSV)[1:-1]
    assert header == [*given[0], "column 5", "prediction (2)", "confidence", "problem"]
    assert [row[:5] for row in rows] == [row + [""] * (5 - len(row)) for row in given[1:]]
    assert [row[5] for row in rows] == ["positive", "", "", "negative", "", "", "positive"]
    expected = sentiment.analyze("Superb wine").probabilities["positive"]
    assert float(rows[-1][6]) == pytest.approx(expected, abs=1e-5)
    reasons = ["", "no text", "an empty row", "", "The text has 6,000 tokens", "5 cells, not 4", ""]
    for row, reason in zip(rows, reasons, strict=True):
        assert row[7].startswith(reason) if reason else not row[7]
    assert "4 rows could not be read" in done.err
    assert "line 1: above the header" in done.err


def test_several_columns_that_could_be_the_label_are_no_obstacle(ssa, tmp_path):
    done = ssa("predict", "stars", ROOT / "app/sample-reviews.csv", "--out", tmp_path / "a.tsv")
    assert (done.failed, done.out) == (False, "")
    header, *rows = csv.reader((tmp_path / "a.tsv").open(encoding="utf-8-sig"), delimiter="\t")
    assert (header[:4], len(rows)) == (["text", "sentiment", "topic", "prediction"], 120)


def test_a_workbook_keeps_the_types_of_its_cells(ssa, tmp_path):
    rows = [
        ("text", "price", "day", "paid", "code"),
        ("A lovely stay", 1.5, datetime(2020, 1, 2), True, "12"),
        (None, None, None, None, None),
        ("@desk was rude", 3, None, False, "007"),
    ]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    ssa("predict", "sentiment", tmp_path / "t.xlsx", "--out", tmp_path / "a.xlsx")
    written = list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.values)
    assert [row[:5] for row in written] == rows
    assert [row[5] for row in written] == ["prediction", "positive", None, "negative"]


def test_json_keeps_its_values_and_a_broken_line_its_place(ssa, tmp_path):
    records = [{"text": " Lovely ", "n": 1.0, "tags": [{"a": None}]}, {"text": "Bad", "n": None}]
    lines = [json.dumps(records[0]), "{oops", "", json.dumps(records[1])]
    (tmp_path / "t.jsonl").write_text("\n".join(lines))
    ssa("predict", "sentiment", tmp_path / "t.jsonl", "--out", tmp_path / "a.json")
    first, broken, last = json.loads((tmp_path / "a.json").read_text())
    assert first.items() >= {"text": " Lovely ", "n": 1.0, "prediction": "positive"}.items()
    assert (first["tags"], broken["problem"]) == ([{"a": None}], "not valid JSON")
    assert (last["n"], last["prediction"], last["problem"]) == (None, "negative", None)


def test_a_formula_stays_text_and_the_mark_is_reported(ssa, tmp_path):
    (tmp_path / "t.txt").write_text("=1+1 is great\nAwful stay")
    done = ssa("predict", "sentiment", tmp_path / "t.txt")
    assert [row[0] for row in rows_of(done.out)[1:]] == ["'=1+1 is great", "Awful stay"]
    assert "in front of 1 cell" in done.err


def test_half_of_a_pair_gets_a_note_only_beside_its_other_half(ssa, tmp_path):
    command = "predict", "sentiment", tmp_path / "t.csv", "--text-column", "premise"
    (tmp_path / "t.csv").write_text("premise,hypothesis\nA lovely stay,We slept well")
    assert "pairs are not supported" in ssa(*command).err
    (tmp_path / "t.csv").write_text("premise\nA lovely stay")
    assert ssa(*command).err == ""


@pytest.mark.parametrize(("out", "message"), [("t.csv", "the table itself"), ("a.pdf", ".xlsx")])
def test_a_wrong_output_is_refused_and_the_table_is_untouched(ssa, tmp_path, out, message):
    (tmp_path / "t.csv").write_text("text\ngood")
    done = ssa("predict", "sentiment", tmp_path / "t.csv", "--out", tmp_path / out)
    assert (done.failed, message in done.err) == (True, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["text\ngood"]


@pytest.mark.parametrize("orient", ["index", "split", "columns"])
def test_the_index_of_a_dataframe_is_kept(ssa, tmp_path, orient):
    pd.DataFrame({"text": ["Lovely", "Horrid"]}, [17, 4]).to_json(
        tmp_path / "t.json", orient=orient
    )
    rows = rows_of(ssa("predict", "sentiment", tmp_path / "t.json").out)
    assert [row[:3] for row in rows[1:]] == [
        ["Lovely", "17", "positive"],
        ["Horrid", "4", "negative"],
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", 'text\nLovely\n""\n""\n\n'),
        ("t.csv", "id,text\n1,Lovely\n\n,\n\n\n"),
        ("t.jsonl", '{"text": "Lovely"}\n{"text": null}\n{}\n\n'),
    ],
)
def test_empty_records_at_the_end_are_rows_and_blank_lines_are_not(ssa, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    rows = rows_of(ssa("predict", "sentiment", tmp_path / name).out)
    assert [row[-1] for row in rows[1:]] == ["", "an empty row", "an empty row"]


def test_long_numbers_and_keys_that_differ_in_case_are_not_merged(ssa, tmp_path):
    records = [{"ID": 10**18 + 1, "id": "a", "text": "Good"}, {"id": "b", "ID": 2, "Text": "Bad"}]
    (tmp_path / "t.json").write_text(json.dumps(records))
    ssa("predict", "sentiment", tmp_path / "t.json", "--out", tmp_path / "a.xlsx")
    written = [row[:3] for row in openpyxl.load_workbook(tmp_path / "a.xlsx").active.values]
    assert written == [("ID", "id", "text"), (str(10**18 + 1), "a", "Good"), (2, "b", "Bad")]


def test_texts_in_another_language_are_warned_of_by_line(ssa, tmp_path):
    (tmp_path / "t.csv").write_text("text\nA lovely stay\nEl hotel es muy bonito pero hay ruido")
    done = ssa("predict", "everyday", tmp_path / "t.csv")
    assert "Warning: In 1 of 2 texts (line 3): The text seems to be in another language" in done.err
    assert len(rows_of(done.out)) == 3
    assert ssa("predict", "everyday", ROOT / "app/sample-reviews.csv").err == ""


@pytest.mark.parametrize("suffix", [".json", ".jsonl"])
def test_json_is_valid_and_says_what_became_of_nan_and_infinity(ssa, tmp_path, suffix):
    columns = {"text": ["NaN is good"], "a": [inf], "b": [nan], "c": [[[-inf], [nan, 1.5]]]}
    parquet.write_table(pa.table(columns), table := tmp_path / "t.parquet")
    out = tmp_path / f"a{suffix}"
    done = ssa("predict", "sentiment", table, "--out", out)
    record = json.loads(out.read_text().strip("[]\n"), parse_constant=pytest.fail)
    cells = [record[key] for key in ("text", "a", "b", "c")]
    assert cells == ["NaN is good", "Infinity", None, [["-Infinity"], [None, 1.5]]]
    assert "cannot hold 4 numbers" in done.err


def test_an_infinity_in_a_json_table_is_not_lost(ssa, tmp_path):
    (table := tmp_path / "t.jsonl").write_text('{"text": "Good", "a": Infinity, "b": NaN}')
    ssa("predict", "sentiment", table, "--out", tmp_path / "a.jsonl")
    record = json.loads((tmp_path / "a.jsonl").read_text(), parse_constant=pytest.fail)
    assert (record["a"], record["b"]) == ("Infinity", None)


def test_a_workbook_keeps_an_infinity_as_text(ssa, tmp_path):
    parquet.write_table(pa.table({"text": ["Good"], "a": [-inf]}), tmp_path / "t.parquet")
    ssa("predict", "sentiment", tmp_path / "t.parquet", "--out", tmp_path / "a.xlsx")
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").active["B2"].value == "-Infinity"
