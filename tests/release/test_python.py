"""What programs written against a release rely on. Add to it, and never take away."""

import inspect
import json

import numpy as np
import pandas as pd
import pytest

import ssa_core
from tests.helpers import SENTENCE

TEXTS = ["A lovely stay.", "Never again.", "The bed was far too soft."]
ANSWERS = {  # the label and its probability, the overlap, P, and the sum of the evidence
    "sentiment": ("negative", 0.7649, 0.3108, 3.8643, 1.3454),
    "sentiment-off": ("negative", 0.9396, 0.9464, 7.4503, 2.8699),
    "sentiment-30": ("negative", 0.6270, 0.2475, 31.6350, 0.5054),
    "sentiment-30-off": ("negative", 0.7965, 0.7214, 39.5457, 1.3547),
    "sentiment-kl": ("negative", 0.9047, 0.4347, 6.3591, 2.3994),
    "sentiment-single": ("negative", 0.6776, 0.0000, 0.5128, 0.9842),
    "sentiment-strong": ("negative", 0.6381, 0.0005, 0.0003, 0.3854),
    "chinese": ("negative", 0.6878, 0.1559, 2.2584, 0.7870),
    "chinese-off": ("negative", 0.7087, 0.9041, 6.6697, 0.9492),
    "questions": ("entity", 0.8025, 0.5594, 2.7319, 1.7998),
    "questions-off": ("entity", 0.9778, 0.9967, 4.0439, 4.4415),
    "stars": ("3", 0.9091, 0.2428, 3.4154, 2.2816),
    "stars-off": ("3", 0.9151, 0.7544, 6.4459, 2.3483),
}
SIGNATURES = {
    "available": "",
    "load": "name='sentiment' device='auto'",
    "compare": "text left right",
    "survey": "model texts labels=None",
    "Model.analyze": "self text",
    "Model.analyze_many": "self texts",
    "Analysis.what_if": "self without_words=() without_hops=()",
    "Analysis.figure": "self matrix='A'",
    "Analysis.table": "self",
    "Analysis.save": "self path",
    "Comparison.table": "self",
    "Comparison.save": "self path",
    "Survey.neighbours": "self row hop=None count=5",
    "Survey.disagreements": "self other",
}
TYPES = {
    str: "text checkpoint label runner_up",
    list: "tokens unknown notes",
    np.ndarray: "H A M redundancy evidence",
    float: "penalty focus shared overlap",
    dict: "probabilities",
}
RECORD = (
    "checkpoint text tokens unknown label probabilities overlap penalty focus shared notes "
    "A M redundancy evidence"
)


@pytest.mark.parametrize("name", ANSWERS)
def test_each_released_checkpoint_gives_the_numbers_that_it_gave(name):
    result = ssa_core.load(name).analyze(
        "房间很干净，但是太吵了。" if "chinese" in name else SENTENCE
    )
    label, *figures = ANSWERS[name]
    found = result.probabilities[label], result.overlap, result.penalty, result.evidence.sum()
    assert result.label == label
    assert list(found) == pytest.approx(figures, abs=3e-4)


@pytest.mark.parametrize("name", SIGNATURES)
def test_arguments_keep_their_names_order_and_defaults(name):
    function = ssa_core
    for part in name.split("."):
        function = getattr(function, part)
    parameters = inspect.signature(function).parameters.values()
    written = [p.name if p.default is p.empty else f"{p.name}={p.default!r}" for p in parameters]
    released = SIGNATURES[name].split()
    assert written[: len(released)] == released
    assert all("=" in later for later in written[len(released) :])


def test_a_model_and_its_result_keep_their_attributes():
    model = ssa_core.load(device="cpu")
    assert (model.name, model.labels, model.device) == (
        "sentiment",
        ["negative", "positive"],
        "cpu",
    )
    result = model.analyze(SENTENCE)
    assert isinstance(result, ssa_core.Analysis)
    for kind, names in TYPES.items():
        for name in names.split():
            assert type(getattr(result, name)) is kind, name
    for name in TYPES[np.ndarray].split():
        matrix = getattr(result, name)
        assert (matrix.dtype, matrix.flags.writeable) == (np.float32, True), name
    label, probabilities = changed = result.what_if([9], [0])
    assert (label, probabilities) == (changed.label, changed.probabilities)


def test_a_comparison_keeps_its_attributes(sentiment, sentiment_off):
    comparison = ssa_core.compare(SENTENCE, sentiment, sentiment_off)
    assert isinstance(comparison, ssa_core.Comparison)
    assert comparison.differences == {"Penalty λ": ("0.006", "0")}
    assert comparison.verdict.startswith("With the penalty, the hops overlap less than without it")
    assert (comparison.left.checkpoint, comparison.right.M.shape) == ("sentiment", (8, 192))
    assert "<script" in comparison._repr_html_()


def test_files_keep_their_fields(sentiment, sentiment_off, tmp_path):
    comparison = ssa_core.compare(SENTENCE, sentiment, sentiment_off)
    for suffix in ("json", "npz", "csv", "svg", "html", "tex"):
        comparison.save(tmp_path / f"a.{suffix}")
    record, arrays = json.loads((tmp_path / "a.json").read_text()), np.load(tmp_path / "a.npz")
    for name in RECORD.split():
        assert {name} <= record.keys() & record["right"].keys()
        assert {name, f"right_{name}", "labels", "right_labels", "verdict"} <= arrays.keys()
    np.testing.assert_allclose(record["evidence"], comparison.left.evidence)
    hops = [f"hop {hop}" for hop in range(1, 9)]
    header = ["position", "token", "known", *hops, "mean", "evidence"]
    header += ["checkpoint", "prediction", "probability"]
    for table in (pd.read_csv(tmp_path / "a.csv"), comparison.table()):
        assert list(table)[: len(header)] == header
    assert ' width="720" ' in (tmp_path / "a.svg").read_text("utf-8")[:100]


def test_a_survey_keeps_its_tables(sentiment, sentiment_off):
    survey = ssa_core.survey(sentiment, TEXTS, labels=["positive", "negative", "negative"])
    columns = {"text", "prediction", "confidence", "overlap", "penalty", "label", "correct"}
    assert isinstance(survey, ssa_core.Survey)
    assert columns | {"problem"} <= set(survey.texts)
    assert {"words", "where", "top_weight", "examples", "flag"} <= set(survey.hops)
    assert survey.hops.index.tolist() == list(range(1, 9))
    assert {"x", "y"} <= set(survey.map)
    assert (survey.confusion.shape, survey.redundancy.shape) == ((2, 2), (8, 8))
    assert survey.accuracy == survey.texts["correct"].mean()
    assert len(survey.neighbours(0, hop=2, count=1)) == 1
    assert "other_prediction" in survey.disagreements(ssa_core.survey(sentiment_off, TEXTS))
