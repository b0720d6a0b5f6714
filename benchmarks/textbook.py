"""The network as it is usually written: the baseline for speed. Needs only torch and numpy."""

from collections.abc import Sequence
from contextlib import nullcontext

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from ssa_core.common.arrays import Ids, Indices
from ssa_core.network.batches import pad
from ssa_core.network.devices import device_context
from ssa_core.network.encoders import PADDING, BiLSTM
from ssa_core.network.network import Network, NetworkOutput
from ssa_core.nn import penalty as frobenius

BATCH = 64


class Textbook(nn.Module):
    """A network's own weights, around one packed bidirectional `nn.LSTM`."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        config, encoder = network.config, network.encoder
        assert isinstance(encoder, BiLSTM)
        self.vectors, self.dropout = encoder.vectors, nn.Dropout(encoder.dropout.p)
        self.lstm = nn.LSTM(config.d, config.u, batch_first=True, bidirectional=True)
        reverse = {f"{name}_reverse": w for name, w in encoder.backwards.state_dict().items()}
        self.lstm.load_state_dict(encoder.forwards.state_dict() | reverse)
        self.to(network.device).train(network.training)

    def forward(self, ids: Tensor) -> NetworkOutput:
        network, lengths = self.network, (ids != PADDING).sum(dim=1)
        ids = ids.to(network.device)
        S = self.dropout(nn.functional.embedding(ids, self.vectors))
        packed = pack_padded_sequence(S, lengths, batch_first=True, enforce_sorted=False)
        H, _ = pad_packed_sequence(self.lstm(packed)[0], batch_first=True)
        M, A = network.attention(H, ids != PADDING)
        return NetworkOutput(H, A, M, network.head(M))

    def read(self, texts: Sequence[Ids], batches: list[Indices] | None = None) -> list[Tensor]:
        """The logits. Unless `batches` are given, they are of 64 texts in file order."""
        with device_context(self.network.device), torch.no_grad():
            batches = batches or _in_file_order(texts)
            return [self(pad([texts[i] for i in rows])).logits.cpu() for rows in batches]

    def learn(
        self,
        texts: Sequence[Ids],
        labels: Tensor,
        penalty: float,
        batches: list[Indices] | None = None,
    ) -> None:
        """One epoch. On CUDA it has float16 and a fused optimiser, as ours has."""
        device = self.network.device
        mixed = device.type == "cuda"
        optimiser = torch.optim.AdamW(self.parameters(), fused=mixed)
        scaler = torch.amp.GradScaler("cuda", init_scale=1024, enabled=mixed)
        for rows in batches or _in_file_order(texts):
            with torch.autocast("cuda", torch.float16) if mixed else nullcontext():
                output = self(pad([texts[i] for i in rows]))
            loss = nn.functional.cross_entropy(output.logits.float(), labels[rows].to(device))
            loss = loss + penalty * frobenius(output.A)
            optimiser.zero_grad()
            torch.autograd.backward(scaler.scale(loss))
            scaler.unscale_(optimiser)
            nn.utils.clip_grad_norm_(self.parameters(), 0.5)
            scaler.step(optimiser)
            scaler.update()


def _in_file_order(texts: Sequence[Ids]) -> list[Indices]:
    return np.array_split(np.arange(len(texts)), range(BATCH, len(texts), BATCH))
