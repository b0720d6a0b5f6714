"""What if: strike out words or switch hops off, and see the prediction change."""

from collections.abc import Sequence

import streamlit as st

import state
from ssa_core import Analysis, SSAError
from ssa_core.common.formatting import describe_change
from ssa_core.render.hop_colours import hop_hues, text_colours
from ssa_core.render.web.bundling import to_jsonable
from ssa_core.results.exports import scene
from widgets.component import component
from widgets.messages import literal

KEY = "what_if"


def strongest_word(result: Analysis) -> list[int]:
    """The token that supports the answer most, unless it is the only one."""
    strongest = int(getattr(result, "evidence", result.A).sum(axis=0).argmax())
    return [strongest] if len(result.tokens) > 1 else []


def what_if(result: Analysis, struck: Sequence[int] = (), takes_focus: bool = False) -> None:
    """`struck` are the tokens that are struck out at first. A slide `takes_focus`."""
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
        "names": [role.name for role in pane.roles],
        "hues": hop_hues(pane),
        "numbers": text_colours(pane, "attention").numbers,
        "result_id": result_id,
        "removed": removed,
        "outcome": outcome,
        "large": large,
        "takes_focus": takes_focus,
    }
    component("what-if")(key=KEY, data=to_jsonable(data), on_removed_change=lambda: None)
