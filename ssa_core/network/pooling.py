"""The attention hops, and the paper's baseline that has none."""

import torch
from torch import Tensor, nn


class StructuredAttention(nn.Module):
    """A = softmax(W_s2 tanh(W_s1 Hᵀ)): r distributions over the n tokens of each text."""

    def __init__(self, u: int, d_a: int, r: int) -> None:
        super().__init__()
        self.W_s1 = nn.Linear(2 * u, d_a, bias=False)
        self.W_s2 = nn.Linear(d_a, r, bias=False)

    def forward(self, H: Tensor, is_token: Tensor) -> Tensor:
        scores: Tensor = self.W_s2(self.W_s1(H).tanh()).mT  # (batch, r, n)
        return torch.where(is_token[:, None], scores.float(), -torch.inf).softmax(dim=-1)


def max_pooling(H: Tensor, is_token: Tensor) -> tuple[Tensor, Tensor]:
    """In place of A, the share of the units that each token supplies; and M, their maxima."""
    M, source = H.masked_fill(~is_token[..., None], -torch.inf).max(dim=1, keepdim=True)
    supplied = torch.zeros_like(is_token[:, None], dtype=torch.float32)  # (batch, 1, n)
    supplied.scatter_add_(-1, source, torch.ones_like(source, dtype=torch.float32))
    return supplied / H.shape[-1], M
