"""What unfolds under the hop view in Explore. Each part is computed only while it is open."""

import streamlit as st

from ssa_core import Analysis, SSAError
from ssa_core.analysis.faithfulness import deletion_of
from ssa_core.render.browser import plain
from ssa_core.render.charts import deletion_curves
from ssa_core.render.heatmaps import heatmap_of
from ssa_core.render.scene import scene_of
from ssa_core.render.wording import change_of
from widgets.charts import chart, theme
from widgets.component import component
from widgets.messages import literal, plain_errors

MATRICES = {
    "A": ("A", "How much weight each hop gives each token."),
    "AAᵀ": ("redundancy", "The product of each pair of hops."),
    "M": ("M", "The embedding: each row is one hop's weighted mean of the BiLSTM's states."),
}


def details(result: Analysis) -> None:
    parts = {
        "What if: strike out words, or switch hops off": _what_if,
        "Do the top words matter? Delete them and see": _deletion,
        "Exact numbers: A, AAᵀ and M": _exact_numbers,
    }
    for title, part in parts.items():
        section = st.expander(title, key=part.__name__, on_change="rerun")
        if section.open:
            with section, plain_errors():
                part(result)


@st.fragment
def _what_if(result: Analysis) -> None:
    subject = str(hash((result.checkpoint, result.text, result.A.shape)))
    asked = st.session_state.get("what_if", {}).get("asked") or {}
    if asked.get("subject") != subject:  # what was struck belongs to an earlier text
        asked = {"words": [], "hops": []}
    try:
        outcome = change_of(
            result.probabilities, result.what_if(asked["words"], asked["hops"]).probabilities
        )
    except SSAError as error:
        outcome = {"error": str(error)}
    (pane,) = scene_of([result]).panes
    evidence = pane.maps["evidence"]
    shown = {
        "tokens": pane.tokens,
        "gaps": pane.gaps,
        "shading": evidence.together,
        "pushes": evidence.asides,
    }
    data = plain(shown) | {"subject": subject, "asked": asked, "outcome": outcome}
    component("what-if")(key="what_if", data=data, on_asked_change=lambda: None)


def _deletion(result: Analysis) -> None:
    deletion = deletion_of(result)
    st.markdown(literal(deletion.verdict))
    figure = deletion_curves(deletion.removed, deletion.curves, result.label)
    chart(figure, "deletion", "The prediction's probability as words are removed")
    st.caption(
        "The faster a curve falls, the more those words mattered. A text with holes is also a "
        "stranger text, so this does not prove that any one word is the cause."
    )


def _exact_numbers(result: Analysis) -> None:
    chosen = st.segmented_control(
        "Matrix", list(MATRICES), default="A", required=True, label_visibility="collapsed"
    )
    matrix, meaning = MATRICES[chosen]
    st.caption(f"{meaning} Drag to zoom, and point for a number.")
    chart(heatmap_of(scene_of([result]).panes[0], result.M, matrix, theme()), "matrix", meaning)
