"""What programs written against the second release rely on. Add to it, and never take away."""

import inspect
import json

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import ssa_core
from tests.helpers import ROOT, SENTENCE

TEXTS = ["A lovely stay.", "Never again.", "The bed was far too soft."]
TABLE = pd.read_csv(ROOT / "tests/fixtures/format-1.csv")
DATA = TABLE["text"], TABLE["label"]
SMALL = {"init": "none", "units": 2, "d_a": 2, "epochs": 1, "progress": False}
NAMES = (
    "Analysis Comparison Model SSAError Survey View available compare evaluate faithfulness heads "
    "load stack survey sweep train view"
)
SAVE = "path * width=7.5 show='attention' hops=None square='product' dpi=300"
SIGNATURES = {  # after the star, order does not matter
    "evaluate": "model texts labels * mapping=None progress=True",
    "faithfulness": "model texts rationales=None * target=None progress=True",
    "heads": "transformer text layer=-1 * tokenizer=None special=True merge=False device='auto'",
    "stack": "results",
    "view": "tokens A name='mine'",
    "train": "texts labels * dev=None name='mine' device='auto' progress=True",
    "sweep": "texts labels * dev=None device='auto' progress=True",
    "Model.embed": "self texts",
    "Model.save": "self path",
    "Analysis.deletion": "self",
    "Analysis.against": "self other",
    "Analysis.save": f"self {SAVE}",
    "Comparison.save": f"self {SAVE}",
    "View.against": "self other",
    "View.figure": "self matrix='A'",
    "View.table": "self",
    "View.save": f"self {SAVE}",
}
OPTIONS = {
    "penalty": 0.5,
    "term": "kl",
    "empty_cost": 0.25,
    "side_targets": 1,
    "preset": "default",
    "hops": 3,
    "d_a": 4,
    "units": 2,
    "head": "pruned",
    "pooling": "attention",
    "epochs": 2,
    "learning_rate": 0.01,
    "seed": 7,
    "language": "xx",
    "init": "none",
    "vectors": None,
    "encoder": None,
}


def near(numbers):
    return pytest.approx(numbers, abs=3e-4)


def check_signature(function, released):
    """A later release may add parameters, if they have defaults and come after these."""
    ordered, _, named = (part.split() for part in released.partition("*"))
    parameters = inspect.signature(function).parameters.values()
    written = {p.name if p.default is p.empty else f"{p.name}={p.default!r}": p for p in parameters}
    assert list(written)[: len(ordered)] == ordered
    assert set(named) <= written.keys()
    for word, p in written.items():
        if word in ordered:
            assert p.kind is p.POSITIONAL_OR_KEYWORD or word == "self", word
        else:
            assert "=" in word or p.kind is p.VAR_KEYWORD, word


def check_types(thing, kinds):
    for kind, names in kinds.items():
        for name in names.split():
            value = getattr(thing, name)
            assert isinstance(value, kind), name
            assert kind is not np.ndarray or value.dtype == np.float32, name


def check_view(seen):
    assert isinstance(seen, ssa_core.View)
    kinds = {str: "name text", list: "tokens notes", np.ndarray: "A redundancy"}
    check_types(seen, kinds | {float: "penalty focus shared overlap"})
    assert seen.table()["token"].tolist() == seen.tokens
    assert isinstance(seen.figure(), go.Figure)


@pytest.fixture(scope="module")
def aspects():
    return ssa_core.load("aspects")


@pytest.fixture(scope="module")
def runs():
    return ssa_core.sweep(*DATA, penalty=[0, 0.1], seed=[0, 1], hops=2, **SMALL)


def test_the_package_keeps_its_names():
    assert set(NAMES.split()) <= set(ssa_core.__all__)
    assert all(callable(getattr(ssa_core, name)) for name in NAMES.split())
    with pytest.raises(ssa_core.SSAError, match="no checkpoint"):
        ssa_core.load("absent")


@pytest.mark.parametrize("name", SIGNATURES)
def test_arguments_keep_their_names_order_and_defaults(name):
    function = ssa_core
    for part in name.split("."):
        function = getattr(function, part)
    check_signature(function, SIGNATURES[name])


def test_the_new_checkpoints_give_the_numbers_that_they_gave():
    def figures(name):
        assert name in ssa_core.available()
        result = ssa_core.load(name).analyze(SENTENCE)
        return [result.probabilities[result.label], result.overlap, result.evidence.sum()]

    assert figures("everyday") == near([0.9877, 0.0015, 4.4516])
    assert figures("everyday-off") == near([0.9939, 0.2801, 5.1285])
    assert figures("aspects") == near([0.8918, 0.0116, 2.0799])
    assert figures("aspects-off") == near([0.9356, 0.4119, 2.9899])


