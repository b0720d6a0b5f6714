"""Choosing a checkpoint. The app opens checkpoints by name only, never by a path."""

from functools import lru_cache
from pathlib import Path

import streamlit as st

from ssa_core import Model, SSAError, checkpoint, library
from ssa_core.errors import quoted
from widgets import address, device
from widgets.messages import literal

DEFAULTS = {"model": library.DEFAULT, "other": f"{library.DEFAULT}-off"}


def model(name: str) -> Model:
    path = library.named(name)
    try:
        status = path.stat()
    except OSError as error:
        raise SSAError(f"{quoted(name)} is gone: {error.strerror}. Choose another.") from error
    return _opened(name, path, (status.st_mtime_ns, status.st_size), device.wanted())


@lru_cache(maxsize=16)
def _opened(name: str, path: Path, version: tuple[int, int], on: str) -> Model:
    return Model(name, checkpoint.read(path), on)


def follow_address(parameters: dict[str, str]) -> None:
    """Take the checkpoints that the address names. `parameters` maps each to its state's key."""
    names = library.available()
    for parameter, key in parameters.items():
        name = address.incoming(parameter)
        if name is None:
            name = st.session_state.get(key) or _partner(key, names)
        if name not in names:
            st.warning(
                literal(
                    f"There is no checkpoint {quoted(name)}, so this is {DEFAULTS[key]}. "
                    "Choose another from the list."
                )
            )
            name = DEFAULTS[key]
        st.session_state[key] = name


def _partner(key: str, names: list[str]) -> str:
    """The default. On the right of Compare, that is the other of the left one's pair."""
    left = st.session_state.get("model", "")
    twin = left.removesuffix("-off") if left.endswith("-off") else f"{left}-off"
    return twin if key == "other" and twin in names else DEFAULTS[key]


def picker(label: str, key: str, alone: bool = False) -> None:
    """A list of the checkpoints. One that is chosen `alone` gets its own partner in Compare."""
    widget = f"{key}_picker"
    st.session_state[widget] = st.session_state[key]

    def choose() -> None:
        st.session_state[key] = st.session_state[widget]
        if alone:
            st.session_state["other"] = None

    st.selectbox(
        label,
        library.available(),
        key=widget,
        on_change=choose,
        label_visibility="collapsed",
        width=200,
    )
