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

PROFILED = 2_000  # texts: those of dev first


def outputs(out: Path, pair: bool) -> list[Path]:
    if not out.name or out.is_dir():
        raise SSAError(f"{quoted(out, 200)} is a folder. Name a file, such as mine.safetensors.")
    return [out, off_path(out)] if pair else [out]


def baseline_of(plan: Plan) -> dict[str, float]:
    """The accuracy of TF-IDF on the same split, for each target that dev has labels for."""
    return {
        target.name: Baseline(*plan.train.labelled(i)).accuracy(*dev)
        for i, target in enumerate(plan.cards[0].answers)
        if (dev := plan.dev.labelled(i))[0]
    }


def scored(stored: Checkpoint, plan: Plan, baseline: dict[str, float]) -> Checkpoint:
    """The checkpoint with its scores on dev, and its hops' profile, in its card."""
    model = Model("", stored, "cpu")
    scores = evaluation_of(model, *plan.data.dev).scores("dev", baseline)
    texts = [*plan.data.dev.texts, *plan.data.train.texts][:PROFILED]
    profile = model.profile_on(texts, "texts of its own table")
    return replace(stored, card=replace(stored.card, scores=scores, profile=profile))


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
    cards, baseline = [], baseline_of(plan) if trained else {}
    for stored, path in zip(trained, paths, strict=False):
        stored = scored(stored, plan, baseline)
        checkpoint.write(stored, path)
        cards.append(stored.card)
    if state:
        state.unlink(missing_ok=True)
    return cards
