"""Choosing one of the two models, on a tab that shows only one at a time."""

import streamlit as st

from views.dataset.table_state import persistent_widget
from widgets.messages import literal


def choose_model(names: list[str]) -> str:
    """The choice carries over between the tabs that offer the same models."""
    if len(names) == 1:
        return names[0]
    chosen: str = st.segmented_control(
        "Model",
        names,
        format_func=literal,
        required=True,
        label_visibility="collapsed",
        **persistent_widget(f"model_among_{hash(tuple(names))}", names[0]),
    )
    return chosen
