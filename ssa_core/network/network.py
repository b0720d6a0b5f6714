"""The whole network: ids in; H, A, M and logits out."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ssa_core.network.classifiers import FullHead, PrunedHead
from ssa_core.network.config import Config
from ssa_core.network.encoders import PADDING, Encoder
from ssa_core.network.fused_attention import FusedSelfAttention
from ssa_core.network.pooling import MaxPooling


class NetworkOutput(NamedTuple):
    H: Tensor  # (batch, n, 2u)
    A: Tensor  # (batch, r, n)
    M: Tensor  # (batch, r, 2u)
    logits: Tensor  # (batch, labels): those of each target, one after another


class Network(nn.Module):
    """Lin et al. (2017), A Structured Self-attentive Sentence Embedding."""

    def __init__(
        self, config: Config, encoder: Encoder, labels: Sequence[int], dropout: float = 0.0
    ) -> None:
        """`labels` has the number of labels of each target."""
        super().__init__()
        self.config, self.labels = config, list(labels)
        self.encoder = encoder
        self.attention = (
            MaxPooling()
            if config.pooling == "max"
            else FusedSelfAttention(2 * config.u, config.r, config.d_a)
        )
        head = PrunedHead if config.head == "pruned" else FullHead
        self.head = head(config, sum(labels), dropout)

    def forward(self, ids: Tensor) -> NetworkOutput:
        H = self.encoder(ids)
        M, A = self.attention(H, self.encoder.word_ids(ids) != PADDING)
        return NetworkOutput(H, A, M, self.head(M))

    @property
    def device(self) -> torch.device:
        return self.head.out.weight.device

    def by_target(self, logits: Tensor) -> Sequence[Tensor]:
        return torch.split(logits, self.labels, dim=-1)

    def keep_targets(self, count: int) -> None:
        """Drop the logits of the later targets, which served training only."""
        self.labels, out = self.labels[:count], self.head.out
        out.out_features = sum(self.labels)
        out.weight, out.bias = (nn.Parameter(p[: out.out_features]) for p in (out.weight, out.bias))

    def with_encoder(self, encoder: Encoder) -> "Network":
        """Return a network that shares these weights, over an encoder with none of its own."""
        with torch.device("meta"):
            network = Network(self.config, encoder, self.labels)
        network.load_state_dict(self.state_dict(), assign=True)
        return network
