"""What a checkpoint says about itself, and reading that back from JSON with its types checked."""

import math
import types
from dataclasses import dataclass, field, is_dataclass
from typing import Any, get_args, get_origin, get_type_hints

from ssa_core.model.config import Config, Settings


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


def from_json(kind: Any, value: object) -> Any:
    """Parsed JSON as the annotated type `kind`, or a TypeError or ValueError."""
    if isinstance(kind, types.UnionType):  # only ever `X | None`
        return None if value is None else from_json(get_args(kind)[0], value)
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        hints = get_type_hints(kind)
        return kind(**{key: from_json(hints[key], value[key]) for key in hints if key in value})
    if get_origin(kind) is list and isinstance(value, list):
        return [from_json(get_args(kind)[0], item) for item in value]
    if kind is float and isinstance(value, int | float) and abs(value) < math.inf:
        return float(value)
    if kind is str and isinstance(value, str):
        return value.encode().decode()  # refuses a lone surrogate
    if kind in (int, bool) and type(value) is kind:
        return value
    raise TypeError(f"{value!r:.40} is not {kind}")
