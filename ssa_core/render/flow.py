"""The content of the picture of the whole network: words, H, A, M and the push on the answer."""

from dataclasses import dataclass

import numpy as np

from ssa_core.attention import Attention, label_in_words
from ssa_core.common import phrases
from ssa_core.common.formatting import format_prediction, percent, truncate
from ssa_core.render.shading import Shading, shade

MAX_TOKENS = 40
TOKENS_OF_A_LONG_TEXT = 24
MAX_HOPS = 32
UNITS = 24  # of H and M: the same ones of each, so that a row of M looks like the H that it reads


@dataclass(frozen=True)
class Flow:
    tokens: list[int]  # those that are drawn
    hop_count: int  # the first so many are drawn
    H: Shading | None  # the sizes of some units, for each token that is drawn
    M: Shading | None
    answers: list[str]  # the prediction, and what it is weighed against; or none
    notes: list[str]


def build_flow(side: Attention) -> Flow:
    (r, n), notes = side.A.shape, []
    tokens = np.arange(n)
    if n > MAX_TOKENS:
        tokens = np.sort(np.argsort(-side.A.max(axis=0), kind="stable")[:TOKENS_OF_A_LONG_TEXT])
        share = float(side.A[:, tokens].sum() / (side.A.sum() or 1))
        fields = {"shown": len(tokens), "n": f"{n:,}", "share": f"{share:.0%}"}
        notes.append(phrases.FLOW_SOME_TOKENS.format(**fields))
    if r > MAX_HOPS:
        notes.append(phrases.FLOW_SOME_HOPS.format(shown=MAX_HOPS, r=r, row=side.row))
    matrices = {"H": None if side.H is None else side.H[tokens], "M": side.M}
    present = {name: matrix for name, matrix in matrices.items() if matrix is not None}
    shadings = {}
    if present:
        width = next(iter(present.values())).shape[1]
        shown = min(UNITS, width)
        sizes = [
            np.abs(matrix[:, np.arange(shown) * width // shown]) for matrix in present.values()
        ]
        title = phrases.FLOW_UNITS.format(shown=shown, width=width)
        shadings = dict(zip(present, shade(sizes, title, ("slate",)), strict=True))
    H, M = shadings.get("H"), shadings.get("M")
    return Flow(tokens.tolist(), min(r, MAX_HOPS), H, M, _answers(side), notes)


def _answers(side: Attention) -> list[str]:
    if side.prediction is None:
        return []
    label, probabilities = side.prediction
    answer = format_prediction(label, probabilities, label_in_words(label, side.sole_target))
    if side.target:
        answer = f"{truncate(side.target)}: {answer}"
    if side.ablation_drops and len(probabilities) > 2:
        return [answer, f"{phrases.OTHER} {percent(1 - probabilities[label])}"]
    others = (other for other in probabilities if other != label)
    second = max(others, key=probabilities.__getitem__)
    return [
        answer,
        format_prediction(second, probabilities, label_in_words(second, side.sole_target)),
    ]
