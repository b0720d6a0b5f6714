"""Balance weighs rare labels, and the choice of the kept epoch does not undo it."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import safetensors.torch
import torch

import ssa_core
from ssa_core.common.arrays import UNLABELLED
from ssa_core.store import checkpoint
from ssa_core.training import loop
from ssa_core.training.balance import label_weights, macro_recall
from ssa_core.training.resume import ResumeFile

# A late parcel is a complaint one time in five, so the most accurate answer is always "fine".
TEXTS = [f"Parcel {n} was {'late' if n < 50 else 'here'}." for n in range(200)]
LABELS = ["complaint"] * 10 + ["fine"] * 190
SMALL = {"units": 8, "d_a": 4, "hops": 2, "epochs": 3, "init": "none", "learning_rate": 0.02}
FLAGS = [f"--{name.replace('_', '-')}={value}" for name, value in SMALL.items()]


@pytest.fixture
def table(tmp_path):
    pd.DataFrame({"text": TEXTS, "label": LABELS}).to_csv(tmp_path / "t.csv", index=False)
    return tmp_path / "t.csv"


def test_weights_and_recall_pass_over_missing_and_absent_labels():
    gold = np.array([0, 0, 0, 2, UNLABELLED])
    assert label_weights(gold, 3)[[0, 2]].tolist() == pytest.approx([2 / 3, 2])
    by_target = np.stack([gold, np.full(5, UNLABELLED), np.ones(5, int)], axis=1)
    assert macro_recall(by_target, np.zeros((5, 3), int)) == (0.5 + 0) / 2


def test_a_rare_label_of_any_target_is_given_only_with_balance_and_compare_says_why(capsys):
    labels = {"side": ["odd", "even"] * 99 + [None] * 2, "kind": LABELS}
    plain = ssa_core.train(TEXTS, labels, **SMALL)
    assert '"complaint" of "kind" has only 10 rows, against 190' in capsys.readouterr().err
    balanced = ssa_core.train(TEXTS, labels, balance=np.True_, **SMALL)
    assert "balance=True" not in capsys.readouterr().err
    assert plain.predict(TEXTS[::199], target="kind").tolist() == ["fine", "fine"]
    assert balanced.predict(TEXTS[::199], target="kind").tolist() == ["complaint", "fine"]
    assert ssa_core.compare("Late.", plain, balanced).differences["Labels balanced"] == (
        "no",
        "yes",
    )


def test_a_pair_keeps_the_epoch_that_finds_the_rare_label_though_it_is_stopped_and_resumed(
    ssa, table, tmp_path, monkeypatch
):
    compute_metrics, evaluate, save = (
        loop.compute_metrics,
        loop.TrainingRun._evaluate,
        ResumeFile.save,
    )

    def rigged(run, point, dev):
        """One epoch finds the complaints, at a cost in accuracy. The others always say "fine"."""
        predictions = np.ones_like(dev.labels)
        predictions[:10] = point.epoch != (1 if run.settings.penalty else 2)
        monkeypatch.setattr(
            loop,
            "compute_metrics",
            lambda *a: replace(compute_metrics(*a), predictions=predictions),
        )
        return evaluate(run, point, dev)

    def save_and_stop(state, runs):
        save(state, runs)
        raise KeyboardInterrupt

    def train(name, *flags):
        return ssa(
            "train", table, "--out", tmp_path / f"{name}.safetensors", "--pair", *FLAGS, *flags
        )

    monkeypatch.setattr(loop.TrainingRun, "_evaluate", rigged)
    whole = json.loads(train("whole", "--balance", "--json").out)["checkpoints"]
    assert [each["kept_epoch"] for each in whole] == [1, 1]
    with monkeypatch.context() as patch:
        patch.setattr(ResumeFile, "save", save_and_stop)
        train("stopped", "--balance")
    stopped = (tmp_path / "stopped.safetensors.resume").read_bytes()
    refusal = train("stopped", "--resume").err
    assert "balance was True" in refusal
    assert "use --balance" in refusal
    assert not train("stopped", "--resume", "--balance").failed
    path = tmp_path / "stopped.safetensors"
    assert path.read_bytes() == (tmp_path / "whole.safetensors").read_bytes()
    for run, name in enumerate(["stopped", "stopped-off"]):
        first_epoch = safetensors.torch.load(stopped)[f"{run}/now/head.out.bias"]
        kept = checkpoint.read(tmp_path / f"{name}.safetensors").network.head.out.bias
        torch.testing.assert_close(kept, first_epoch.half().float())
