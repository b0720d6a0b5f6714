"""Tabs of which only the open one is computed."""

from collections.abc import Callable, Mapping

import streamlit as st

from widgets.messages import plain_errors


def lazy_tabs(parts: Mapping[str, Callable[..., None]], key: str, *arguments: object) -> None:
    tabs = st.tabs(list(parts), key=key, on_change="rerun")
    for tab, part in zip(tabs, parts.values(), strict=True):
        if tab.open:
            with tab, plain_errors():
                part(*arguments)
