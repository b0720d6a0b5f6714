"""The Present switch and the Share menu, in the corner of a page."""

import base64
from pathlib import Path

import streamlit as st

from ssa_core import SSAError
from ssa_core.analysis.exports import export
from ssa_core.card import from_json
from ssa_core.render.scene import View
from widgets import address
from widgets.component import component

_PRESENTING = Path(__file__).parent.parent / "presenting.css"


def corner(shared: str | None = None) -> bool:
    """Whether the page is being presented. `shared` is the session's key for what is exported."""
    with st.container(
        key="corner", horizontal=True, vertical_alignment="center", horizontal_alignment="right"
    ):
        presenting = address.switch("Present", "present")
        if presenting:
            st.html(_PRESENTING)
        else:
            _share(shared)
    return presenting


@st.fragment
def _share(shared: str | None) -> None:
    """A file is made when the browser asks for one, and handed over in the next run."""
    data: dict[str, object] = {"exports": shared is not None, "longest": address.LONGEST_TEXT}
    if order := st.session_state.pop("order", None):
        data["file"] = {"id": order["id"]} | _file(shared, order["suffix"], order["view"])
    component("share")(key="share", data=data, on_order_change=_on_order, width="content")


def _on_order() -> None:
    st.session_state["order"] = st.session_state["share"].get("order")


def _file(shared: str | None, suffix: str, view: object) -> dict[str, str]:
    try:
        if not (subject := shared and st.session_state.get(shared)):
            raise SSAError("There is no result to export. Type a text first.")
        content = export(subject, suffix, from_json(View, view))
    except SSAError as error:
        return {"error": str(error)}
    return {"content": base64.b64encode(content).decode()}
