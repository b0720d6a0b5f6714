"""train, evaluate and sweep, held to the command and to one another."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch

import ssa_core
from ssa_core import SSAError
from ssa_core.results.analysis import forward_pass_of
from ssa_core.results.exports import scene
from ssa_core.tables.in_memory import table_from_lists
from ssa_core.training import loop
from ssa_core.training.fit import fit
from ssa_core.training.options import check_options
from ssa_core.training.plan import make_plan
from tests.helpers import ROOT, SENTENCE, model_of, network_of

SAMPLE = ROOT / "app/sample-reviews.csv"
REVIEWS = pd.read_csv(SAMPLE)
DATA = REVIEWS["text"], REVIEWS["topic"]
SMALL = {"units": 8, "d_a": 8, "epochs": 2, "init": "none"}


def same_weights(first, second):
    first, second = network_of(first).state_dict(), network_of(second).state_dict()
    return all(torch.equal(first[name], second[name]) for name in first)


@pytest.fixture(scope="module")
def sweep():
    options = {"penalty": np.array([0, 0.5]), "seed": range(2), "pooling": ["attention", "max"]}
    return ssa_core.sweep(*DATA, hops=3, **options, **SMALL)


def test_python_and_the_command_train_the_same_model_and_score_it_alike(ssa, tmp_path):
    out, column = tmp_path / "m.safetensors", ["--label-column", "topic", "--json"]
    options = ["--hops", 3, "--units", 8, "--epochs", 2, "--seed", 4]
    (printed,) = json.loads(ssa("train", SAMPLE, "--out", out, *options, *column).out)[
        "checkpoints"
    ]
    model = ssa_core.train(*DATA, hops=3, units=8, epochs=2, seed=4)
    assert same_weights(model, ssa_core.load(out))
    (score,) = model.card.scores
    assert (printed["path"], printed["settings"]["seed"]) == (str(out), 4)
    assert (printed["accuracy"], printed["baseline"]) == (score.accuracy, score.baseline)

    printed = json.loads(ssa("evaluate", out, SAMPLE, "--faithfulness", *column).out)
    found = ssa_core.evaluate(model, *DATA)
    for name in ("rows", "accuracy", "macro_f1", "overlap", "edge"):
        assert getattr(found, name) == printed[name]
    assert found.confusion.to_numpy().tolist() == printed["confusion"]
    tests = ssa_core.faithfulness(model, DATA[0], pd.Series([np.nan] * 120))
    assert tests["top_fifth"].to_dict() == {
        t["ranking"]: t["top_fifth"] for t in printed["faithfulness"]
    }


def test_a_saved_model_gives_what_it_gave(sweep, tmp_path):
    for model in sweep.drop_duplicates("pooling")["model"]:
        model.save(tmp_path / "m.safetensors")
        loaded = ssa_core.load(tmp_path / "m.safetensors")
        np.testing.assert_array_equal(loaded.embed(DATA[0]), model.embed(DATA[0]))
        assert loaded.card == model.card
    assert model.embed([]).shape == (0, 1, 16)


def test_training_shows_progress_and_leaves_the_callers_torch_alone(capsys):
    state = torch.get_rng_state()
    torch.set_default_dtype(torch.float64)
    try:
        with torch.inference_mode():
            model = ssa_core.train(*DATA, **SMALL)
        assert torch.get_default_dtype() == torch.float64
    finally:
        torch.set_default_dtype(torch.float32)
    assert torch.equal(state, torch.get_rng_state())
    out, err = capsys.readouterr()
    assert (out, "epoch  2.0" in err) == ("", True)
    assert same_weights(model, ssa_core.train(*DATA, progress=False, **SMALL))
    assert capsys.readouterr() == ("", "")
    assert np.abs(model.analyze(SENTENCE).evidence).max() > 0


def test_missing_values_are_skipped_with_a_warning_and_never_become_a_label():
    texts, labels = DATA[0].copy(), DATA[1].eq("film").astype(float)
    texts[3], labels[5] = None, np.nan
    with pytest.warns(UserWarning, match=r"Skipped 2 rows: row 3 \(no text\); row 5 \(no label\)"):
        model = ssa_core.train(texts, labels, **SMALL)
    with pytest.warns(UserWarning, match="Skipped 2 rows"):
        found = ssa_core.evaluate(model, texts, labels)
    assert (model.labels, found.rows) == (["0", "1"], 118)
    assert found.skipped == {3: "no text", 5: "no label"}


def test_evaluate_asks_for_a_mapping_in_pythons_terms(sentiment):
    data = ["Lovely", "Horrid", "Superb"], [1, 0, 0]
    with pytest.raises(SSAError, match=r"mapping={'0': 'negative'}"):
        ssa_core.evaluate(sentiment, *data)
    found = ssa_core.evaluate(sentiment, *data, mapping={0: "negative", 1: "positive"})
    assert found.confusion.loc["negative"].to_dict() == {"negative": 1, "positive": 1}


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (["a"] * 120, {}, "single label"),
        (DATA[1], {"init": "stars", "vectors": "x"}, "Both vectors and init"),
        (DATA[1], {"dev": (["a b"], ["other"])}, "same labels"),
        (DATA[1], {"pooling": "max", "hops": 4}, "one row"),
        (DATA[1], {"pooling": "max", "penalty": 0.1}, "no hops to separate"),
        (DATA[1], SMALL | {"learning_rate": 1000}, "stopped being finite"),
    ],
)
def test_an_error_names_no_flag_of_the_command(labels, options, message):
    with pytest.raises(SSAError, match=message) as error:
        ssa_core.train(DATA[0], labels, **options)
    assert "--" not in str(error.value)


def test_a_run_that_blows_up_costs_neither_its_best_epoch_nor_a_sweeps_other_runs(monkeypatch):
    with pytest.warns(UserWarning, match=r"learning_rate=1000\.0 has no model"):
        runs = ssa_core.sweep(*DATA, learning_rate=[1000, 0.003], **SMALL)
    assert runs["accuracy"].isna().tolist() == runs["model"].isna().tolist() == [True, False]
    monkeypatch.setattr(loop, "_one_cycle", lambda progress: 1e12 if progress > 0.5 else 1)
    with pytest.warns(UserWarning, match="finite in epoch 2"):
        assert ssa_core.train(*DATA, **SMALL).card.history[-1].epoch == 1


def test_fit_hands_out_copies_that_later_steps_do_not_change():
    plan = make_plan(table_from_lists(*DATA), check_options(SMALL | {"init": "sentiment"}))
    copies = []

    def keep(progress):
        if progress.point.epoch == 1:
            copies.extend(progress.copy_checkpoints())
            copies.append(model_of("then", copies[0]))

    (final,) = fit(plan.cards, plan.data, "cpu", keep)
    (undisturbed,) = fit(plan.cards, plan.data, "cpu")
    assert same_weights(*copies)
    assert same_weights(final, undisturbed)
    assert not same_weights(copies[0], final)
    assert copies[1].analyze("zebra museum guitar").A.shape == (8, 3)


def test_a_sweep_has_a_row_for_each_run_and_each_is_what_train_gives(sweep):
    assert isinstance(sweep, pd.DataFrame)
    settings = sweep[["pooling", "hops", "penalty", "seed"]].to_numpy().tolist()
    assert sorted(settings) == [
        *(["attention", 3, penalty, seed] for penalty in (0, 0.5) for seed in (0, 1)),
        *(["max", 1, 0, seed] for seed in (0, 1)),
    ]
    row = sweep.query("penalty == 0.5 and seed == 1").iloc[0]
    alone = ssa_core.train(*DATA, hops=3, penalty=0.5, seed=1, **SMALL)
    assert same_weights(row["model"], alone)
    for name in ("accuracy", "overlap", "edge", "baseline"):
        assert row[name] == getattr(alone.card.scores[0], name)
    assert sweep["overlap"].isna().tolist() == sweep["pooling"].eq("max").tolist()


def test_a_pair_is_a_sweep_of_two(ssa, sweep, tmp_path):
    options = "--label-column topic --pair --penalty .5 --hops 3 --units 8 --d-a 8 --epochs 2"
    ssa("train", SAMPLE, "--out", tmp_path / "m.safetensors", *options.split(), "--init", "none")
    off, on = sweep.query("seed == 0 and pooling == 'attention'")["model"]
    assert same_weights(on, ssa_core.load(tmp_path / "m.safetensors"))
    assert same_weights(off, ssa_core.load(tmp_path / "m-off.safetensors"))
    assert ssa_core.compare(SENTENCE, on, off).verdict.startswith("With the penalty")


def test_a_sweep_is_drawn_as_the_study_is(sweep):
    attention, pooled = sweep.sort_values("accuracy").figure().data
    by_penalty = sweep.query("pooling == 'attention'").groupby("penalty")["accuracy"]
    np.testing.assert_allclose(attention.y, by_penalty.mean())
    np.testing.assert_allclose(attention.y + attention.error_y.array, by_penalty.max())
    assert pooled.y[0] == pytest.approx(sweep.query("pooling == 'max'")["accuracy"].mean())
    figure = sweep.figure("overlap", across="seed")
    assert [line.name for line in figure.data] == ["λ = 0", "λ = 0.5"]
    joined = pd.concat([pd.DataFrame(sweep).assign(hops=5), sweep]).query("pooling != 'max'")
    lines = type(sweep)(joined).figure().data
    assert [line.name for line in lines] == ["hops r = 5", "hops r = 3"]
    with pytest.raises(SSAError, match="no measure"):
        sweep.figure("loss")


def test_max_pooling_is_the_largest_of_each_unit_and_says_that_it_has_no_attention(sweep):
    model = sweep.query("pooling == 'max'")["model"].iloc[0]
    _, result = model.analyze_many([SENTENCE * 3, SENTENCE])  # so that it is padded
    np.testing.assert_array_equal(result.M, result.H.max(axis=0, keepdims=True))
    np.testing.assert_allclose(result.A[0] * 16, np.bincount(result.H.argmax(0), minlength=12))
    assert "no attention" in scene(result).panes[0].notes[0]

    H = torch.tensor(result.H, requires_grad=True)
    best, second = network_of(model).head(H.amax(dim=0)[None, None])[0].topk(2).values
    (best - second).backward()
    np.testing.assert_allclose(result.evidence[0], (H * H.grad).sum(dim=1).detach(), atol=1e-6)


def test_a_cost_on_stop_words_takes_the_hops_off_them():
    runs = ssa_core.sweep(*DATA, hops=2, empty_cost=[0, 5], **SMALL | {"epochs": 12})
    free, costly = (max(hop.empty for hop in model.profile.hops) for model in runs["model"])
    assert costly < free / 2


def test_a_side_target_changes_what_is_learned_and_is_left_out_of_the_model():
    both = table_from_lists(DATA[0], {"topic": DATA[1], "sentiment": REVIEWS["sentiment"]})
    plan = make_plan(both, check_options(SMALL))
    (card,) = plan.cards
    card = replace(card, targets=card.targets[:1], side_targets=card.targets[1:])
    texts, labels = plan.data.train
    unlabelled = loop.Examples(texts, np.where([True, False], labels, -1))
    (taught,) = fit([card], plan.data)
    (untaught,) = fit([card], replace(plan.data, train=unlabelled))
    assert not same_weights(taught, untaught)
    assert len(forward_pass_of(model_of("", taught).analyze(SENTENCE)).output.logits) == len(
        card.labels
    )
