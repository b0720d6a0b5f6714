"""The attention of all a transformer's heads on one text, and which part of it is looked at."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ssa_core.common.arguments import require_int
from ssa_core.common.arrays import Floats, Mask
from ssa_core.common.errors import SSAError
from ssa_core.common.formatting import count

Head = tuple[int, int]  # its layer, and its place in that layer


@dataclass(frozen=True)
class Selection:
    """What a viewer has chosen of the patterns. None is the default, and numbers count from 0."""

    layer: int | None = None
    query: int | None = None
    special: bool = True  # False leaves out the weight on special tokens, and rescales each row
    head: int | None = None  # of that layer, whose whole pattern is open
    overview: bool = False  # whether all heads are shown at once


class HeadPair(NamedTuple):
    """Two heads, each as (layer, head), and their similarity from 0 to 1."""

    first: Head
    second: Head
    similarity: float


@dataclass(frozen=True, eq=False)
class Patterns:
    """Each head's n × n pattern. A row is one query's attention, and a column is a key."""

    weights: Floats  # (layers, heads, n, n)
    is_special: Mask  # [CLS] and its like, and a decoder's first token, on which idle heads rest
    is_causal: bool
    evidence: Floats | None = None  # A ⊙ ∂margin/∂A, in the shape of the weights
    layer_notes: tuple[str, ...] = ()  # one for each layer, which may be empty; or none

    def __post_init__(self) -> None:
        self.weights.flags.writeable = False

    @property
    def size(self) -> int:
        """The number of values that it holds."""
        return self.weights.size * (1 if self.evidence is None else 2)

    @property
    def default_query(self) -> int:
        """The token that a prediction is made from: an encoder's first, or a decoder's last."""
        return len(self.is_special) - 1 if self.is_causal else 0

    @cached_property
    def token_evidence(self) -> Floats | None:
        return None if self.evidence is None else self.evidence.sum(axis=(0, 1, 2))

    @cached_property
    def head_evidence(self) -> Floats | None:
        """By layer and head, the first-order estimate of the margin lost by switching it off."""
        return None if self.evidence is None else self.evidence.sum(axis=(2, 3))

    @cached_property
    def similarity(self) -> Floats:
        return head_similarity(self.weights, self.is_special)

    def selection_of(self, layer: object, query: object) -> Selection:
        """Validate a caller's layer and query. A negative number counts from the end."""
        layers, _, n, _ = self.weights.shape
        return Selection(
            resolve_index(layer, layers, "layer"), resolve_index(query, n, "token", "query")
        )

    def layer_and_query(self, selection: Selection) -> tuple[int, int]:
        """Return a selection's layer and query, or the default where one is unset or invalid."""
        layers, _, n, _ = self.weights.shape
        layer, query = selection.layer, selection.query
        return (
            layer if layer is not None and 0 <= layer < layers else layers - 1,
            query if query is not None and 0 <= query < n else self.default_query,
        )


def resolve_index(given: object, total: int, noun: str, argument: str = "") -> int | None:
    """Check an index that may count from the end, and return it as counted from the start."""
    if given is None:
        return None
    if not -total <= (index := require_int(given, argument or noun)) < total:
        raise SSAError(
            f"There is no {noun} {index} among {count(total, noun)}. Give {argument or noun} as a "
            f"whole number from 0 to {total - 1}, or -1 for the last."
        )
    return index % total


def head_similarity(weights: Floats, is_special: Mask) -> Floats:
    """The cosine of each two heads' patterns, of shape (layers × heads, layers × heads).

    Special tokens' own rows are ignored. Weight on them adds to a pattern's length, but never
    counts as shared, so two heads that merely rest on [SEP] get about 0.
    """
    layers, heads, n, _ = weights.shape
    by_head, ordinary = weights.reshape(layers * heads, n, n), np.flatnonzero(~is_special)
    squares = np.einsum("hqk,hqk->hq", by_head, by_head)
    lengths = np.sqrt(squares[:, ordinary].sum(axis=1)).clip(min=1e-12)
    flat = by_head[:, ordinary[:, None], ordinary].reshape(len(by_head), len(ordinary) ** 2)
    return np.asarray((flat @ flat.T / np.outer(lengths, lengths)).clip(max=1), dtype=np.float32)


def most_similar(similarity: Floats, heads: int, pairs: int) -> list[HeadPair]:
    """The pairs of different heads that are most alike. `heads` is the number in a layer."""
    firsts, seconds = np.triu_indices(len(similarity), 1)
    values = similarity[firsts, seconds]
    return [
        HeadPair(divmod(int(firsts[i]), heads), divmod(int(seconds[i]), heads), float(values[i]))
        for i in np.argsort(-values, kind="stable")[: max(0, pairs)]
        if values[i] > 0
    ]


def without_special(weights: Floats, is_special: Mask) -> Floats:
    """Set the weight on special tokens to 0, and rescale each row that has any left to sum to 1."""
    rest = np.where(is_special, np.float32(0), weights)
    rest /= rest.sum(axis=-1, keepdims=True).clip(min=np.finfo(np.float32).tiny)
    return rest
