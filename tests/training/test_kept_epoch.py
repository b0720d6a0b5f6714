"""A lone run keeps its best epoch. A pair, and a sweep across λ, keep their last."""

import json
import re
from dataclasses import replace

import pandas as pd
import pytest
import torch

import ssa_core
from ssa_core.store import checkpoint
from ssa_core.tables.in_memory import table_from_lists
from ssa_core.training import loop
from ssa_core.training.fit import TrainingDiverged, fit
from ssa_core.training.options import check_options
from ssa_core.training.plan import make_plan
from tests.helpers import ROOT, SENTENCE

SAMPLE = ROOT / "app/sample-reviews.csv"
REVIEWS = pd.read_csv(SAMPLE)
DATA = REVIEWS["text"], REVIEWS["topic"]
SMALL = {"units": 8, "d_a": 8, "hops": 3, "epochs": 4, "init": "none", "learning_rate": 0.02}
FLAGS = [f"--{name.replace('_', '-')}={value}" for name, value in SMALL.items()]


@pytest.fixture(autouse=True)
def early_peaks(monkeypatch):
    """Make dev accuracy peak in epoch 1 with the penalty, and in epoch 3 without it."""
    compute_metrics, evaluate = loop.compute_metrics, loop.TrainingRun._evaluate

    def rigged(run, point, dev):
        is_peak = point.epoch == (1 if run.settings.penalty else 3)
        predictions = dev.labels if is_peak else dev.labels + 1
        monkeypatch.setattr(
            loop,
            "compute_metrics",
            lambda *arguments: replace(compute_metrics(*arguments), predictions=predictions),
        )
        return evaluate(run, point, dev)

    monkeypatch.setattr(loop.TrainingRun, "_evaluate", rigged)


def assert_keeps(model, epoch):
    """The weights are those of that epoch: they have the overlap that dev had then."""
    overlaps = [point.overlap for point in model.card.history if point.overlap is not None]
    distances = [abs(overlap - model.card.scores[0].overlap) for overlap in overlaps]
    assert distances.index(min(distances)) + 1 == epoch
    assert model.card.kept_epoch == epoch


def test_a_pair_keeps_its_last_epoch_and_says_so(ssa, home):
    out = home / "m.safetensors"
    done = ssa("train", SAMPLE, "--label-column=topic", "--out", out, "--pair", *FLAGS)
    on, off = ssa_core.load("m"), ssa_core.load("m-off")
    assert_keeps(on, 4)
    assert_keeps(off, 4)
    assert list(ssa_core.compare(SENTENCE, on, off).differences) == ["Penalty λ"]
    assert done.out.count("4 of 4") == 2
    assert re.search(r"\nm-off .* 4 of 4 ", ssa("models").out)


def test_a_lone_run_keeps_its_best_epoch_and_says_so(ssa, tmp_path, capsys):
    out = tmp_path / "m.safetensors"
    done = ssa("train", SAMPLE, "--label-column=topic", "--out", out, "--json", *FLAGS)
    assert json.loads(done.out)["checkpoints"][0]["kept_epoch"] == 1
    assert_keeps(ssa_core.load(out), 1)
    assert_keeps(ssa_core.train(*DATA, penalty=0, **SMALL), 3)
    assert "Kept epoch 3 of 4: the best on dev." in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"penalty": [0.1, 0]}, [4, 4]),
        ({"penalty": [None, 0]}, [4, 4]),
        ({"penalty": [0.1], "seed": [0, 1]}, [1, 1]),
        ({"penalty": 0.1, "pooling": ["attention", "max"]}, [1, 3]),
    ],
)
def test_only_a_sweep_across_the_penalty_keeps_last_epochs(options, kept):
    runs = ssa_core.sweep(*DATA, **SMALL, **options, progress=False)
    assert runs["kept_epoch"].tolist() == kept
    assert_keeps(runs["model"][0], kept[0])


def test_a_pair_whose_second_diverges_keeps_the_last_epoch_that_both_finished(monkeypatch):
    plan = make_plan(table_from_lists(*DATA), check_options(SMALL, pair=True))
    after_two = []

    def report(progress):
        if (progress.run, progress.point.epoch) == (1, 2):
            after_two.extend(progress.copy_checkpoints())
        if (progress.run, progress.point.epoch) == (0, 3):
            monkeypatch.setattr(loop, "_one_cycle", lambda progress: 1e12)

    with pytest.raises(TrainingDiverged) as error:
        fit(plan.cards, plan.data, "cpu", report)
    for kept, then in zip(error.value.checkpoints, after_two, strict=True):
        checkpoint.round_as_stored(then.network)
        torch.testing.assert_close(kept.network.state_dict(), then.network.state_dict())
        assert kept.card.kept_epoch == 2


@pytest.mark.parametrize(
    ("name", "epochs"), [("aspects", ("5", "6")), ("stars", ("6", "4")), ("questions", ("13", "9"))]
)
def test_the_penalty_gets_no_credit_for_an_older_pair_that_kept_different_epochs(name, epochs):
    comparison = ssa_core.compare(SENTENCE, ssa_core.load(name), ssa_core.load(f"{name}-off"))
    assert list(comparison.differences) == ["Penalty λ", "Epoch kept"]
    assert comparison.differences["Epoch kept"] == epochs
    assert comparison.verdict.startswith(f"In {name},")
