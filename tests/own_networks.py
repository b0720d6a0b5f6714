"""A small network in a user's own style, which shares no code with the library."""

import torch
from torch import nn

import ssa_core

LABELS = ["bad", "fair", "good"]


class OwnNetwork(nn.Module):
    """Its attention is (batch, n, r), the other way round from the paper's."""

    def __init__(self, seed=0, dropout=0.0):
        super().__init__()
        torch.manual_seed(seed)
        self.embedding, self.dropout = nn.Embedding(97, 6), nn.Dropout(dropout)
        self.scores, self.out = nn.Linear(6, 2), nn.Linear(12, len(LABELS))

    def states(self, tokens):
        return self.dropout(self.embedding(torch.tensor([[sum(map(ord, t)) % 97 for t in tokens]])))

    def classify(self, weights, H):
        return self.out((weights.mT @ H).flatten(1).tanh())

    def forward(self, tokens):
        H = self.states(tokens)
        weights = (3 * self.scores(H)).softmax(dim=1)
        return weights, self.classify(weights, H)


def wrap_network(network=None, take=lambda weights: weights[0].T, name="mine"):
    network = network or OwnNetwork()

    def forward(tokens):
        weights, logits = network(tokens)
        return take(weights), logits

    return ssa_core.wrap(forward, labels=LABELS, name=name)


def by_length(tokens):
    """Attention alone, in plain Python: longer words get more."""
    return [len(token) / sum(map(len, tokens)) for token in tokens]
