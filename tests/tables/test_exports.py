"""Surveys, labelling tools' nested records, and folders of texts."""

import io
import json

import pandas as pd
import pytest

from ssa_core import SSAError
from ssa_core.common import limits
from ssa_core.tables.table import read_sheet, read_table
from ssa_core.tables.with_predictions import TableWithPredictions
from tests.tables.helpers import delimited, pairs, workbook, zipped

ROWS = [
    (f"The {thing} was {how}.", label)
    for thing in ("ferry", "bench", "opera", "stew")
    for how, label in (("a delight", "good"), ("a misery", "bad"))
]
ANSWERS = [("3", "parking took us a very long time"), *[("5", "Fine"), ("1", "Too loud")] * 5]


@pytest.mark.parametrize("write", [delimited, workbook])
@pytest.mark.parametrize(
    "rows",
    [
        [("Rating", "How was the talk?"), *ANSWERS],
        [("Marks", "Your view"), *ANSWERS],
        [("Lunch", "Talks"), ("Cold", "Dull"), ("Salty", "Long"), *[("Tasty", "Clear")] * 6],
        [("Who", "Said"), ("Ann", "Fine"), ("Bo", "Comment"), ("Cy", "Loud"), ("Di", "Long")],
        [("Tell us all about your day out.", "Overall"), *ROWS * 3],
        [("What did you ask us?", "Which team was it for?"), ("Can I bring a dog?", "desk")],
    ],
    ids=range(6),
)
def test_the_first_full_row_is_the_header(tmp_path, write, rows):
    content = write(rows)
    (tmp_path / "t.csv").write_bytes(content.encode() if write is delimited else content)
    sheet = read_sheet(tmp_path / "t.csv")
    assert (tuple(sheet.names), len(sheet.grid.rows)) == (rows[0], len(rows) - 1)


@pytest.mark.parametrize(
    "rows",
    [ANSWERS, ROWS[:2], [(text, "comment" if label == "good" else "bug") for text, label in ROWS]],
    ids=range(3),
)
def test_a_first_row_that_is_like_the_others_is_data(read, rows):
    assert len(read(delimited(rows), text_column="2", label_columns=["1"]).texts) == len(rows)


@pytest.mark.parametrize(
    "time",
    ["2024/06/1{} 3:05:00 PM GMT-4", "Tue Jun 1{} 15:05:00 UTC 2024", "June 1{}, 2024 3:05 pm"],
)
def test_times_are_neither_the_text_nor_the_label(read, time):
    rows = [(time.format(i // 2), *row) for i, row in enumerate(ROWS)]
    table = read(delimited([("When", "What happened?", "Mood"), *rows]))
    assert (pairs(table), table.notes) == (ROWS, [])


def turns(*contents):
    roles = ("system", "user", "assistant")
    return [{"role": role, "content": each} for role, each in zip(roles, contents, strict=True)]


RECORDS = {
    "inner record": lambda text, label: {"n": 1, "row": {"text": text, "label": label}},
    "inner names": lambda text, label: {"fields": {"remark": text, "mood": label}},
    "label list": lambda text, label: {"text": text, "label": [label]},
    "tokens": lambda text, label: {"text": text.split(), "label": label},
    "spaCy": lambda text, label: {"text": text, "cats": {"good": 0.0, "bad": 0.0} | {label: 1.0}},
    "chat": lambda text, label: {"messages": turns("Say good or bad. " * 9, text, label)},
    "Label Studio": lambda text, label: {
        "annotations": [{"result": [{"type": "choices", "value": {"choices": [label]}}]}],
        "data": {"text": text},
        "predictions": [],
    },
    "own names first": lambda text, label: {"review": text, "stars": label, "re": {"text": "Hi"}},
}


def json_lines(records):
    return "\n".join(map(json.dumps, records))


def parquet(records):
    pd.DataFrame(records).to_parquet(stream := io.BytesIO())
    return stream.getvalue()


def wrapped(records):
    return json.dumps({"took": 3, "hits": {"total": 8, "hits": records}})


@pytest.mark.parametrize(
    ("layout", "write"),
    [*((name, json_lines) for name in RECORDS), ("chat", parquet), ("inner record", wrapped)],
)
def test_nested_values_are_flattened(read, layout, write):
    table = read(write([RECORDS[layout](*row) for row in ROWS]), "t.json")
    assert (pairs(table), table.notes, table.read_warnings) == (ROWS, [], {})


def test_nested_values_are_written_back_as_they_came(tmp_path):
    records = [RECORDS["Label Studio"](*row) for row in ROWS]
    (tmp_path / "t.json").write_text(json.dumps(records))
    written = TableWithPredictions(read_sheet(tmp_path / "t.json"), [], {1: []}, {})
    assert json.loads(written.as_file(".json").content)[0] == records[0] | {"problem": None}


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"text": "Fine", "label": {"name": "a"}}, '"label" holds nested .* such as "label.name"'),
        ({"text": "Fine", "label": [[0, 4, "WORD"]]}, '"label" holds nested values'),
        ({"text": {"en": "Fine"}, "label": "a"}, '"text" holds nested values, such as "text.en"'),
        ({"text": ["Fine tea", "Poor cake"], "label": "a"}, "a list of 2 texts"),
    ],
    ids=range(4),
)
def test_what_cannot_be_flattened_is_refused_by_name(read, record, message):
    with pytest.raises(SSAError, match=message):
        read(json_lines(record | {"source": "xy"[i % 2]} for i in range(6)), "t.jsonl")


