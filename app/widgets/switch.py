"""A switch that lasts from page to page, and that the address can set."""

import streamlit as st

import state


def switch(label: str, field: str) -> bool:
    """`field` names the boolean of `state.Visitor` that it shows and sets."""
    key = state.key_showing(field, getattr(state.visitor(), field))

    def flip() -> None:
        setattr(state.visitor(), field, state.widget_value(key))

    return st.toggle(label, key=key, on_change=flip)
