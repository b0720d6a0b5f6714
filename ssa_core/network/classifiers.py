"""The classifiers that read the embedding M."""

import torch
from torch import Tensor, nn

from ssa_core.network.config import Config
from ssa_core.network.dropout import Dropout


class FullHead(nn.Module):
    """A two-layer ReLU network on M flattened."""

    def __init__(self, config: Config, labels: int, dropout: float) -> None:
        super().__init__()
        self.dropout = Dropout(dropout)
        self.hidden = nn.Linear(config.r * 2 * config.u, config.hidden)
        self.out = nn.Linear(config.hidden, labels)

    def forward(self, M: Tensor) -> Tensor:
        units = self.hidden(self.dropout(M).flatten(1)).relu()  # (batch, hidden)
        logits: Tensor = self.out(self.dropout(units))
        return logits


class PrunedHead(nn.Module):
    """The paper's appendix A: p units see each row of M alone, and q units each column."""

    def __init__(self, config: Config, labels: int, dropout: float) -> None:
        super().__init__()
        r, width = config.r, 2 * config.u
        self.dropout = Dropout(dropout)
        self.rows = _grouped_weights(r, width, config.p)
        self.columns = _grouped_weights(width, r, config.q)
        self.out = nn.Linear(r * config.p + width * config.q, labels)

    def forward(self, M: Tensor) -> Tensor:
        M = self.dropout(M)
        M_v = torch.einsum("brw,rwp->brp", M, self.rows)  # (batch, r, p)
        M_h = torch.einsum("brw,wrq->bwq", M, self.columns)  # (batch, 2u, q)
        units = torch.cat([M_v.flatten(1), M_h.flatten(1)], dim=1).relu()
        logits: Tensor = self.out(self.dropout(units))
        return logits


def _grouped_weights(groups: int, inputs: int, units: int) -> nn.Parameter:
    """Make the weights of one linear layer for each group, initialised as in `nn.Linear`."""
    bound = inputs**-0.5
    return nn.Parameter(torch.empty(groups, inputs, units).uniform_(-bound, bound))
