"""The evidence of every token in a batch, from one backward pass through the classifier alone."""

import torch
from torch import Tensor

from ssa_core.network.devices import device_context
from ssa_core.network.inference import InferenceNetwork
from ssa_core.network.network import NetworkOutput


class NetworkWithEvidence(InferenceNetwork):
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
