"""Buttons that open a text and checkpoints on another page."""

from typing import Any

import streamlit as st

import routes
from widgets import text_box


def open_button(label: str, text: str | None, *names: str, **style: Any) -> None:
    """Opens one checkpoint in Explore, or two in Compare. Without a text, the present one stays."""
    if st.button(label, **style):
        st.session_state.update(model=names[0], other=next(iter(names[1:]), None), lines=False)
        if text is not None:
            text_box.replace(text)
        st.switch_page(routes.page("compare" if names[1:] else "explore"))
