"""The text box that reports every keystroke. The text lives in the session, across pages."""

import streamlit as st

from ssa_core.text.normalise import mend
from widgets import address
from widgets.component import component

KEY = "text_box"


def follow_address(default: str) -> None:
    if (text := address.incoming("text")) is not None:
        replace(text)
    elif "text" not in st.session_state:
        # A text too long for a link is kept by the browser's tab, which will send it back.
        st.session_state["restoring"] = "kept" in st.query_params
        replace("" if st.session_state["restoring"] else default)


def write_address(**others: str | bool) -> None:
    text = st.session_state["text"]
    linked = address.fits(text) and not st.session_state.get("restoring")
    address.write(text=linked and text, kept=not linked, **others)


def replace(text: str) -> None:
    """Put a text in the box. The browser takes it only when the revision changes."""
    st.session_state["text"] = text
    st.session_state["revision"] = st.session_state.get("revision", 0) + 1


def text_box() -> str:
    """Call this inside a fragment: a keystroke reruns that, and a pause reruns the page."""
    state = st.session_state
    data = {
        "text": state["text"],
        "revision": state["revision"],
        "restore": state.get("restoring", False),
        "note": "" if address.fits(state["text"]) else "Too long for a link; this tab keeps it.",
    }
    component("text-box")(key=KEY, data=data, on_typed_change=_on_typed)
    if state.pop("paused", False):
        st.rerun()
    text: str = state["text"]
    return text


def _on_typed() -> None:
    typed = st.session_state[KEY].get("typed")
    if typed and typed["revision"] == st.session_state["revision"]:  # else an example overtook it
        st.session_state.update(text=mend(str(typed["text"])), paused=typed["paused"])
        st.session_state["restoring"] = False
