"""The attention layer and the penalty of Lin et al. (2017), for use in any PyTorch network."""

import torch
from torch import Tensor, nn

from ssa_core.common.arguments import require_choice, require_int, require_type
from ssa_core.common.errors import SSAError

__all__ = ["StructuredSelfAttention", "penalty"]


class StructuredSelfAttention(nn.Module):
    """The paper's attention layer, a `torch.nn.Module` that pools a text's states into a matrix.

    It computes the attention A = softmax(W_s2 tanh(W_s1 Hᵀ)), and the sentence embedding M = AH.

    Args:
        width: The size of each token's state: 2u after a BiLSTM with u units each way.
        hops: The number of rows of A, which the paper calls r.
        d_a: The size of the hidden layer that scores the tokens.

    Example:
        >>> import torch
        >>> layer = ssa_core.nn.StructuredSelfAttention(width=32, hops=4)
        >>> M, A = layer(torch.randn(2, 7, 32))
        >>> M.shape, A.shape
        (torch.Size([2, 4, 32]), torch.Size([2, 4, 7]))
    """

    def __init__(self, width: int, hops: int = 4, d_a: int = 100) -> None:
        super().__init__()
        for name, size in {"width": width, "hops": hops, "d_a": d_a}.items():
            if require_int(size, name) < 1:
                raise SSAError(f"{name} cannot be {size}. Give 1 or more.")
        self.W_s1 = nn.Linear(width, d_a, bias=False)
        self.W_s2 = nn.Linear(d_a, hops, bias=False)

    def forward(self, H: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Pool the states of each text into one row for each hop.

        Args:
            H: The tokens' states, of shape (batch, n, width).
            mask: Of shape (batch, n): true or 1 on tokens, and false or 0 on padding, which gets
                no weight. Without it, every position is a token.

        Returns:
            M, of shape (batch, hops, width), and A, of shape (batch, hops, n). A is never less
            precise than float32, so that its rows sum to 1 under autocast too.
        """
        self._check_shapes(H, mask)
        scores = _at_least_float32(self.W_s2(self._hidden_units(H)).mT)  # (batch, hops, n)
        if mask is None:
            A = scores.softmax(dim=-1)
        else:
            is_token = mask.bool().unsqueeze(-2)  # (batch, 1, n)
            # With -inf, a text that is all padding would give NaN. This way it gives zeros.
            A = scores.where(is_token, torch.finfo(scores.dtype).min).softmax(dim=-1) * is_token
        return A.to(H.dtype) @ H, A

    def _hidden_units(self, H: Tensor) -> Tensor:
        return torch.tanh(self.W_s1(H))  # (batch, n, d_a)

    def _check_shapes(self, H: Tensor, mask: Tensor | None) -> None:
        require_type(H, Tensor, "H", "Give a tensor. An LSTM returns (H, state): take the first.")
        if H.ndim < 2 or H.shape[-1] != self.W_s1.in_features:
            raise SSAError(
                f"H has shape {tuple(H.shape)}, and this layer takes (batch, n, "
                f"{self.W_s1.in_features}). Make the layer with the width of your states."
            )
        if mask is not None:
            require_type(mask, Tensor, "mask", "Give a tensor, such as ids != 0.")
            if mask.shape != H.shape[:-1]:
                raise SSAError(
                    f"The mask has shape {tuple(mask.shape)}, and H has {tuple(H.shape)}. "
                    "Give both with the batch first: (batch, n) and (batch, n, width)."
                )


def penalty(A: Tensor, reduction: str = "mean") -> Tensor:
    """Compute P = ‖AAᵀ − I‖²_F, which is 0 when each hop reads one word of its own.

    Args:
        A: Attention weights, of shape (batch, hops, n).
        reduction: "mean" for the mean over the batch, or "none" for each text's own P.

    Returns:
        A scalar to add to the loss, times a small λ such as 0.01; or a tensor of shape (batch,).

    Example:
        >>> import torch
        >>> copies = torch.tensor([[[1.0, 0.0], [1.0, 0.0]]])  # two hops on the first of two words
        >>> ssa_core.nn.penalty(copies).item()
        2.0
    """
    require_choice(reduction, ("mean", "none"), "reduction")
    if require_type(A, Tensor, "A", "Give the second of the layer's results, (M, A).").ndim < 2:
        raise SSAError(f"A has shape {tuple(A.shape)}. Give it as (batch, hops, n).")
    with torch.autocast(A.device.type, enabled=False):
        A = _at_least_float32(A)
        off_diagonal = 1 - torch.eye(A.shape[-2], dtype=A.dtype, device=A.device)
        focus = (A.square().sum(dim=-1) - 1).square().sum(dim=-1)
        shared = (A @ A.mT * off_diagonal).square().sum(dim=(-2, -1))
        P = focus + shared
    return P.mean() if reduction == "mean" else P


def _at_least_float32(values: Tensor) -> Tensor:
    return values.to(torch.promote_types(values.dtype, torch.float32))
