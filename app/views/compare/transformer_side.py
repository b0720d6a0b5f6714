"""A transformer on one side of Compare: its heads, and the slider that chooses the layer."""

from functools import partial

import streamlit as st

import state
from picture import analyze
from ssa_core import View
from ssa_core.models.transformer_heads import HeadsView, heads_view_of
from ssa_core.render.layer_chart import build_layer_chart
from ssa_core.render.web.bundling import to_jsonable
from widgets import model_cache, transformers_list
from widgets.component import component
from widgets.messages import literal


def ensure_transformers_exist() -> None:
    """A link may name any transformer, and gets only one that is offered."""
    for which in state.SIDES:
        transformers_list.dialog(which, partial(state.visitor().choose_heads, which))
        side = state.visitor().side(which)
        if side.heads and side.heads.name not in transformers_list.offered():
            st.warning(literal(transformers_list.not_ready(side.heads.name, str(side.model))))
            side.heads = None
        if not side.heads and model_cache.is_transformer(str(side.model)):  # as from Explore
            selection = state.visitor().selection
            side.heads = state.HeadsChoice(str(side.model), selection.layer, selection.special)


def heads_view(chosen: state.HeadsChoice, text: str) -> View:
    """The query is the one chosen on Explore, for a side with the same tokens as that model."""
    result, explored = analyze(chosen.name, text, None), state.visitor().model
    query = state.visitor().selection.query
    is_chosen = query is not None and query < len(result.tokens)
    if is_chosen and model_cache.is_transformer(explored):
        has_same_tokens = analyze(explored, text, None).tokens == result.tokens
        result = result.at(query=query) if has_same_tokens else result
    layer = -1 if chosen.layer is None else min(chosen.layer, len(result.patterns) - 1)
    return heads_view_of(result, layer, chosen.special, chosen.merge)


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
    component("layers")(key=key, data=data, on_asked_change=choose)
