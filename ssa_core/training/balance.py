"""Balancing uneven labels: their weights in the loss, and the dev score that goes with those."""

import numpy as np
import torch
from torch import Tensor

from ssa_core.common.arrays import UNLABELLED, Indices


def label_weights(gold: Indices, labels: int) -> Tensor:
    """Weigh one target's labels so that each has the same total, and a text has 1 on average."""
    counts = np.bincount(gold[gold != UNLABELLED], minlength=labels)
    weights = counts.sum() / np.count_nonzero(counts) / counts.clip(min=1)
    return torch.tensor(weights, dtype=torch.float32)


def macro_recall(gold: Indices, predictions: Indices) -> float:
    """Average recall over each target's labels, and then over the targets that have any."""
    recalls = [
        [(predicted[true == label] == label).mean() for label in set(true.tolist()) - {UNLABELLED}]
        for true, predicted in zip(gold.T, predictions.T, strict=True)
    ]
    return float(np.mean([np.mean(by_label) for by_label in recalls if by_label]))
