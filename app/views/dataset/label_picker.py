"""Picking out some labels on the map."""

import pandas as pd
import streamlit as st

from views.dataset.table_state import persistent_widget


def pick_labels(labels: pd.Series, key: str) -> list[str]:
    """The labels that the visitor has picked among those of the points. Two need no picking."""
    options = list(labels.dropna().drop_duplicates().sort_values())
    if len(options) <= 2:
        return []
    return st.multiselect(
        "Pick out labels",
        options,
        placeholder=f"Pick out some of the {len(options):,} labels",
        label_visibility="collapsed",
        **persistent_widget(f"picked_{key}_{hash(tuple(options))}", []),
    )
