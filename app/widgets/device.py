"""The device that the app runs on, and the CPU once that has failed."""

import os

import streamlit as st

from ssa_core.network import devices

_NAMES = {"cpu": "the CPU", "cuda": "a CUDA GPU", "mps": "an Apple GPU"}
_failures: list[str] = []


def asked() -> str:
    return os.environ.get("SSA_DEVICE") or "auto"


def wanted() -> str:
    """Unasked, it is never MPS, which compiles each length of text and can abort the server."""
    if _failures:
        return "cpu"
    if asked() != "auto":
        return asked()
    return "cuda" if "cuda" in devices.available() else "cpu"


def gave_way(error: RuntimeError) -> bool:
    """Whether this was the GPU failing. From then on checkpoints are opened on the CPU."""
    if wanted() != "cpu" and (cause := devices.failure(error)):
        _failures.append(cause)
        return True
    return False


def failure() -> str | None:
    return f"The GPU failed with {_failures[0]}, so this runs on the CPU." if _failures else None


def caption() -> None:
    if name := _NAMES.get(wanted().partition(":")[0]):
        st.caption(f"Running on {name}.")
