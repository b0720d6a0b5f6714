"""Explore: what does each hop read in this text?"""

import streamlit as st

from ssa_core import Analysis, SSAError
from ssa_core.analysis.lines import analyze_lines
from ssa_core.render import heatmaps
from ssa_core.render.scene import scene_of
from ssa_core.text.tokens import is_blank
from widgets import address, examples, shelf, text_box
from widgets.charts import chart, theme
from widgets.hop_view import hop_view, line_list
from widgets.messages import plain_errors

MATRICES = {
    "A": "How much weight each hop gives each token.",
    "AAᵀ": "The product of each pair of hops.",
    "M": "The embedding: each row is one hop's weighted mean of the BiLSTM's states.",
}


def explore() -> None:
    with st.container():
        shelf.follow_address({"model": "model"})
    name = st.session_state["model"]
    text_box.follow_address(examples.first(name))
    examples.follow_checkpoint(name)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        shelf.picker("Checkpoint", "model", forget="other")
        examples.example_buttons(name)
        by_line = _line_switch()
    text_box.write_address(model=name, lines="1" if by_line else None)
    _live(name, by_line)
    if result := st.session_state["result"]:
        _exact_numbers(result)
        shelf.device_caption(name)


def _line_switch() -> bool:
    if (asked := address.incoming("lines")) is not None:
        st.session_state["by_line"] = asked == "1"
    return st.toggle("One text a line", key="by_line", persist_state="session")


@st.fragment
def _live(name: str, by_line: bool) -> None:
    """All that follows each keystroke."""
    st.session_state["result"] = None
    text = text_box.text_box()
    with plain_errors():
        model = shelf.model(name)
        if is_blank(text):
            st.info("Type or paste a text above, or try an example, to see what each hop reads.")
            return
        results = analyze_lines(model, text) if by_line else [model.analyze(text)]
        result = results[line_list(results) if by_line else 0]
        if isinstance(result, SSAError):
            raise result
        st.session_state["result"] = result
        with st.container():
            if (better := result.suggestion) and st.button(f"Switch to {better}", type="primary"):
                st.session_state.update(model=better, other=None)
                st.rerun()
        hop_view(scene_of([result]))


def _exact_numbers(result: Analysis) -> None:
    section = st.expander("Exact numbers: A, AAᵀ and M", key="numbers", on_change="rerun")
    if not section.open:
        return
    with section:
        matrix = st.segmented_control(
            "Matrix", list(MATRICES), default="A", required=True, label_visibility="collapsed"
        )
        (pane,) = scene_of([result]).panes
        if matrix == "A":
            figure = heatmaps.attention_heatmap(pane.maps["attention"].hops, pane.labels, theme())
        elif matrix == "M":
            figure = heatmaps.embedding_heatmap(result.M, theme())
        else:
            figure = heatmaps.square_heatmap(pane.squares["product"], theme())
        st.caption(f"{MATRICES[matrix]} Drag to zoom, and point for a number.")
        chart(figure, "matrix", MATRICES[matrix])
