"""The pictures that both a page and the demo's slides show."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go
import streamlit as st

import state
from ssa_core import Analysis, SSAError
from ssa_core.common.formatting import describe_change
from ssa_core.models.watch import built_in_frames
from ssa_core.render.web.bundling import to_jsonable
from ssa_core.results.exports import scene
from ssa_core.results.replay import Replay, replay_scene
from widgets.component import component
from widgets.hop_view import replay_view
from widgets.messages import literal
from widgets.plotly_charts import chart

LARGE_TYPE = 26  # pixels, in a chart


@dataclass
class _Last:
    replay: Replay | None = None  # which the run after a pause need not work out again


def watched(text: str, key: str = "replay", **options: Any) -> None:
    if (replay := state.own(_Last).replay) is None or replay.text != text:
        state.own(_Last).replay = replay = built_in_frames().replay(text)
    visitor = state.visitor()
    visitor.shown = replay
    if visitor.presenting:  # the answers would leave the rows no room
        options["parts"] = ["text", "rows", "square"]
    replay_view(replay_scene(replay), key, visitor.presenting, fit=True, **options)


def what_if(result: Analysis, struck: Sequence[int] = ()) -> None:
    """`struck` are the tokens that are struck out at first."""
    large = state.visitor().presenting
    if (target := result.attention.target) and not large:
        st.caption(literal(f"The answer for {target}. Click another above to test that one."))
    subject = str(hash((result.checkpoint, result.text, result.A.shape, result.target, *struck)))
    asked = (state.widget("what_if") or {}).get("asked") or {}
    if asked.get("subject") != subject:  # what was struck belongs to an earlier text
        asked = {"words": list(struck), "hops": []}
    try:
        outcome = describe_change(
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
    data = to_jsonable(shown) | {
        "subject": subject,
        "asked": asked,
        "outcome": outcome,
        "large": large,
    }
    component("what-if")(key="what_if", data=data, on_asked_change=lambda: None)


def deletion(result: Analysis) -> None:
    found = result.deletion()
    figure, description = found.figure(), "The prediction's probability as words are removed"
    st.container(key="verdict").markdown(literal(found.verdict))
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
    font = {"size": LARGE_TYPE}
    axis = {"tickfont": font, "title_font": font, "automargin": True}
    figure.update_xaxes(**axis).update_yaxes(**axis).update_traces(line_width=5, marker_size=13)
    return figure.update_layout(height=None, title_font=font, legend_font=font, margin_t=60)
