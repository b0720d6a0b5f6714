"""Example texts for each task, a click away."""

from dataclasses import replace

import streamlit as st

import state
from address import Address
from ssa_core.common.examples import examples_for
from widgets import model_cache


def suit_text_to(model: str) -> None:
    """Start on one of the model's examples, or swap one in. A typed or linked text is kept."""
    visitor, examples = state.visitor(), list(_examples(model).values())
    previous = _examples(visitor.examples_for or model).values()
    is_linked = state.incoming() != Address()
    is_unsuited = visitor.text in previous and visitor.text not in examples and not is_linked
    if is_unsuited or not visitor.has_text:
        visitor.replace_text(examples[0])
    visitor.examples_for = model


def _examples(name: str) -> dict[str, str]:
    return examples_for("transformers" if model_cache.has_heads(name) else name)


def _choose(text: str) -> None:
    """A transformer's query was a word of the last text."""
    state.visitor().selection = replace(state.visitor().selection, query=None)
    state.visitor().replace_text(text)


def example_buttons(name: str) -> None:
    with st.container(key="examples", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption("Try", width="content")
        for label, text in _examples(name).items():
            st.button(label, size="small", on_click=_choose, args=(text,))


def example_menu(name: str) -> None:
    texts = _examples(name)

    def choose() -> None:
        _choose(texts[state.widget_value("example")])

    st.menu_button("Examples", list(texts), key="example", on_click=choose, type="tertiary")
