"""The Present switch and the Share menu, in the corner of a page."""

import base64
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st

import state
from ssa_core import SSAError
from ssa_core.common.json_decoding import from_json
from ssa_core.render.display_options import DisplayOptions
from ssa_core.results.analysis import Analysis
from ssa_core.results.exports import export
from ssa_core.results.replay import Replay, replay_as_html, valid_place
from ssa_core.store import registry
from widgets import model_cache
from widgets.component import component
from widgets.switch import switch

_PRESENTING = Path(__file__).parent.parent / "presenting.css"


@dataclass
class _Menu:
    request: dict[str, Any] | None = None  # for a file, from the browser


def present_and_share(exports: bool = True) -> bool:
    """Draw both controls, and return whether Present is on. `exports` adds file formats."""
    with st.container(
        key="corner", horizontal=True, vertical_alignment="center", horizontal_alignment="right"
    ):
        presenting = switch("Present", "presenting")
        if presenting:
            st.html(_PRESENTING)
        else:
            _share(exports)
    return presenting


@st.fragment
def _share(exports: bool) -> None:
    """A file is made when the browser asks for one, and handed over in the next run."""
    has_live_page = state.visitor().model not in model_cache.own_models()
    data: dict[str, object] = {"exports": exports, "has_live_page": has_live_page}
    if request := state.session_object(_Menu).request:
        data["file"] = {"id": request["id"]} | _file(request["suffix"], request["view_state"])
        state.session_object(_Menu).request = None
    component("share")(key="share", data=data, on_request_change=_on_request, width="content")


def _on_request() -> None:
    state.session_object(_Menu).request = state.widget_value("share").get("request")


def _file(suffix: str, view_state: dict[str, Any]) -> dict[str, str]:
    notes: list[str] = []
    try:
        if suffix == ".site":
            return _live_page()
        if (result := state.visitor().result) is None:
            raise SSAError("There is no result to export. Type a text first.")
        options = from_json(DisplayOptions, view_state)
        place = from_json(list[int], view_state.get("place", []))
        if not isinstance(result, Replay):
            content = export(result, suffix, options, warn=notes.append)
        elif suffix == ".html":
            content = replay_as_html(result, options, place)
        else:
            frame = result.at(valid_place(result, place))
            content = export(frame, suffix, options, warn=notes.append)
    except SSAError as error:
        return {"note": str(error)}
    return {"content": base64.b64encode(content).decode(), "note": " ".join(notes)}


def _live_page() -> dict[str, str]:
    """The chosen checkpoint's live page. It opens on the shown text, if a model has read that."""
    from ssa_core.site.live_page import live_page  # which imports spaCy

    name, result = state.visitor().model, state.visitor().result
    registry.path_of(name)  # so that it is never taken for a path
    left = getattr(result, "left", result)
    page = live_page(name, left.text if isinstance(left, Analysis) else None)
    note = " ".join([page.summary, *page.notes])
    return {"content": base64.b64encode(page.content).decode(), "note": note}
