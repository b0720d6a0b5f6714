"""The BiLSTM that reads word vectors into H."""

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """H = [forward LSTM, backward LSTM]. Its rows for padding mean nothing, and get no weight.

    Two one-way LSTMs on padded rows use the fused CPU kernel; a packed sequence cannot.
    Padding always comes last in the order of reading, so it never reaches a token's state.
    """

    def __init__(self, d: int, u: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(d, u)
        self.backwards = nn.LSTM(d, u)

    def forward(self, S: Tensor, is_token: Tensor) -> Tensor:
        """Read S of shape (n, batch, d), the LSTM kernels' own layout, into (batch, n, 2u)."""
        mirror = _mirror(is_token)
        ahead, _ = self.forwards(S)  # (n, batch, u)
        behind, _ = self.backwards(_reorder(S, mirror))
        return torch.cat([ahead.transpose(0, 1), _reorder(behind, mirror).transpose(0, 1)], dim=-1)


def _mirror(is_token: Tensor) -> Tensor:
    """Indices into n × batch rows that reverse each text within its own length."""
    batch, n = is_token.shape
    position = torch.arange(n, device=is_token.device)[:, None]
    source = torch.where(is_token.T, is_token.sum(dim=1) - 1 - position, position)  # (n, batch)
    return (source * batch + torch.arange(batch, device=is_token.device)).flatten()


def _reorder(rows: Tensor, order: Tensor) -> Tensor:
    return rows.flatten(0, 1).index_select(0, order).view_as(rows)
