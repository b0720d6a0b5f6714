"""Tokens and A as frozen data: all that a picture needs. It knows nothing of networks."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.common.arrays import Floats
from ssa_core.common.hop_profile import Profile
from ssa_core.patterns import Patterns

_MAX_SHOWN_LABELS = 2_000  # in a repr, which a whole vocabulary would flood
NEXT_TOKEN = "next token"  # the target of a decoder
SUM_TOLERANCE = 0.01  # weights in bfloat16, or rounded for a file, are off by less


class Prediction(NamedTuple):
    """A model's answer for one text. Get one from `Analysis.what_if`.

    Attributes:
        label: The most likely label.
        probabilities: Each label's probability, in the model's order of labels.
    """

    label: str
    probabilities: dict[str, float]

    @classmethod
    def of(cls, logits: Floats, labels: list[str]) -> "Prediction":
        """Build a prediction from the softmax of `logits`, which has one logit for each label.

        :meta private:
        """
        exponentials = np.exp(logits.astype(np.float64) - logits.max())
        softmax = exponentials / exponentials.sum()
        probabilities = dict(zip(labels, softmax.tolist(), strict=True))
        return cls(labels[int(logits.argmax())], probabilities)

    def __repr__(self) -> str:
        labels = len(self.probabilities)
        shown = repr(self.probabilities) if labels <= _MAX_SHOWN_LABELS else f"<{labels:,} labels>"
        return f"Prediction(label={self.label!r}, probabilities={shown})"


def top_k_prediction(logits: Floats, labels: list[str], count: int) -> Prediction:
    """Build a prediction that keeps only the `count` likeliest labels, with the likeliest last."""
    exponentials = np.exp(logits.astype(np.float64) - logits.max())
    top, total = top_indices(logits, count), exponentials.sum()
    return Prediction(
        labels[top[0]], {labels[i]: float(exponentials[i] / total) for i in top[::-1]}
    )


def top_indices(values: Floats, count: int) -> list[int]:
    """Return the indices of the `count` largest values, largest first, without a full sort."""
    least = np.partition(values, -count)[-count] if count < len(values) else -np.inf
    candidates = np.flatnonzero(~(values < least))
    return list(candidates[np.argsort(-values[candidates], kind="stable")[:count]].tolist())


@dataclass(frozen=True, eq=False)
class Evidence:
    """An attribution for each hop and token: positive for `towards`, negative for `against`."""

    values: Floats  # (r, n)
    towards: str
    against: str
    by_token: Floats | None = None  # over a transformer's layers, heads and queries
    by_row: Floats | None = None  # of each of these heads, over its queries

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", _read_only_copy(self.values))

    @property
    def token_totals(self) -> Floats:
        return self.values.sum(axis=0) if self.by_token is None else self.by_token

    @property
    def row_totals(self) -> Floats:
        return self.values.sum(axis=1) if self.by_row is None else self.by_row


@dataclass(frozen=True, eq=False)
class Attention:
    """One text's tokens and attention, as read-only data. Programs read it through a `View`.

    Attributes:
        tokens: The text's n tokens.
        A: Each hop's weight on each token, of shape (r, n).
    """

    name: str  # of the model that gave it
    tokens: tuple[str, ...]
    gaps: tuple[str, ...]  # the text before each token, and after the last
    A: Floats
    _: KW_ONLY
    text: str = ""
    row: str = "hop"  # what a row of A is called: a hop, or a head
    notes: tuple[str, ...] = ()
    unknown: tuple[int, ...] = ()  # positions of tokens
    read_as: Mapping[int, str] = field(default_factory=dict)  # tokens read as another word
    suggested_checkpoint: str | None = None  # one that suits the text better, as `notes[0]` says
    H: Floats | None = None
    M: Floats | None = None
    idle: tuple[int, ...] = ()  # the hops that found nothing of their kind
    hop_names: tuple[str, ...] = ()
    prediction: Prediction | None = None
    answers: Mapping[str, Prediction] = field(default_factory=dict)  # if there are several targets
    target: str = ""  # the target that `prediction` is for
    sole_target: str = ""  # the name of the target, where a model has only one
    evidence: Evidence | None = None  # only ever with a prediction
    ablation_drops: tuple[float, ...] = ()  # in the prediction's log-odds, with each hop off
    profile: Profile | None = None
    settings: Mapping[str, object] = field(default_factory=dict)  # the model's hyperparameters
    extra_losses: tuple[str, ...] = ()  # what its training added to the paper's loss, in words
    typed: tuple[str, ...] = ()  # the tokens as typed, where `tokens` has a vocabulary's spelling
    patterns: Patterns | None = None  # of all a transformer's heads
    layer: int | None = None  # whose heads are the rows of A
    query: int | None = None  # the token whose attention they are, if it is among `tokens`
    query_word: str = ""

    def __post_init__(self) -> None:
        for name in ("A", "H", "M"):
            if (matrix := getattr(self, name)) is not None:
                object.__setattr__(self, name, _read_only_copy(matrix))
        object.__setattr__(self, "read_as", dict(self.read_as))
        object.__setattr__(self, "answers", dict(self.answers))

    @property
    def shown(self) -> tuple[str, ...]:
        """The tokens as a picture shows them."""
        return self.typed or self.tokens


def label_in_words(label: str, target: str) -> str:
    """Format a label for a sentence or a legend. A next token is quoted: it may be punctuation."""
    return f"“{label.strip()}”" if target == NEXT_TOKEN else label


def focus(A: Floats) -> float:
    """Compute the diagonal part of the penalty P, Σ(‖aᵢ‖² − 1)²."""
    return float(np.square(_gram_matrix(A).diagonal() - 1).sum())


def shared(A: Floats) -> float:
    """Compute the off-diagonal part of the penalty P, Σ(aᵢ·aⱼ)² over i ≠ j."""
    return float(np.square(_off_diagonal(_gram_matrix(A))).sum())


def min_penalty(r: int, n: int) -> float:
    """Compute the lower bound of P. It is above zero when there are fewer tokens than hops."""
    return (r - n) + (r / n - 1) ** 2 if n < r else 0.0


def max_penalty(r: int) -> int:
    """Compute the upper bound of P: that of r copies on one word, or of one flat hop."""
    return max(r * (r - 1), r)


def cosines(A: Floats) -> NDArray[np.float64]:
    """Compute the cosine similarity of each pair of hops. A row of zeros has 0 with every row."""
    gram = _gram_matrix(A)
    norms = np.sqrt(gram.diagonal())
    norms[norms == 0] = 1
    return np.asarray(gram / np.outer(norms, norms)).clip(max=1)


def overlap(A: Floats) -> float:
    """Compute the mean cosine similarity between different hops, or 0 for one hop."""
    return float(_off_diagonal(cosines(A)).mean()) if len(A) > 1 else 0.0


def sums_to_one(A: Floats) -> NDArray[np.bool_]:
    """Tell for each row of A whether it sums to 1."""
    return np.asarray(np.abs(A.sum(axis=1, dtype=np.float64) - 1) <= SUM_TOLERANCE)


def _gram_matrix(A: Floats) -> NDArray[np.float64]:
    A64 = A.astype(np.float64)
    return A64 @ A64.T


def _off_diagonal(square: NDArray[np.float64]) -> NDArray[np.float64]:
    return square[~np.eye(len(square), dtype=bool)]


def _read_only_copy(values: Floats) -> Floats:
    copy = np.array(values, dtype=np.float32, order="C")
    copy.flags.writeable = False
    return copy
