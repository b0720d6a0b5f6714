import json

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.metrics import precision_recall_fscore_support

import ssa_core
from ssa_core.cli.error_tables import print_errors
from ssa_core.corpus.confusion_matrix import ConfusionMatrix

LABELS = ["good", "poor", "never predicted", "never true", "unused"]
# Each row is a true label and a prediction.
ROWS = [(0, 0)] * 5 + [(0, 1), (1, 1), (1, 0), (1, 0), (1, 0), (2, 0), (2, 3), (2, 3)]
TRUE, PREDICTED = ([LABELS[i] for i in side] for side in zip(*ROWS, strict=True))


@pytest.fixture(scope="module")
def found():
    """A model that predicts the label whose number is the text."""
    model = ssa_core.wrap(
        lambda tokens: (np.ones(1), np.eye(len(LABELS))[int(tokens[0])]), str.split, labels=LABELS
    )
    return ssa_core.evaluate(model, [str(predicted) for _, predicted in ROWS], TRUE)


def test_scores_by_label_are_scikit_learns_with_nan_for_what_is_undefined(found):
    expected = precision_recall_fscore_support(
        TRUE, PREDICTED, labels=LABELS, average=None, zero_division=np.nan
    )
    table = found.by_label
    assert (list(table.index), list(table)) == (LABELS, ["precision", "recall", "f1", "support"])
    np.testing.assert_allclose(table.to_numpy(), np.column_stack(expected))
    assert table.isna().sum().tolist() == [2, 2, 1, 0]
    assert [found.macro_f1, found.macro_recall] == pytest.approx(table[["f1", "recall"]].mean())


def test_the_commonest_label_scores_as_scikit_learns_dummy(found):
    dummy = DummyClassifier().fit(ROWS, TRUE)
    assert (found.commonest_label, found.commonest_accuracy) == ("good", dummy.score(ROWS, TRUE))


def test_confused_pairs_are_every_error_and_commonest_first(found):
    assert found.confused_pairs.to_numpy().tolist() == [
        ["poor", "good", 3],
        ["never predicted", "never true", 2],
        ["good", "poor", 1],
        ["never predicted", "good", 1],
    ]


def test_a_label_that_no_text_has_is_not_the_worst(found):
    worst_first = [
        score.label for score in ConfusionMatrix.from_frame(found.confusion).worst_first()
    ]
    assert worst_first == ["never predicted", "poor", "good", "never true"]


def test_the_command_gives_null_for_an_undefined_score(ssa, tmp_path):
    (tmp_path / "t.csv").write_text("text,label\nA wonderful stay,positive\nLovely staff,negative")
    scored = json.loads(ssa("evaluate", "sentiment", tmp_path / "t.csv", "--json").out)
    assert scored["by_label"] == [
        {"label": "negative", "precision": None, "recall": 0, "f1": 0, "support": 1},
        {"label": "positive", "precision": 0.5, "recall": 1, "f1": 2 / 3, "support": 1},
    ]
    assert scored["confused_pairs"] == [{"label": "negative", "prediction": "positive", "texts": 1}]
    assert (scored["commonest_label"], scored["commonest_accuracy"]) == ("negative", 0.5)
    assert "never predicted" in ssa("evaluate", "sentiment", tmp_path / "t.csv").out


@pytest.mark.parametrize("size", [2, 6, 10, 77])
def test_80_columns_hold_whole_names_and_whole_rows_of_the_matrix_or_none(
    size, capsys, monkeypatch
):
    monkeypatch.setenv("COLUMNS", "80")
    labels = [f"[b]card_payment_wrong_rate_{i:05}" for i in range(size)]
    counts = np.arange(size**2).reshape(size, size) + 100
    print_errors(ConfusionMatrix(labels, counts))
    out = capsys.readouterr().out
    assert max(map(len, out.splitlines())) <= 80
    assert all(label in out for label in labels)
    ends = [line.split()[-size:] for line in out.splitlines()]
    printed = [list(map(str, row)) in ends for row in counts]
    assert printed == [size < 77] * size
    assert ("--json has it" in out) == (size == 77)
