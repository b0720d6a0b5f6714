"""How much hops repeat one another. Each takes A as (..., r, n) and gives one number a text."""

import torch
from torch import Tensor


def focus(A: Tensor) -> Tensor:
    """The diagonal's part of P, Σ(‖aᵢ‖² − 1)²: zero when each hop reads one word."""
    return (A.square().sum(dim=-1) - 1).square().sum(dim=-1)


def shared(A: Tensor) -> Tensor:
    """The rest of P, Σ(aᵢ·aⱼ)² over i ≠ j: zero when no two hops read the same word."""
    return _off_diagonal(A @ A.mT).square().sum(dim=(-2, -1))


def frobenius(A: Tensor) -> Tensor:
    """P = ‖AAᵀ − I‖²_F."""
    return focus(A) + shared(A)


def negative_kl(A: Tensor) -> Tensor:
    """Minus the mean of KL(aᵢ ‖ aⱼ) over i ≠ j: the term that the paper tried and rejected."""
    cross = A @ A.clamp(min=1e-8).log().mT  # Σ aᵢ log aⱼ
    return -_mean_over_pairs(cross.diagonal(dim1=-2, dim2=-1)[..., None] - cross)


def overlap(A: Tensor) -> Tensor:
    """The mean cosine between different hops; 0 for one hop."""
    unit = A / A.norm(dim=-1, keepdim=True)
    return _mean_over_pairs(unit @ unit.mT).clamp(max=1)


def _off_diagonal(square: Tensor) -> Tensor:
    return square * (1 - torch.eye(square.shape[-1], device=square.device))


def _mean_over_pairs(square: Tensor) -> Tensor:
    r = square.shape[-1]
    return _off_diagonal(square).sum(dim=(-2, -1)) / max(r * (r - 1), 1)
