"""What if: strike out words or switch hops off, and see the prediction change."""

from collections.abc import Sequence

import streamlit as st

import state
from ssa_core import Analysis, SSAError
from ssa_core.common.formatting import describe_change
from ssa_core.render.web.bundling import to_jsonable
from ssa_core.results.exports import scene
from widgets.component import component
from widgets.messages import literal

KEY = "what_if"


def what_if(result: Analysis, struck: Sequence[int] = ()) -> None:
    """`struck` are the tokens that are struck out at first."""
    before, attention, large = result.probabilities, result.attention, state.visitor().presenting
    if attention.target and not large:
        hint = f"The answer for {attention.target}. Click another above to test that one."
        st.caption(literal(hint))
    result_id = str(hash((result.name, result.text, result.A.shape, result.target, *struck)))
    removed = (state.widget_value(KEY) or {}).get("removed") or {}
    if removed.get("result_id") != result_id:  # they belong to an earlier text
        removed = {"words": list(struck), "hops": []}
    try:
        after = result.what_if(removed["words"], removed["hops"]).probabilities
        outcome = describe_change(before, after)
    except SSAError as error:
        outcome = {"error": str(error)}
    (pane,) = scene(result).panes
    shown = pane.maps["evidence" if attention.evidence else "attention"]
    data = {
        "tokens": pane.tokens,
        "gaps": pane.gaps,
        "shading": shown.overall,
        "pushes": shown.hop_totals if attention.ablation_drops else [],  # a chip for each
        "result_id": result_id,
        "removed": removed,
        "outcome": outcome,
        "large": large,
    }
    component("what-if")(key=KEY, data=to_jsonable(data), on_removed_change=lambda: None)
