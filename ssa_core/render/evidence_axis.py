"""Which label positive evidence stands for in a picture."""

from typing import NamedTuple

import numpy as np

from ssa_core.attention import Attention, label_in_words
from ssa_core.common.formatting import truncate


class EvidenceAxis(NamedTuple):
    ends: tuple[str, str]  # the labels of negative and of positive values, shortened
    sign: np.float32  # ±1: turns support for the prediction into a value on this axis


def evidence_axis(side: Attention) -> EvidenceAxis | None:
    """Put the two labels that evidence weighs in the model's order. None without evidence.

    A colour then keeps its label when the prediction flips.
    """
    if side.evidence is None or side.prediction is None:
        return None
    pair = side.evidence.towards, side.evidence.against
    first, second = (label for label in side.prediction.probabilities if label in pair)
    low, high = (truncate(label_in_words(end, side.sole_target), 24) for end in (first, second))
    return EvidenceAxis((low, high), np.float32(1 if second == side.evidence.towards else -1))
