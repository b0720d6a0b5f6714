"""What a network does over many texts, reduced batch by batch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ssa_core.common.arrays import Ids, Indices
from ssa_core.network import penalties
from ssa_core.network.batches import run
from ssa_core.network.network import Network

LONG_ENOUGH = 8  # in fewer tokens, hops must overlap and many words are on an edge

ReportProgress = Callable[[float], None]


@dataclass(frozen=True)
class Metrics:
    predictions: Indices  # (texts, targets): a label's index
    overlap: float  # the mean over texts that are long enough
    edge: float  # the share of those in which the worst hop peaks on the first or last token


def measure(
    network: Network, texts: Sequence[Ids], report: ReportProgress | None = None
) -> Metrics:
    """`report` is told the share of the tokens that has been read."""
    lengths = np.array([len(ids) for ids in texts])
    predictions = np.zeros((len(texts), len(network.labels)), dtype=np.intp)
    overlaps = np.zeros(len(texts))
    peaks = np.zeros((len(texts), network.config.r), dtype=np.intp)
    read = 0
    for rows, output in run(network, texts):
        read += lengths[rows].sum()
        if report:
            report(float(read / lengths.sum()))
        for target, logits in enumerate(network.by_target(output.logits.cpu())):
            predictions[rows, target] = logits.argmax(dim=-1).numpy()
        overlaps[rows] = penalties.overlap(output.A).cpu().numpy()
        peaks[rows] = output.A.argmax(dim=-1).cpu().numpy()
    counted = long_enough(lengths)
    on_edge = (peaks == 0) | (peaks == lengths[:, None] - 1)
    return Metrics(
        predictions, float(overlaps[counted].mean()), float(on_edge[counted].mean(axis=0).max())
    )


def long_enough(lengths: Indices) -> NDArray[np.bool_]:
    """The texts that count towards overlap and edges: all of them, if none is long enough."""
    return lengths >= (LONG_ENOUGH if lengths.max() >= LONG_ENOUGH else 0)
