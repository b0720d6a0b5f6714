"""Example texts for each task, a click away."""

import streamlit as st

import state
from address import Address
from ssa_core.common.examples import examples_for


def suit_text_to(model: str) -> None:
    """Start on one of the model's examples, or swap one in. A typed or linked text is kept."""
    visitor, examples = state.visitor(), list(examples_for(model).values())
    previous = examples_for(visitor.examples_for or model).values()
    is_linked = state.incoming() != Address()
    is_unsuited = visitor.text in previous and visitor.text not in examples and not is_linked
    if is_unsuited or not visitor.has_text:
        visitor.replace_text(examples[0])
    visitor.examples_for = model


def example_buttons(name: str) -> None:
    with st.container(key="examples", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption("Try", width="content")
        for label, text in examples_for(name).items():
            st.button(label, size="small", on_click=state.visitor().replace_text, args=(text,))


def example_menu(name: str) -> None:
    texts = examples_for(name)

    def choose() -> None:
        state.visitor().replace_text(texts[state.widget_value("example")])

    st.menu_button("Examples", list(texts), key="example", on_click=choose, type="tertiary")
