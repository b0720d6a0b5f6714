"""Choosing and using a torch device (CUDA, MPS or the CPU), and recognising its errors."""

import itertools
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.locks import fork_safe_lock

MPS_CACHE_INTERVAL = 200  # uses of MPS between two calls of empty_cache

_OUT_OF_MEMORY = re.compile(
    "out of memory|can't allocate memory|not enough memory|Invalid buffer size|ALLOC(ATION)?_FAILED"
)
_DEVICE_ERROR = re.compile(r"\b(CUDA|cuDNN|CUDNN|CUBLAS|MPS|HIP error|HIPBLAS|miopenStatus)")
_gpu_lock, _mps_uses = fork_safe_lock(), itertools.count(1)


def available() -> list[str]:
    """List the kinds of device on this machine, fastest first."""
    found = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    return [*(kind for kind in found if found[kind]), "cpu"]


def choose(name: str = "auto") -> torch.device:
    """Return the device for `auto`, `cpu`, `mps`, `cuda` or `cuda:N`."""
    kinds = available()
    numbered = [f"cuda:{i}" for i in range(torch.cuda.device_count())]
    name = kinds[0] if str(name) == "auto" else str(name)
    if name not in kinds + numbered:
        raise SSAError(
            f"There is no device {quoted(name)} on this machine. "
            f"Choose one of: {', '.join(['auto', *kinds, *numbered])}."
        )
    return torch.device(name)


@contextmanager
def device_context(device: torch.device) -> Iterator[None]:
    """Surround all work on a device, which then runs in float32 whatever the host program has set.

    A GPU takes one thread at a time: two can abort MPS.
    """
    with torch.autocast(device.type, enabled=False):
        if device.type == "cpu":
            yield
        elif device.type == "cuda":
            with _gpu_lock, _without_tf32():
                yield
        else:
            with _gpu_lock:
                # MPS caches a compiled graph for each shape of LSTM.
                if next(_mps_uses) % MPS_CACHE_INTERVAL == 0:
                    torch.mps.empty_cache()
                yield


@contextmanager
def _without_tf32() -> Iterator[None]:
    """Turn TF32 off for a while: it differs from the CPU in the fourth digit."""
    cudnn: Any = torch.backends.cudnn
    kernels = cudnn.rnn, torch.backends.cuda.matmul
    before = [kernel.fp32_precision for kernel in kernels]
    try:
        for kernel in kernels:
            kernel.fp32_precision = "ieee"
        yield
    finally:
        for kernel, precision in zip(kernels, before, strict=True):
            kernel.fp32_precision = precision


def is_out_of_memory(error: RuntimeError) -> bool:
    """Whether memory ran out. MPS, cuDNN and the CPU have no exception of their own for that."""
    return isinstance(error, torch.OutOfMemoryError) or bool(_OUT_OF_MEMORY.search(str(error)))


def describe_failure(error: RuntimeError) -> str | None:
    """Describe a device's error in one line. Return None if the error is the program's."""
    named = _DEVICE_ERROR.search(str(error))
    if isinstance(error, torch.AcceleratorError) or is_out_of_memory(error) or named:
        return quoted(str(error).partition("\n")[0], 120)
    return None
