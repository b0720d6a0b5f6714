"""A table of texts from which one can be chosen."""

import pandas as pd
import streamlit as st

from ssa_core.wording import count

MOST_ROWS = 2_000  # sent to the browser at once

_Number = st.column_config.NumberColumn
_COLUMNS = {
    "text": st.column_config.TextColumn("Text", width="large"),
    "label": st.column_config.TextColumn("Label"),
    "prediction": st.column_config.TextColumn("Prediction"),
    "confidence": _Number("Confidence", format="%.3f"),
    "other_prediction": st.column_config.TextColumn("Second's prediction"),
    "other_confidence": _Number("Second's confidence", format="%.3f"),
    "overlap": _Number("Overlap", format="%.2f"),
    "penalty": _Number("P", format="%.2f"),
    "cosine": _Number("Cosine", format="%.2f"),
}


def show(table: pd.DataFrame, key: str, most_visible: int = 7, choosing: bool = True) -> int:
    """Show the first rows, and give the index of the chosen one: the first, until a click."""
    shown = table.head(MOST_ROWS)
    columns = [name for name in _COLUMNS if name in shown and shown[name].notna().any()]
    event = st.dataframe(
        shown[columns].assign(text=shown["text"].str.slice(0, 300)),
        column_config=_COLUMNS,
        hide_index=True,
        height=35 * min(len(shown), most_visible) + 38,
        key=f"{key}_{hash((*shown.index, *shown['text'].head(3)))}",  # new rows, a new choice
        on_select="rerun" if choosing else "ignore",
        selection_mode="single-cell",
    )
    if choosing:
        first = f"The first {MOST_ROWS:,} of " if len(table) > MOST_ROWS else ""
        st.caption(f"{first}{count(len(table), 'text')}. Click one to see its hops below.")
    cells = event["selection"]["cells"] if isinstance(event, dict) else []
    return int(shown.index[cells[0][0] if cells else 0])
