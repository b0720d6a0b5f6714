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
    def remember() -> None:
        open_tab(state.widget_value(key), key)

    name = state.session_object(_OpenTab, key).name
    state.set_widget_value(key, name if name in parts else next(iter(parts)))
    tabs = st.tabs(list(parts), key=key, on_change=remember)
    for tab, part in zip(tabs, parts.values(), strict=True):
        if tab.open:
            with tab, show_errors():
                part()
