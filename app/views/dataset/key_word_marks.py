"""The shading of each listed text's own key words."""

from functools import partial

import streamlit as st

from ssa_core import Survey
from ssa_core.corpus.key_words import has_key_words, key_words
from ssa_core.render.marked_text import Mark, MarksOf
from views.dataset.table_state import SurveyJob, table_state

LEGEND = "Shaded: the words with most evidence for {whose} prediction, the strongest darkest."


def key_word_marks(surveys: dict[str, Survey]) -> tuple[MarksOf, str]:
    """The marks of the first model that predicts, and their legend. Not every model has any."""
    name = next((name for name in surveys if surveys[name].target is not None), None)
    job = table_state().jobs.get(name or "")
    if not (name and job and has_key_words(job.run.model, job.run.texts)):
        return lambda rows: [[] for _ in rows], ""
    whose = f"{name}'s" if len(surveys) > 1 else "each"
    return partial(_marks, job, str(surveys[name].target)), LEGEND.format(whose=whose)


def _marks(job: SurveyJob, target: str, rows: list[int]) -> list[list[Mark]]:
    known = job.key_word_marks.setdefault(target, {})
    if new := [row for row in rows if row not in known]:
        with st.spinner("Finding the key words"):
            found = key_words(job.run.model, [job.run.texts[row] for row in new], target)
            for row, words in zip(new, found, strict=True):
                known[row] = [
                    Mark(word.start, word.end, word.evidence / words[0].evidence) for word in words
                ]
    return [known[row] for row in rows]
