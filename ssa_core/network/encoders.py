"""Encoders, which turn a batch of ids into the states H: a BiLSTM, or a frozen transformer."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from ssa_core.network.dropout import Dropout

PADDING, UNKNOWN = 0, 1  # the two ids before a vocabulary's own
VECTORS_KEY = "encoder.vectors"  # the name of a BiLSTM's word vectors among a network's weights
CHUNK_TOKENS = 2_048


class Encoder(nn.Module):
    """Maps ids, padded at the end, to H of shape (batch, n, 2u). Padding's rows mean nothing."""

    is_thread_safe = True  # whether several batches may be encoded at once

    def word_ids(self, ids: Tensor) -> Tensor:
        """Return one id for each token, as (batch, n), with PADDING after a text's end."""
        return ids


class BiLSTM(Encoder):
    """H = [forward LSTM, backward LSTM], over word vectors. It takes ids of shape (batch, n).

    Two one-way LSTMs on padded rows use the fused CPU kernel; a packed sequence cannot.
    Padding always comes last in the order of reading, so it never reaches a token's state.
    """

    def __init__(self, vectors: Tensor, u: int, dropout: float = 0.0) -> None:
        """`vectors` has a row of d numbers for each id, and is copied."""
        super().__init__()
        self.vectors = nn.Parameter(vectors.clone())
        self.dropout = Dropout(dropout)
        self.forwards = nn.LSTM(vectors.shape[1], u)
        self.backwards = nn.LSTM(vectors.shape[1], u)

    def forward(self, ids: Tensor) -> Tensor:
        S = self.dropout(nn.functional.embedding(ids.T, self.vectors))  # (n, batch, d)
        reverse = _reversing_indices(ids != PADDING)
        forward_states = _run_lstm(self.forwards, S)  # (n, batch, u)
        backward_states = _reorder(_run_lstm(self.backwards, _reorder(S, reverse)), reverse)
        return torch.cat([forward_states.transpose(0, 1), backward_states.transpose(0, 1)], dim=-1)


class FrozenEncoder(Encoder):
    """H from a pretrained transformer, whose weights are neither trained nor stored.

    It takes (batch, n, 1 + subwords): each word's own id, and then those of its subwords.
    """

    is_thread_safe = False

    def __init__(self, states: Callable[[Tensor], Tensor] | None, dropout: float = 0.0) -> None:
        """`states` runs the transformer. A file has none, until `Network.with_encoder`."""
        super().__init__()
        self._states, self.dropout = states, Dropout(dropout)

    def word_ids(self, ids: Tensor) -> Tensor:
        return ids[..., 0]

    def forward(self, ids: Tensor) -> Tensor:
        assert self._states, "the transformer has not been opened"
        H: Tensor = self.dropout(self._states(ids))
        return H


def _run_lstm(lstm: nn.LSTM, S: Tensor) -> Tensor:
    """Run an LSTM, in chunks if training on the CPU, or each step maps a large workspace anew."""
    is_training = S.requires_grad and S.device.type == "cpu"
    steps = max(1, CHUNK_TOKENS // S.shape[1]) if is_training else len(S)
    states, hidden = [], None
    for chunk in torch.split(S, steps):
        output, hidden = lstm(chunk, hidden)
        states.append(output)
    return torch.cat(states) if len(states) > 1 else states[0]


def _reversing_indices(is_token: Tensor) -> Tensor:
    """Indices into n × batch rows that reverse each text within its own length."""
    batch, n = is_token.shape
    position = torch.arange(n, device=is_token.device)[:, None]
    source = torch.where(is_token.T, is_token.sum(dim=1) - 1 - position, position)  # (n, batch)
    return (source * batch + torch.arange(batch, device=is_token.device)).flatten()


def _reorder(rows: Tensor, order: Tensor) -> Tensor:
    return rows.flatten(0, 1).index_select(0, order).view_as(rows)
