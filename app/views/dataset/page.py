"""Dataset: what does each hop do over many texts, and where is the model wrong?"""

from functools import partial

import streamlit as st

import state
from ssa_core import Survey
from ssa_core.analysis.predictions import survey_rows
from ssa_core.tables import spreadsheet
from ssa_core.tables.lists import table_of_lines
from ssa_core.tables.table import Table
from views.dataset import hops, neighbours, reading, texts
from views.dataset.choices import choices
from widgets import loaded, picker, table_input
from widgets.catalogue import checkpoint_list
from widgets.messages import literal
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
    names = list(dict.fromkeys(filter(None, [state.visitor().checkpoint, second])))
    several = [model.targets for model in map(loaded.model, names) if len(model.targets) > 1]
    targets = list(dict.fromkeys(target for each in several for target in each))
    if (table := _table(source, targets)) is None:
        return
    if surveys := reading.surveys_of(table, names):
        with downloads:
            _downloads(table, surveys)
        _tabs(_about_one(surveys, targets) if targets else surveys)


def _second_checkpoint() -> str | None:
    return checkpoint_list(
        "Second checkpoint",
        [],
        index=None,
        key="second",
        placeholder="Compare with…",
        width=200,
        persist_state="session",
    )


def _about_one(surveys: dict[str, Survey], targets: list[str]) -> dict[str, Survey]:
    """The surveys of the answer that the visitor chooses, as far as their checkpoints have it."""

    def choose() -> None:
        state.visitor().target = state.widget("answer")

    chosen = state.visitor().target if state.visitor().target in targets else targets[0]
    state.set_widget("answer", chosen)
    st.segmented_control(
        "Answer", targets, format_func=literal, required=True, key="answer", on_change=choose
    )
    return {name: each.answers.get(str(chosen), each) for name, each in surveys.items()}


def _table(source: str, targets: list[str]) -> Table | None:
    if source == "Sample":
        return table_input.sample("sentiment")
    if source == "Upload":
        sheet = table_input.upload("dataset")
        return table_input.choose_columns(sheet, "dataset", targets or None) if sheet else None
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
