"""The one function that trains: for the command, the app, Python, the recipes and the study."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple, Protocol

import torch
from torch import Tensor, nn

from ssa_core.common.arrays import Mask
from ssa_core.common.errors import SSAError
from ssa_core.network import devices
from ssa_core.network.encoders import UNKNOWN, VECTORS_KEY
from ssa_core.network.network import Network
from ssa_core.store.card import Card, HistoryPoint
from ssa_core.store.checkpoint import Checkpoint, round_as_stored
from ssa_core.text.vocabulary import Vocabulary
from ssa_core.training.initialisation import untrained_network
from ssa_core.training.loop import Examples, NonFiniteLoss, TrainingRun
from ssa_core.training.vectors import WordVectors, initial_vectors

CopyCheckpoints = Callable[[], list[Checkpoint]]  # copies every run as it stands at the call


@dataclass(frozen=True)
class TrainingData:
    vocabulary: Vocabulary
    pretrained: WordVectors
    train: Examples
    dev: Examples  # on which each epoch is scored
    stop_words: Mask  # over the word ids
    lstm_weights: dict[str, Tensor] = field(default_factory=dict)  # for a warm start
    states: Callable[[Tensor], Tensor] | None = None  # a frozen transformer, in the BiLSTM's place


@dataclass(frozen=True)
class Progress:
    run: int  # the index of its card
    point: HistoryPoint
    fraction_done: float  # of all the runs together
    copy_checkpoints: CopyCheckpoints


class StateStore(Protocol):
    """Stores runs between epochs, so that they can be resumed."""

    def restore(self, runs: Sequence[TrainingRun]) -> None: ...
    def save(self, runs: Sequence[TrainingRun]) -> None: ...


class TrainingDiverged(SSAError):
    """The loss stopped being finite. `checkpoints` is empty if no whole epoch came before."""

    def __init__(self, epoch: int, card: Card, checkpoints: list[Checkpoint]) -> None:
        self.checkpoints = checkpoints
        self.cause = f"The loss stopped being finite in epoch {epoch}."
        self.remedy = (
            f"Try a learning rate below {card.settings.learning_rate:g}, "
            f"or a λ below {card.settings.penalty:g}."
        )
        super().__init__(f"{self.cause} {self.remedy}")


def fit(
    cards: Sequence[Card],
    data: TrainingData,
    device: str = "auto",
    report: Callable[[Progress], None] = lambda progress: None,
    state_store: StateStore | None = None,
    on_start: Callable[[CopyCheckpoints], None] = lambda copy_checkpoints: None,
) -> list[Checkpoint]:
    """Train a checkpoint for each card, rounded as a file will hold it.

    The cards share their sizes, seed and epochs. They start from the same weights, and train an
    epoch each in turn. Each keeps its best epoch on dev or, if it has `keeps_last_epoch`, the last
    that all have finished. With balance, all keep the first one's best. `on_start` is called
    before the first step.
    """
    first, torch_device = cards[0], devices.choose(device)
    epochs = first.settings.epochs
    # The host program's no_grad must not reach in.
    with torch.inference_mode(False), torch.enable_grad():
        initial, unused_vectors = _initial_network(first, data)
        stop_words = torch.tensor(data.stop_words, device=torch_device)
        runs = [
            TrainingRun(
                network=copy.deepcopy(initial).to(torch_device).eval(),
                settings=card.settings,
                stop_words=stop_words,
                side_targets=len(card.side_targets),
            )
            for card in cards
        ]
        for follower in runs[1:] if first.settings.balance else []:
            follower.leader = runs[0]
        if state_store:
            state_store.restore(runs)

        def export(card: Card, run: TrainingRun, kept: _KeptEpoch | None = None) -> Checkpoint:
            return Checkpoint(
                card=kept.card if kept else replace(card, history=list(run.history)),
                vocabulary=data.vocabulary,
                network=_export_network(run, unused_vectors, len(card.all_targets), kept),
            )

        def copy_checkpoints() -> list[Checkpoint]:
            return list(map(export, cards, runs))

        def report_point(index: int, epoch: int, point: HistoryPoint) -> None:
            reached = epoch + (index + point.epoch - epoch) / len(runs)
            report(Progress(index, point, reached / epochs, copy_checkpoints))

        on_start(copy_checkpoints)
        kept = _kept_epochs(cards, runs)
        for epoch in range(runs[0].epochs_done, epochs):
            try:
                for index, run in enumerate(runs):
                    run.epoch(data.train, data.dev, partial(report_point, index, epoch))
            except NonFiniteLoss:
                checkpoints = list(map(export, cards, runs, kept)) if epoch else []
                raise TrainingDiverged(epoch + 1, first, checkpoints) from None
            kept = _kept_epochs(cards, runs)
            if state_store and epoch + 1 < epochs:
                state_store.save(runs)
        return list(map(export, cards, runs, kept))


class _KeptEpoch(NamedTuple):
    """What a run's checkpoint would hold if training ended after this epoch."""

    weights: dict[str, Tensor]
    card: Card


def _kept_epochs(cards: Sequence[Card], runs: list[TrainingRun]) -> list[_KeptEpoch]:
    cards = [
        replace(card, history=list(run.history)) for card, run in zip(cards, runs, strict=True)
    ]
    if runs[-1].leader:
        cards = [replace(card, shared_epoch=cards[0].kept_epoch) for card in cards]
    return [
        _KeptEpoch(run.copy_weights() if card.keeps_last_epoch else run.best, card)
        for card, run in zip(cards, runs, strict=True)
    ]


def _initial_network(card: Card, data: TrainingData) -> tuple[Network, Tensor]:
    """Return the untrained network, and the vectors of the words past the last one in the data.

    Leaving those out of the network makes a step on a small table twice as fast.
    """
    generator = torch.Generator().manual_seed(card.settings.seed)
    if data.states:
        return untrained_network(card, data.states, generator), torch.empty(0)
    vectors = initial_vectors(data.vocabulary, data.pretrained, card.config.d, generator)
    used = 1 + max(UNKNOWN, *(int(ids.max()) for ids in [*data.train.texts, *data.dev.texts]))
    network = untrained_network(card, vectors[:used], generator)
    network.encoder.load_state_dict(data.lstm_weights, strict=False)
    return network, vectors[used:]


def _export_network(
    run: TrainingRun, unused_vectors: Tensor, targets: int, kept: _KeptEpoch | None
) -> Network:
    """Copy a network to the CPU with all its word vectors: the kept epoch's, or the current one."""
    network = copy.deepcopy(run.network).cpu().eval()
    if kept:
        network.load_state_dict(kept.weights)
    if len(unused_vectors):
        vectors = torch.cat([network.get_parameter(VECTORS_KEY), unused_vectors])
        network.encoder.vectors = nn.Parameter(vectors)
    network.keep_targets(targets)
    network.requires_grad_(False)
    if kept:
        round_as_stored(network)
    return network
