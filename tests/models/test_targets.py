"""Several targets from one M: in Python, in files and from the command."""

import csv
import io
import json
import pickle
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch

import ssa_core
from ssa_core import SSAError
from ssa_core.corpus.predictions import survey_rows
from ssa_core.results.analysis import for_target
from ssa_core.results.exports import scene
from ssa_core.results.file_reading import read_views
from ssa_core.store import checkpoint
from ssa_core.tables.in_memory import sheet_from_lines
from tests.helpers import SENTENCE, model_of, two_targets

MODEL = model_of("two", two_targets())
ROWS = [
    {
        "text": f"day {i} : the food was {food} , the service {service}",
        "food": food,
        "service": service,
    }
    for i in range(15)
    for food in ("good", "bad")
    for service in ("slow", "quick")
]
TABLE = pd.DataFrame(ROWS).assign(service=lambda t: t["service"].where(t.index % 3 > 0))
LABELS = {"food": TABLE["food"], "service": TABLE["service"]}
SMALL = {"hops": 2, "units": 8, "d_a": 8, "epochs": 20, "learning_rate": 0.02, "init": "none"}


@pytest.fixture(scope="module")
def trained():
    return ssa_core.train(TABLE["text"], LABELS, **SMALL, progress=False)


def alone(target):
    """The same network, with only that target's rows of its last layer."""
    both = two_targets()
    span, out = (slice(0, 2), slice(2, 5))[target], both.network.head.out
    out.weight, out.bias = (torch.nn.Parameter(p[span]) for p in (out.weight, out.bias))
    both.network.labels = [span.stop - span.start]
    card = replace(both.card, labels=both.card.targets[target].labels, targets=[])
    return model_of("one", replace(both, card=card))


@pytest.mark.parametrize(("index", "name"), [(0, "stars"), (1, "food")])
def test_each_answer_is_what_a_network_with_only_that_target_gives(index, name):
    ours, theirs = MODEL.analyze(SENTENCE).answers[name], alone(index).analyze(SENTENCE)
    assert (ours.label, ours.runner_up) == (theirs.label, theirs.runner_up)
    assert ours.probabilities == pytest.approx(theirs.probabilities)
    np.testing.assert_allclose(ours.evidence, theirs.evidence, atol=1e-7)
    assert ours.what_if([1], [0]).probabilities == pytest.approx(
        theirs.what_if([1], [0]).probabilities
    )
    assert ours.deletion().curves["evidence"] == pytest.approx(theirs.deletion().curves["evidence"])
    assert ours.attention.ablation_drops == pytest.approx(theirs.attention.ablation_drops, abs=1e-6)
    pd.testing.assert_frame_equal(
        ssa_core.faithfulness(MODEL, [SENTENCE], target=name),
        ssa_core.faithfulness(alone(index), [SENTENCE]),
        atol=1e-6,
    )


def test_the_first_target_is_the_results_own_and_one_target_shows_no_list_of_answers():
    result = MODEL.analyze(SENTENCE)
    assert result.probabilities == result.answers["stars"].probabilities
    assert [answer.chosen for answer in scene(result.answers["food"]).panes[0].answers] == [0, 1]
    assert scene(alone(0).analyze(SENTENCE)).panes[0].answers == []
    assert "; for food, both" in result.answers["food"].against(result.answers["food"]).verdict


@pytest.mark.parametrize(
    ("left", "target", "ending"),
    [
        (
            "everyday",
            "food",
            r"; it predicts positive \S+, and for food, the other predicts positive",
        ),
        ("everyday", None, r"; it predicts positive \S+, and for stars, the other predicts 5"),
        ("stars", None, "; for stars, both predict"),
        ("aspects-off", "FOOD", "; for food, both predict positive"),
    ],
)
def test_predictions_are_compared_only_for_the_same_target(left, target, ending):
    results = [ssa_core.load(name).analyze("Delicious food!") for name in (left, "aspects")]
    first, second = (for_target(result, target) for result in results)
    assert re.search(ending, first.against(second).verdict)
    remarks = " ".join(scene(first.against(second)).remarks)
    assert ("Only aspects has an answer named" in remarks) == (left == "everyday")


def test_two_answers_of_one_model_or_unlike_labels_never_agree_or_disagree():
    answers = ssa_core.load("aspects").analyze("Delicious food and friendly staff.").answers
    verdict = answers["food"].against(answers["service"]).verdict
    assert re.search(r"for food, it predicts positive \S+, and for service, the other", verdict)
    verdict = ssa_core.compare("Who?", ssa_core.load("questions"), ssa_core.load()).verdict
    assert ", and the other predicts" in verdict


def test_a_models_only_target_is_compared_with_its_namesake():
    food = ssa_core.train(TABLE["text"], {"Food": TABLE["food"]}, **SMALL, progress=False)
    comparison = food.analyze(SENTENCE).against(MODEL.analyze(SENTENCE).answers["food"])
    assert "the other predicts" not in comparison.verdict
    assert "for food, " in comparison.verdict
    assert scene(comparison).remarks == []


def test_a_model_learns_each_target_and_a_missing_label_is_not_scored(trained):
    assert trained.targets == {"food": ["bad", "good"], "service": ["quick", "slow"]}
    assert [score.target for score in trained.card.scores] == ["food", "service"]
    found = ssa_core.evaluate(trained, TABLE["text"], dict(reversed(LABELS.items())))
    assert {name: (e.rows, e.accuracy) for name, e in found.answers.items()} == {
        "food": (60, 1),
        "service": (40, 1),
    }
    assert found.rows == 60
    assert (
        ssa_core.evaluate(trained, TABLE["text"][1:3], TABLE["service"][1:3]).labels[0] == "quick"
    )


