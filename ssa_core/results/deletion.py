"""Whether the words at the top of a ranking matter in one text: delete them, and read it again."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ssa_core.attention import Prediction, label_in_words
from ssa_core.backend import Backend
from ssa_core.common.arrays import Encoded, Indices
from ssa_core.common.errors import SSAError
from ssa_core.common.formatting import count, percent

if TYPE_CHECKING:
    import plotly.graph_objects as go

FIFTH = 0.2
_CLEAR_GAP = 0.05  # in probability: a ranking must lead random deletion by this to beat chance
_CONCLUSIONS = {  # by whether evidence, if there is any, beats chance; and whether attention does
    (True, True): "both attention and evidence find words that matter",
    (False, True): "attention finds words that matter, and evidence is no better than chance",
    (True, False): "attention does no better than chance, but evidence finds words that matter",
    (False, False): "attention does no better than chance, and nor does evidence",
    (None, True): "attention finds words that matter",
    (None, False): "attention does no better than chance",
}


@dataclass(frozen=True)
class Deletion:
    """How a prediction falls as a text's top words are deleted. Get it from `Analysis.deletion`.

    Attributes:
        label: The label that was predicted for the whole text.
        removed: The numbers of words that were removed, from 0 up.
        curves: The label's probability at each count in `removed`, for each way of ranking the
            words: "evidence" where the model has it, "attention" and "random".
        verdict: One sentence on whether the rankings beat chance.
    """

    label: str
    removed: list[int]
    curves: dict[str, list[float]]
    verdict: str

    def figure(self) -> "go.Figure":
        """Draw the label's probability against the number of words removed.

        Returns:
            A Plotly figure with a line for each ranking.
        """
        from ssa_core.render.charts.curves import deletion_curves

        return deletion_curves(self.removed, self.curves, self.label)


def deletion_of(
    backend: Backend, text: Encoded, rankings: dict[str, Indices], answer: Prediction, target: str
) -> Deletion:
    """A curve for each ranking, and a random one, which is a mean over seeded orders."""
    if (n := len(removable := backend.removable(text))) < 2:
        raise SSAError("With one word there is nothing to delete. Type a longer text.")
    fifth = top_count(FIFTH, n)
    steps = np.linspace(1, top_count(0.6, n), 10).round().astype(int).tolist()
    removed, rng = sorted({0, fifth, *steps}), np.random.default_rng(0)
    orders = [
        *rankings.values(),
        *(rng.permutation(removable) for _ in range(min(30, max(3, 2000 // n)))),
    ]
    variants = [np.delete(text, order[:k], axis=0) for order in orders for k in removed]
    label = list(answer.probabilities).index(answer.label)
    by_order = label_probabilities(backend, variants, target, label).reshape(len(orders), -1)
    curves = dict(zip(rankings, by_order.tolist(), strict=False))
    curves["random"] = by_order[len(rankings) :].mean(axis=0).tolist()
    at_fifth = {ranking: curve[removed.index(fifth)] for ranking, curve in curves.items()}
    return Deletion(answer.label, removed, curves, _verdict(answer, fifth, at_fifth, target))


def _verdict(answer: Prediction, removed: int, after: dict[str, float], target: str) -> str:
    random = after.pop("random")
    beats_chance = {ranking: random - after[ranking] >= _CLEAR_GAP for ranking in after}
    conclusion = _CONCLUSIONS[beats_chance.get("evidence"), beats_chance["attention"]]
    each = ", ".join(f"{percent(after[ranking])} by {ranking}" for ranking in after)
    label = label_in_words(answer.label, target)
    return (
        f"Here {conclusion}: without the top {count(removed, 'word')}, {label} goes from "
        f"{percent(answer.probabilities[answer.label])} to {each} and {percent(random)} at random."
    )


def top_count(share: float, n: int) -> int:
    """How many of n tokens make that share: at least one, and never all."""
    return min(n - 1, max(1, round(share * n)))


def label_probabilities(
    backend: Backend, texts: Sequence[Encoded], target: str, labels: int | list[int]
) -> NDArray[np.float64]:
    """For each text, the probability of one label, or of its own among `labels`."""
    logits = backend.logits(texts, target)
    totals = np.logaddexp.reduce(logits, axis=1, dtype=np.float64)
    return np.asarray(np.exp(logits[np.arange(len(texts)), labels] - totals))
