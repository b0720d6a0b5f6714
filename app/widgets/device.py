"""The device that the app runs on, and the CPU once that has failed."""

import os

import streamlit as st

from ssa_core.network import devices

_NAMES = {"cpu": "the CPU", "cuda": "a CUDA GPU", "mps": "an Apple GPU"}
_failures: list[str] = []


def asked() -> str:
    return os.environ.get("SSA_DEVICE") or "auto"


def current() -> str:
    """MPS is used only on request: it compiles each length of text, and can abort the server."""
    if _failures:
        return "cpu"
    if asked() != "auto":
        return asked()
    return "cuda" if "cuda" in devices.available() else "cpu"


def fall_back_to_cpu(error: RuntimeError) -> bool:
    """If the error is a failure of the GPU, use the CPU from now on and return True."""
    if current() != "cpu" and (cause := devices.describe_failure(error)):
        _failures.append(cause)
        return True
    return False


def failure_message() -> str | None:
    return f"The GPU failed with {_failures[0]}, so this runs on the CPU." if _failures else None


def caption() -> None:
    if name := _NAMES.get(current().partition(":")[0]):
        st.caption(f"Running on {name}.")
