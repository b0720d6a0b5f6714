"""The hop view, and the list of lines that opens into it."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from ssa_core import Analysis, SSAError
from ssa_core.render.browser import plain
from ssa_core.render.lines import lines_of
from ssa_core.render.scene import Scene
from widgets.component import component


def hop_view(
    scene: Scene | dict[str, Any], key: str = "hop_view", classes: str = "", **options: object
) -> None:
    """`classes` and `options` are those of `showScene` in view.js."""
    large = "present" in st.query_params
    usual = {"pageKeys": True, "fit": large, "classes": classes + " large" * large}
    component("hop-view")(key=key, data={"scene": plain(scene), "options": usual | options})


def line_list(results: Sequence[Analysis | SSAError]) -> int:
    """List the texts, and give the index of the one that is open."""
    chosen = min(int(st.session_state.get("line", 0)), len(results) - 1)
    component("line-list")(
        key="line_list",
        data=plain(lines_of(results)) | {"chosen": chosen},
        on_opened_change=_on_opened,
    )
    return chosen


def _on_opened() -> None:
    if opened := st.session_state["line_list"].get("opened"):
        st.session_state.update(line=max(0, int(opened["index"])), paused=True)
