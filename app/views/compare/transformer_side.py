"""A transformer on one side of Compare: its heads, and the slider that chooses the layer."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import streamlit as st

import state
from ssa_core import View
from ssa_core.common.errors import quoted
from ssa_core.models.transformer_heads import HeadsView, TransformerPass
from ssa_core.pretrained import local_models
from ssa_core.render.layer_chart import build_layer_chart
from ssa_core.render.web.bundling import to_jsonable
from widgets import access, model_cache, transformers_list
from widgets.component import component
from widgets.messages import literal


@dataclass
class _LastPass:
    """Kept so that choosing another layer does not run the transformer again."""

    forward: TransformerPass | None = None


def ensure_transformers_exist() -> None:
    """A link may name any transformer, and gets only one that is offered."""
    for which in state.SIDES:
        transformers_list.dialog(which, partial(state.visitor().choose_heads, which))
        side = state.visitor().side(which)
        if side.heads and side.heads.name not in transformers_list.offered():
            remedy = f"To get it, choose “{transformers_list.ADD}” in the list."
            if access.read_only():
                remedy = "A demo has only those that its host has made ready."
            elif not local_models.is_installed():
                remedy = local_models.NOT_INSTALLED_MESSAGE
            missing = f"The transformer {quoted(side.heads.name, 100)} is not ready here"
            st.warning(literal(f"{missing}, so this is {side.model}. {remedy}"))
            side.heads = None


def heads_view(which: str, chosen: state.HeadsChoice, text: str) -> View:
    transformer, forward = (
        model_cache.transformer(chosen.name),
        state.session_object(_LastPass, which).forward,
    )
    if not (forward and forward.transformer is transformer and forward.words.text == text):
        state.session_object(_LastPass, which).forward = forward = TransformerPass(
            transformer, text
        )
    layer = -1 if chosen.layer is None else min(chosen.layer, forward.layers - 1)
    return forward.heads(layer, chosen.special, chosen.merge)


def layer_slider(which: str, heads: HeadsView, other: View) -> None:
    key, chosen = f"{which}_layers", state.visitor().side(which).heads
    if chosen is None:
        return

    def choose() -> None:
        if (asked := state.widget_value(key).get("asked")) and asked["name"] == chosen.name:
            chosen.layer, chosen.chosen_at = max(0, int(asked["layer"])), asked["at"]
            chosen.special, chosen.merge = bool(asked["special"]), bool(asked["merge"])
            state.visitor().needs_page_run = bool(asked["is_final"])

    chart = build_layer_chart(
        heads.overlap_by_layer, heads.special_by_layer, heads.attention, other.attention
    )
    data = (
        to_jsonable(chart)
        | vars(chosen)
        | {"layer": heads.layer, "large": state.visitor().presenting}
    )
    data["title"] = f"Layer, {which}" if isinstance(other, HeadsView) else "Layer"
    component("layers", Path(__file__).parent)(key=key, data=data, on_asked_change=choose)
