"""Texts in compact rows: the overall shading and the prediction of each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ssa_core.attention import Attention, label_in_words
from ssa_core.common.arrays import Floats
from ssa_core.common.errors import SSAError
from ssa_core.common.formatting import format_prediction, truncate
from ssa_core.render.shading import Legend, Shading, shade

MAX_TOKENS = 40  # more than a row has room for
SCALE_MAX = 0.4  # fixed, or a line of one word would wash out all the others


@dataclass(frozen=True)
class LineRow:
    tokens: list[str]
    gaps: list[str]
    levels: list[int]
    prediction: str
    peak: float = 0  # its largest mean weight


def build_line_row(result: Attention | SSAError) -> LineRow:
    if isinstance(result, SSAError):
        return LineRow([], [str(result)], [], "not read")
    mean = result.A.mean(axis=0)
    tokens = [truncate(token, 24) for token in result.shown[:MAX_TOKENS]]
    gaps = ["", *(" " if gap else "" for gap in result.gaps[1 : len(tokens)])]
    gaps.append(" …" if len(mean) > MAX_TOKENS else "")
    prediction = ""
    if answer := result.prediction:
        prediction = format_prediction(*answer, label_in_words(answer.label, result.sole_target))
    levels = _shade_weights(mean).levels[:MAX_TOKENS].tolist()
    return LineRow(tokens, gaps, levels, prediction, float(mean.max()))


def line_rows_legend(lines: Sequence[LineRow]) -> Legend:
    return _shade_weights(np.array([line.peak for line in lines], dtype=np.float32)).legend


def _shade_weights(weights: Floats) -> Shading:
    return shade([weights], "mean weight", ("slate",), top=SCALE_MAX)[0]
