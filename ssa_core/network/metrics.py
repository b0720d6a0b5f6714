"""Predictions, overlap and edge rate over many texts, reduced batch by batch."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from ssa_core.common.arrays import Encoded, Floats, Indices, Mask
from ssa_core.network import penalties
from ssa_core.network.devices import device_context
from ssa_core.network.threads import single_threaded
from ssa_core.nn import penalty

MIN_MEASURED_TOKENS = 8  # in fewer tokens, hops must overlap and many words are on an edge
NO_PREDICTION = -1  # in place of the predicted label's index

ProgressCallback = Callable[[float], None]


class _HasAttentionAndLogits(Protocol):
    @property
    def A(self) -> Tensor: ...
    @property
    def logits(self) -> Tensor: ...


@dataclass(frozen=True)
class Metrics:
    predictions: Indices  # (texts, targets): a label's index
    overlap: float  # the mean over texts that are long enough
    edge: float  # the share of those in which the worst hop peaks on the first or last token


def compute_metrics(
    batches: Iterable[tuple[Indices, _HasAttentionAndLogits]],
    texts: Sequence[Encoded],
    labels: Sequence[int],
    report: ProgressCallback | None = None,
) -> Metrics:
    """Reduce the outputs for some texts. A text that no batch has is left out.

    `labels` has the number of labels of each target. `report` is told the share of tokens read.
    """
    lengths = np.array([len(text) for text in texts])
    predictions = np.full((len(texts), len(labels)), NO_PREDICTION, dtype=np.intp)
    order, overlaps, peaks, tokens_read = [], [], [], 0
    for rows, output in batches:
        tokens_read += lengths[rows].sum()
        if report:
            report(float(tokens_read / lengths.sum()))
        for target, logits in enumerate(torch.split(output.logits.cpu(), list(labels), dim=-1)):
            predictions[rows, target] = logits.argmax(dim=-1).numpy()
        order.append(rows)
        overlaps.append(overlap_and_penalty(output.A)[:, 0])
        peaks.append(output.A.cpu().numpy().argmax(axis=-1))
    lengths, peak = lengths[np.concatenate(order)], np.concatenate(peaks)
    counted = long_enough(lengths)
    on_edge = (peak == 0) | (peak == lengths[:, None] - 1)
    overlap = np.concatenate(overlaps)[counted].mean(dtype=np.float64)
    return Metrics(predictions, float(overlap), float(on_edge[counted].mean(axis=0).max()))


def overlap_and_penalty(A: Tensor) -> Floats:
    """Compute each text's overlap and P, as the columns of a (batch, 2) array."""
    # One thread, since the other cores are running the next batches.
    with device_context(A.device), single_threaded():
        return torch.stack([penalties.overlap(A), penalty(A, "none")], dim=1).cpu().numpy()


def long_enough(lengths: Indices) -> Mask:
    """Mark the texts that count towards overlap and edge rate: all, if none is long enough."""
    return lengths >= (MIN_MEASURED_TOKENS if lengths.max() >= MIN_MEASURED_TOKENS else 0)
