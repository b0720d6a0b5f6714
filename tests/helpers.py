"""Tiny models, and what tests need from the machine."""

import os
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from ssa_core.network import batches
from ssa_core.network.config import Config, Settings
from ssa_core.network.encoders import BiLSTM
from ssa_core.network.metrics import compute_metrics
from ssa_core.network.network import Network
from ssa_core.store.card import Card, Target
from ssa_core.store.checkpoint import Checkpoint
from ssa_core.text.vocabulary import Vocabulary

ROOT = Path(__file__).parent.parent
SENTENCE = "The food was wonderful, but the service was painfully slow."
WORDS = "the food was wonderful , but service painfully slow . good bad not do n't".split()  # noqa: SIM905


def tiny_checkpoint(labels=("no", "yes"), language="en", seed=0, penalty=0.0, **sizes):
    torch.manual_seed(seed)
    config = Config(**{"d": 6, "u": 5, "d_a": 7, "r": 3, "hidden": 8, "p": 2, "q": 3} | sizes)
    vocabulary = Vocabulary(WORDS)
    encoder = BiLSTM(torch.randn(len(vocabulary), config.d), config.u)
    network = Network(config, encoder, [len(labels)]).eval()
    if config.pooling == "attention":
        network.attention.W_s2.weight.data *= 20  # so that the hops are far from even
    card = Card(list(labels), language, config, Settings(penalty=penalty))
    return Checkpoint(card, vocabulary, network)


def two_targets():
    """A tiny checkpoint that answers `stars` and `food`."""
    tiny = tiny_checkpoint(labels="abcde")
    tiny.network.labels = [2, 3]
    targets = [Target("stars", ["1", "5"]), Target("food", ["bad", "none", "good"])]
    return replace(tiny, card=replace(tiny.card, labels=["1", "5"], targets=targets, tokeniser=2))


def model_of(name, stored, device="auto"):
    from ssa_core.models.checkpoint_backend import CheckpointBackend
    from ssa_core.models.model import Model

    return Model(CheckpointBackend(name, stored, device))


def network_of(model):
    """The network of a stored checkpoint, or a copy of a model's."""
    return (
        model.network if isinstance(model, Checkpoint) else model._backend.to_checkpoint().network
    )


def metrics_of(network, texts, report=None):
    return compute_metrics(batches.run(network, texts), texts, network.labels, report)


def missing(reason):
    """Skip a test that this machine cannot run, or fail it where nothing may be skipped."""
    (pytest.fail if os.environ.get("SSA_NO_SKIPS") else pytest.skip)(reason)


def require_corpora():
    """Skip a test of the corpora unless SSA_DATA is set. A wrong folder then fails the test."""
    if not os.environ.get("SSA_DATA"):
        pytest.skip("SSA_DATA does not name the folder of corpora")


def fit_only(network, texts):
    """Make a network run out of memory on a batch of more than so many texts."""

    def refuse(_, inputs):
        if len(inputs[0]) > texts:
            raise torch.OutOfMemoryError("CUDA out of memory")

    network.register_forward_pre_hook(refuse)
