"""The Tour's own pictures. Each class is drawn by the component of that name in the Tour page."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ssa_core.attention import cosines
from ssa_core.common.arrays import Floats
from ssa_core.common.formatting import truncate
from ssa_core.render.shading import Legend, Shading, shade

_MAX_TOY_WORDS = 4


@dataclass(frozen=True)
class Matrix:
    names: list[str]  # of the rows
    spans: list[str]  # headings for equal spans of the columns
    shading: Shading
    marked: list[int]  # the rows of unknown words


@dataclass(frozen=True)
class Toy:
    hops: list[int]  # two of the model's
    words: list[str]
    weights: list[list[float]]  # of two hops
    legend: Legend  # of AAᵀ


@dataclass(frozen=True)
class Queries:
    """The hops' weights, which are shown beside an empty diagram of a transformer head."""

    tokens: list[str]
    shading: Shading
    hues: list[str]  # of each hop


def build_matrix(
    values: Floats, names: list[str], spans: list[str], title: str, marked: Sequence[int] = ()
) -> Matrix:
    (shading,) = shade([values], title, ("orange", "teal"))
    return Matrix([truncate(name, 22) for name in names], spans, shading, list(marked))


def build_toy(A: Floats, tokens: list[str]) -> Toy:
    """Start the penalty toy from the two hops that overlap most, over their top words."""
    similarities = cosines(A) - 2 * np.eye(len(A))
    hops = sorted(divmod(int(similarities.argmax()), len(A)))
    kept = np.sort(np.argsort(-A[hops].sum(axis=0), kind="stable")[:_MAX_TOY_WORDS])
    weights = A[hops][:, kept].astype(np.float64) + 1e-9
    words = [truncate(tokens[i], 12) for i in kept]
    if len(kept) == 1:  # with nowhere to move the weight, there would be nothing to drag
        words, weights = [*words, "(another)"], np.pad(weights, ((0, 0), (0, 1)))
    (shading,) = shade([np.ones((1, 1), np.float32)], "AAᵀ", ("violet",))
    return Toy(hops, words, (weights / weights.sum(axis=1, keepdims=True)).tolist(), shading.legend)