def test_a_model_keeps_its_targets_profile_and_embeddings(sentiment, aspects, tmp_path):
    assert sentiment.targets == {"label": ["negative", "positive"]}
    assert list(aspects.targets) == ["stars", "food", "service", "ambience", "noise"]
    assert aspects.targets["food"] == ["negative", "not mentioned", "positive"]
    hop = sentiment.profile.hops[0]
    check_types(hop, {list: "words", float: "sharpness empty"})
    assert hop.words[:3] == ["was", ".", "is"]
    assert [hop.sharpness, hop.empty] == near([1.61, 0.502])
    M = sentiment.embed(pd.Series(TEXTS))
    assert (M.shape, M.dtype) == ((3, 8, 192), np.float32)
    results = sentiment.analyze_many(np.array(TEXTS))
    np.testing.assert_allclose(M, [result.M for result in results], atol=1e-5)
    sentiment.save(tmp_path / "m.safetensors")
    np.testing.assert_allclose(ssa_core.load(tmp_path / "m.safetensors").embed(TEXTS), M, atol=1e-5)


def test_a_result_keeps_its_readings_changes_and_deletion(sentiment):
    assert ssa_core.load("everyday").analyze("The food was terrrible").read_as == {3: "terrible"}
    result = sentiment.analyze(SENTENCE)
    changed = result.what_if(without_words=[9], without_hops=[0])
    check_types(changed, {str: "label", dict: "probabilities"})
    assert changed.probabilities["negative"] == near(0.1141)
    deletion = result.deletion()
    check_types(deletion, {str: "label verdict", list: "removed", dict: "curves"})
    assert (deletion.label, set(deletion.curves)) == (
        "negative",
        {"evidence", "attention", "random"},
    )
    assert deletion.removed == [0, 1, 2, 3, 4, 5, 6, 7]
    assert deletion.curves["evidence"][:3] == near([0.7649, 0.1709, 0.0049])
    assert deletion.curves["attention"][:3] == near([0.7649, 0.9991, 0.9992])
    figures = [deletion.figure(), *map(result.figure, ("A", "redundancy", "M", "evidence"))]
    assert all(isinstance(figure, go.Figure) for figure in figures)


def test_each_answer_is_a_whole_result(aspects):
    result = aspects.analyze(SENTENCE)
    assert list(result.answers) == list(aspects.targets)
    assert next(iter(result.answers.values())).probabilities == result.probabilities
    service = result.answers["service"]
    assert isinstance(service, ssa_core.Analysis)
    assert service.label == "negative"
    assert [service.probabilities[service.label], service.evidence.sum()] == near([0.9999, 9.2588])
    assert service.what_if(without_words=[8, 9]).probabilities["negative"] == near(0.9993)
    assert {"target", "food prediction"} <= set(service.table())


def test_a_view_keeps_its_attributes_and_goes_beside_a_result(sentiment):
    seen = ssa_core.view(["bad", "soup"], [[1, 0], [0.5, 0.5]], name="mine")
    check_view(seen)
    assert (seen.name, seen.text, seen.notes) == ("mine", "bad soup", [])
    assert seen.redundancy.tolist() == [[1, 0.5], [0.5, 0.5]]
    assert [seen.penalty, seen.focus, seen.shared, seen.overlap] == near([0.75, 0.25, 0.5, 0.7071])
    comparison = seen.against(sentiment.analyze("bad soup"))
    assert isinstance(comparison, ssa_core.Comparison)
    kinds = {str: "verdict", dict: "differences", ssa_core.View: "left", ssa_core.Analysis: "right"}
    check_types(comparison, kinds)
    assert comparison.table()["checkpoint"].tolist() == ["mine"] * 2 + ["sentiment"] * 2


def test_heads_keep_their_attributes(minilm):
    heads = ssa_core.heads(minilm, "Cold gnocchi", device="cpu")
    check_view(heads)
    check_types(heads, {int: "layer", list: "overlap_by_layer special_by_layer"})
    assert heads.tokens == ["[CLS]", "cold", "g", "##no", "##cchi", "[SEP]"]
    assert (heads.layer, len(heads.A)) == (5, 12)
    assert heads.overlap_by_layer == near([0.7381, 0.9998, 1.0, 0.9829, 0.998, 0.7271])
    assert heads.special_by_layer == near([0.9539, 0.985, 0.9913, 0.9572, 0.959, 0.4922])
    words = ssa_core.heads(minilm, "Cold gnocchi", 0, special=False, merge=True)
    assert (words.layer, words.tokens) == (0, ["Cold", "gnocchi"])
    assert words.overlap == near(0.8831)


def test_an_evaluation_keeps_its_figures(sentiment):
    mapping = {5: "positive", 1: "negative"}
    with pytest.warns(UserWarning, match="."):
        found = ssa_core.evaluate(sentiment, [*TEXTS, ""], [5, 1, 5, 1], mapping=mapping)
    kinds = {int: "rows", pd.DataFrame: "confusion", dict: "skipped answers"}
    check_types(found, kinds | {float: "accuracy macro_f1 macro_recall overlap edge"})
    assert (found.rows, list(found.skipped)) == (3, [3])
    assert found.confusion.to_numpy().tolist() == [[1, 0], [1, 1]]
    assert [found.accuracy, found.macro_f1, found.macro_recall] == near([0.6667, 0.6667, 0.75])
    assert [found.overlap, found.edge] == near([0.4718, 1.0])


