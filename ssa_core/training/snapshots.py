"""Replays of a user's own run: how its hops moved on a few of its dev texts."""

from dataclasses import replace

import numpy as np

from ssa_core.common.arrays import UNLABELLED
from ssa_core.corpus.evaluation import dev_metrics_of
from ssa_core.models.checkpoint_backend import CheckpointBackend
from ssa_core.models.model import Model
from ssa_core.render.replay_scene import Snapshot
from ssa_core.results.analysis import attention_without_evidence
from ssa_core.results.replay import Replay, replay_of_training
from ssa_core.store.checkpoint import Checkpoint
from ssa_core.training.plan import Plan
from ssa_core.training.snapshot_schedule import SnapshotSchedule

_REPLAYED_TEXTS = 4
_IDEAL_TOKENS = 13  # enough for hops to separate, and few enough to label
_MAX_DEV_TEXTS = 1_000  # on which each snapshot is measured


class SnapshotRecorder:
    def __init__(self, plan: Plan) -> None:
        self.texts, self._states = _choose_texts(plan), plan.states
        self.schedule = SnapshotSchedule(plan.cards[0].settings.epochs, self._take)
        self._keeps_last_epoch = plan.cards[0].keeps_last_epoch
        ids, labels = plan.data.dev
        rows = np.flatnonzero((labels != UNLABELLED).any(axis=1))
        rows = rows[:: len(rows) // _MAX_DEV_TEXTS + 1]
        self._dev = [ids[row] for row in rows.tolist()], labels[rows]
        self._snapshots: list[dict[tuple[float | None, float], Snapshot]] = [{} for _ in self.texts]

    def replays(self) -> list[Replay]:
        source = f"The charts and the sentence are of {len(self._dev[0]):,} dev texts."
        if not self._keeps_last_epoch:
            source += " The last frame is the last epoch, while the checkpoint keeps the best."
        by_text = zip(self.texts, self._snapshots, strict=True)
        return [replay_of_training(text, snapshots, source) for text, snapshots in by_text]

    def _take(self, run: int, epoch: float, copy: Checkpoint) -> None:
        backend = CheckpointBackend("", copy, "cpu", self._states)
        model, penalty = Model(backend), copy.card.settings.penalty
        metrics = dev_metrics_of(backend, *self._dev)
        for snapshots, result in zip(self._snapshots, model.analyze_many(self.texts), strict=True):
            attention = replace(
                attention_without_evidence(result),
                name=f"λ = {penalty:g}",
                profile=metrics.profile,
            )
            snapshots[penalty if epoch else None, epoch] = Snapshot(attention, metrics, epoch > 0)


def _choose_texts(plan: Plan) -> list[str]:
    """Choose dev texts near the ideal length: one of each label first, then a second of each."""
    dev = plan.dev
    distances = [abs(len(words) - _IDEAL_TOKENS) for words in dev.words]
    rows = np.argsort(distances, kind="stable")[:200].tolist()
    labels = [int(dev.labels[row, 0]) for row in rows]
    round_robin = sorted(range(len(rows)), key=lambda i: labels[:i].count(labels[i]))
    return list(dict.fromkeys(dev.texts[rows[i]] for i in round_robin))[:_REPLAYED_TEXTS]
