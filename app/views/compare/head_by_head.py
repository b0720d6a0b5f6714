"""Two transformers of one shape, such as before and after tuning, compared head by head."""

import numpy as np
import streamlit as st

import state
from ssa_core import Comparison, View
from ssa_core.common import phrases
from ssa_core.common.formatting import truncate, visible_token
from ssa_core.render.shading import shade
from ssa_core.render.web.bundling import to_jsonable
from widgets.component import component

KEY = "head_by_head"
SAME = 0.005  # a smaller change is called none


@st.fragment
def head_by_head(comparison: Comparison[View, View]) -> None:
    """At first the head that differs most is open."""
    sides, change = (comparison.left, comparison.right), 1 - comparison.head_similarity
    most = np.unravel_index(change.argmax(), change.shape)
    clicked = (state.widget_value(KEY) or {}).get("chosen") or most
    layer, head = (
        min(int(index), size - 1) for index, size in zip(clicked, change.shape, strict=True)
    )
    sentence = "Every head attends alike in the two on this text."
    if change.max() >= SAME:
        sentence = (
            f"On this text the two differ most in layer {most[0] + 1}, head {most[1] + 1}, and by "
            f"{change.mean():.2f} on average. At 0 a head has the same pattern in both."
        )
    data = {
        "change": shade([change], "1 − cosine", ("orange",), top=max(0.1, float(change.max())))[0],
        "chosen": [layer, head],
        "names": [truncate(side.name, 60) for side in sides],
        "labels": [truncate(visible_token(token)) for token in sides[0].attention.shown],
        "patterns": [side.patterns[layer, head] for side in sides],
        "sentence": sentence,
        "phrases": {"ROOT_SCALE": phrases.ROOT_SCALE},
    }
    draw = component("head-by-head")
    draw(key=KEY, data=to_jsonable(data), on_chosen_change=lambda: None)
