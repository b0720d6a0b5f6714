import json

import pytest
from sklearn.metrics import f1_score

TEXTS = ["A wonderful stay", "Dreadful food", "Lovely staff", "A filthy room", "Superb wine"]
GOLD_LABELS = [1, 0, 1, 1, 1]


@pytest.fixture
def table(tmp_path):
    rows = [f"{text},{label}" for text, label in zip(TEXTS, GOLD_LABELS, strict=True)]
    (tmp_path / "t.csv").write_text("\n".join(["text,label", *rows, ",1", "!" * 6000 + ",0"]))
    return tmp_path / "t.csv"


def test_data_says_what_was_read_and_what_was_not(ssa, table):
    read = json.loads(ssa("data", table, "--json").out)
    assert (read["rows"], read["labels"]) == (6, {"0": 2, "1": 4})
    assert read["skipped"] == [{"line": 7, "reason": "no text"}]
    assert "line 7: no text" in ssa("data", table).out


def test_evaluate_asks_for_a_mapping_and_never_reports_zero_for_want_of_one(ssa, table):
    done = ssa("evaluate", "sentiment", table)
    assert done.failed
    assert '"0" and "1"' in done.err
    assert "--map" in done.err


def test_evaluate_agrees_with_scikit_learn_and_reports_the_rows_it_left_out(ssa, table, sentiment):
    mapping = ["--map", "1=Positive", "--map", "0.0=negative"]
    scored = json.loads(ssa("evaluate", "sentiment", table, "--json", *mapping).out)
    predicted = [int(result.label == "positive") for result in sentiment.analyze_many(TEXTS)]
    assert (scored["rows"], scored["accuracy"], scored["confusion"]) == (5, 0.8, [[1, 0], [1, 3]])
    assert scored["macro_f1"] == pytest.approx(f1_score(GOLD_LABELS, predicted, average="macro"))
    assert [row["line"] for row in scored["skipped"]] == [7, 8]
    assert "80.0%" in ssa("evaluate", "sentiment", table, *mapping).out


def test_evaluate_can_test_faithfulness_against_rationales(ssa, tmp_path):
    row = {"text": "This hotel was really dreadful", "label": "negative", "rationales": [[22, 30]]}
    (tmp_path / "t.jsonl").write_text(json.dumps(row))
    command = ["evaluate", "sentiment", tmp_path / "t.jsonl", "--faithfulness"]
    evidence, _, random = json.loads(ssa(*command, "--json").out)["faithfulness"]
    assert (evidence["in_rationale"], random["in_rationale"]) == (1, 0.2)
    assert "Comprehensiveness" in ssa(*command).out


def test_evaluate_warns_of_another_language(ssa, tmp_path):
    rows = [
        "text,label",
        "A lovely stay,positive",
        "El hotel es muy bonito pero hay ruido,negative",
    ]
    (tmp_path / "t.csv").write_text("\n".join(rows))
    done = ssa("evaluate", "sentiment", tmp_path / "t.csv", "--json")
    (note,) = json.loads(done.out)["notes"]
    assert note.startswith("In 1 of 2 texts (line 3): The text seems to be in another language")
    assert "Warning: In 1 of 2 texts" in done.err


def test_evaluate_says_which_target_its_figures_are_for(ssa, tmp_path):
    command = "evaluate", "aspects", tmp_path / "t.csv"
    (tmp_path / "t.csv").write_text("text,rating\nThe soup was cold and stale,1")
    assert '"rating" is taken for the first, "stars"' in ssa(*command).err
    (tmp_path / "t.csv").write_text("text,Food\nThe soup was cold and stale,negative")
    done = ssa(*command, "--faithfulness")
    assert (done.err, "Faithfulness for food" in done.out) == ("", True)
    assert json.loads(ssa(*command, "--json").out)["target"] == "food"
