"""The paper's attention layer, with a faster kernel for inference on x86 CPUs."""

import torch
from torch import Tensor

from ssa_core.nn import StructuredSelfAttention

# oneDNN builds a kernel for each new shape, which only a large batch repays.
MIN_FUSED_TOKENS = 2_048

# The operator that torch.compile emits for a linear layer and its activation. It is not part of
# torch's public interface, so a build without it takes the ordinary path.
HAS_FUSED_KERNEL = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512") and hasattr(
    torch.ops.mkldnn, "_linear_pointwise"
)


class FusedSelfAttention(StructuredSelfAttention):
    """Computes tanh(W_s1 Hᵀ) for a large batch in one oneDNN kernel, when no gradient is needed.

    torch otherwise calls MKL for both steps, which runs at half speed on AMD processors.
    """

    def _hidden_units(self, H: Tensor) -> Tensor:
        is_large_batch = len(H) > 1 and H.shape[:-1].numel() >= MIN_FUSED_TOKENS
        if HAS_FUSED_KERNEL and H.is_cpu and is_large_batch and not torch.is_grad_enabled():
            fused = torch.ops.mkldnn._linear_pointwise
            units: Tensor = fused(H, self.W_s1.weight, None, "tanh", [], "")
            return units
        return super()._hidden_units(H)
