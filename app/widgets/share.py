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
from widgets.component import component
from widgets.switch import switch

_PRESENTING = Path(__file__).parent.parent / "presenting.css"


@dataclass
class _Menu:
    order: dict[str, Any] | None = None  # for a file, from the browser


def corner(exports: bool = True) -> bool:
    """Whether the page is being presented. With `exports`, Share offers files of what is shown."""
    with st.container(
        key="corner", horizontal=True, vertical_alignment="center", horizontal_alignment="right"
    ):
        presenting = switch("Present", "present")
        if presenting:
            st.html(_PRESENTING)
        else:
            _share(exports)
    return presenting


@st.fragment
def _share(exports: bool) -> None:
    """A file is made when the browser asks for one, and handed over in the next run."""
    data: dict[str, object] = {"exports": exports, "longest": state.LONGEST_TEXT}
    if order := state.own(_Menu).order:
        data["file"] = {"id": order["id"]} | _file(order["suffix"], order["look"])
        state.own(_Menu).order = None
    component("share")(key="share", data=data, on_order_change=_on_order, width="content")


def _on_order() -> None:
    state.own(_Menu).order = state.widget("share").get("order")


def _file(suffix: str, look: dict[str, Any]) -> dict[str, str]:
    notes: list[str] = []
    try:
        if suffix == ".site":
            return _live_page()
        if (subject := state.visitor().shown) is None:
            raise SSAError("There is no result to export. Type a text first.")
        chosen, place = from_json(DisplayOptions, look), from_json(list[int], look.get("place", []))
        if isinstance(subject, Replay) and suffix == ".html":
            content = replay_as_html(subject, chosen, place)
        else:
            still = (
                subject.at(valid_place(subject, place)) if isinstance(subject, Replay) else subject
            )
            content = export(still, suffix, chosen, warn=notes.append)
    except SSAError as error:
        return {"note": str(error)}
    return {"content": base64.b64encode(content).decode(), "note": " ".join(notes)}


def _live_page() -> dict[str, str]:
    """Of the chosen checkpoint. It opens on the text that is shown, if a checkpoint has read it."""
    from ssa_core.site.live_page import live_page  # which imports spaCy

    name, shown = state.visitor().checkpoint, state.visitor().shown
    registry.path_of(name)  # so that it is never taken for a path
    read = getattr(shown, "left", shown)
    page = live_page(name, read.text if isinstance(read, Analysis) else None)
    note = " ".join([page.summary, *page.notes])
    return {"content": base64.b64encode(page.content).decode(), "note": note}
