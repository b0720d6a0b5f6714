"""The words behind each label, with any that looks like a leak, and the chosen word's texts."""

from weakref import WeakKeyDictionary

import numpy as np
import streamlit as st

import memory_quota
import state
from ssa_core import Survey
from ssa_core.common.formatting import truncate
from ssa_core.corpus.label_words import LabelWord, LabelWordsRun
from ssa_core.render.marked_text import Mark
from ssa_core.tables import spreadsheet
from views.dataset import text_table
from views.dataset.downloads import CSV_NOTE
from views.dataset.model_choice import choose_model
from views.dataset.stepped_job import SteppedJob
from views.dataset.table_state import table_state
from views.dataset.words_view import WORD_CHARACTERS, WordsView
from widgets.component import component
from widgets.messages import literal


def words(surveys: dict[str, Survey]) -> None:
    name = choose_model([name for name, survey in surveys.items() if survey.target is not None])
    if (run := _finished_run(name, surveys[name])) is None:
        return
    if not run.words:
        st.info(
            "No word goes clearly with one label here. That takes texts of two labels or more, and "
            "a word that several texts of one have in common."
        )
        return
    word = _choose_word(run, name)
    with st.container(
        horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
    ):
        st.markdown(f"Texts with **{literal(truncate(word.word, WORD_CHARACTERS))}**")
        st.download_button(
            "Download the words",
            lambda: _as_csv(run),
            "words.csv",
            on_click="ignore",
            help=literal(f"Every label's words and figures. {CSV_NOTE}"),
        )
    text_table.browse(
        surveys[name].texts.iloc[np.concatenate([word.own_rows, word.other_rows])],
        "word_texts",
        {name: surveys[name]},
        lambda rows: [[Mark(*span, 1) for span in run.spans(row, word.word)] for row in rows],
        "The word is shaded, and the texts of its label come first.",
    )


def _finished_run(name: str, survey: Survey) -> LabelWordsRun | None:
    """The survey's words, which are kept for as long as it is; None if the visitor cancelled."""
    jobs: WeakKeyDictionary[Survey, SteppedJob[LabelWordsRun]]
    jobs = table_state().tab_data.setdefault("word_jobs", WeakKeyDictionary())
    if survey not in jobs:
        model = table_state().jobs[name].run.model
        jobs[survey] = SteppedJob(LabelWordsRun(model, survey.texts, survey.target))
    job = jobs[survey]
    memory_quota.reserve("words", sum(each.run.size for each in jobs.values()))
    is_done = job.finish_with_progress("Counting words, and trying them in other texts", "words")
    return job.run if is_done else None


def _choose_word(run: LabelWordsRun, name: str) -> LabelWord:
    current, key = table_state(), f"words_{table_state().serial}"
    survey_run = current.jobs[name].run
    view = WordsView(run, survey_run.row, survey_run.hops)
    chosen = next(
        (word for word in run.words if (word.label, word.word) == current.clicked_word),
        (view.leaks or run.words)[0],
    )

    def on_click() -> None:
        clicked = state.widget_value(key)["clicked"]["word"]
        for word in run.words[clicked : clicked + 1]:
            current.clicked_word, current.row = (word.label, word.word), None

    component("label-words")(key=key, data=view.data(chosen), on_clicked_change=on_click)
    return chosen


def _as_csv(run: LabelWordsRun) -> bytes:
    table = run.table().drop(columns="examples").round(4)
    table["hop"] += 1
    rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    return spreadsheet.as_delimited([list(table), *rows], ",").content
