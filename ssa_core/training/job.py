"""Carrying out a plan: fitting it, scoring what comes out, and writing the files."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ssa_core.analysis.evaluation import evaluation_of
from ssa_core.analysis.model import Model
from ssa_core.errors import SSAError, quoted
from ssa_core.files import require_writable
from ssa_core.store import checkpoint
from ssa_core.store.card import Card
from ssa_core.store.checkpoint import Checkpoint
from ssa_core.store.twins import off_path
from ssa_core.training.baseline import Baseline
from ssa_core.training.fit import Progress, Unfinished, fit
from ssa_core.training.plan import Plan
from ssa_core.training.resume import StateFile


def outputs(out: Path, pair: bool) -> list[Path]:
    if not out.name or out.is_dir():
        raise SSAError(f"{quoted(out, 200)} is a folder. Name a file, such as mine.safetensors.")
    return [out, off_path(out)] if pair else [out]


def baseline_of(plan: Plan) -> float:
    """The accuracy of TF-IDF on the same split."""
    return Baseline(plan.train.words, plan.train.labels).accuracy(plan.dev.words, plan.dev.labels)


def scored(stored: Checkpoint, plan: Plan, baseline: float) -> Checkpoint:
    """The checkpoint with its score on dev in its card."""
    score = evaluation_of(Model("", stored, "cpu"), *plan.data.dev).score("dev", baseline)
    return replace(stored, card=replace(stored.card, scores=[score]))


def train_to_files(
    plan: Plan,
    paths: Sequence[Path],
    report: Callable[[Progress], None],
    device: str = "auto",
    state: Path | None = None,
) -> list[Card]:
    """With `state`, go on from that file and keep it up, until the checkpoints are written."""
    for path in paths:
        require_writable(path)
    keeper = StateFile(state, plan) if state else None
    try:
        trained = fit(plan.cards, plan.data, device, report, keeper)
    except Unfinished as stop:
        _finish(plan, stop.kept, paths, state)
        kept = f"The best epoch is kept in {quoted(paths[0], 200)}."
        outcome = kept if stop.kept else "Nothing was saved."
        raise SSAError(f"{stop.cause} {outcome} {stop.remedy}") from None
    return _finish(plan, trained, paths, state)


def _finish(
    plan: Plan, trained: list[Checkpoint], paths: Sequence[Path], state: Path | None
) -> list[Card]:
    cards, baseline = [], baseline_of(plan) if trained else 0
    for stored, path in zip(trained, paths, strict=False):
        stored = scored(stored, plan, baseline)
        checkpoint.write(stored, path)
        cards.append(stored.card)
    if state:
        state.unlink(missing_ok=True)
    return cards
