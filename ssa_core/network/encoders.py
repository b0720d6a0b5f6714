"""The BiLSTM that reads word vectors into H."""

import torch
from torch import Tensor, nn

STRETCH = 2_048  # tokens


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
        ahead = _states(self.forwards, S)  # (n, batch, u)
        behind = _states(self.backwards, _reorder(S, mirror))
        return torch.cat([ahead.transpose(0, 1), _reorder(behind, mirror).transpose(0, 1)], dim=-1)


def _states(lstm: nn.LSTM, S: Tensor) -> Tensor:
    """To learn, the CPU goes a stretch at a time: a large workspace is mapped anew at each step."""
    is_learning = S.requires_grad and S.device.type == "cpu"
    steps = max(1, STRETCH // S.shape[1]) if is_learning else len(S)
    states, carried = [], None
    for stretch in torch.split(S, steps):
        own, carried = lstm(stretch, carried)
        states.append(own)
    return torch.cat(states) if states[1:] else states[0]


def _mirror(is_token: Tensor) -> Tensor:
    """Indices into n × batch rows that reverse each text within its own length."""
    batch, n = is_token.shape
    position = torch.arange(n, device=is_token.device)[:, None]
    source = torch.where(is_token.T, is_token.sum(dim=1) - 1 - position, position)  # (n, batch)
    return (source * batch + torch.arange(batch, device=is_token.device)).flatten()


def _reorder(rows: Tensor, order: Tensor) -> Tensor:
    return rows.flatten(0, 1).index_select(0, order).view_as(rows)
