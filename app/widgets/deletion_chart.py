"""The deletion curves: how the prediction falls as the top words are removed."""

import plotly.graph_objects as go
import streamlit as st

import state
from ssa_core import Analysis
from widgets.messages import literal
from widgets.plotly_charts import chart

LARGE_FONT = 26  # pixels


def deletion_chart(result: Analysis) -> None:
    deletion = result.deletion()
    figure, description = deletion.figure(), "The prediction's probability as words are removed"
    st.container(key="verdict").markdown(literal(deletion.verdict))
    if state.visitor().presenting:
        with st.container(key="stage", height=400, border=False):  # the style sheet fits it
            chart(_enlarged(figure), "deletion_large", description, height="stretch")
    else:
        chart(figure, "deletion", description)
    st.caption(
        "The faster a curve falls, the more those words mattered. A text with holes is also a "
        "stranger text, so this does not prove that any one word is the cause."
    )


def _enlarged(figure: go.Figure) -> go.Figure:
    font = {"size": LARGE_FONT}
    axis = {"tickfont": font, "title_font": font, "automargin": True}
    figure.update_xaxes(**axis).update_yaxes(**axis).update_traces(line_width=5, marker_size=13)
    return figure.update_layout(height=None, title_font=font, legend_font=font, margin_t=60)
