"""Choosing what a side shows: a checkpoint, a transformer, or a file that has been opened."""

import contextlib

import streamlit as st

import state
from ssa_core.common.errors import SSAError, quoted
from ssa_core.store import registry
from ssa_core.store.twins import off_name, twin_of
from widgets import model_cache, transformers_list
from widgets.messages import literal
from widgets.model_menu import checkpoint_list
from widgets.transformers_list import label_of


def settle(both: bool = False) -> None:
    """Give the left side, or `both`, a checkpoint that exists."""
    names = registry.available()
    # A link that pins a hop, or names only the right side, was made when the app opened on this.
    older = any(state.incoming(parameter) for parameter in ("hop", "hop2", "right"))
    _settle(
        state.visitor().left,
        names,
        registry.DEFAULT if older else registry.APP_DEFAULT,
        registry.DEFAULT,
    )
    if both:
        twin, usual = twin_of(state.visitor().checkpoint), off_name(registry.DEFAULT)
        _settle(state.visitor().right, names, twin if twin in names else usual, usual)


def target_among(*checkpoints: str) -> str | bool:
    """The answer that the visitor has chosen, or False if none of them has it."""
    target = state.visitor().target
    with contextlib.suppress(SSAError):  # the page says so where it loads them
        if target and any(target in model_cache.model(name).targets for name in checkpoints):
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
    """The list for the `left` or `right` side.

    A checkpoint chosen `alone` brings its own twin. Only a side of Compare can be a transformer.
    """
    key, side = f"{which}_picker", state.visitor().side(which)
    opened = list(state.visitor().views) if files else []
    heads = {label_of(name): name for name in ([] if alone else transformers_list.choices())}
    shown = [side.file, side.heads and label_of(side.heads.name)]
    state.set_widget(key, next((s for s in shown if s in opened or s in heads), side.checkpoint))

    def choose() -> None:
        chosen, visitor = state.widget(key), state.visitor()
        if chosen in opened:
            visitor.side(which).file = chosen
        elif chosen == transformers_list.ADD:
            transformers_list.ask(which)
        elif chosen in heads:
            visitor.choose_heads(which, heads[chosen])
        elif alone:
            visitor.choose(chosen)
        else:
            setattr(visitor, which, state.Side(chosen))

    width = 270 if alone else 195
    checkpoint_list(label, opened, list(heads), key=key, on_change=choose, width=width)
