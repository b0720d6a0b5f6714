"""The hyperparameters: the network's sizes, and how it is trained."""

from dataclasses import dataclass

from ssa_core.common.arguments import require_choice, require_range
from ssa_core.common.errors import SSAError

HEADS = ("full", "pruned")
POOLINGS = ("attention", "max")
TERMS = ("frobenius", "kl")
MAX_HOPS = 64
MAX_EPOCHS = 1000
MAX_LOSS_WEIGHT = 1000
MAX_SEED = 2**32 - 1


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
    q: int = 16  # units of the pruned head for each column of M
    pooling: str = "attention"  # or max: the paper's baseline, which has no hops

    def __post_init__(self) -> None:
        require_range(self.r, 1, MAX_HOPS, "The number of hops r")
        for name in ("d", "u", "d_a", "hidden", "p", "q"):
            require_range(getattr(self, name), 1, 4096, f"The size {name}")
        require_choice(self.head, HEADS, "head")
        if require_choice(self.pooling, POOLINGS, "pooling") == "max" and self.r != 1:
            raise SSAError(f"Max pooling has one row, not {self.r} hops. Leave the hops out.")


@dataclass(frozen=True)
class Settings:
    """How a network is trained."""

    penalty: float = 0.004  # λ
    term: str = "frobenius"
    epochs: int = 2
    batch_size: int = 64
    learning_rate: float = 0.003  # the peak of the one-cycle schedule
    vector_rate: float = 0.5  # the word vectors' learning rate, as a share of the above
    dropout: float = 0.3
    word_dropout: float = 0.02  # the share of words read as unknown
    seed: int = 0
    shortest_penalised: int = 1  # tokens: a shorter text adds nothing to the penalty
    empty_cost: float = 0.0  # the loss's weight for attention on stop words; not in the paper
    balance: bool = False  # whether each label has the same total weight in the loss

    def __post_init__(self) -> None:
        require_range(self.penalty, 0, MAX_LOSS_WEIGHT, "The penalty λ")
        require_range(self.empty_cost, 0, MAX_LOSS_WEIGHT, "The cost of empty words")
        require_range(self.epochs, 1, MAX_EPOCHS, "The number of epochs")
        require_range(self.batch_size, 1, 4096, "The batch size")
        require_range(self.learning_rate, 1e-8, 1000, "The learning rate")
        require_range(self.vector_rate, 0, 10, "The word vectors' rate")
        require_range(self.dropout, 0, 0.9, "Dropout")
        require_range(self.word_dropout, 0, 0.9, "Word dropout")
        require_range(self.seed, 0, MAX_SEED, "The seed")
        require_range(self.shortest_penalised, 1, 5000, "The shortest text penalised")
        require_choice(self.term, TERMS, "penalty term")


PRESETS = {"default": Config(), "paper": Config(d=100, u=300, d_a=350, r=30, hidden=3000)}
