"""The text box, which the picture follows key by key."""

import streamlit as st

import state
from widgets.component import component

KEY = "text_box"


def text_box() -> str:
    """Call this inside a fragment: a key with no preview reruns that, and a pause the page."""
    visitor = state.visitor()
    fits = state.fits_address(visitor.text)
    data = {
        "text": visitor.text,
        "revision": visitor.revision,
        "session": state.session(),
        "large": visitor.presenting,
        "longest": state.LONGEST_TEXT,
        "heard": visitor.heard,
        "note": "" if fits else "Too long for a link; this tab keeps it.",
    }
    component("text-box")(key=KEY, data=data, on_typed_change=_on_typed)
    if state.visitor().paused:
        state.visitor().paused = False
        st.rerun()
    return state.visitor().text


def _on_typed() -> None:
    state.visitor().hear(state.widget(KEY).get("typed"))
