"""Uploading a table, and checking what was read from it."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import pandas as pd
import streamlit as st

from ssa_core import limits
from ssa_core.render.wording import count, printable
from ssa_core.text.tables.formats import read_grid
from ssa_core.text.tables.grid import Skipped
from ssa_core.text.tables.table import Sheet, Table
from widgets.messages import literal

SAMPLE = Path(__file__).parent.parent / "sample-reviews.csv"
_SAMPLE_NAME = "the sample"
NO_LABEL = "(none)"


@cache
def sample(label_column: str) -> Table:
    return Sheet(replace(read_grid(SAMPLE.name, SAMPLE.read_bytes()), name=_SAMPLE_NAME)).table(
        "text", label_column
    )


def upload(key: str) -> Sheet | None:
    """The visitor's file. It stays in their session, also while they are on another page."""

    def on_change() -> None:
        st.session_state[f"{key}_sheet"] = None

    file = st.file_uploader(
        "A table: CSV, TSV, text, JSON, JSON Lines or xlsx, gzipped or not",
        key=f"{key}_file",
        on_change=on_change,
        max_upload_size=limits.TABLE_BYTES // 10**6,
    )
    if file and not st.session_state.get(f"{key}_sheet"):
        st.session_state[f"{key}_sheet"] = Sheet(read_grid(file.name, file.getvalue()))
        st.session_state[f"{key}_name"] = file.name
    sheet: Sheet | None = st.session_state.get(f"{key}_sheet")
    return sheet


def choose_columns(sheet: Sheet, key: str) -> Table | None:
    """The table, once its columns are settled. Where they are ambiguous, the visitor is asked."""

    def pick(role: str, options: list[str], candidates: list[str]) -> str | None:
        chosen: str | None = st.selectbox(
            f"{role.title()} column",
            options,
            options.index(candidates[0]) if len(candidates) == 1 else None,
            key=f"{key}_{role}_{id(sheet)}_{hash(tuple(options))}",
            persist_state="session",
            width=260,
        )
        if chosen is None:
            asking.info(literal(f"Which column is the {role}: {' or '.join(candidates)}?"))
        return chosen

    row, asking = st.container(horizontal=True), st.container()
    with row:
        if (text := pick("text", sheet.names, sheet.text_candidates())) is None:
            return None
        others = [NO_LABEL, *(name for name in sheet.names if name != text)]
        if (label := pick("label", others, sheet.label_candidates(text) or [NO_LABEL])) is None:
            return None
    choice = (sheet, text, None if label == NO_LABEL else label)
    if st.session_state.get(f"{key}_choice") != choice:
        st.session_state[f"{key}_table"] = sheet.table(*choice[1:])
        st.session_state[f"{key}_choice"] = choice
    table: Table = st.session_state[f"{key}_table"]
    return table


def summary(table: Table) -> None:
    if table.name == _SAMPLE_NAME:
        st.caption(
            f"A sample of {len(table.texts)} invented, model-labelled reviews, many of them tricky."
        )
    else:
        st.caption(literal(f"{table.name}: {count(len(table.texts), 'row')} ({table.format})."))


def skipped_rows(skipped: list[Skipped], unit: str) -> None:
    if skipped:
        with st.expander(f"{count(len(skipped), 'row')} skipped"):
            rows = [(line, printable(reason)) for line, reason in sorted(skipped)]
            st.dataframe(pd.DataFrame(rows, columns=[unit.title(), "Reason"]), hide_index=True)
