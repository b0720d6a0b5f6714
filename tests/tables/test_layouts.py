"""Tables as data sets, forms and other programs lay them out."""

import csv
import json

import pandas as pd
import pytest

from ssa_core import SSAError
from ssa_core.tables.in_memory import table_from_lists
from ssa_core.tables.labels import match_shifted_scale
from ssa_core.tables.table import read_sheet
from ssa_core.training.splits import require_trainable
from tests.tables.helpers import HEADER, delimited, pairs

ROWS = [
    (f"The {thing} was {how}.", label)
    for thing in ("kettle", "tram", "pillow", "concert", "salad", "queue")
    for how, label in (("a joy", "good"), ("a let-down, sadly", "bad"))
]
FRAME = pd.DataFrame(ROWS, columns=HEADER)


def lines(template, rows=ROWS):
    return "".join(template.format(*row, i=i) + "\n" for i, row in enumerate(rows, start=1))


@pytest.mark.parametrize(
    "content",
    [
        lines("__label__{1} {0}"),
        lines("{0} __label__{1}"),
        lines("__label__{1}\t{0}"),
        lines("__label__{1} , {0}"),
        lines("{1} {0}"),
        lines("{0}@{1}"),
        lines("{1} ||| {0}"),
        '"text"\t"label"\n' + lines('"{i}"\t"{0}"\t"{1}"'),
        "'text','label'\n" + lines("'{0}','{1}'"),
        "v1,v2,,\n" + lines("{1},{0},").replace("sadly.,", "sadly.").replace("joy.,", "joy.,,"),
        lines("{i}\t{1}\t{0}\t").replace("joy.\t", "joy.\tFriday", 1),
        "id,text,label,,\n" + lines('{i},"{0}",{1},,').replace("good,,", "good,x,y", 1),
        "When,What did you make of it all in the end?,How was it?\n"
        + lines('5/{i}/2025,"{0}",{1}'),
        FRAME.set_axis([f"k{i}" for i in range(len(ROWS))]).to_json(),
        FRAME.set_axis([f"k{i}" for i in range(len(ROWS))]).to_json(orient="index"),
        json.dumps({"test": ROWS * 2, "train": ROWS}),
        json.dumps({name: FRAME.to_dict("records") for name in ("train", "dev")}),
        json.dumps({name: FRAME.to_dict("list") for name in ("train", "dev")}),
        FRAME.to_html(),
    ],
    ids=range(19),
)
def test_each_layout_gives_the_same_rows_and_skips_none(read, content):
    table = read(content, "t.txt")
    assert (pairs(table), table.skipped) == (ROWS, [])


def test_digits_before_the_texts_are_labels_with_a_warning_unless_the_user_says_otherwise(read):
    rows = [(text, str(i // 6)) for i, (text, _) in enumerate(ROWS)]
    table = read(lines("{1} {0}", rows), "t.txt")
    assert (pairs(table), list(table.read_warnings)) == (rows, ["delimiter"])
    told = read(lines("{1} {0}", rows), "t.txt", delimiter="none")
    assert (told.texts[0], told.labels, told.read_warnings) == (f"0 {ROWS[0][0]}", None, {})


@pytest.mark.parametrize(
    "template",
    ["{0}", "{i} {0}", "{0} thanks @{1}", "{1} food here, no {i}", "'{0}'", "<b>{0}</b>"],
)
def test_lines_of_prose_stay_whole(read, template):
    table = read(content := lines(template), "t.txt")
    assert (table.texts, table.labels) == (content.splitlines(), None)


@pytest.mark.parametrize(
    "texts",
    [
        [
            "The soup was fine",
            "Poor layout, content, and design",
            "Good, cheap",
            "The cake was bad",
        ],
        [f'"{text[:-1].replace(",", "")}," she said.' for text, _ in ROWS],
        [f"{i % 3 + 2} stars for number {i}" for i in range(12)],
        [f"{'today' if i % 2 else 'yesterday'} I ate {i} figs" for i in range(12)],
    ],
    ids=range(4),
)
def test_prose_that_looks_a_little_like_a_table_stays_whole(read, texts):
    assert read("\n".join(texts), "t.txt").texts == texts


@pytest.mark.parametrize(
    "texts",
    [
        [r"He said \"no\" to me", "Fine"],
        [r'The path "C:\temp\" is bad', "Fine"],
        [r"I don\'t like it", "'Tis good said the boys'", r"See \\server\soup"],
        ["'The soup was fine'", "'The cake was dry'"],
    ],
    ids=range(4),
)
def test_backslashes_and_single_quotes_in_an_ordinary_csv_are_text(read, texts):
    assert read(delimited([HEADER, *((text, "a") for text in texts)])).texts == texts


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"source": "web", "texts": list(FRAME["text"])}),
        FRAME["text"].to_json(),
        FRAME["text"].to_json(orient="split"),
        json.dumps([{"data": {"text": text}, "label": label} for text, label in ROWS]),
    ],
    ids=range(4),
)
def test_texts_are_found_inside_json(read, content):
    assert read(content, "t.json").texts == list(FRAME["text"])


