"""Choosing what a side shows: a checkpoint, or a file that the visitor has opened."""

import contextlib

import streamlit as st

import state
from ssa_core.errors import SSAError, quoted
from ssa_core.store import shelf
from ssa_core.store.twins import off_name, twin_of
from widgets import loaded
from widgets.catalogue import checkpoint_list
from widgets.messages import literal


def settle(both: bool = False) -> None:
    """Give the left side, or `both`, a checkpoint that exists."""
    names = shelf.available()
    # A link that pins a hop, or names only the right side, was made when the app opened on this.
    older = any(state.incoming(parameter) for parameter in ("hop", "hop2", "right"))
    _settle(state.visitor().left, names, shelf.DEFAULT if older else state.OPENING, shelf.DEFAULT)
    if both:
        twin, usual = twin_of(state.visitor().checkpoint), off_name(shelf.DEFAULT)
        _settle(state.visitor().right, names, twin if twin in names else usual, usual)


def target_among(*checkpoints: str) -> str | bool:
    """The answer that the visitor has chosen, or False if none of them has it."""
    target = state.visitor().target
    with contextlib.suppress(SSAError):  # the page says so where it loads them
        if target and any(target in loaded.model(name).targets for name in checkpoints):
            return target
    return False


def _settle(side: state.Side, names: list[str], first: str, instead: str) -> None:
    """`first` is for a side with no choice yet, and `instead` for one that does not exist."""
    side.checkpoint = side.checkpoint or first
    if side.checkpoint not in names:
        missing = f"There is no checkpoint {quoted(side.checkpoint)}, so this is {instead}."
        st.warning(literal(f"{missing} Choose another from the list."))
        side.checkpoint = instead


def picker(label: str, which: str, alone: bool = False, files: bool = True) -> None:
    """The list for the `left` or `right` side. A checkpoint chosen `alone` brings its own twin."""
    key, side = f"{which}_picker", getattr(state.visitor(), which)
    opened = list(state.visitor().views) if files else []
    state.set_widget(key, side.file if side.file in opened else side.checkpoint)

    def choose() -> None:
        chosen, visitor = state.widget(key), state.visitor()
        if chosen in opened:
            getattr(visitor, which).file = chosen
        elif alone:
            visitor.choose(chosen)
        else:
            setattr(visitor, which, state.Side(chosen))

    checkpoint_list(label, opened, key=key, on_change=choose, width=270 if alone else 195)
