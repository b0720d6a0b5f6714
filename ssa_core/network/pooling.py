"""Max pooling: the paper's baseline, which has no hops."""

import torch
from torch import Tensor, nn


class MaxPooling(nn.Module):
    """M holds each unit's maximum. In A's place is the share of units that each token supplies."""

    def forward(self, H: Tensor, is_token: Tensor) -> tuple[Tensor, Tensor]:
        M, argmax = H.masked_fill(~is_token[..., None], -torch.inf).max(dim=1, keepdim=True)
        counts = torch.zeros_like(is_token[:, None], dtype=torch.float32)  # (batch, 1, n)
        counts.scatter_add_(-1, argmax, torch.ones_like(argmax, dtype=torch.float32))
        return M, counts / H.shape[-1]
