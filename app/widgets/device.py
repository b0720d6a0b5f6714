"""The device that the app runs on: the fastest one, and the CPU once that has failed."""

import streamlit as st

from ssa_core.network import devices

_NAMES = {"cpu": "the CPU", "cuda": "a CUDA GPU", "mps": "an Apple GPU"}
_failures: list[str] = []


def wanted() -> str:
    return "cpu" if _failures else devices.present()[0]


def gave_way(error: RuntimeError) -> bool:
    """Whether this was the GPU failing. From then on checkpoints are opened on the CPU."""
    if wanted() != "cpu" and (cause := devices.failure(error)):
        _failures.append(cause)
        return True
    return False


def failure() -> str | None:
    return f"The GPU failed with {_failures[0]}, so this runs on the CPU." if _failures else None


def caption() -> None:
    st.caption(f"Running on {_NAMES[wanted()]}.")
