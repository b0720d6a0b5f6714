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

TEXTS = 4
LENGTH = 13  # tokens: enough for hops to part, and few enough to label
MOST_DEV = 1_000  # texts on which each moment is measured


class SnapshotRecorder:
    def __init__(self, plan: Plan) -> None:
        self.texts, self._states = _chosen(plan), plan.states
        self.moments = SnapshotSchedule(plan.cards[0].settings.epochs, self._take)
        ids, labels = plan.data.dev
        rows = np.flatnonzero((labels != UNLABELLED).any(axis=1))
        rows = rows[:: len(rows) // MOST_DEV + 1]
        self._dev = [ids[row] for row in rows.tolist()], labels[rows]
        self._shots: list[dict[tuple[float | None, float], Snapshot]] = [{} for _ in self.texts]

    def replays(self) -> list[Replay]:
        source = (
            f"The charts and the sentence are of {len(self._dev[0]):,} dev texts. The last frame "
            "is the last epoch, while a checkpoint keeps the best."
        )
        return [
            replay_of_training(*own, source) for own in zip(self.texts, self._shots, strict=True)
        ]

    def _take(self, run: int, epoch: float, copy: Checkpoint) -> None:
        backend = CheckpointBackend("", copy, "cpu", self._states)
        model, penalty = Model(backend), copy.card.settings.penalty
        standing = dev_metrics_of(backend, *self._dev)
        for shots, result in zip(self._shots, model.analyze_many(self.texts), strict=True):
            attention = replace(
                attention_without_evidence(result),
                name=f"λ = {penalty:g}",
                profile=standing.profile,
            )
            shots[penalty if epoch else None, epoch] = Snapshot(attention, standing, epoch > 0)


def _chosen(plan: Plan) -> list[str]:
    """Of about the right length: one of each label first, and then a second of each."""
    dev = plan.dev
    rows = sorted(range(len(dev.texts)), key=lambda row: abs(len(dev.words[row]) - LENGTH))[:200]
    labels = [int(dev.labels[row, 0]) for row in rows]
    turns = sorted(range(len(rows)), key=lambda i: labels[:i].count(labels[i]))
    return list(dict.fromkeys(dev.texts[rows[i]] for i in turns))[:TEXTS]
