"""A switch that lasts from page to page, and that the address can set."""

import streamlit as st

import state


def switch(label: str, parameter: str) -> bool:
    """`parameter` is one of `state.SWITCHES`."""
    state.set_widget(parameter, state.visitor().switches.get(parameter, False))

    def flip() -> None:
        state.visitor().switches[parameter] = state.widget(parameter)

    return st.toggle(label, key=parameter, on_change=flip)
