"""Carrying out a plan: training one checkpoint or a pair, and writing the files."""

import copy
import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch
from torch import nn

from ssa_core import checkpoint
from ssa_core.analysis.evaluation import evaluate
from ssa_core.analysis.model import Model
from ssa_core.card import Card, Point
from ssa_core.checkpoint import Checkpoint
from ssa_core.errors import SSAError, quoted
from ssa_core.files import require_writable
from ssa_core.model import devices
from ssa_core.model.network import Network
from ssa_core.text.vocabulary import RESERVED, Vocabulary
from ssa_core.training import resume
from ssa_core.training.baseline import Baseline
from ssa_core.training.loop import Diverged, Examples, Run
from ssa_core.training.plan import Plan
from ssa_core.training.vectors import starting_vectors


@dataclass(frozen=True)
class Progress:
    run: int  # 0, or 1 for the second of a pair
    point: Point
    done: float  # the share of the whole job
    models: list[Model]  # the networks as they are now, valid until the report returns


def outputs(out: Path, pair: bool) -> list[Path]:
    if not out.name or out.is_dir():
        raise SSAError(f"{quoted(out, 200)} is a folder. Name a file, such as mine.safetensors.")
    return [out, out.with_stem(f"{out.stem}-off")][: 1 + pair]


def state_file(out: Path) -> Path:
    return out.with_name(f"{out.name}.resume")


def train(
    plan: Plan,
    paths: Sequence[Path],
    report: Callable[[Progress], None] = lambda progress: None,
    device: str = "auto",
    state: Path | None = None,
) -> list[Card]:
    """Train the runs an epoch each in turn. With `state`, go on from that file and keep it up."""
    for path in paths:
        require_writable(path)
    card, chosen = plan.cards[0], devices.choose(device)
    torch.manual_seed(card.settings.seed)
    vectors = starting_vectors(plan.vocabulary, plan.start, card.config.d)
    # Only the words of the data are trained, which makes a step on a small table twice as fast.
    network = Network(card.config, vectors[: plan.used], len(card.labels), card.settings.dropout)
    vocabulary = Vocabulary(plan.vocabulary.words[: plan.used - RESERVED])
    runs = [Run(copy.deepcopy(network).to(chosen).eval(), card.settings) for card in plan.cards]
    models = [
        Model(path.stem, Checkpoint(card, vocabulary, run.network), device)
        for path, card, run in zip(paths, plan.cards, runs, strict=True)
    ]
    train, dev = (
        Examples([vocabulary.encode(words) for words in split.words], split.labels)
        for split in (plan.train, plan.dev)
    )
    identity = _identity(plan)
    if state and state.exists():
        resume.restore(runs, identity, state)

    epochs = card.settings.epochs

    def tell(index: int, epoch: int, point: Point) -> None:
        reached = epoch + (index + point.epoch - epoch) / len(runs)
        report(Progress(index, point, reached / epochs, models))

    diverged = None
    try:
        for epoch in range(runs[0].epochs_done, epochs):
            for index, run in enumerate(runs):
                run.epoch(train, dev, lambda point: tell(index, epoch, point))  # noqa: B023
            if state and epoch + 1 < epochs:
                resume.save(runs, identity, state)
    except Diverged:
        diverged = epoch + 1
    kept = all(run.best for run in runs)
    cards = _write(plan, runs, paths, vectors, dev) if kept else []
    if state:
        state.unlink(missing_ok=True)
    if diverged:
        outcome = (
            f"The best epoch is kept in {quoted(paths[0], 200)}" if kept else "Nothing was saved"
        )
        raise SSAError(
            f"The loss stopped being finite in epoch {diverged}. {outcome}. Try a learning rate "
            f"below {card.settings.learning_rate:g}, or a λ below {card.settings.penalty:g}."
        )
    return cards


def _identity(plan: Plan) -> dict[str, object]:
    card = plan.cards[0]
    data = [(split.words, split.labels.tolist()) for split in (plan.train, plan.dev)]
    digest = hashlib.sha256(json.dumps([data, card.labels, plan.vocabulary.words]).encode())
    own = {"pair": len(plan.cards) == 2, "the data's checksum": digest.hexdigest()[:12]}
    return asdict(card.settings) | asdict(card.config) | own


def _write(
    plan: Plan, runs: list[Run], paths: Sequence[Path], vectors: torch.Tensor, dev: Examples
) -> list[Card]:
    """Write the best epoch of each run, with the score that it gets as stored."""
    baseline = Baseline(plan.train.words, plan.train.labels).accuracy(plan.dev.words, dev.labels)
    cards = []
    for card, run, path in zip(plan.cards, runs, paths, strict=True):
        network = run.network.cpu().eval()
        network.load_state_dict(run.best)
        network.vectors = nn.Parameter(torch.cat([run.best["vectors"], vectors[plan.used :]]))
        checkpoint.round_as_stored(network)
        stored = Checkpoint(card, plan.vocabulary, network)
        score = evaluate(Model(path.stem, stored, "cpu"), *dev).score("dev", baseline)
        cards.append(replace(card, history=run.history, scores=[score]))
        checkpoint.write(replace(stored, card=cards[-1]), path)
    return cards
