"""Choosing what a side shows: a model, a transformer, or a file that has been opened."""

import contextlib

import streamlit as st

import state
from ssa_core.common.errors import SSAError, quoted
from ssa_core.pretrained.local_models import is_hub_name, short_name
from ssa_core.results.analysis import matching_target
from ssa_core.store import registry
from ssa_core.store.twins import off_name, twin_of
from widgets import model_cache, transformers_list
from widgets.messages import literal
from widgets.model_menu import model_menu
from widgets.transformers_list import label_of


def ensure_models_exist(both: bool = False) -> None:
    """Give the left side, or `both`, a model that exists."""
    names, address = model_cache.model_names(), state.incoming()
    # A link that pins a hop, or names only the right side, dates from when the app opened on
    # `registry.DEFAULT`, and keeps that meaning.
    is_older_link = address.hop or address.hop2 or address.right
    default = registry.DEFAULT if is_older_link else registry.APP_DEFAULT
    _ensure_exists(state.visitor().left, names, default, registry.DEFAULT)
    transformers_list.dialog("alone", state.visitor().choose_models)
    if both:
        twin, usual = twin_of(state.visitor().model), off_name(registry.DEFAULT)
        if model_cache.is_transformer(state.visitor().model):
            twin = registry.APP_DEFAULT
        _ensure_exists(state.visitor().right, names, twin if twin in names else usual, usual)


def _ensure_exists(side: state.SideChoice, names: list[str], default: str, fallback: str) -> None:
    side.model = side.model or default
    if side.model in names:
        return
    offered = transformers_list.offered()
    by_name = {short_name(name): name for name in offered} | {name: name for name in offered}
    if side.model not in by_name:
        missing = f"There is no checkpoint {quoted(side.model)}, so this is {fallback}."
        message = f"{missing} Choose another from the list."
        if "/" in side.model and is_hub_name(side.model):
            message = transformers_list.not_ready(side.model, fallback)
        st.warning(literal(message))
    side.model = by_name.get(side.model, fallback)


def target_among(*models: str) -> str | None:
    """The target that the visitor has chosen, if any of the models has it. A link may name any."""
    if not (target := state.visitor().target):
        return None
    with contextlib.suppress(SSAError):  # the page says so where it loads them
        if any(matching_target(model_cache.model(name).targets, target) for name in models):
            return target
        if state.incoming().target:
            missing = f"There is no answer named {quoted(target)} in {' or '.join(models)}"
            st.warning(literal(f"{missing}, so that part of the link is left out."))
            state.visitor().target = None
    return None


def picker(label: str, which: str, alone: bool = False, files: bool = True) -> None:
    """The list for the `left` or `right` side.

    A model chosen `alone` brings its own twin. A side of Compare shows a transformer as `heads`.
    """
    side = state.visitor().side(which)
    opened = list(state.visitor().views) if files else []
    heads = {label_of(name): name for name in transformers_list.choices()}
    transformer = side.heads.name if side.heads and not alone else str(side.model)
    shown = [side.file, label_of(transformer)]
    current = next((s for s in shown if s in opened or s in heads), side.model)
    key = state.key_showing(f"{which}_picker", current)

    def choose() -> None:
        chosen, visitor = state.widget_value(key), state.visitor()
        if chosen == current:  # Streamlit also calls this on a change of page
            return
        if chosen in opened:
            visitor.side(which).file = chosen
        elif chosen == transformers_list.ADD:
            transformers_list.ask("alone" if alone else which)
        elif alone:
            visitor.choose_models(heads.get(chosen, chosen))
        elif chosen in heads:
            visitor.choose_heads(which, heads[chosen])
        else:
            setattr(visitor, which, state.SideChoice(chosen))

    model_menu(label, opened, list(heads), key=key, on_change=choose, width=270)
