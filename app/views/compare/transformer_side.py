"""A transformer on one side of Compare: its heads, and the strip that chooses the layer."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import streamlit as st

import state
from ssa_core import View
from ssa_core.common.errors import quoted
from ssa_core.models.transformer_heads import HeadsView, TransformerPass
from ssa_core.pretrained import local_models
from ssa_core.render.layer_chart import layers_of
from ssa_core.render.web.bundling import to_jsonable
from widgets import access, model_cache, transformers_list
from widgets.component import component
from widgets.messages import literal


@dataclass
class _Last:
    reading: TransformerPass | None = (
        None  # so that another layer does not run the transformer again
    )


def settle() -> None:
    """A link may name any transformer, and gets only one that is offered."""
    for which in state.SIDES:
        transformers_list.dialog(which, partial(state.visitor().choose_heads, which))
        side = state.visitor().side(which)
        if side.heads and side.heads.name not in transformers_list.offered():
            remedy = f"To get it, choose “{transformers_list.ADD}” in the list."
            if access.read_only():
                remedy = "A demo has only those that its host has made ready."
            elif not local_models.is_installed():
                remedy = local_models.NO_EXTRA
            missing = f"The transformer {quoted(side.heads.name, 100)} is not ready here"
            st.warning(literal(f"{missing}, so this is {side.checkpoint}. {remedy}"))
            side.heads = None


def read(which: str, chosen: state.HeadsChoice, text: str) -> View:
    transformer, reading = model_cache.transformer(chosen.name), state.own(_Last, which).reading
    if not (reading and reading.transformer is transformer and reading.words.text == text):
        state.own(_Last, which).reading = reading = TransformerPass(transformer, text)
    layer = -1 if chosen.layer is None else min(chosen.layer, reading.layers - 1)
    return reading.heads(layer, chosen.special, chosen.merge)


def layer_strip(which: str, heads: HeadsView, other: View) -> None:
    key, chosen = f"{which}_layers", state.visitor().side(which).heads
    if chosen is None:
        return

    def choose() -> None:
        if (asked := state.widget(key).get("asked")) and asked["name"] == chosen.name:
            chosen.layer, chosen.heard = max(0, int(asked["layer"])), asked["at"]
            chosen.special, chosen.merge = bool(asked["special"]), bool(asked["merge"])
            state.visitor().paused = bool(asked["settled"])

    chart = layers_of(
        heads.overlap_by_layer, heads.special_by_layer, heads.attention, other.attention
    )
    data = (
        to_jsonable(chart)
        | vars(chosen)
        | {"layer": heads.layer, "large": state.visitor().presenting}
    )
    data["title"] = f"Layer, {which}" if isinstance(other, HeadsView) else "Layer"
    component("layers", Path(__file__).parent)(key=key, data=data, on_asked_change=choose)