def test_a_survey_and_its_download_have_each_answer(trained):
    survey = ssa_core.survey(trained, TABLE["text"], LABELS)
    service = survey.answers["service"]
    assert service.texts["prediction"].tolist() == [row["service"] for row in ROWS]
    assert (service.accuracy, service.confusion.to_numpy().sum()) == (1, 40)
    sheet = sheet_from_lines("\n".join(TABLE["text"]))
    header, first, *_ = survey_rows(sheet, sheet.table("text"), {"m": service})
    cells = dict(zip(header, first, strict=True))
    assert (cells["prediction (m)"], cells["service prediction (m)"]) == ("good", "slow")
    assert cells["service correct (m)"] is None


def test_the_command_trains_scores_predicts_and_shows_them(ssa, trained, tmp_path):
    TABLE.to_csv(table := tmp_path / "t.csv", index=False)
    options = [f"--{name.replace('_', '-')}={value}" for name, value in SMALL.items()]
    columns = ["--label-column", "food", "--label-column", "3"]
    out = tmp_path / "m"
    assert "service" in ssa("train", table, "--out", out, *columns, *options).out
    np.testing.assert_array_equal(ssa_core.load(out).embed([SENTENCE]), trained.embed([SENTENCE]))
    scored = json.loads(ssa("evaluate", out, table, "--json").out)["answers"]
    assert {name: scored[name]["rows"] for name in scored} == {"food": 60, "service": 40}
    assert "\nservice\n" in ssa("evaluate", out, table).out
    rows = list(csv.DictReader(io.StringIO(ssa("predict", out, table).out)))
    assert [row["service prediction"] for row in rows] == [row["service"] for row in ROWS]
    shown = json.loads(
        ssa("analyze", ROWS[0]["text"], "--model", out, "--target", "service", "--json").out
    )
    assert (shown["label"], shown["answers"]["food"]["label"]) == ("slow", "good")
    assert "food or service" in ssa("analyze", "a", "--model", out, "--target", "noise").err


@pytest.mark.parametrize("suffix", [".json", ".npz"])
def test_an_export_opens_again_with_its_answers_roles_and_readings(tmp_path, suffix):
    result = MODEL.analyze("the food was goooood").answers["food"]
    result.save(path := tmp_path / f"a{suffix}")
    (opened,) = read_views(path.name, path.read_bytes())
    ours, theirs = scene(result).panes[0], scene(opened).panes[0]
    assert (theirs.answers, theirs.roles, theirs.read_as) == (
        ours.answers,
        ours.roles,
        {"3": "good"},
    )


@pytest.mark.parametrize("suffix", [".svg", ".html", ".tex", ".csv"])
def test_every_other_export_names_each_answer(tmp_path, suffix):
    MODEL.analyze("slow").save(path := tmp_path / f"a{suffix}")
    assert "food" in path.read_text("utf-8").split("<script")[0]


def test_a_file_keeps_them(tmp_path):
    checkpoint.write(two_targets(), tmp_path / "m")
    assert ssa_core.load(tmp_path / "m").targets == MODEL.targets


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({}, "names no target"),
        ({"food": ["a"]}, 'For "food".*60 texts and 1 labels'),
        ({1: LABELS["food"]}, "target's name"),
        ({"food": LABELS["food"], "Food ": LABELS["food"]}, "no name of its own"),
        (LABELS | {"noise": [None] * 60}, '"noise".*no label at all'),
        (LABELS | {"noise": ["loud"] * 60}, '"noise".*single label'),
        ({str(i): LABELS["food"] for i in range(33)}, "limit is 32"),
    ],
)
def test_targets_that_cannot_be_learned_are_refused_by_name(labels, message):
    with pytest.raises(SSAError, match=message):
        ssa_core.train(TABLE["text"], labels)


@pytest.mark.parametrize("labels", [{"fod": ["1"]}, {"food": ["bad"], "fod": ["1"]}])
@pytest.mark.parametrize("function", [ssa_core.evaluate, ssa_core.survey])
def test_labels_for_a_target_that_the_model_lacks_are_refused(function, labels):
    with pytest.raises(SSAError, match=r'"fod".*stars'):
        function(MODEL, ["good"], labels)


def test_a_model_and_its_results_can_be_sent_to_another_process():
    model, result = pickle.loads(pickle.dumps((MODEL, MODEL.analyze("goooood"))))
    assert model.analyze("goooood").probabilities == result.probabilities
    assert result.attention.profile == MODEL.profile


def test_a_side_target_is_learned_from_named_in_the_card_and_not_answered():
    options = SMALL | {"epochs": 2, "side_targets": [1, 0], "progress": False}
    helped, both = ssa_core.sweep(TABLE["text"], LABELS, **options)["model"]
    assert (list(helped.targets), list(both.targets)) == (["food"], ["food", "service"])
    assert [target.name for target in helped.card.side_targets] == ["service"]
    assert [score.rows for score in helped.card.scores] == [both.card.scores[0].rows]
    assert helped.card.history[-1].loss != both.card.history[-1].loss
    for wrong, remedy in ((2, "or have at most 1"), (-1, "choose from 0 to 1")):
        with pytest.raises(SSAError, match=remedy):
            ssa_core.train(TABLE["text"], LABELS, side_targets=wrong)
