"""The hyperparameters: the network's sizes, and how it is trained."""

import math
from dataclasses import dataclass

from ssa_core.errors import SSAError, quoted

HEADS = ("full", "pruned")
TERMS = ("frobenius", "kl")


@dataclass(frozen=True)
class Config:
    """The sizes of a network, in the paper's symbols."""

    d: int = 128  # dimensions of a word vector
    u: int = 96  # LSTM units each way
    d_a: int = 100  # units of the attention's hidden layer
    r: int = 8  # hops
    head: str = "full"
    hidden: int = 128  # units of the full head
    p: int = 16  # units of the pruned head for each row of M
    q: int = 16  # and for each column

    def __post_init__(self) -> None:
        _require_between("The number of hops r", self.r, 1, 64)
        for name in ("d", "u", "d_a", "hidden", "p", "q"):
            _require_between(f"The size {name}", getattr(self, name), 1, 4096)
        _require_one_of("head", self.head, HEADS)


@dataclass(frozen=True)
class Settings:
    """How a network is trained."""

    penalty: float = 0.004  # λ
    term: str = "frobenius"
    epochs: int = 2
    batch_size: int = 64
    learning_rate: float = 0.003  # the peak of one cycle
    vector_rate: float = 0.5  # the share of it that word vectors get
    dropout: float = 0.3
    word_dropout: float = 0.02  # the share of words read as unknown
    seed: int = 0
    shortest_penalised: int = 1  # tokens: a shorter text adds nothing to the penalty

    def __post_init__(self) -> None:
        _require_between("The penalty λ", self.penalty, 0, 1000)
        _require_between("The number of epochs", self.epochs, 1, 1000)
        _require_between("The batch size", self.batch_size, 1, 4096)
        _require_between("The learning rate", self.learning_rate, 1e-8, 1000)
        _require_between("The word vectors' rate", self.vector_rate, 0, 10)
        _require_between("Dropout", self.dropout, 0, 0.9)
        _require_between("Word dropout", self.word_dropout, 0, 0.9)
        _require_between("The seed", self.seed, 0, 2**32 - 1)
        _require_between("The shortest text penalised", self.shortest_penalised, 1, 5000)
        _require_one_of("penalty term", self.term, TERMS)


def _require_between(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high or not math.isfinite(value):
        raise SSAError(f"{name} cannot be {value}. Choose a value from {low} to {high}.")


def _require_one_of(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise SSAError(f"There is no {name} {quoted(value)}. Choose {' or '.join(choices)}.")


PRESETS = {"default": Config(), "paper": Config(d=100, u=300, d_a=350, r=30, hidden=3000)}
