"""What is said of each hop: its favourite words, and how much it matters."""

import shutil

import numpy as np
import pytest

import ssa_core
from ssa_core.common.formatting import describe_change, format_number, format_prediction, percent
from ssa_core.models.hop_statistics import sample_sentences
from ssa_core.models.model import backend_of
from ssa_core.results.analysis import forward_pass_of
from ssa_core.results.exports import scene
from ssa_core.store import registry
from tests.helpers import ROOT, SENTENCE, model_of, tiny_checkpoint
from tests.own_networks import wrap_network


def roles(result):
    return scene(result).panes[0].roles


def test_how_much_a_hop_matters_is_what_switching_it_off_does(sentiment):
    result = sentiment.analyze(SENTENCE)
    after = [result.what_if(without_hops=[hop]).probabilities[result.label] for hop in range(8)]
    odds = np.log([p / (1 - p) for p in [result.probabilities[result.label], *after]])
    drops = odds[0] - odds[1:]
    assert drops.min() < 0 < drops.max()
    pushes = [role.push for role in roles(result)]
    assert pushes == pytest.approx(drops / np.abs(drops).max(), abs=1e-4)
    for role, probability in zip(roles(result), after, strict=True):
        assert role.profile[-1].endswith(f"{percent(probability)}.")


@pytest.mark.parametrize(
    ("name", "text", "ends", "answer_side"),
    [
        ("sentiment", "Awful.", ("negative", "positive"), 0),
        ("sentiment", "Lovely.", ("negative", "positive"), 1),
        ("everyday", "Awful.", ("negative", "other labels"), 0),
        ("everyday", "Lovely.", ("other labels", "positive"), 1),
    ],
)
def test_the_bars_axis_names_what_the_answer_is_weighed_against(name, text, ends, answer_side):
    axis = scene(ssa_core.load(name).analyze(text)).panes[0].push_axis
    assert (axis.ends, axis.answer_side) == (ends, answer_side)


def test_a_model_whose_hops_cannot_be_switched_off_pushes_by_its_evidence():
    result = wrap_network().analyze(SENTENCE)
    totals, axis = result.evidence.sum(axis=1), scene(result).panes[0].push_axis
    pushes = [role.push for role in roles(result)]
    assert pushes == pytest.approx(totals / np.abs(totals).max(), abs=1e-6)
    assert set(axis.ends) == {result.label, result.runner_up}


MEANINGS = {
    "praise": "great good best excellent nice wonderful outstanding",
    "contrast": "but though while however",
    "topic": "food film movie service restaurant dining",
    "complaint": "not n't bad slow mediocre loud average terrible worst",
    "food": "food portions seafood pizza pasta menu",
    "setting": "ambiance atmosphere loud quiet noise noisy",
    "service": "service staff server waiter waitress waiters",
}


@pytest.mark.parametrize("name", registry.built_in())
def test_a_hop_has_a_name_only_if_most_of_its_favourite_words_fit_that(name):
    for role in roles(ssa_core.load(name).analyze(SENTENCE)):
        assert bool(role.name) == (name in ("everyday", "aspects"))
        if role.name:
            fits = [word in MEANINGS[role.name].split() for word in role.words]
            assert fits[0]
            assert sum(fits) >= 4


def test_P_is_rounded_once_and_its_bar_shows_its_size():
    for result in ssa_core.load("everyday").analyze_many(sample_sentences()[:100]):
        stat = scene(result).panes[0].stats[-1]
        assert stat.value == f"{result.penalty:.2f}"
        assert sum(stat.segments) == pytest.approx(result.penalty / 12)


@pytest.mark.parametrize(
    ("before", "after", "change"),
    [(0.934, 0.956, "gains 3 points"), (0.926, 0.934, ""), (0.9999, 0.9, "loses about 10 points")],
)
def test_a_change_is_the_difference_of_the_percentages_as_shown(before, after, change):
    described = describe_change({"a": before, "b": 1 - before}, {"a": after, "b": 1 - after})
    assert described["change"].removeprefix("a ") == change


