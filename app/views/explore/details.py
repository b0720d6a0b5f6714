"""What unfolds under the hop view in Explore. Each part is computed only while it is open."""

from collections.abc import Callable
from typing import Any

import streamlit as st

import state
from ssa_core import Analysis, View
from ssa_core.render.charts.heatmaps import build_heatmap
from ssa_core.render.stats import query_title
from ssa_core.results.analysis import forward_pass_of
from ssa_core.results.exports import scene
from widgets.deletion_chart import deletion_chart
from widgets.messages import literal
from widgets.plotly_charts import numbers_chart, theme
from widgets.text_box import reading
from widgets.try_transformer import try_transformer_button
from widgets.what_if import what_if
from workload import REPLAY_SLOWNESS

MATRICES = {
    "A": ("A", "How much weight each hop gives each token."),
    "AAᵀ": ("redundancy", "The product of each pair of hops."),
    "M": ("M", "The embedding: each row is one hop's weighted mean of the states H."),
}


def details(result: View) -> None:
    """Predicting again takes a model with logits, so any other result gets only its numbers."""
    if patterns := result.attention.patterns:
        result = result.at(*patterns.layer_and_query(state.visitor().selection))
    if isinstance(result, Analysis) and result.attention.prediction:
        can_switch = result.attention.ablation_drops or result.attention.patterns
        or_hops = f", or switch {result.attention.row}s off" if can_switch else ""
        _section(f"What if: strike out words{or_hops}", st.fragment(what_if), result)
        _section("Do the top words matter? Delete them and see", deletion_chart, result)
    matrices = "A and AAᵀ" if result.attention.M is None else "A, AAᵀ and M"
    _section(f"Exact numbers: {matrices}", _exact_numbers, result)
    if isinstance(result, Analysis) and _limitations(result):
        title = f"About {result.name}: its data and its limits"
        _section(literal(title), _about, result)


def _limitations(result: Analysis) -> str:
    card = getattr(forward_pass_of(result).backend, "card", None)
    return card.limitations if card else ""


def _about(result: Analysis) -> None:
    st.markdown(literal(_limitations(result)))
    try_transformer_button()


def _section(title: str, part: Callable[[Any], None], result: View) -> None:
    section = st.expander(title, key=f"{part.__name__}_section", on_change="rerun")
    if section.open:
        with section, reading(result.text, REPLAY_SLOWNESS):  # each part costs about as much
            part(result)


def _exact_numbers(result: View) -> None:
    names = [name for name in MATRICES if name != "M" or result.attention.M is not None]
    chosen = st.segmented_control(
        "Matrix", names, default="A", required=True, label_visibility="collapsed"
    )
    matrix, meaning = MATRICES[chosen]
    meaning = meaning.replace("hop", result.attention.row)
    if title := query_title(result.attention):
        st.caption(literal(f"{title}, with no token left out."))
    st.caption(f"{meaning} Drag to zoom, and point for a number.")
    numbers_chart(
        build_heatmap(scene(result).panes[0], result.attention.M, matrix, theme()),
        "matrix",
        meaning,
    )