def test_a_path_can_be_chosen_and_several_labels_are_called_that(read):
    tags = [["a"], ["a", "b"], ["b"], ["b", "c"], ["c"], ["a", "c"]]
    content = json_lines({"text": "Fine", "label": {"tags": each}} for each in tags)
    table = read(content, "t.jsonl", label_columns=["label.tags"])
    assert table.labels == [", ".join(each) for each in tags]
    assert "several labels in a cell" in table.notes[0]


def test_a_label_that_prodigy_marks_as_rejected_is_never_taken_as_true(read):
    def export(labels):
        answers = ["accept", "reject", "accept", "ignore"]
        rows = zip(labels, answers, strict=True)
        return json_lines({"text": "Hi", "label": a, "_task_hash": 1, "answer": b} for a, b in rows)

    assert read(export("AAAA"), "t.jsonl").labels == ["accept", "reject", "accept"]
    table = read(export("AABB"), "t.jsonl")
    assert (table.labels, table.skipped[0]) == (["A", "B"], (2, 'its "answer" is "reject"'))


@pytest.mark.parametrize("line", ["{}\tO", "{} NN O", "7\t{}\t_\t_"])
def test_one_token_a_line_is_refused(read, line):
    content = "\n\n".join("\n".join(map(line.format, text.split())) for text, _ in ROWS)
    with pytest.raises(SSAError, match="one token a line"):
        read(content, "t.txt", text_column="1")


def test_lone_quotes_swallow_no_tabbed_lines_once_the_delimiter_is_given(read):
    content = 'Up\tO\n"\tO\nwe\tO\tx\n\ngo\tO\n"\tO\nnow\tO'
    table = read(content, "t.txt", delimiter="tab", text_column="1", label_columns=["2"])
    assert len(table.texts) + len(table.skipped) == 6


def test_rows_in_groups_are_no_tokens(read):
    rows = [f"{text}\t{label}\n" for text, label in ROWS]
    assert pairs(read("\n".join(["".join(rows)] * 4), "t.txt")) == ROWS * 4


DOCUMENTS = {f"{label}/{i}.txt": f"{text}\nThat is all." for i, (text, label) in enumerate(ROWS)}
EXPECTED = [(text, name.split("/")[0]) for name, text in sorted(DOCUMENTS.items())]


@pytest.fixture(params=["folder", "zip"])
def read_files(request, tmp_path):
    def read_files(files, **options):
        path = tmp_path / "texts"
        if request.param == "zip":
            path.write_bytes(zipped(**files))
            return read_table(path, **options)
        for name, text in files.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_text(text)
        return read_table(path, **options)

    return read_files


def test_a_subfolder_for_each_label_is_a_table(read_files):
    table = read_files(DOCUMENTS | {"README.md": "About", "good/.DS_Store": "\0"})
    assert (pairs(table), table.skipped, table.read_warnings) == (EXPECTED, [], {})


def test_each_file_that_is_left_out_of_a_folder_is_named(read_files):
    files = {f"all/{split}/{n}": t for split in ("train", "test") for n, t in DOCUMENTS.items()}
    files |= {"all/train/urls.txt": "x", "all/train/good/z.txt": "\0" * 50}
    table = read_files(files)
    assert pairs(table) == EXPECTED
    assert '"all/train/good/z.txt" is not a text file' in table.skipped[0].reason
    assert '"all/train/urls.txt"' in table.read_warnings[""]
    assert 'not "all/test"' in table.read_warnings["sheet"]
    assert read_files(files, sheet="all/test").skipped == []


@pytest.mark.parametrize(("limit", "value"), [("TABLE_ROWS", 7), ("TABLE_BYTES", 2_000)])
def test_a_folder_has_a_tables_limits(read_files, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(SSAError, match="the limit of"):
        read_files({name: text * 9 for name, text in DOCUMENTS.items()})


def test_a_folder_of_another_layout_is_refused(tmp_path):
    (tmp_path / "t.csv").write_text("text\nFine")
    with pytest.raises(SSAError, match="no subfolder for each label"):
        read_table(tmp_path)


def test_a_zip_of_tables_in_subfolders_is_still_read_by_file(read):
    lines = "Fine\nPoor"
    files = {f"{language}/{s}.txt": lines for language in ("en", "de") for s in ("train", "test")}
    assert read(zipped(**files)).texts == ["Fine", "Poor"]
    others = ["docs/a.txt", "docs/b.txt", "notes/c.txt", *(f"src/{i}.py" for i in range(9))]
    files = {"train.csv": delimited(ROWS)} | dict.fromkeys(others, "About it")
    assert pairs(read(zipped(**files))) == ROWS
