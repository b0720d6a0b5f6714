"""Dataset: what does each hop do over many texts, and where is the model wrong?"""

from functools import partial

import streamlit as st

from ssa_core import Survey, library
from ssa_core.analysis.lines import table_of_lines
from ssa_core.analysis.records import survey_rows
from ssa_core.render import spreadsheet
from ssa_core.text.tables.table import Table
from widgets import shelf, table_input
from widgets.dataset import hops, neighbours, reading, texts
from widgets.tabs import lazy_tabs


def dataset() -> None:
    with st.container():
        shelf.follow_address({"model": "model"})
    with st.container(key="controls", horizontal=True, vertical_alignment="center"):
        shelf.picker("Checkpoint", "model", alone=True)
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
    names = list(dict.fromkeys(filter(None, [st.session_state["model"], second])))
    if surveys := reading.surveys_of(table, names):
        with downloads:
            _downloads(table, surveys)
        _tabs(surveys)


def _second_checkpoint() -> str | None:
    return st.selectbox(
        "Second checkpoint",
        library.available(),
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
    if st.session_state.get("pasted_table", (None,))[0] != pasted:
        st.session_state["pasted_table"] = pasted, table_of_lines(pasted)
    table: Table | None = st.session_state["pasted_table"][1]
    if table is None:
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
