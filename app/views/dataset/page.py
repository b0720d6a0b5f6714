"""Dataset: what does each hop do over many texts, and where is the model wrong?"""

from functools import partial

import streamlit as st

import state
from ssa_core import SSAError, Survey
from ssa_core.tables.in_memory import sheet_from_lines
from ssa_core.tables.labels import label_key
from views.dataset import (
    errors_tab,
    hops_tab,
    map_tab,
    search_tab,
    survey_runner,
    texts_tab,
    words_tab,
)
from views.dataset.downloads import downloads
from views.dataset.find_similar import SEARCH_TAB, TABS_KEY
from views.dataset.questions import for_chosen_question
from views.dataset.summary import summary
from views.dataset.table_state import PageState, set_table, table_state
from widgets import model_cache, picker, table_input, transformers_list
from widgets.model_menu import model_menu
from widgets.table_input import ChosenTable
from widgets.tabs import lazy_tabs
from widgets.uploads import uploader


def dataset() -> None:
    with st.container():
        picker.ensure_models_exist()
    with st.container(key="controls", horizontal=True, vertical_alignment="center"):
        picker.picker("Checkpoint", "left", alone=True, files=False)
        second = _second_model()
        source = st.segmented_control(
            "Texts",
            ["Sample", "Upload", "Paste"],
            default="Sample",
            required=True,
            key="source",
            label_visibility="collapsed",
            persist_state="session",
        )
        corner = st.container(horizontal=True, horizontal_alignment="right")
    names = list(dict.fromkeys(filter(None, [state.visitor().model, second])))
    several = [model.targets for model in map(model_cache.model, names) if len(model.targets) > 1]
    targets = list({label_key(target): target for each in several for target in each}.values())
    try:
        chosen = _table(source, targets)
    except SSAError:
        set_table(None)
        raise
    set_table(chosen.table if chosen else None)
    if chosen and (surveys := survey_runner.surveys_of(chosen.table, names)):
        downloads(corner, chosen, surveys)
        answers = for_chosen_question(surveys)
        summary(answers)
        _tabs(answers)


def _second_model() -> str | None:
    transformers = {transformers_list.label_of(name): name for name in transformers_list.offered()}
    chosen = model_menu(
        "Second checkpoint",
        [],
        list(transformers),
        index=None,
        key="second",
        placeholder="Compare with…",
        width=200,
        persist_state="session",
    )
    return transformers.get(chosen or "", chosen)


def _table(source: str, targets: list[str]) -> ChosenTable | None:
    if source == "Sample":
        return table_input.sample("sentiment")
    if source == "Upload":
        with st.container(key="upload", horizontal=True, vertical_alignment="bottom"):
            if (upload := uploader("dataset")) is None:
                return None
            return table_input.choose_columns(upload, targets or None, unlabelled=True)
    pasted = st.text_area("One text a line", key="pasted", persist_state="session")
    last_pasted, chosen = state.session_object(PageState).pasted
    if pasted != last_pasted:
        sheet = sheet_from_lines(pasted)
        chosen = ChosenTable(sheet, sheet.table("text")) if sheet else None
        state.session_object(PageState).pasted = pasted, chosen
    if chosen is None:
        st.button("Read them")  # leaving the box is what sends its text
    return chosen


def _tabs(surveys: dict[str, Survey]) -> None:
    """Offer only the tabs that the models can fill."""
    jobs = table_state().jobs
    with_embeddings = {name: each for name, each in surveys.items() if jobs[name].run.embeddings}
    tabs = {"Texts": partial(texts_tab.texts, surveys)}
    if any(survey.confusion is not None for survey in surveys.values()):
        tabs["Errors"] = partial(errors_tab.errors, surveys)
    if any(survey.target is not None for survey in surveys.values()):
        tabs["Words"] = partial(words_tab.words, surveys)
    if with_embeddings:
        tabs[SEARCH_TAB] = partial(search_tab.search, with_embeddings)
    tabs["Hops"] = partial(hops_tab.profiles, surveys)
    if with_heads := {
        name: each for name, each in surveys.items() if jobs[name].run.head_similarity is not None
    }:
        tabs["Alike heads"] = partial(hops_tab.alike_heads, with_heads)
    if with_embeddings:
        tabs["Map"] = partial(map_tab.embedding_map, with_embeddings)
    if sum(survey.target is not None for survey in surveys.values()) == 2:
        tabs["Disagreements"] = partial(texts_tab.disagreements, surveys)
    lazy_tabs(tabs, TABS_KEY)
