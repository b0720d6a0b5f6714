"""Whether the words at the top of a ranking matter in one text: delete them, and read it again."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ssa_core.attention import Prediction
from ssa_core.common.arrays import Floats, Ids, Indices
from ssa_core.common.errors import SSAError
from ssa_core.common.formatting import count, percent
from ssa_core.network.inference import InferenceNetwork

if TYPE_CHECKING:
    import plotly.graph_objects as go

RANKINGS = ("evidence", "attention", "random")
FIFTH = 0.2
CLEAR_GAP = 0.05  # of probability: a smaller lead over random words is called none
_CONCLUSIONS = {  # by whether attention beats chance, and whether evidence does
    (True, True): "both attention and evidence find words that matter",
    (True, False): "attention finds words that matter, and evidence is no better than chance",
    (False, True): "attention does no better than chance, but evidence finds words that matter",
    (False, False): "attention does no better than chance, and nor does evidence",
}


@dataclass(frozen=True)
class Deletion:
    """One text's deletion curves. Get them from `Analysis.deletion`."""

    label: str
    removed: list[int]  # numbers of words
    curves: dict[str, list[float]]  # by ranking, the label's probability at each
    verdict: str

    def figure(self) -> "go.Figure":
        from ssa_core.render.charts.curves import deletion_curves

        return deletion_curves(self.removed, self.curves, self.label)


def deletion_of(
    weights: InferenceNetwork, ids: Ids, orders: list[Indices], answer: Prediction, span: slice
) -> Deletion:
    """`orders` are by evidence and by attention. The random curve is a mean over seeded orders."""
    if (n := len(ids)) < 2:
        raise SSAError("With one word there is nothing to delete. Type a longer text.")
    fifth = top(FIFTH, n)
    removed = sorted({0, fifth, *np.linspace(1, top(0.6, n), 10).round().astype(int).tolist()})
    rng = np.random.default_rng(0)
    orders = [*orders, *(rng.permutation(n) for _ in range(min(30, max(3, 2000 // n))))]
    texts = [np.delete(ids, order[:k], axis=0) for order in orders for k in removed]
    label = list(answer.probabilities).index(answer.label)
    found = probabilities(weights, texts, [label] * len(texts), span)
    by_evidence, by_attention, *random = found.reshape(len(orders), -1)
    curves = np.stack([by_evidence, by_attention, np.mean(random, axis=0)])
    verdict = _verdict(answer, fifth, *curves[:, removed.index(fifth)].tolist())
    named = dict(zip(RANKINGS, curves.tolist(), strict=True))
    return Deletion(answer.label, removed, named, verdict)


def _verdict(answer: Prediction, k: int, evidence: float, attention: float, random: float) -> str:
    conclusion = _CONCLUSIONS[random - attention >= CLEAR_GAP, random - evidence >= CLEAR_GAP]
    return (
        f"Here {conclusion}: without the top {count(k, 'word')}, {answer.label} goes from "
        f"{percent(answer.probabilities[answer.label])} to {percent(evidence)} by evidence, "
        f"{percent(attention)} by attention and {percent(random)} at random."
    )


def ranked(*maps: Floats) -> list[Indices]:
    """For each map, the token positions from most to least, over all hops."""
    return [np.argsort(-each.sum(axis=0), kind="stable") for each in maps]


def top(share: float, n: int) -> int:
    """How many of n tokens make that share: at least one, and never all."""
    return min(n - 1, max(1, round(share * n)))


def probabilities(
    weights: InferenceNetwork, texts: Sequence[Ids], labels: list[int], span: slice
) -> NDArray[np.float64]:
    """Of one label for each text, among the logits in `span`."""
    found, wanted = np.zeros(len(texts)), np.array(labels)
    for rows, output in weights.run(texts):
        by_label = output.logits[:, span].softmax(dim=-1).cpu().numpy()
        found[rows] = by_label[range(len(rows)), wanted[rows]]
    return found
