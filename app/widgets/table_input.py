"""Choosing a table's columns, and checking what was read from it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from sys import getsizeof
from typing import NamedTuple

import pandas as pd
import streamlit as st

import memory_quota
from ssa_core.common.formatting import count, printable
from ssa_core.tables import sentence_pairs
from ssa_core.tables.formats import read_grid
from ssa_core.tables.grid import Skipped, TableFile
from ssa_core.tables.labels import match_spellings
from ssa_core.tables.table import Sheet, Table
from widgets.messages import literal
from widgets.uploads import Upload

SAMPLE = Path(__file__).parent.parent / "sample-reviews.csv"
_SAMPLE_NAME = "the sample"
NO_LABEL = "(none)"


class ChosenTable(NamedTuple):
    sheet: Sheet
    table: Table


@cache
def sample(label_column: str) -> ChosenTable:
    sheet = Sheet(read_grid(SAMPLE.name, SAMPLE.read_bytes(), TableFile(_SAMPLE_NAME)))
    return ChosenTable(sheet, sheet.table("text", label_column))


def choose_columns(
    upload: Upload, targets: Sequence[str] | None = None, unlabelled: bool = False
) -> ChosenTable | None:
    """The table, once its columns are settled. Where they are ambiguous, the visitor is asked.

    With `targets`, even none, there can be several label columns. Those so named come chosen.
    With `unlabelled`, a row that has no label is kept.
    """
    sheet, key = upload.sheet, f"{upload.place}_{upload.serial}"

    def pick(role: str, options: list[str], candidates: list[str]) -> str | None:
        chosen: str | None = st.selectbox(
            f"{role.title()} column",
            options,
            options.index(candidates[0]) if len(candidates) == 1 else None,
            key=f"{key}_{role}_{hash((*options, *candidates))}",
            persist_state="session",
            width=220,
        )
        if chosen is None:
            question = f"Which column is the {role}: {' or '.join(candidates)}?"
            is_pair = any(map(sentence_pairs.is_pair_column, candidates))
            asking.info(
                literal(f"{question} {sentence_pairs.NOT_SUPPORTED}" if is_pair else question)
            )
        return chosen

    row, asking = st.container(horizontal=True), st.container()
    with row:
        if (text := pick("text", sheet.fields, sheet.text_candidates())) is None:
            return None
        others = [NO_LABEL, *(name for name in sheet.fields if name != text)]
        named = list(match_spellings(targets or [], others[1:]).values())
        found = named[:1] or sheet.label_candidates(text) or [NO_LABEL]
        if (label := pick("label", others, found)) is None:
            return None
        labels = [] if label == NO_LABEL else [label]
        if labels and targets is not None and (more := [n for n in others[1:] if n != label]):
            labels += st.multiselect(
                "More label columns",
                more,
                [name for name in named if name in more],
                key=f"{key}_more_{hash((*more, *named))}",
                placeholder="to answer several at once",
                persist_state="session",
            )
    if (table := upload.tables.get(columns := (text, *labels))) is None:
        table = sheet.table(text, *labels, unlabelled=unlabelled)
        memory_quota.reserve(f"{upload.place} texts", sum(map(getsizeof, table.texts)))
        upload.tables = {columns: table}
    return ChosenTable(sheet, table)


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
