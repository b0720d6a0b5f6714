"""Compare: what does the penalty, or any other difference, change?"""

import streamlit as st

import ssa_core
from ssa_core import Comparison
from ssa_core.render import heatmaps
from ssa_core.render.scene import scene_of
from ssa_core.text.tokens import is_blank
from widgets import device, examples, share, shelf, text_box
from widgets.charts import chart, theme
from widgets.hop_view import hop_view
from widgets.messages import plain_errors, small_table

PAIRINGS = {
    "Penalty on and off": ("sentiment", "sentiment-off"),
    "Too much penalty": ("sentiment", "sentiment-strong"),
    "One hop or many": ("sentiment-single", "sentiment"),
    "KL or Frobenius": ("sentiment-kl", "sentiment"),
    "The paper's 30 hops": ("sentiment-30", "sentiment-30-off"),
}


def compare() -> None:
    presenting = share.corner("comparison")
    with st.container():
        shelf.follow_address({"left": "model", "right": "other"})
    left, right = st.session_state["model"], st.session_state["other"]
    text_box.follow_address(examples.first(left))
    examples.follow_checkpoint(left)
    with st.container(key="controls", horizontal=True, vertical_alignment="center", gap="xsmall"):
        shelf.picker("Left checkpoint", "model")
        shelf.picker("Right checkpoint", "other")
        _pairings(left, right)
        examples.example_menu(left)
    text_box.write_address(left=left, right=right, present=presenting)
    _live(left, right)
    if (comparison := st.session_state["comparison"]) and not presenting:
        _differences(comparison)
        _exact_numbers(comparison)
        device.caption()


def _pairings(left: str, right: str) -> None:
    def choose() -> None:
        if chosen := st.session_state["pairing"]:
            st.session_state["model"], st.session_state["other"] = PAIRINGS[chosen]

    now = [name for name, pair in PAIRINGS.items() if pair == (left, right)]
    st.session_state["pairing"] = next(iter(now), None)
    st.pills(
        "Pairings",
        list(PAIRINGS),
        key="pairing",
        on_change=choose,
        label_visibility="collapsed",
        size="small",
    )


@st.fragment
def _live(left: str, right: str) -> None:
    """All that follows each keystroke."""
    st.session_state["comparison"] = None
    text = text_box.text_box()
    with plain_errors():
        models = shelf.model(left), shelf.model(right)
        if is_blank(text):
            st.info("Type or paste a text above, or try an example, to compare the two on it.")
            return
        comparison = st.session_state["comparison"] = ssa_core.compare(text, *models)
        hop_view(scene_of([comparison.left, comparison.right], comparison.verdict), fit=True)


def _differences(comparison: Comparison) -> None:
    st.subheader("Settings that differ", anchor=False)
    if not comparison.differences:
        st.caption("None: the two were trained with the same settings.")
        return
    rows = [("", comparison.left.checkpoint, comparison.right.checkpoint)]
    rows += [(name, *values) for name, values in comparison.differences.items()]
    small_table(rows)


def _exact_numbers(comparison: Comparison) -> None:
    section = st.expander("Exact numbers: the two AAᵀ", key="squares", on_change="rerun")
    if not section.open:
        return
    panes = scene_of([comparison.left, comparison.right]).panes
    for side, (column, pane) in enumerate(zip(section.columns(2), panes, strict=True)):
        with column:
            st.text(pane.name)
            figure = heatmaps.square_heatmap(pane.squares["product"], theme())
            chart(figure, f"square_{side}", "The product of each pair of hops")
