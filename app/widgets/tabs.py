"""Tabs of which only the open one is computed. It is still open after a visit to another page."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import streamlit as st

import state
from widgets.messages import plain_errors


@dataclass
class _Open:
    name: str = ""


def lazy_tabs(parts: Mapping[str, Callable[..., None]], key: str, *arguments: object) -> None:
    def note() -> None:
        state.own(_Open, key).name = state.widget(key)

    name = state.own(_Open, key).name
    state.set_widget(key, name if name in parts else next(iter(parts)))
    tabs = st.tabs(list(parts), key=key, on_change=note)
    for tab, part in zip(tabs, parts.values(), strict=True):
        if tab.open:
            with tab, plain_errors():
                part(*arguments)
