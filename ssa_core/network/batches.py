"""Grouping texts of similar length, so that little time goes on padding."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from ssa_core.common.arrays import Encoded, Indices
from ssa_core.network.devices import device_context, is_out_of_memory
from ssa_core.network.encoders import PADDING
from ssa_core.network.network import Network, NetworkOutput
from ssa_core.network.threads import parallel_map

TRAINING_TOKENS = 32_768  # bounds the memory of a step
CPU_TOKENS = 8_192  # for inference: fewer starve the LSTM's kernel, and more outgrow the cache
GPU_TOKENS = 131_072


def batch_by_length(
    texts: Sequence[Encoded],
    max_texts: int,
    max_tokens: int,
    rng: np.random.Generator | None = None,
) -> list[Indices]:
    """Group rows into batches within both limits, shuffled if `rng` is given.

    `max_tokens` counts padding too. The number of batches depends on the lengths alone, so that a
    learning rate schedule can count on it.
    """
    lengths = np.array([len(ids) for ids in texts])
    order = rng.permutation(len(texts)) if rng else np.arange(len(texts))
    order = order[np.argsort(-lengths[order], kind="stable")]
    batches, start = [], 0
    while start < len(order):
        count = max(1, min(max_texts, max_tokens // int(lengths[order[start]])))
        batches.append(order[start : start + count])
        start += count
    return [batches[i] for i in rng.permutation(len(batches))] if rng else batches


def batch_for_inference(texts: Sequence[Encoded], device: torch.device) -> list[Indices]:
    max_tokens = CPU_TOKENS if device.type == "cpu" else GPU_TOKENS
    return batch_by_length(texts, max_tokens // 8, max_tokens)


def pad(texts: Sequence[Encoded]) -> Tensor:
    """Stack texts into one tensor on the CPU, padded at the end of each axis."""
    shape = map(max, zip(*(text.shape for text in texts), strict=True))
    ids = np.full((len(texts), *shape), PADDING, dtype=np.int64)
    for row, text in zip(ids, texts, strict=True):
        row[tuple(map(slice, text.shape))] = text
    return torch.from_numpy(ids)


def run(network: Network, texts: Sequence[Encoded]) -> Iterator[tuple[Indices, NetworkOutput]]:
    """Run a network in evaluation mode, and yield each batch's rows with its output."""
    batches = batch_for_inference(texts, network.device)
    if network.encoder.is_thread_safe and network.device.type == "cpu":
        return chain.from_iterable(
            parallel_map(lambda b: [*_run_batch(network, texts, b)], batches)
        )
    return chain.from_iterable(_run_batch(network, texts, batch) for batch in batches)


def _run_batch(
    network: Network, texts: Sequence[Encoded], batch: Indices
) -> Iterator[tuple[Indices, NetworkOutput]]:
    """Run one batch, halving it for as long as it does not fit in memory."""
    pending = [batch]
    while pending:
        rows = pending.pop()
        try:
            with device_context(network.device), torch.no_grad():
                output = network(pad([texts[i] for i in rows]).to(network.device))
                if network.device.type == "mps":  # its tensors may be used only under the GPU lock
                    output = NetworkOutput(*(tensor.cpu() for tensor in output))
        except RuntimeError as error:
            if len(rows) == 1 or not is_out_of_memory(error):
                raise
            pending += np.array_split(rows, 2)
        else:
            yield rows, output
