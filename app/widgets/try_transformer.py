"""The way from a small checkpoint's limitations to a transformer's answer on the same text."""

import streamlit as st

import routes
import state
from ssa_core.common.examples import FAILURE_TEXT
from widgets import access, transformers_list

SENTIMENT_TRANSFORMER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
_PLACE = "try_transformer"  # of the dialog that adds a transformer


def try_transformer_button() -> None:
    """Open a transformer for sentiment on the present text, or else the dialog that adds one."""
    is_ready = SENTIMENT_TRANSFORMER in transformers_list.offered()
    if not is_ready and access.read_only():
        st.caption("This demo has no transformer for sentiment. Your own copy can add one.")
        return
    if st.button("Try a transformer tuned for sentiment"):
        if is_ready:
            _explore_with(SENTIMENT_TRANSFORMER)
        transformers_list.ask(_PLACE)
    transformers_list.dialog(_PLACE, _explore_with)


def _explore_with(transformer: str) -> None:
    state.visitor().choose_models(transformer)
    state.visitor().examples_for = transformer  # so that an example is kept, as a typed text is
    if not state.visitor().has_text:
        state.visitor().replace_text(FAILURE_TEXT)
    st.switch_page(routes.page("explore"))
