"""A network for inference alone, whose weights can no longer change."""

import copy
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from ssa_core.common.arrays import Encoded, Floats, Ids, Indices
from ssa_core.network import batches
from ssa_core.network.devices import device_context
from ssa_core.network.encoders import VECTORS_KEY
from ssa_core.network.network import Network, NetworkOutput
from ssa_core.nn import StructuredSelfAttention


class InferenceNetwork:
    """Keeps a private copy of the weights, so that a result can use them again at any time."""

    def __init__(self, network: Network, device: torch.device) -> None:
        self.device = device
        # A copy made in inference mode would let no gradient pass.
        with device_context(device), torch.inference_mode(False):
            self._network = copy.deepcopy(network).to(device).eval().requires_grad_(False)

    def trainable_copy(self) -> Network:
        with device_context(self.device):
            return copy.deepcopy(self._network).to(self.device)

    def run(self, texts: Sequence[Encoded]) -> Iterator[tuple[Indices, NetworkOutput]]:
        return batches.run(self._network, texts)

    def top_scores(self, output: NetworkOutput) -> Floats:
        """Compute each hop's largest score before the softmax, of shape (batch, r)."""
        layer = self._network.attention
        assert isinstance(layer, StructuredSelfAttention)
        with device_context(self.device):
            peaks = output.H.take_along_dim(output.A.argmax(dim=-1, keepdim=True), dim=1)
            scores: Floats = (layer.W_s1(peaks).tanh() * layer.W_s2.weight).sum(-1).cpu().numpy()
        return scores

    def word_ids(self, ids: Tensor) -> Tensor:
        return self._network.encoder.word_ids(ids)

    def word_vectors(self, ids: Ids) -> Floats:
        with device_context(self.device):
            return self._network.get_parameter(VECTORS_KEY)[ids.tolist()].cpu().numpy()

    def classify(self, M: Floats) -> Floats:
        """Compute the logits for each M in a batch."""
        with device_context(self.device):
            logits: Floats = self._network.head(torch.tensor(M, device=self.device)).cpu().numpy()
        return logits

    def margin_gradient(self, M: Floats, towards: int, against: int) -> Floats:
        """Compute ∂margin/∂M, where the margin is one label's logit less another's."""
        with device_context(self.device), torch.inference_mode(False), torch.enable_grad():
            embedding = torch.tensor(M[None], device=self.device, requires_grad=True)
            logits = self._network.head(embedding)[0]
            (gradient,) = torch.autograd.grad(logits[towards] - logits[against], embedding)
            return gradient[0].cpu().numpy()

    def token_evidence(self, output: NetworkOutput, columns: slice) -> Tensor:
        """Compute A ⊙ ∂margin/∂A summed over the hops, of shape (batch, n), on the CPU.

        The margin is the largest of the logits in `columns` less the next.
        """
        with device_context(self.device):
            H, A, M = (tensor.to(self.device) for tensor in (output.H, output.A, output.M))
            with torch.inference_mode(False), torch.enable_grad():
                embedding = M.clone().requires_grad_()
                logits = self._network.head(embedding)[:, columns]
                ranked = logits.sort(descending=True, stable=True).values
                (gradient,) = torch.autograd.grad((ranked[:, 0] - ranked[:, 1]).sum(), embedding)
            if self._network.config.pooling != "max":
                return (A * (gradient @ H.mT)).sum(dim=1).cpu()  # since M = AH
            # A unit's push goes to the token that supplied it.
            suppliers = (H == M).byte().argmax(dim=1)
            return torch.zeros_like(A[:, 0]).scatter_add(1, suppliers, (gradient * M)[:, 0]).cpu()
