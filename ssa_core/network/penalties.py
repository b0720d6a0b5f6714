"""Measures of how much hops repeat one another, besides the paper's P in `ssa_core.nn`.

Each takes A as (..., r, n), and gives one number for each text.
"""

import torch
from torch import Tensor


def negative_kl(A: Tensor) -> Tensor:
    """Minus the mean of KL(aᵢ ‖ aⱼ) over i ≠ j: the term that the paper tried and rejected."""
    cross = A @ A.clamp(min=1e-8).log().mT  # Σ aᵢ log aⱼ
    return -_mean_over_pairs(cross.diagonal(dim1=-2, dim2=-1)[..., None] - cross)


def overlap(A: Tensor) -> Tensor:
    """The mean cosine between different hops; 0 for one hop."""
    unit = torch.nn.functional.normalize(A, dim=-1)
    return _mean_over_pairs(unit @ unit.mT).clamp(max=1)


def _mean_over_pairs(square: Tensor) -> Tensor:
    r = square.shape[-1]
    off_diagonal = 1 - torch.eye(r, dtype=square.dtype, device=square.device)
    return (square * off_diagonal).sum(dim=(-2, -1)) / max(r * (r - 1), 1)
