"""The paper's layer and penalty, as other people's networks use them."""

import numpy as np
import pytest
import torch

from ssa_core import SSAError
from ssa_core.nn import StructuredSelfAttention, penalty
from tests.helpers import tiny_checkpoint

MASK = torch.tensor([[1, 1, 1, 1, 1], [1, 1, 1, 0, 0]])


class Pooled(torch.nn.Module):
    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.layer = StructuredSelfAttention(6, hops=3, d_a=4)

    def forward(self, H, mask):
        M, A = self.layer(H, mask)
        return M, A, penalty(A)


@pytest.fixture
def H():
    return 3 * torch.randn(2, 5, 6, generator=torch.Generator().manual_seed(1))


@pytest.mark.parametrize("mask", [MASK, MASK.bool(), MASK.float()])
def test_it_follows_the_papers_formulas_and_ignores_padding(H, mask):
    network = Pooled()
    M, A, P = (tensor.detach().numpy() for tensor in network(H, mask))
    W_s1, W_s2 = (weight.detach().numpy() for weight in network.parameters())
    penalties = []
    for text, n in enumerate([5, 3]):
        states = H[text, :n].numpy()
        weights = np.exp(W_s2 @ np.tanh(W_s1 @ states.T))
        weights /= weights.sum(axis=1, keepdims=True)
        np.testing.assert_allclose(A[text], np.pad(weights, [(0, 0), (0, 5 - n)]), atol=1e-6)
        np.testing.assert_allclose(M[text], weights @ states, atol=1e-5)
        penalties.append(np.square(weights @ weights.T - np.eye(3)).sum())
    assert pytest.approx(np.mean(penalties), rel=1e-5) == P


def test_the_built_in_network_uses_it():
    assert isinstance(tiny_checkpoint().network.attention, StructuredSelfAttention)


def test_it_compiles_and_exports_as_one_graph(H):
    network = Pooled()
    compiled = torch.compile(network, fullgraph=True, backend="aot_eager")
    torch.testing.assert_close(compiled(H, MASK), network(H, MASK))
    n = {1: torch.export.Dim("n")}
    exported = torch.export.export(network, (H, MASK), dynamic_shapes=(n, n)).module()
    shorter = H[:, :4].contiguous(), MASK[:, :4].contiguous()
    torch.testing.assert_close(exported(*shorter), network(*shorter))


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_under_autocast_rows_sum_to_one_and_gradients_are_finite(H, dtype):
    network = Pooled()
    with torch.autocast("cpu", dtype):
        M, A, P = network(H, MASK * torch.tensor([[1], [0]]))
    (M.sum() + P).backward()
    torch.testing.assert_close(A.sum(-1), torch.tensor([[1.0] * 3, [0.0] * 3]))
    assert all(weight.grad.isfinite().all() for weight in network.parameters())


def test_a_wrong_shape_is_explained(H):
    with pytest.raises(SSAError, match="width of your states"):
        StructuredSelfAttention(7)(H)
    with pytest.raises(SSAError, match="batch first"):
        StructuredSelfAttention(6)(H, MASK.T)
