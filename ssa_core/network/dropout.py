"""Dropout that leaves torch's global random state alone."""

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """Dropout that draws from its own `generator`, which the training loop seeds."""

    def __init__(self, p: float) -> None:
        super().__init__()
        self.p = p
        self.generator: torch.Generator | None = None

    def forward(self, values: Tensor) -> Tensor:
        if not (self.training and self.p):
            return values
        kept = torch.empty_like(values).bernoulli_(1 - self.p, generator=self.generator)
        return values * kept.div_(1 - self.p)
