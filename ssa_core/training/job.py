"""Running a plan: fitting it, scoring the checkpoints, and writing their files."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import require_writable
from ssa_core.corpus.evaluation import evaluation_of, scores_of
from ssa_core.models.checkpoint_backend import CheckpointBackend
from ssa_core.network.metrics import ProgressCallback
from ssa_core.store import checkpoint
from ssa_core.store.card import Card
from ssa_core.store.checkpoint import Checkpoint
from ssa_core.store.reservation import Destination
from ssa_core.store.twins import off_path
from ssa_core.training.baseline import Baseline
from ssa_core.training.fit import CopyCheckpoints, Progress, TrainingDiverged, fit
from ssa_core.training.plan import Plan
from ssa_core.training.resume import ResumeFile

_MAX_PROFILED_TEXTS = 2_000  # dev texts come first


def output_paths(out: Path, pair: bool) -> list[Path]:
    """Return the file of each checkpoint: `out`, and for a pair also NAME-off beside it."""
    paths = [out, off_path(out)] if pair and out.name else [out]
    for path in paths:
        if not path.name or os.path.isdir(path):  # noqa: PTH112
            raise SSAError(
                f"{quoted(path, 200)} is a folder. Name a file, such as mine.safetensors."
            )
    return paths


def cache_encoder_states(plan: Plan, report: ProgressCallback) -> None:
    """Run a frozen transformer over the texts once, or `fit` would run it at every step."""
    if plan.states:
        plan.states.precompute([*plan.data.train.texts, *plan.data.dev.texts], report)


def baseline_accuracies(plan: Plan) -> dict[str, float]:
    """Score TF-IDF on the same split, for each target that dev has labels for."""
    accuracies = {}
    for i, target in enumerate(plan.cards[0].all_targets):
        words, labels = plan.dev.labelled(i)
        if words:
            with suppress(MemoryError):  # the card then has no baseline
                accuracies[target.name] = Baseline(*plan.train.labelled(i)).accuracy(words, labels)
    return accuracies


def with_scores(stored: Checkpoint, plan: Plan) -> Checkpoint:
    """Add the dev scores and the hop profile to a checkpoint's card."""
    backend = CheckpointBackend("", stored, "cpu", plan.states)
    evaluation = evaluation_of(backend, *plan.data.dev)
    scores = scores_of(evaluation, "dev", {})
    if len(backend.targets) > 1:  # dev may have labels for only one of them
        scores = [replace(s, target=t) for s, t in zip(scores, evaluation.answers, strict=True)]
    texts = [*plan.data.dev.texts, *plan.data.train.texts][:_MAX_PROFILED_TEXTS]
    profile, positional = backend.measure_hops(texts, "texts of its own table")
    card = replace(stored.card, scores=scores, profile=profile, positional_hops=positional)
    card = replace(card, idle_thresholds=backend.measure_idle_thresholds([texts], profile))
    return replace(stored, card=card)


def with_baseline(stored: Checkpoint, baseline: dict[str, float]) -> Checkpoint:
    first = stored.card.all_targets[0].name
    scores = [replace(s, baseline=baseline.get(s.target or first)) for s in stored.card.scores]
    return replace(stored, card=replace(stored.card, scores=scores))


def train_to_files(
    plan: Plan,
    destination: Destination,
    report: Callable[[Progress], None],
    device: str = "auto",
    resume_file: ResumeFile | None = None,
    on_start: Callable[[CopyCheckpoints], None] = lambda copies: None,
    before_save: Callable[[], None] = lambda: None,
    after_save: Callable[[], None] = lambda: None,
    report_encoding: ProgressCallback = lambda done: None,
) -> list[Card]:
    """Train a plan, write its checkpoints, and return their cards.

    `resume_file` is kept up to date until the checkpoints are written. The baseline is added to
    them only afterwards, so that its failure cannot lose a run.
    """
    for path in [*destination.paths, *([resume_file.path] if resume_file else [])]:
        require_writable(path)
    cache_encoder_states(plan, report_encoding)
    diverged = None
    try:
        trained = fit(plan.cards, plan.data, device, report, resume_file, on_start=on_start)
    except TrainingDiverged as error:
        trained, diverged = error.checkpoints, error
    if trained := [with_scores(stored, plan) for stored in trained]:
        before_save()
        destination.write([checkpoint.serialise(stored) for stored in trained])
        after_save()
        if resume_file:
            resume_file.remove()
        trained = _add_baseline(trained, plan, destination)
    elif resume_file and resume_file.resumed:  # resuming again would only diverge again
        resume_file.remove()
    if diverged:
        which = "last whole" if plan.cards[0].keeps_last_epoch else "best"
        kept = f"The {which} epoch is kept in {quoted(destination.paths[0], 200)}."
        outcome = kept if trained else "Nothing was saved."
        raise SSAError(f"{diverged.cause} {outcome} {diverged.remedy}")
    return [stored.card for stored in trained]


def _add_baseline(
    saved: list[Checkpoint], plan: Plan, destination: Destination
) -> list[Checkpoint]:
    baseline = baseline_accuracies(plan)
    complete = [with_baseline(stored, baseline) for stored in saved]
    if all(map(os.path.exists, destination.paths)):  # or the user has removed one meanwhile
        with suppress(SSAError):  # as on a full disk. The run is saved already.
            destination.write([checkpoint.serialise(stored) for stored in complete])
    return complete
