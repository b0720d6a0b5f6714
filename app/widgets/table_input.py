"""Uploading a table, and checking what was read from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import pandas as pd
import streamlit as st

import state
from ssa_core import limits
from ssa_core.tables import pairs
from ssa_core.tables.formats import read_grid
from ssa_core.tables.grid import Skipped
from ssa_core.tables.labels import same_labels
from ssa_core.tables.table import Sheet, Table
from ssa_core.wording import count, printable
from widgets.messages import literal

SAMPLE = Path(__file__).parent.parent / "sample-reviews.csv"
_SAMPLE_NAME = "the sample"
NO_LABEL = "(none)"


@dataclass
class _Upload:
    file_name: str = ""
    sheet: Sheet | None = None
    choice: tuple[Sheet, str, list[str]] | None = None  # with the text's column and the labels'
    table: Table | None = None  # as that choice gives it


@cache
def sample(label_column: str) -> Table:
    return Sheet(replace(read_grid(SAMPLE.name, SAMPLE.read_bytes()), name=_SAMPLE_NAME)).table(
        "text", label_column
    )


def upload(key: str) -> Sheet | None:
    """The visitor's file. It stays in their session, also while they are on another page."""

    def on_change() -> None:
        state.own(_Upload, key).sheet = None

    file = st.file_uploader(
        "A table: CSV, TSV, text, JSON, JSON Lines or xlsx, gzipped or not",
        key=f"{key}_file",
        on_change=on_change,
        max_upload_size=limits.TABLE_BYTES // 10**6,
    )
    if file and state.own(_Upload, key).sheet is None:
        state.own(_Upload, key).sheet = Sheet(read_grid(file.name, file.getvalue()))
        state.own(_Upload, key).file_name = file.name
    return state.own(_Upload, key).sheet


def file_name(key: str) -> str:
    return state.own(_Upload, key).file_name


def choose_columns(sheet: Sheet, key: str, targets: Sequence[str] | None = None) -> Table | None:
    """The table, once its columns are settled. Where they are ambiguous, the visitor is asked.

    With `targets`, even none, there can be several label columns. Those so named come chosen.
    """

    def pick(role: str, options: list[str], candidates: list[str]) -> str | None:
        chosen: str | None = st.selectbox(
            f"{role.title()} column",
            options,
            options.index(candidates[0]) if len(candidates) == 1 else None,
            key=f"{key}_{role}_{id(sheet)}_{hash((*options, *candidates))}",
            persist_state="session",
            width=260,
        )
        if chosen is None:
            question = f"Which column is the {role}: {' or '.join(candidates)}?"
            is_pair = any(map(pairs.is_half_of_a_pair, candidates))
            asking.info(literal(f"{question} {pairs.NOT_SUPPORTED}" if is_pair else question))
        return chosen

    row, asking = st.container(horizontal=True), st.container()
    with row:
        if (text := pick("text", sheet.names, sheet.text_candidates())) is None:
            return None
        others = [NO_LABEL, *(name for name in sheet.names if name != text)]
        named = list(same_labels(targets or [], others[1:]).values())
        found = named[:1] or sheet.label_candidates(text) or [NO_LABEL]
        if (label := pick("label", others, found)) is None:
            return None
        labels = [] if label == NO_LABEL else [label]
        if labels and targets is not None and (more := [n for n in others[1:] if n != label]):
            labels += st.multiselect(
                "More label columns",
                more,
                [name for name in named if name in more],
                key=f"{key}_more_{id(sheet)}_{hash((*more, *named))}",
                placeholder="to answer several at once",
                persist_state="session",
            )
    choice = (sheet, text, labels)
    if state.own(_Upload, key).choice != choice:
        table = sheet.table(text, *labels)
        held = state.own(_Upload, key)
        held.choice, held.table = choice, table
    return state.own(_Upload, key).table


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
