"""Reading a table with one or two checkpoints, with progress and cancelling."""

import streamlit as st

import memory_quota
from ssa_core import Survey
from ssa_core.corpus.survey_run import SurveyRun
from ssa_core.tables.grid import Skipped
from ssa_core.tables.table import Table
from views.dataset.choices import Job, choices
from views.dataset.label_mapping import match_labels
from widgets import model_cache, table_input


def surveys_of(table: Table, names: list[str]) -> dict[str, Survey] | None:
    """A survey for each checkpoint, or None if the visitor cancelled."""
    jobs = {}
    for name in names:
        model, job = model_cache.model(name), choices().jobs.get(name)
        if not (job and job.surveyor.model is model):
            job = Job(SurveyRun(model, table.texts))
            choices().cancelled = False
        jobs[name] = job
    memory_quota.hold("surveys", sum(job.surveyor.size for job in jobs.values()))
    choices().jobs = jobs
    if not _read(list(jobs.values())):
        return None
    with st.container():
        match_labels(table, list(jobs.values()))
        problems = {row: why for job in jobs.values() for row, why in job.surveyor.problems.items()}
        unread = [Skipped(table.rows[row].line, why) for row, why in problems.items()]
        table_input.summary(table)
        table_input.skipped_rows(table.skipped + unread, table.unit)
    return {name: job.survey for name, job in jobs.items() if job.survey}


def _read(jobs: list[Job]) -> bool:
    place, surveyors = st.empty(), [job.surveyor for job in jobs]
    total = sum(len(surveyor.texts) for surveyor in surveyors)
    if choices().cancelled and not all(surveyor.finished for surveyor in surveyors):
        with place.container(horizontal=True, vertical_alignment="center"):
            st.info(f"Cancelled after {sum(s.read for s in surveyors):,} of {total:,} texts.")
            st.button("Go on", on_click=_cancel, args=(False,))
        return False
    bar = None
    for job in jobs:
        while not job.surveyor.finished:
            with job.stepping:
                job.surveyor.step()
            if (read := sum(s.read for s in surveyors)) == total:
                break
            if bar is None:
                row = place.container(horizontal=True, vertical_alignment="center")
                bar = row.progress(0)
                row.button("Cancel", on_click=_cancel, args=(True,))
            bar.progress(read / total, f"Read {read:,} of {total:,} texts")  # a click stops it here
    place.empty()
    return True


def _cancel(cancelled: bool) -> None:
    choices().cancelled = cancelled