def test_a_tiny_number_has_no_exponent():
    assert list(map(format_number, [8.2e-6, -1e-30, 0.00012, 0])) == ["≈ 0", "≈ 0", "0.00012", "0"]


def test_a_hop_that_the_head_ignores_does_not_matter():
    stored = tiny_checkpoint()
    stored.network.head.hidden.weight.data[:, 10:20] = 0
    assert [role.push != 0 for role in roles(model_of("", stored).analyze(SENTENCE))] == [1, 0, 1]


def test_a_profile_is_the_arithmetic_of_its_texts():
    model = model_of("", tiny_checkpoint())
    long = model.analyze_many([SENTENCE, "good food , bad service , not the wonderful food"])
    texts = [*(result.text for result in long), "too short"]
    backend = backend_of(model)
    hops = backend.measure_hops(backend.encode_all(texts), "")[0].hops
    on_stop_words = [
        each.A[:, np.isin(forward_pass_of(each).tokens.words, ["the", "was", ",", "."])]
        for each in long
    ]
    sharpness = np.mean([each.A.max(axis=1) * len(each.tokens) for each in long], axis=0)
    assert [hop.sharpness for hop in hops] == pytest.approx(sharpness, abs=0.01)
    assert [hop.empty for hop in hops] == pytest.approx(
        np.mean([e.sum(1) for e in on_stop_words], 0), abs=1e-3
    )


@pytest.mark.parametrize("name", registry.built_in())
def test_every_built_in_hop_has_words_that_the_checkpoint_knows(name):
    model = ssa_core.load(name)
    assert model.profile.texts >= 500
    assert len(model.profile.hops) == model.card.config.r
    assert all(
        hop.words and set(hop.words) <= set(backend_of(model).vocabulary().words)
        for hop in model.profile.hops
    )


def test_a_copy_of_a_released_file_keeps_its_profile_and_another_old_file_gets_one(
    sentiment, tmp_path
):
    shutil.copy(registry.path_of("sentiment"), tmp_path / "copy")
    assert ssa_core.load(tmp_path / "copy").profile == sentiment.profile
    old = ssa_core.load(ROOT / "tests/fixtures/format-1.safetensors")
    assert "model-written sentences" in roles(old.analyze(SENTENCE))[0].profile[0]


def test_a_matrix_of_ones_own_has_no_roles():
    assert roles(ssa_core.view(["a", "b"], [[1, 0], [0, 1]])) == []


def test_the_lack_of_neutral_is_said_once_and_only_where_it_is_so(sentiment, sentiment_off):
    def mentions(result):
        drawn = scene(result)
        beside = [stat.meaning for stat in drawn.panes[0].stats] if len(drawn.panes) == 1 else []
        return " ".join([*beside, *drawn.remarks, *drawn.panes[0].notes]).count("answer neutral")

    assert mentions(sentiment.analyze(SENTENCE)) == 1
    assert mentions(ssa_core.compare(SENTENCE, sentiment, sentiment_off)) == 1
    assert mentions(ssa_core.load("everyday").analyze(SENTENCE)) == 0


def test_what_both_of_a_pair_had_besides_the_penalty_is_named_and_is_no_difference():
    for name, differences in [
        ("everyday", ["Penalty λ"]),
        ("aspects", ["Penalty λ", "Epoch kept"]),
    ]:
        pair = ssa_core.compare(SENTENCE, ssa_core.load(name), ssa_core.load(f"{name}-off"))
        assert list(pair.differences) == differences
        assert (
            "Unlike in Lin et al. (2017), both were trained with a cost" in scene(pair).remarks[0]
        )


def test_a_digit_is_not_run_into_its_percentage():
    assert [format_prediction(label, {label: 0.94}) for label in ("3", "good")] == [
        "3 (94%)",
        "good 94%",
    ]


def test_an_old_file_in_another_language_is_profiled_on_its_own_words():
    stored = tiny_checkpoint(language="de")
    profile = model_of("", stored).profile
    assert profile == model_of("", stored).profile
    assert all(hop.words for hop in profile.hops)
    assert "random strings" in roles(model_of("", stored).analyze("good food"))[0].profile[0]
