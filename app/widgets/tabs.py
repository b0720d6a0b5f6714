"""Tabs of which only the open one is computed. It is still open after a visit to another page."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import streamlit as st

import state
from widgets.messages import show_errors


@dataclass
class _OpenTab:
    name: str = ""


def open_tab(name: str, key: str) -> None:
    """Switch to a tab, from a widget's callback."""
    state.session_object(_OpenTab, key).name = name


def lazy_tabs(parts: Mapping[str, Callable[[], None]], key: str) -> None:
    name = state.session_object(_OpenTab, key).name
    widget_key = state.key_showing(key, name if name in parts else next(iter(parts)))

    def remember() -> None:
        open_tab(state.widget_value(widget_key), key)

    tabs = st.tabs(list(parts), key=widget_key, on_change=remember)
    for tab, part in zip(tabs, parts.values(), strict=True):
        if tab.open:
            with tab, show_errors():
                part()
