"""The texts with their predictions, and those on which two models disagree."""

import pandas as pd
import streamlit as st

from ssa_core import Survey
from ssa_core.common.formatting import count
from ssa_core.corpus.survey import disagreements_of
from views.dataset import text_table
from views.dataset.label_mapping import matched_labels
from views.dataset.table_state import persistent_widget
from widgets.messages import literal

ORDERS = {
    "In the file's order": None,
    "Least sure first": ("confidence", True),
    "Most sure first": ("confidence", False),
    "Most overlap first": ("overlap", False),
    "Least overlap first": ("overlap", True),
    "Highest P first": ("penalty", False),
    "Lowest P first": ("penalty", True),
}


def texts(surveys: dict[str, Survey]) -> None:
    answering = [survey for survey in surveys.values() if survey.target is not None]
    table, sorted_by = _filtered((answering or list(surveys.values()))[0].texts)
    if table.empty:
        st.info("No text matches. Clear the filters.")
    else:
        figure = sorted_by if sorted_by in text_table.FIGURES else ""
        text_table.browse(table, "texts", surveys, figure=figure)


def disagreements(surveys: dict[str, Survey]) -> None:
    (first, ours), (second, theirs) = surveys.items()
    matched = matched_labels({first: ours.target, second: theirs.target})
    table = disagreements_of(ours, theirs, matched)
    both_read = ours.texts["problem"].isna() & theirs.texts["problem"].isna()
    share = f"{len(table):,} of {count(int(both_read.sum()), 'text')}"
    st.markdown(literal(f"{first} and the second checkpoint, {second}, disagree on {share}."))
    if not table.empty:
        text_table.browse(table, "disagreements", surveys)


def _filtered(table: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """The rows that the controls leave, and the column by which they are sorted, if any."""
    table = table[table["problem"].isna()]
    orders = [name for name, by in ORDERS.items() if by is None or by[0] in table]
    with st.container(horizontal=True, vertical_alignment="center"):
        wanted = st.text_input(
            "Containing",
            placeholder="Only texts that contain…",
            label_visibility="collapsed",
            width=220,
            **persistent_widget("containing", ""),
        )
        order = st.selectbox(
            "Order",
            orders,
            label_visibility="collapsed",
            width=190,
            **persistent_widget(f"order_of_{len(orders)}", orders[0]),
        )
        is_scored = "correct" in table and table["correct"].count()
        if is_scored and st.toggle("Errors only", **persistent_widget("errors", False)):
            table = table[~table["correct"].fillna(True)]
    if wanted:
        table = table[table["text"].str.contains(wanted, case=False, regex=False)]
    if (by := ORDERS[order]) is None:
        return table, ""
    return table.sort_values(by[0], ascending=by[1], kind="stable"), by[0]
