"""Texts in compact rows: the overall shading and the prediction of each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ssa_core.attention import Attention
from ssa_core.errors import SSAError
from ssa_core.render.shading import Legend, shade
from ssa_core.wording import answer, short

MOST_TOKENS = 40  # more than a row has room for
TOP = 0.4  # fixed, or a line of one word would wash out all the others


@dataclass(frozen=True)
class Line:
    tokens: list[str]
    gaps: list[str]
    levels: list[int]
    prediction: str


@dataclass(frozen=True)
class Lines:
    lines: list[Line]
    legend: Legend


def lines_of(results: Sequence[Attention | SSAError]) -> Lines:
    means = [np.zeros(1, np.float32) if isinstance(r, SSAError) else r.A.mean(0) for r in results]
    shadings = shade(means, "mean weight", ("blue",), top=TOP)
    lines = []
    for result, shading in zip(results, shadings, strict=True):
        if isinstance(result, SSAError):
            lines.append(Line([], [str(result)], [], "not read"))
            continue
        tokens = [short(token, 24) for token in result.tokens[:MOST_TOKENS]]
        gaps = ["", *(" " if gap else "" for gap in result.gaps[1 : len(tokens)])]
        gaps.append(" …" if len(shading.levels) > MOST_TOKENS else "")
        prediction = answer(*result.prediction) if result.prediction else ""
        lines.append(Line(tokens, gaps, shading.levels[:MOST_TOKENS].tolist(), prediction))
    return Lines(lines, shadings[0].legend)
