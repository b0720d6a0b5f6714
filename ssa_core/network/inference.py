"""A network that can be asked, and no longer changed."""

import copy
from collections.abc import Callable, Iterator, Sequence

import torch
from torch import Tensor

from ssa_core.common.arrays import Floats, Ids, Indices
from ssa_core.network import batches
from ssa_core.network.devices import using
from ssa_core.network.metrics import Metrics, ReportProgress, measure
from ssa_core.network.network import Network, Output


class InferenceNetwork:
    """It keeps a copy of the weights to itself, so a result can come back to them at any time."""

    def __init__(
        self,
        network: Network,
        device: torch.device,
        states: Callable[[Tensor], Tensor] | None = None,
    ) -> None:
        """`states` are for a network that has no BiLSTM."""
        with using(device), torch.inference_mode(False):  # or no gradient could pass through it
            self._network = copy.deepcopy(network).to(device).eval().requires_grad_(False)
        self._network.states = states

    @property
    def device(self) -> torch.device:
        return self._network.device

    def thawed(self) -> Network:
        """A copy, to change at will."""
        with using(self.device):
            return copy.deepcopy(self._network).to(self.device)

    def run(self, texts: Sequence[Ids]) -> Iterator[tuple[Indices, Output]]:
        return batches.run(self._network, texts)

    def measure(self, texts: Sequence[Ids], report: ReportProgress | None = None) -> Metrics:
        return measure(self._network, texts, report)

    def vectors(self, ids: Ids) -> Floats:
        with using(self.device):
            return self._network.vectors[ids.tolist()].cpu().numpy()

    def logits(self, M: Floats) -> Floats:
        """What the head makes of each M in a batch."""
        with using(self.device):
            logits: Floats = self._network.head(torch.tensor(M, device=self.device)).cpu().numpy()
        return logits

    def slope(self, M: Floats, towards: int, against: int) -> Floats:
        """∂margin/∂M, where the margin is one label's logit less another's."""
        with using(self.device), torch.inference_mode(False), torch.enable_grad():
            embedding = torch.tensor(M[None], device=self.device, requires_grad=True)
            logits = self._network.head(embedding)[0]
            (slope,) = torch.autograd.grad(logits[towards] - logits[against], embedding)
            return slope[0].cpu().numpy()
