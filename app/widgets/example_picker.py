"""Example texts for each task, a click away."""

import streamlit as st

import state
from ssa_core.common.examples import examples_for


def first(name: str) -> str:
    return next(iter(examples_for(name).values()))


def follow_checkpoint(name: str) -> None:
    """When the task changes, swap an untouched example for one that suits. Keep typed text."""
    text, before = state.visitor().text, state.visitor().examples_for or name
    if text in examples_for(before).values() and text not in examples_for(name).values():
        state.visitor().replace_text(first(name))
    state.visitor().examples_for = name


def example_buttons(name: str) -> None:
    with st.container(key="examples", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption("Try", width="content")
        for label, text in examples_for(name).items():
            st.button(label, size="small", on_click=state.visitor().replace_text, args=(text,))


def example_menu(name: str) -> None:
    texts = examples_for(name)

    def choose() -> None:
        state.visitor().replace_text(texts[state.widget("example")])

    st.menu_button("Examples", list(texts), key="example", on_click=choose, type="tertiary")
