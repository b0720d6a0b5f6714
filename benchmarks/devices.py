"""Compare each device present with the CPU, and time them: `python -m benchmarks.devices`.

It needs only torch, numpy and safetensors, and exits with 1 if a device disagrees.
"""

import copy
import statistics
import sys
import time
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from benchmarks.textbook import Textbook
from ssa_core.network import batches, devices
from ssa_core.network.config import Config, Settings
from ssa_core.network.encoders import BiLSTM
from ssa_core.network.network import Network
from ssa_core.training.loop import Examples, TrainingRun

WORDS = 28_000
RESULT_TOLERANCE = 1e-4
GRADIENT_TOLERANCE = 0.05  # relative; training on CUDA uses float16


def synthetic(count: int) -> Examples:
    """Random texts with the spread of lengths that film reviews have."""
    rng = np.random.default_rng(0)
    lengths = rng.lognormal(5.2, 0.6, count).clip(1, 400).astype(int)
    texts = [rng.integers(2, WORDS, (n,), dtype=np.int32) for n in lengths]
    return Examples(texts, rng.integers(0, 2, (count, 1)))


def disagreement(network: Network, device: torch.device, data: Examples) -> tuple[float, float]:
    """The largest difference from the CPU in H, A, M or a logit, and that of a step's gradient."""
    ids, labels = batches.pad(data.texts[:32]), torch.from_numpy(data.labels[:32])

    def outcome(on: torch.device) -> tuple[Tensor, Tensor]:
        twin = copy.deepcopy(network).to(on).eval()
        with devices.device_context(on), torch.no_grad():
            results = torch.cat([part.flatten() for part in twin(ids.to(on))])
        TrainingRun(twin.train(), Settings()).step(ids.to(on), labels.to(on), rate=1e-3)
        gradient = torch.cat([p.grad.flatten() for p in twin.parameters() if p.grad is not None])
        return results.cpu(), gradient.cpu()

    (results, gradient), (theirs, their_gradient) = outcome(torch.device("cpu")), outcome(device)
    relative = (their_gradient - gradient).norm() / gradient.norm()
    return float((theirs - results).abs().max()), float(relative)


def seconds(work: Callable[[], object], device: torch.device) -> float:
    """The median of three runs, after one that warms the kernels up."""
    times = []
    for _ in range(4):
        start = time.perf_counter()
        work()
        if device.type != "cpu":
            torch.accelerator.synchronize()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def rates(network: Network, device: torch.device, data: Examples) -> list[float]:
    """Tokens a second: reading, then training. Ours, the textbook's with our batches, and alone."""
    ours, theirs = copy.deepcopy(network).to(device), Textbook(copy.deepcopy(network).to(device))
    run, few = TrainingRun(ours, Settings(epochs=100)), Examples(data.texts[:1], data.labels[:1])
    labels = torch.from_numpy(data.labels[:, 0])
    to_read = batches.batch_for_inference(data.texts, device)
    to_learn = batches.batch_by_length(data.texts, run.settings.batch_size, batches.TRAINING_TOKENS)
    works: list[Callable[[], object]] = [
        lambda: [output.logits.cpu() for _, output in batches.run(ours.eval(), data.texts)],
        lambda: theirs.eval().read(data.texts, to_read),
        lambda: theirs.eval().read(data.texts),
        lambda: run.epoch(data, few, lambda point: None),
        lambda: theirs.train().learn(data.texts, labels, run.settings.penalty, to_learn),
        lambda: theirs.train().learn(data.texts, labels, run.settings.penalty),
    ]
    return [sum(map(len, data.texts)) / seconds(work, device) for work in works]


def main() -> None:
    torch.manual_seed(0)
    config = Config()
    network = Network(config, BiLSTM(torch.randn(WORDS, config.d) / 2, config.u), labels=[2])
    print("Differences from the CPU, and tokens a second.")
    print("In brackets, the textbook version with our batches, and with 64 texts in file order.")
    agreed = True
    for name in devices.available():
        device = devices.choose(name)
        data = synthetic(256 if name == "cpu" else 4096)
        results, gradient = disagreement(network, device, data)
        agrees = results <= RESULT_TOLERANCE and gradient <= GRADIENT_TOLERANCE
        agreed &= agrees
        each = [f"{rate:,.0f}" for rate in rates(network, device, data)]
        print(
            f"{name}: {'agrees' if agrees else 'DISAGREES'}, results {results:.1e}, gradient "
            f"{gradient:.1e}; reading {each[0]} ({each[1]} and {each[2]}), "
            f"training {each[3]} ({each[4]} and {each[5]})"
        )
    sys.exit(not agreed)


if __name__ == "__main__":
    main()
