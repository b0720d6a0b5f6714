"""What if: strike out words or switch hops or heads off, and see the prediction change."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

import state
from ssa_core import Analysis, SSAError
from ssa_core.attention import label_in_words
from ssa_core.common.errors import Unsupported
from ssa_core.common.examples import is_failure_example
from ssa_core.common.formatting import describe_change
from ssa_core.render.evidence_axis import evidence_axis
from ssa_core.render.hop_colours import hop_hues, text_colours
from ssa_core.render.shading import Legend, shade
from ssa_core.render.web.bundling import to_jsonable
from ssa_core.results.analysis import forward_pass_of, token_rankings
from ssa_core.results.exports import scene
from widgets.component import component
from widgets.messages import literal

KEY = "what_if"
MAX_EXACT_TOKENS = 5_000  # heads × n, since each head takes a run of its own


@dataclass
class _LastHeads:
    result_id: str = ""
    data: dict[str, object] | None = None  # so that a click does not measure every head again


def strongest_word(result: Analysis) -> list[int]:
    """The token that supports the answer most, unless it is the only one."""
    ranked = next(iter(token_rankings(result).values()))
    return [int(ranked[0])] if len(ranked) > 1 else []


def what_if(
    result: Analysis,
    struck: Sequence[int] = (),
    takes_focus: bool = False,
    source: dict[str, object] | None = None,
) -> None:
    """`struck` are the tokens that are struck out at first. A slide `takes_focus`.

    With a `source` from `tab_sync.preview_source`, it follows each key with no run.
    """
    attention, large = result.attention, state.visitor().presenting
    if attention.target and not large:
        hint = f"The answer for {attention.target}. Click another above to test that one."
        st.caption(literal(hint))
    data = what_if_data(result, struck, (state.widget_value(KEY) or {}).get("removed"))
    if not large:  # a slide has no room
        data["heads"] = _heads(result, data["result_id"], data["shading"].legend)
    data |= {"large": large, "takes_focus": takes_focus, "source": source}
    component("what-if")(key=KEY, data=to_jsonable(data), on_removed_change=lambda: None)


def what_if_data(
    result: Analysis, struck: Sequence[int], removed: dict[str, Any] | None = None
) -> dict[str, Any]:
    """What depends on the text. `removed` is the visitor's last choice, and outranks `struck`."""
    before, attention = result.probabilities, result.attention
    result_id = str(hash((result.name, result.text, result.A.shape, result.target, *struck)))
    if not removed or removed.get("result_id") != result_id:  # they belong to an earlier text
        removed = {"words": list(struck), "hops": [], "heads": []}
    try:
        after = result.what_if(removed["words"], removed["hops"], removed["heads"])
        labels = {
            label: label_in_words(label, result.target) for label in (result.label, after.label)
        }
        outcome = describe_change(
            *({labels[key]: side[key] for key in labels} for side in (before, after.probabilities))
        )
    except SSAError as error:
        outcome = {"error": str(error)}
    (pane,) = scene(result).panes
    shown = pane.maps["evidence" if attention.evidence else "attention"]
    is_failure = not struck and is_failure_example(result.name, result.text)
    return {
        "tokens": pane.tokens,
        "gaps": pane.gaps,
        "shading": shown.overall,
        "pushes": shown.hop_totals if attention.ablation_drops else [],  # a chip for each
        "fixed": _fixed_tokens(result),
        "misread": strongest_word(result)[0] if is_failure else None,
        "names": [role.name for role in pane.roles],
        "hues": hop_hues(pane),
        "numbers": text_colours(pane, "attention").numbers,
        "result_id": result_id,
        "removed": removed,
        "outcome": outcome,
    }


def _fixed_tokens(result: Analysis) -> list[int]:
    """The positions of the tokens that cannot be struck out, such as [CLS]."""
    forward = forward_pass_of(result)
    removable = set(forward.backend.removable(forward.encoded).tolist())
    return [token for token in range(len(forward.encoded)) if token not in removable]


def _heads(result: Analysis, result_id: str, evidence: Legend) -> dict[str, object] | None:
    """How much each head of a transformer supports the answer, or None if none can be off."""
    if not (result.attention.patterns and (axis := evidence_axis(result.attention))):
        return None
    if (last := state.session_object(_LastHeads)).result_id == result_id:
        return last.data
    layers, heads, n, _ = result.patterns.shape
    is_exact = layers * heads * n <= MAX_EXACT_TOKENS
    try:
        result.what_if(without_heads=[(0, 0)])
    except Unsupported:
        return None
    with st.spinner("Switching off each head in turn"):
        support = result.head_importance(is_exact)
    name = "push" if is_exact else "estimated push"
    (shading,) = shade([axis.sign * support], name, evidence.hues)
    last.data = {
        "shading": shading.with_ends(*evidence.ends),
        "order": [i for i in np.argsort(-support, axis=None).tolist() if support.flat[i] > 0],
        "is_exact": is_exact,
    }
    last.result_id = result_id
    return last.data
