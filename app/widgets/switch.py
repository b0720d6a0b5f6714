"""A switch that lasts from page to page, and that the address can set."""

import streamlit as st

import state


def switch(label: str, field: str) -> bool:
    """`field` names the boolean of `state.Visitor` that it shows and sets."""
    state.set_widget_value(field, getattr(state.visitor(), field))

    def flip() -> None:
        setattr(state.visitor(), field, state.widget_value(field))

    return st.toggle(label, key=field, on_change=flip)
