"""The one function that trains: for the command, the app, Python, the recipes and the study."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol

import torch
from torch import Tensor, nn

from ssa_core.common.arrays import Mask
from ssa_core.common.errors import SSAError
from ssa_core.network import devices
from ssa_core.network.encoders import UNKNOWN, VECTORS
from ssa_core.network.network import Network
from ssa_core.store.card import Card, HistoryPoint
from ssa_core.store.checkpoint import Checkpoint, round_as_stored
from ssa_core.text.vocabulary import Vocabulary
from ssa_core.training.initialisation import untrained_network
from ssa_core.training.loop import Diverged, Examples, Run
from ssa_core.training.vectors import WordVectors, starting_vectors

Copies = Callable[[], list[Checkpoint]]  # of every run as it stands when this is called


@dataclass(frozen=True)
class TrainingData:
    vocabulary: Vocabulary
    start: WordVectors
    train: Examples
    dev: Examples  # on which the best epoch is chosen
    stop_words: Mask  # for each word id, whether it is one
    bilstm: dict[str, Tensor] = field(default_factory=dict)  # weights to start its LSTMs from
    states: Callable[[Tensor], Tensor] | None = None  # a frozen encoder's, in the BiLSTM's place


@dataclass(frozen=True)
class Progress:
    run: int  # which of the cards
    point: HistoryPoint
    done: float  # the share of the whole
    copies: Copies


class StateStore(Protocol):
    """Holds runs between epochs, so that they can go on after a stop."""

    def restore(self, runs: Sequence[Run]) -> None: ...
    def save(self, runs: Sequence[Run]) -> None: ...


class Unfinished(SSAError):
    """The loss stopped being finite. `kept` has the best epochs so far, if every run had one."""

    def __init__(self, epoch: int, card: Card, kept: list[Checkpoint]) -> None:
        self.kept = kept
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
    keeper: StateStore | None = None,
    begun: Callable[[Copies], None] = lambda copies: None,
) -> list[Checkpoint]:
    """A checkpoint for each card: its best epoch on dev, rounded as a file will hold it.

    The cards share their sizes, seed and epochs. They start from the same weights, and train an
    epoch each in turn. `begun` is called before the first step.
    """
    first, chosen = cards[0], devices.choose(device)
    epochs = first.settings.epochs
    # The host program's no_grad must not reach in.
    with torch.inference_mode(False), torch.enable_grad():
        start, spare = _start(first, data)
        stop_words = torch.tensor(data.stop_words, device=chosen)
        runs = [
            Run(
                copy.deepcopy(start).to(chosen).eval(),
                card.settings,
                stop_words,
                len(card.side_targets),
            )
            for card in cards
        ]
        if keeper:
            keeper.restore(runs)

        def copies(best: bool = False) -> list[Checkpoint]:
            return [
                Checkpoint(
                    card=replace(card, history=list(run.history)),
                    vocabulary=data.vocabulary,
                    network=_whole(run, spare, len(card.answers), best),
                )
                for card, run in zip(cards, runs, strict=True)
            ]

        def tell(index: int, epoch: int, point: HistoryPoint) -> None:
            reached = epoch + (index + point.epoch - epoch) / len(runs)
            report(Progress(index, point, reached / epochs, copies))

        begun(copies)
        for epoch in range(runs[0].epochs_done, epochs):
            try:
                for index, run in enumerate(runs):
                    run.epoch(data.train, data.dev, partial(tell, index, epoch))
            except Diverged:
                kept = copies(best=True) if all(run.best for run in runs) else []
                raise Unfinished(epoch + 1, first, kept) from None
            if keeper and epoch + 1 < epochs:
                keeper.save(runs)
        return copies(best=True)


def _start(card: Card, data: TrainingData) -> tuple[Network, Tensor]:
    """The untrained network, and the vectors of the words past the last that the data has.

    Leaving those out makes a step on a small table twice as fast.
    """
    generator = torch.Generator().manual_seed(card.settings.seed)
    if data.states:
        return untrained_network(card, data.states, generator), torch.empty(0)
    vectors = starting_vectors(data.vocabulary, data.start, card.config.d, generator)
    used = 1 + max(UNKNOWN, *(int(ids.max()) for ids in [*data.train.texts, *data.dev.texts]))
    network = untrained_network(card, vectors[:used], generator)
    network.encoder.load_state_dict(data.bilstm, strict=False)
    return network, vectors[used:]


def _whole(run: Run, spare: Tensor, targets: int, best: bool) -> Network:
    """A copy on the CPU with every word's vector: of the best epoch as stored, or as it is now."""
    network = copy.deepcopy(run.network).cpu().eval()
    if best:
        network.load_state_dict(run.best)
    if len(spare):
        network.encoder.vectors = nn.Parameter(torch.cat([network.get_parameter(VECTORS), spare]))
    network.keep_targets(targets)
    network.requires_grad_(False)
    if best:
        round_as_stored(network)
    return network
