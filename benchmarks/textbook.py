"""The network as it is usually written: the baseline for speed. Needs only torch and numpy."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from ssa_core.arrays import Ids
from ssa_core.network import penalties
from ssa_core.network.batches import pad
from ssa_core.network.network import PADDING, Network, Output

BATCH = 64


class Textbook(nn.Module):
    """A network's own weights, around one packed bidirectional `nn.LSTM`."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        config, encoder = network.config, network.encoder
        self.lstm = nn.LSTM(config.d, config.u, batch_first=True, bidirectional=True)
        reverse = {f"{name}_reverse": w for name, w in encoder.backwards.state_dict().items()}
        self.lstm.load_state_dict(encoder.forwards.state_dict() | reverse)
        self.to(network.device).train(network.training)

    def forward(self, ids: Tensor) -> Output:
        network, lengths = self.network, (ids != PADDING).sum(dim=1)
        ids = ids.to(network.device)
        S = network.dropout(nn.functional.embedding(ids, network.vectors))
        packed = pack_padded_sequence(S, lengths, batch_first=True, enforce_sorted=False)
        H, _ = pad_packed_sequence(self.lstm(packed)[0], batch_first=True)
        assert network.attention
        A = network.attention(H, ids != PADDING)
        return Output(H, A, A @ H, network.head(A @ H))

    def read(self, texts: Sequence[Ids]) -> list[Tensor]:
        """The logits, in batches of 64 in file order."""
        with torch.no_grad():
            starts = range(0, len(texts), BATCH)
            return [self(pad(texts[i : i + BATCH])).logits.cpu() for i in starts]

    def learn(self, texts: Sequence[Ids], labels: Tensor, penalty: float) -> None:
        """One epoch, in batches of 64 in file order."""
        optimiser = torch.optim.AdamW(self.parameters())
        for i in range(0, len(texts), BATCH):
            output = self(pad(texts[i : i + BATCH]))
            loss = nn.functional.cross_entropy(
                output.logits, labels[i : i + BATCH].to(output.A.device)
            )
            optimiser.zero_grad()
            torch.autograd.backward(loss + penalty * penalties.frobenius(output.A).mean())
            nn.utils.clip_grad_norm_(self.parameters(), 0.5)
            optimiser.step()
