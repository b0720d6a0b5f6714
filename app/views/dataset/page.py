"""Dataset: what does each hop do over many texts, and where is the model wrong?"""

from functools import partial

import streamlit as st

import state
from ssa_core import Survey
from ssa_core.analysis.predictions import survey_rows
from ssa_core.store import shelf
from ssa_core.tables import spreadsheet
from ssa_core.tables.lists import table_of_lines
from ssa_core.tables.table import Table
from views.dataset import hops, neighbours, reading, texts
from views.dataset.choices import choices
from widgets import picker, table_input
from widgets.tabs import lazy_tabs


def dataset() -> None:
    with st.container():
        picker.follow_address("model")
    with st.container(key="controls", horizontal=True, vertical_alignment="center"):
        picker.picker("Checkpoint", "left", alone=True, files=False)
        second = _second_checkpoint()
        source = st.segmented_control(
            "Texts",
            ["Sample", "Upload", "Paste"],
            default="Sample",
            required=True,
            key="source",
            label_visibility="collapsed",
            persist_state="session",
        )
        downloads = st.container(horizontal=True, horizontal_alignment="right")
    if (table := _table(source)) is None:
        return
    names = list(dict.fromkeys(filter(None, [state.visitor().checkpoint, second])))
    if surveys := reading.surveys_of(table, names):
        with downloads:
            _downloads(table, surveys)
        _tabs(surveys)


def _second_checkpoint() -> str | None:
    return st.selectbox(
        "Second checkpoint",
        shelf.available(),
        None,
        key="second",
        placeholder="Compare with…",
        label_visibility="collapsed",
        width=200,
        persist_state="session",
    )


def _table(source: str) -> Table | None:
    if source == "Sample":
        return table_input.sample("sentiment")
    if source == "Upload":
        sheet = table_input.upload("dataset")
        return table_input.choose_columns(sheet, "dataset") if sheet else None
    pasted = st.text_area("One text a line", key="pasted", persist_state="session")
    if choices().pasted != pasted:
        choices().pasted_table, choices().pasted = table_of_lines(pasted), pasted
    if (table := choices().pasted_table) is None:
        st.button("Read them")  # leaving the box is what sends its text
    return table


def _downloads(table: Table, surveys: dict[str, Survey]) -> None:
    rows = partial(survey_rows, table, surveys)
    fits = spreadsheet.fits_xlsx(row.cells for row in table.rows)
    with st.popover("Download results", type="tertiary"):
        st.download_button(
            "CSV", lambda: spreadsheet.as_csv(rows()), "results.csv", on_click="ignore"
        )
        st.download_button(
            "xlsx",
            lambda: spreadsheet.as_xlsx(rows()),
            "results.xlsx",
            on_click="ignore",
            disabled=not fits,
            help=None if fits else "A text is longer than a cell of xlsx can hold. Choose CSV.",
        )


def _tabs(surveys: dict[str, Survey]) -> None:
    parts = {"Texts": texts.texts, "Hops": hops.profiles, "Map": neighbours.embedding_map}
    if len(surveys) == 2:
        parts["Disagreements"] = texts.disagreements
    lazy_tabs(parts, "tab", surveys)
