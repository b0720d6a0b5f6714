"""Buttons that open a text and models on another page."""

from typing import Any

import streamlit as st

import routes
import state


def open_button(label: str, text: str | None, *names: str, **style: Any) -> None:
    """Opens one model in Explore, or two in Compare. Without a text, the present one stays."""
    if st.button(label, **style):
        state.visitor().choose_models(*names)
        state.visitor().by_line = False
        if text is not None:
            state.visitor().replace_text(text)
        st.switch_page(routes.page("compare" if names[1:] else "explore"))