def test_a_line_that_happens_to_be_a_columns_name_is_a_text(read):
    texts = ["Loved it", "Too long", "review", "Quite dull"]
    assert read("\n".join(texts), "t.txt").texts == texts


@pytest.mark.parametrize(
    "dialect",
    [
        {"quotechar": "'", "delimiter": ";"},
        {"quotechar": "'", "doublequote": False, "escapechar": "\\", "quoting": csv.QUOTE_ALL},
        {"doublequote": False, "escapechar": "\\", "quoting": csv.QUOTE_ALL},
        {"doublequote": False, "escapechar": "\\"},
        {"quoting": csv.QUOTE_ALL},
    ],
)
def test_other_ways_of_quoting_are_undone(read, tmp_path, dialect):
    rows = [*ROWS, ('It said "push", so; we didn\'t', "bad"), ("In C:\\new it's 'fine'", "good")]
    with (tmp_path / "written").open("w", newline="") as file:
        csv.writer(file, **dialect).writerows([HEADER, *rows])
    assert pairs(read((tmp_path / "written").read_bytes())) == rows


def test_a_text_that_spills_into_its_label_is_skipped_though_the_rows_are_padded(read):
    table = read("text,label,\n" + lines('"{0}",{1},') + "Well, fine,good\n")
    assert (pairs(table), [line for line, _ in table.skipped]) == (ROWS, [14])


def test_a_survey_tools_three_header_rows_are_no_texts(read):
    ids = [json.dumps({"ImportId": name}) for name in ("endDate", "QID4", "QID5")]
    head = [("EndDate", "Q4", "Q5"), ("End Date", "Tell us more about your day", "Overall?"), ids]
    content = delimited([*head, *((f"2025-05-{10 + i}", *row) for i, row in enumerate(ROWS))])
    for table in (read(content), read(content, text_column="Q4", label_columns=["Q5"])):
        assert (pairs(table), table.text_column) == (ROWS, "Q4")


def test_the_split_that_was_read_is_named_and_another_can_be_chosen(read):
    content = json.dumps({"train": ROWS[:4], "test": ROWS[4:]})
    assert 'Only the split "train"' in read(content, "t.json").read_warnings["sheet"]
    assert pairs(read(content, "t.json", sheet="test")) == ROWS[4:]
    with pytest.raises(SSAError, match=r'no split "dev"\. Choose one of: "train", "test"'):
        read(content, "t.json", sheet="dev")


@pytest.mark.parametrize("join", [", ".join, "|".join, json.dumps, str])
def test_several_labels_in_a_cell_are_called_that(read, join):
    tags = ["food", "view", "price", "noise", "staff"]
    cells = [join([tag for bit, tag in enumerate(tags) if i >> bit & 1]) for i in range(1, 32)]
    table = read(delimited([HEADER, *((f"Text number {i}", c) for i, c in enumerate(cells))]))
    assert "several labels in a cell" in table.notes[0]
    with pytest.raises(SSAError, match="several labels in a cell"):
        require_trainable(table)
    (note,) = table_from_lists(table.texts, {"tags": cells}).notes
    assert note.startswith('The column "tags" has several labels')


@pytest.mark.parametrize(
    "labels", [["very good", "good", "bad", "very bad"], ["Yes, often", "No, never", "Yes, once"]]
)
def test_labels_of_several_words_are_one_label(read, labels):
    assert read(delimited([HEADER, *(("A text", label) for label in labels * 3)])).notes == []


def test_two_numberings_of_one_scale_are_matched_in_order():
    assert match_shifted_scale(list("01234"), list("12345")) == dict(
        zip("01234", "12345", strict=True)
    )
    assert (
        match_shifted_scale(list("12345"), list("12345"))
        == match_shifted_scale(list("0124"), list("1234"))
        == {}
    )


def test_a_cell_costs_about_its_own_length(tmp_path):
    names = ["text", *(f"c{i}" for i in range(159))]
    (tmp_path / "t.csv").write_text(delimited([names, *[["ab"] * 160] * 500]))
    assert read_sheet(tmp_path / "t.csv").grid.size < 2 * (tmp_path / "t.csv").stat().st_size
