"""What a network does over many texts, reduced batch by batch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ssa_core.model import penalties
from ssa_core.model.batches import Ids, Rows, run
from ssa_core.model.network import Network

LONG_ENOUGH = 8  # in fewer tokens, hops must overlap and many words are on an edge


@dataclass(frozen=True)
class Measures:
    predictions: Rows  # a label's index for each text
    overlap: float  # the mean over texts that are long enough
    edge: float  # the share of those in which the worst hop peaks on the first or last token


def measure(network: Network, texts: Sequence[Ids]) -> Measures:
    lengths = np.array([len(ids) for ids in texts])
    predictions = np.zeros(len(texts), dtype=np.intp)
    overlaps = np.zeros(len(texts))
    peaks = np.zeros((len(texts), network.config.r), dtype=np.intp)
    for rows, output in run(network, texts):
        predictions[rows] = output.logits.argmax(dim=-1).cpu().numpy()
        overlaps[rows] = penalties.overlap(output.A).cpu().numpy()
        peaks[rows] = output.A.argmax(dim=-1).cpu().numpy()
    counted = long_enough(lengths)
    on_edge = (peaks == 0) | (peaks == lengths[:, None] - 1)
    return Measures(
        predictions, float(overlaps[counted].mean()), float(on_edge[counted].mean(axis=0).max())
    )


def long_enough(lengths: Rows) -> NDArray[np.bool_]:
    """The texts that count towards overlap and edges: all of them, if none is long enough."""
    return lengths >= (LONG_ENOUGH if lengths.max() >= LONG_ENOUGH else 0)
