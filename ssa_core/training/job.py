"""Carrying out a plan: fitting it, scoring what comes out, and writing the files."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import require_writable
from ssa_core.corpus.evaluation import evaluation_of, scores_of
from ssa_core.models.checkpoint_backend import CheckpointBackend
from ssa_core.network.metrics import ReportProgress
from ssa_core.store import checkpoint
from ssa_core.store.card import Card
from ssa_core.store.checkpoint import Checkpoint
from ssa_core.store.reservation import Destination
from ssa_core.store.twins import off_path
from ssa_core.training.baseline import Baseline
from ssa_core.training.fit import Copies, Progress, Unfinished, fit
from ssa_core.training.plan import Plan
from ssa_core.training.resume import StateFile

PROFILED = 2_000  # texts: those of dev first


def outputs(out: Path, pair: bool) -> list[Path]:
    paths = [out, off_path(out)] if pair and out.name else [out]
    for path in paths:
        if not path.name or os.path.isdir(path):  # noqa: PTH112
            raise SSAError(
                f"{quoted(path, 200)} is a folder. Name a file, such as mine.safetensors."
            )
    return paths


def read_states(plan: Plan, report: ReportProgress) -> None:
    """Over an encoder, this comes before `fit`, which would otherwise run it at every step."""
    if plan.states:
        plan.states.keep([*plan.data.train.texts, *plan.data.dev.texts], report)


def baseline_of(plan: Plan) -> dict[str, float]:
    """The accuracy of TF-IDF on the same split, for each target that dev has labels for."""
    accuracies = {}
    for i, target in enumerate(plan.cards[0].answers):
        if (dev := plan.dev.labelled(i))[0]:
            with suppress(MemoryError):  # the card then has none
                accuracies[target.name] = Baseline(*plan.train.labelled(i)).accuracy(*dev)
    return accuracies


def scored(stored: Checkpoint, plan: Plan) -> Checkpoint:
    """The checkpoint with its scores on dev, and its hops' profile, in its card."""
    backend = CheckpointBackend("", stored, "cpu", plan.states)
    scores = scores_of(evaluation_of(backend, *plan.data.dev), "dev", {})
    texts = [*plan.data.dev.texts, *plan.data.train.texts][:PROFILED]
    profile, positional = backend.measure_hops(texts, "texts of its own table")
    card = replace(stored.card, scores=scores, profile=profile, positional_hops=positional)
    return replace(stored, card=card)


def with_baseline(stored: Checkpoint, baseline: dict[str, float]) -> Checkpoint:
    first = stored.card.answers[0].name
    scores = [replace(s, baseline=baseline.get(s.target or first)) for s in stored.card.scores]
    return replace(stored, card=replace(stored.card, scores=scores))


def train_to_files(
    plan: Plan,
    destination: Destination,
    report: Callable[[Progress], None],
    device: str = "auto",
    state: StateFile | None = None,
    begun: Callable[[Copies], None] = lambda copies: None,
    saving: Callable[[], None] = lambda: None,
    saved: Callable[[], None] = lambda: None,
    reading: ReportProgress = lambda done: None,
) -> list[Card]:
    """`state` is kept up until the checkpoints are written, between `saving` and `saved`.

    That comes before the baseline, which is added to them afterwards: it must not cost a run.
    """
    for path in [*destination.paths, *([state.path] if state else [])]:
        require_writable(path)
    read_states(plan, reading)
    stop = None
    try:
        trained = fit(plan.cards, plan.data, device, report, state, begun)
    except Unfinished as error:
        trained, stop = error.kept, error
    if trained := [scored(stored, plan) for stored in trained]:
        saving()
        destination.write([checkpoint.serialise(stored) for stored in trained])
        saved()
        if state:
            state.remove()
        trained = _add_baseline(trained, plan, destination)
    elif state and state.resumed:  # to go on from it would only diverge again
        state.remove()
    if stop:
        kept = f"The best epoch is kept in {quoted(destination.paths[0], 200)}."
        raise SSAError(f"{stop.cause} {kept if trained else 'Nothing was saved.'} {stop.remedy}")
    return [stored.card for stored in trained]


def _add_baseline(
    saved: list[Checkpoint], plan: Plan, destination: Destination
) -> list[Checkpoint]:
    baseline = baseline_of(plan)
    complete = [with_baseline(stored, baseline) for stored in saved]
    if all(map(os.path.exists, destination.paths)):  # or the user has removed one meanwhile
        with suppress(SSAError):  # as on a full disk. The run is saved already.
            destination.write([checkpoint.serialise(stored) for stored in complete])
    return complete