def test_scores_take_labels_by_target(aspects):
    labels = {"food": ["positive", None], "service": ["negative", "positive"]}
    texts = [SENTENCE, "The waiter was rude."]
    for scored in (f(aspects, texts, labels) for f in (ssa_core.evaluate, ssa_core.survey)):
        assert [scored.answers[name].accuracy for name in labels] == [1, 0.5]
    tests = ssa_core.faithfulness(aspects, [SENTENCE], target="food", progress=False)
    assert tests.loc["evidence", "top_fifth"] == near(0.7485)


def test_faithfulness_keeps_its_table(sentiment):
    tests = ssa_core.faithfulness(sentiment, [SENTENCE, TEXTS[2]], [[(44, 58)], None])
    assert isinstance(tests, pd.DataFrame)
    assert list(tests.index) == ["evidence", "attention", "random"]
    columns = ["top_fifth", "comprehensiveness", "sufficiency", "in_rationale"]
    assert tests.loc["attention", columns].tolist() == near([-0.122, -0.0179, 0.5388, 0.0])


def test_a_survey_keeps_its_types_and_figures(sentiment):
    survey = ssa_core.survey(sentiment, TEXTS, ["positive", "negative", "positive"])
    kinds = {pd.DataFrame: "texts confusion hops map", float: "accuracy", dict: "answers"}
    check_types(survey, kinds | {np.ndarray: "redundancy"})
    assert survey.texts["confidence"].tolist() == near([0.998, 0.9569, 0.9807])
    assert survey.neighbours(0).index.tolist() == [1, 2]
    bare = ssa_core.survey(sentiment, TEXTS)
    assert (bare.accuracy, bare.confusion) == (None, None)


def test_a_stack_keeps_its_table_and_files(sentiment, tmp_path):
    results = sentiment.analyze_many(TEXTS[:2])
    several = ssa_core.stack(results)
    check_signature(several.save, SAVE)
    assert several.table()["text"].tolist() == [0] * 4 + [1] * 3
    several.save(tmp_path / "a.json")
    assert [one["text"] for one in json.loads((tmp_path / "a.json").read_bytes())] == TEXTS[:2]


@pytest.mark.parametrize(("suffix", "start"), [("pdf", b"%PDF"), ("png", b"\x89PNG")])
def test_a_figure_takes_each_option(sentiment, tmp_path, suffix, start):
    path, result = tmp_path / f"a.{suffix}", sentiment.analyze("Cold soup")
    result.save(path, width=3.2, show="evidence", hops=[2], square="cosine", dpi=50)
    assert path.read_bytes().startswith(start)
    result.against(result).save(path, hops=[[2], [0, 5]], square="identity", dpi=50)
    assert path.read_bytes().startswith(start)


def test_train_and_sweep_take_each_option():
    data = DATA[0], {"mood": DATA[1], "side": DATA[1]}
    dev = (
        ["such a lovely bed", "such an awful bed"],
        {"mood": ["up", "down"], "side": ["up", "down"]},
    )
    common = {"dev": dev, "device": "cpu", "progress": False, **OPTIONS}
    model = ssa_core.train(*data, name="own", **common)
    assert isinstance(model, ssa_core.Model)
    assert (model.name, model.targets) == ("own", {"mood": ["down", "up"]})
    assert model.embed(["the room"]).shape == (1, 3, 4)
    run = ssa_core.sweep(*data, **common).iloc[0]
    given = {name: value for name, value in OPTIONS.items() if value is not None}
    assert {name: run[name] for name in given} == given
    np.testing.assert_allclose(run["model"].embed(["the room"]), model.embed(["the room"]))


def test_train_takes_an_encoder_and_max_pooling(minilm):
    over = ssa_core.train(*DATA, encoder=minilm, hops=2, epochs=1, progress=False)
    assert over.embed(["the room"]).shape == (1, 2, 384)
    assert ssa_core.train(*DATA, pooling="max", **SMALL).embed(["the room"]).shape == (1, 1, 4)


def test_a_sweep_keeps_its_columns_and_chart(runs):
    assert isinstance(runs, pd.DataFrame)
    columns = "penalty hops term pooling epochs seed units accuracy macro_f1 overlap edge baseline"
    assert set(columns.split()) <= set(runs)
    assert runs[["penalty", "seed"]].to_numpy().tolist() == [[0, 0], [0, 1], [0.1, 0], [0.1, 1]]
    assert all(isinstance(model, ssa_core.Model) for model in runs["model"])
    check_signature(runs.figure, "measure='accuracy' across=None")
    check_signature(runs.watch, "text")
    assert isinstance(runs.figure("overlap", "seed"), go.Figure)


def test_a_replay_keeps_its_places_and_file(runs, tmp_path):
    replay = runs.watch("the room lovely")
    check_signature(replay.at, "place")
    check_signature(replay.save, "path")
    check_view(seen := replay.at([1, 0]))
    np.testing.assert_allclose(seen.A, runs["model"][2].analyze("the room lovely").A, atol=1e-6)
    replay.save(tmp_path / "a.html")
    assert "<script" in (tmp_path / "a.html").read_text("utf-8")
    assert "<script" in replay._repr_html_()
