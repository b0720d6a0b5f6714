"""What unfolds under the hop view in Explore. Each part is computed only while it is open."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

import state
from ssa_core import Analysis, SSAError, View
from ssa_core.analysis.exports import scene
from ssa_core.render.charts.heatmaps import heatmap_of
from ssa_core.render.web.browser import plain
from ssa_core.wording import change_of
from widgets.charts import chart, numbers_chart, theme
from widgets.component import component
from widgets.messages import literal, plain_errors

MATRICES = {
    "A": ("A", "How much weight each hop gives each token."),
    "AAᵀ": ("redundancy", "The product of each pair of hops."),
    "M": ("M", "The embedding: each row is one hop's weighted mean of the BiLSTM's states."),
}


def details(result: Analysis | View) -> None:
    """Reading a text again takes a network, so a file gets only its numbers."""
    if isinstance(result, Analysis):
        _section("What if: strike out words, or switch hops off", _what_if, result)
        _section("Do the top words matter? Delete them and see", _deletion, result)
    matrices = "A and AAᵀ" if result.M is None else "A, AAᵀ and M"
    _section(f"Exact numbers: {matrices}", _exact_numbers, result)


def _section(title: str, part: Callable[[Any], None], result: Analysis | View) -> None:
    section = st.expander(title, key=part.__name__, on_change="rerun")
    if section.open:
        with section, plain_errors():
            part(result)


@st.fragment
def _what_if(result: Analysis) -> None:
    if target := result.outline.target:
        st.caption(literal(f"The answer for {target}. Click another above to test that one."))
    subject = str(hash((result.checkpoint, result.text, result.A.shape, result.target)))
    asked = (state.widget("what_if") or {}).get("asked") or {}
    if asked.get("subject") != subject:  # what was struck belongs to an earlier text
        asked = {"words": [], "hops": []}
    try:
        outcome = change_of(
            result.probabilities, result.what_if(asked["words"], asked["hops"]).probabilities
        )
    except SSAError as error:
        outcome = {"error": str(error)}
    (pane,) = scene(result).panes
    evidence = pane.maps["evidence"]
    shown = {
        "tokens": pane.tokens,
        "gaps": pane.gaps,
        "shading": evidence.together,
        "pushes": evidence.asides,
    }
    data = plain(shown) | {"subject": subject, "asked": asked, "outcome": outcome}
    component("what-if", Path(__file__).parent)(
        key="what_if", data=data, on_asked_change=lambda: None
    )


def _deletion(result: Analysis) -> None:
    deletion = result.deletion()
    st.markdown(literal(deletion.verdict))
    chart(deletion.figure(), "deletion", "The prediction's probability as words are removed")
    st.caption(
        "The faster a curve falls, the more those words mattered. A text with holes is also a "
        "stranger text, so this does not prove that any one word is the cause."
    )


def _exact_numbers(result: Analysis | View) -> None:
    names = [name for name in MATRICES if name != "M" or result.M is not None]
    chosen = st.segmented_control(
        "Matrix", names, default="A", required=True, label_visibility="collapsed"
    )
    matrix, meaning = MATRICES[chosen]
    st.caption(f"{meaning} Drag to zoom, and point for a number.")
    numbers_chart(heatmap_of(scene(result).panes[0], result.M, matrix, theme()), "matrix", meaning)
