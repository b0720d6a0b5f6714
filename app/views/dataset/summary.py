"""The line above the tabs: how each model does on the table."""

import streamlit as st

from ssa_core import Survey
from ssa_core.common.formatting import count, truncate
from ssa_core.corpus.confusion_matrix import ConfusionMatrix
from ssa_core.corpus.training_table import training_table_notes
from views.dataset.label_mapping import scoring_of
from views.dataset.table_state import SurveyJob, table_state
from widgets.messages import literal

COUNTED_LABELS = 3


def summary(surveys: dict[str, Survey]) -> None:
    for column, (name, survey) in zip(st.columns(len(surveys)), surveys.items(), strict=True):
        with column:
            if survey.confusion is None:
                st.markdown(f"**{literal(name)}** {literal(_unscored(survey))}")
            else:
                _scores(name, survey, ConfusionMatrix.from_frame(survey.confusion))
            if survey.target is not None:
                _warn_of_training_table(table_state().jobs[name], survey.target)


def _warn_of_training_table(job: SurveyJob, target: str) -> None:
    if job.training_table_notes is None:
        job.training_table_notes = training_table_notes(job.run.model, job.run.texts)
    if note := job.training_table_notes.get(target):
        st.warning(note)


def _unscored(survey: Survey) -> str:
    if survey.target is None and survey.answers:
        return "has no answer to this question."
    if survey.target is None:
        return "is no classifier, so it has no answer to score."
    counts = survey.texts["prediction"].value_counts().loc[lambda counts: counts > 0]
    parts = [f"{truncate(str(label), 40)} for {count(n, 'text')}" for label, n in counts.items()]
    others = f", and other labels for {counts.iloc[COUNTED_LABELS:].sum():,}"
    return (
        f"predicts {', '.join(parts[:COUNTED_LABELS])}{others if parts[COUNTED_LABELS:] else ''}."
    )


def _scores(name: str, survey: Survey, matrix: ConfusionMatrix) -> None:
    scored, commonest = count(int(matrix.counts.sum()), "text"), matrix.commonest()
    remarks = [f"Always answering {truncate(commonest.label, 40)} gets {commonest.accuracy:.1%}."]
    has_several_targets = any(len(job.run.model.targets) > 1 for job in table_state().jobs.values())
    if (scoring := scoring_of(name, survey.target)) and has_several_targets:
        remarks.append(f"By the column {scoring.column}.")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(f"**{literal(name)}: {survey.accuracy:.1%}** right, of {scored}.")
        st.caption(literal(" ".join(remarks)), width="content")
