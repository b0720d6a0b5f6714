"""Grouping texts of similar length, so that little time goes on padding."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from ssa_core.common.arrays import Encoded, Indices
from ssa_core.network.devices import out_of_memory, using
from ssa_core.network.encoders import PADDING
from ssa_core.network.network import Network, NetworkOutput
from ssa_core.network.threads import parallel_map

TRAINING_TOKENS = 32_768  # bounds the memory of a step
CPU_TOKENS = 8_192  # for inference: fewer starve the LSTM's kernel, and more outgrow the cache
GPU_TOKENS = 131_072


def by_length(
    texts: Sequence[Encoded], size: int, tokens: int, rng: np.random.Generator | None = None
) -> list[Indices]:
    """Batches of at most `size` texts and `tokens` padded tokens, shuffled if `rng` is given.

    Their number depends on the lengths alone, so that a schedule can count on it.
    """
    lengths = np.array([len(ids) for ids in texts])
    order = rng.permutation(len(texts)) if rng else np.arange(len(texts))
    order = order[np.argsort(-lengths[order], kind="stable")]
    batches, start = [], 0
    while start < len(order):
        count = max(1, min(size, tokens // int(lengths[order[start]])))
        batches.append(order[start : start + count])
        start += count
    return [batches[i] for i in rng.permutation(len(batches))] if rng else batches


def for_inference(texts: Sequence[Encoded], device: torch.device) -> list[Indices]:
    tokens = CPU_TOKENS if device.type == "cpu" else GPU_TOKENS
    return by_length(texts, tokens // 8, tokens)


def pad(texts: Sequence[Encoded]) -> Tensor:
    """Stack texts into one tensor on the CPU, padded at the end of each axis."""
    shape = map(max, zip(*(text.shape for text in texts), strict=True))
    ids = np.full((len(texts), *shape), PADDING, dtype=np.int64)
    for row, text in zip(ids, texts, strict=True):
        row[tuple(map(slice, text.shape))] = text
    return torch.from_numpy(ids)


def run(network: Network, texts: Sequence[Encoded]) -> Iterator[tuple[Indices, NetworkOutput]]:
    """The outputs of a network in evaluation mode, a batch at a time, each with its rows."""
    batches = for_inference(texts, network.device)
    if network.encoder.is_thread_safe and network.device.type == "cpu":
        return chain.from_iterable(
            parallel_map(lambda b: [*_run_batch(network, texts, b)], batches)
        )
    return chain.from_iterable(_run_batch(network, texts, batch) for batch in batches)


def _run_batch(
    network: Network, texts: Sequence[Encoded], batch: Indices
) -> Iterator[tuple[Indices, NetworkOutput]]:
    """A batch that does not fit in memory is halved and tried again."""
    waiting = [batch]
    while waiting:
        rows = waiting.pop()
        try:
            with using(network.device), torch.no_grad():
                output = network(pad([texts[i] for i in rows]).to(network.device))
                if network.device.type == "mps":  # which may be used only under the lock
                    output = NetworkOutput(*(tensor.cpu() for tensor in output))
        except RuntimeError as error:
            if len(rows) == 1 or not out_of_memory(error):
                raise
            waiting += np.array_split(rows, 2)
        else:
            yield rows, output
