"""Buttons that open a text and checkpoints on another page."""

from typing import Any

import streamlit as st

import routes
import state


def open_button(label: str, text: str | None, *names: str, **style: Any) -> None:
    """Opens one checkpoint in Explore, or two in Compare. Without a text, the present one stays."""
    if st.button(label, **style):
        state.visitor().choose(*names)
        state.visitor().switches["lines"] = False
        if text is not None:
            state.visitor().replace_text(text)
        st.switch_page(routes.page("compare" if names[1:] else "explore"))
