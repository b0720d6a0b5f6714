"""A network's starting weights, drawn from a run's own generator and not from torch's global one.

The distributions are torch's defaults. The order of the draws is fixed, so that a seed keeps giving
the same model.
"""

import math
from collections.abc import Callable

import torch
from torch import Tensor, nn

from ssa_core.network.classifiers import PrunedHead
from ssa_core.network.encoders import VECTORS_KEY, BiLSTM, FrozenEncoder
from ssa_core.network.network import Network
from ssa_core.nn import StructuredSelfAttention
from ssa_core.store.card import Card


def untrained_network(
    card: Card, vectors: Tensor | Callable[[Tensor], Tensor], generator: torch.Generator
) -> Network:
    """Build a network over a BiLSTM's word `vectors`, or a function giving a transformer's H."""
    config, dropout = card.config, card.settings.dropout
    labels = [len(target.labels) for target in [*card.all_targets, *card.side_targets]]
    with torch.device("meta"):  # where torch's own initialisation draws nothing
        encoder = (
            BiLSTM(vectors, config.u, dropout)
            if isinstance(vectors, Tensor)
            else FrozenEncoder(vectors, dropout)
        )
        network = Network(config, encoder, labels, dropout)
        unused = StructuredSelfAttention(2 * config.u, config.r, config.d_a)
    # Max pooling draws a layer that it does not use, so that a seed starts the head alike in both.
    attention = unused if config.pooling == "max" else network.attention
    parts = nn.Sequential(encoder, attention, network.head).to_empty(device="cpu").float()
    for module in parts.modules():
        _initialise(module, generator)
    if isinstance(vectors, Tensor):
        network.load_state_dict({VECTORS_KEY: vectors}, strict=False)
    return network


def _initialise(module: nn.Module, generator: torch.Generator) -> None:
    def uniform(weights: Tensor, inputs: int) -> None:
        bound = 1 / math.sqrt(inputs)
        nn.init.uniform_(weights, -bound, bound, generator=generator)

    if isinstance(module, nn.LSTM):
        for weights in module.parameters():
            uniform(weights, module.hidden_size)
    elif isinstance(module, nn.Linear):
        for weights in module.parameters():
            uniform(weights, module.in_features)
    elif isinstance(module, PrunedHead):
        for weights in (module.rows, module.columns):
            uniform(weights, weights.shape[1])
