"""What a checkpoint says about itself."""

from dataclasses import dataclass, field

from ssa_core.network.config import Config, Settings


@dataclass(frozen=True)
class Point:
    """A moment of training. Only the end of an epoch has the figures on `dev`."""

    epoch: float
    loss: float  # cross-entropy, without the penalty
    penalty: float  # P, whatever λ and the term are
    accuracy: float | None = None
    overlap: float | None = None


@dataclass(frozen=True)
class Score:
    """The stored weights, measured on one split."""

    split: str
    rows: int
    accuracy: float
    macro_f1: float
    overlap: float
    edge: float
    baseline: float | None = None  # the accuracy of TF-IDF with logistic regression


@dataclass(frozen=True)
class Faithfulness:
    """How much one ranking of words matters: falls in the predicted label's probability."""

    split: str
    ranking: str  # evidence, attention or random
    top_fifth: float  # on deleting the top fifth
    comprehensiveness: float  # on deleting the top 1, 5, 10, 20 and 50%
    sufficiency: float  # on keeping only those
    in_rationale: float | None = None  # the share of the top 2% that people marked


@dataclass(frozen=True)
class Card:
    labels: list[str]
    language: str
    config: Config = field(default_factory=Config)
    settings: Settings = field(default_factory=Settings)
    task: str = ""
    data: str = ""
    credits: list[str] = field(default_factory=list)
    history: list[Point] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)
    faithfulness: list[Faithfulness] = field(default_factory=list)
