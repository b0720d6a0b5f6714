"""A table of texts from which one can be chosen."""

from typing import Any

import pandas as pd
import streamlit as st

import state
from ssa_core.common import phrases
from ssa_core.common.formatting import count
from views.dataset.table_state import table_state

MAX_ROWS = 2_000  # sent to the browser at once
MAX_CHARACTERS = 2_000_000

_Number = st.column_config.NumberColumn
_COLUMNS = {
    "text": st.column_config.TextColumn("Text", width="large"),
    "label": st.column_config.TextColumn("Label"),
    "prediction": st.column_config.TextColumn("Prediction"),
    "confidence": _Number("Confidence", format="%.3f"),
    "other_prediction": st.column_config.TextColumn("Second's prediction"),
    "other_confidence": _Number("Second's confidence", format="%.3f"),
    "overlap": _Number("Overlap", format="%.2f", help=phrases.OVERLAP_HELP.format(row="hop")),
    "penalty": _Number(
        "P", format="%.2f", help="The penalty: 0 if each hop keeps to a word of its own."
    ),
    "cosine": _Number("Cosine", format="%.2f"),
}


def show(table: pd.DataFrame, key: str, visible_rows: int = 7, **selection: Any) -> None:
    """Texts are whole, since they can be copied from here."""
    columns = [name for name in _COLUMNS if name in table and table[name].notna().any()]
    height = 35 * min(len(table), visible_rows) + 38
    st.dataframe(
        table[columns], column_config=_COLUMNS, hide_index=True, height=height, key=key, **selection
    )


def choose(table: pd.DataFrame, key: str) -> int:
    """Show the first rows, and give the index of the chosen one: the first, until a click."""
    shown = table.head(MAX_ROWS)
    shown = shown[shown["text"].str.len().cumsum() <= MAX_CHARACTERS]
    key = f"{key}_{table_state().serial}_{hash(tuple(shown.index))}"  # new rows, a new selection

    def on_select() -> None:
        for place, _ in state.widget_value(key)["selection"]["cells"][:1]:
            table_state().row = int(shown.index[place])

    row, marked = table_state().row, None
    if row is not None and row in shown.index:
        marked = {"selection": {"cells": [(shown.index.get_loc(row), "text")]}}
    else:
        row = int(shown.index[0])
    show(shown, key, on_select=on_select, selection_mode="single-cell", selection_default=marked)
    first = f"The first {len(shown):,} of " if len(shown) < len(table) else ""
    st.caption(f"{first}{count(len(table), 'text')}. Click one to see its attention below.")
    return row
