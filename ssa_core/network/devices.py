"""CUDA, MPS and the CPU behind one name."""

import re

import torch

from ssa_core.errors import SSAError, quoted


def present() -> list[str]:
    """The kinds of device on this machine, fastest first."""
    found = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    return [*(kind for kind in found if found[kind]), "cpu"]


def choose(name: str = "auto") -> torch.device:
    """The device for `auto`, `cpu`, `mps`, `cuda` or `cuda:N`."""
    kinds = present()
    numbered = [f"cuda:{i}" for i in range(torch.cuda.device_count())]
    name = kinds[0] if str(name) == "auto" else str(name)
    if name not in kinds + numbered:
        raise SSAError(
            f"There is no device {quoted(name)} on this machine. "
            f"Choose one of: {', '.join(['auto', *kinds, *numbered])}."
        )
    if name.startswith("cuda"):
        # cuDNN's LSTM would otherwise round to TF32, and differ from the CPU in the third digit.
        torch.backends.cudnn.allow_tf32 = False
    return torch.device(name)


def out_of_memory(error: RuntimeError) -> bool:
    """MPS and the CPU have no exception of their own for it."""
    known = re.search("out of memory|can't allocate memory|ALLOC_FAILED", str(error))
    return isinstance(error, torch.OutOfMemoryError) or bool(known)


def failure(error: RuntimeError) -> str | None:
    """What went wrong, in one line, if the error is a device's and not the program's."""
    named = re.search(r"\b(CUDA|cuDNN|CUBLAS|MPS)", str(error))
    if isinstance(error, torch.AcceleratorError) or out_of_memory(error) or named:
        return quoted(str(error).partition("\n")[0], 120)
    return None
