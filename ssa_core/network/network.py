"""The whole network: word ids in; H, A, M and logits out."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ssa_core.network.classifiers import FullHead, PrunedHead
from ssa_core.network.config import Config
from ssa_core.network.encoders import BiLSTM
from ssa_core.network.pooling import StructuredAttention, max_pooling

PADDING, UNKNOWN = 0, 1  # the two ids before a vocabulary's own


def word_ids(ids: Tensor) -> Tensor:
    """Of shape (batch, n). Over an encoder, each word has its pieces' ids after its own."""
    return ids if ids.ndim == 2 else ids[..., 0]


class Output(NamedTuple):
    H: Tensor  # (batch, n, 2u)
    A: Tensor  # (batch, r, n)
    M: Tensor  # (batch, r, 2u)
    logits: Tensor  # (batch, labels): those of each target, one after another


class Network(nn.Module):
    """Lin et al. (2017), A Structured Self-attentive Sentence Embedding."""

    def __init__(
        self,
        config: Config,
        vectors: Tensor | None,
        labels: int | Sequence[int],
        dropout: float = 0.0,
    ) -> None:
        """`vectors` has a row of d numbers for each id, and is copied. With None there is no
        BiLSTM either, and H comes from `states`, which has to be set before any text is read.

        `labels` is their number, or with several targets a number for each.
        """
        super().__init__()
        self.config = config
        self.labels = [labels] if isinstance(labels, int) else list(labels)
        self.dropout = nn.Dropout(dropout)
        self.has_bilstm = vectors is not None
        self.states: Callable[[Tensor], Tensor] | None = None  # a frozen encoder's
        if vectors is not None:
            self.vectors = nn.Parameter(vectors.clone())
            self.encoder = BiLSTM(config.d, config.u)
        # Made in any case, so that a seed starts the head alike with either pooling.
        attention = StructuredAttention(config.u, config.d_a, config.r)
        self.attention = attention if config.pooling == "attention" else None
        head = PrunedHead if config.head == "pruned" else FullHead
        self.head = head(config, sum(self.labels), dropout)

    @property
    def device(self) -> torch.device:
        return self.head.out.weight.device

    def by_target(self, logits: Tensor) -> Sequence[Tensor]:
        return torch.split(logits, self.labels, dim=-1)

    def keep_targets(self, count: int) -> None:
        """Forget the later ones, which served training only."""
        self.labels, out = self.labels[:count], self.head.out
        out.out_features = sum(self.labels)
        out.weight, out.bias = (nn.Parameter(p[: out.out_features]) for p in (out.weight, out.bias))

    def read(self, ids: Tensor) -> Tensor:
        """H for ids of shape (batch, n), padded at the end."""
        if self.states:
            states: Tensor = self.dropout(self.states(ids))
            return states
        S = self.dropout(nn.functional.embedding(ids.T, self.vectors))  # (n, batch, d)
        H: Tensor = self.encoder(S, ids != PADDING)
        return H

    def forward(self, ids: Tensor) -> Output:
        H, is_token = self.read(ids), word_ids(ids) != PADDING
        if self.attention is None:
            A, M = max_pooling(H, is_token)
        else:
            A = self.attention(H, is_token)
            M = A @ H
        return Output(H, A, M, self.head(M))
