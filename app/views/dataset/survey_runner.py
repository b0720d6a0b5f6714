"""Reading a table with one or two models, with progress and cancelling."""

import streamlit as st

import memory_quota
from ssa_core import Survey
from ssa_core.common.formatting import count
from ssa_core.corpus.predictions import problems_of
from ssa_core.corpus.survey_run import SurveyRun
from ssa_core.tables.grid import Skipped
from ssa_core.tables.table import Table
from views.dataset.label_mapping import match_labels
from views.dataset.table_state import SurveyJob, table_state
from widgets import model_cache, table_input
from widgets.messages import literal


def surveys_of(table: Table, names: list[str]) -> dict[str, Survey] | None:
    """A survey for each model, or None if the visitor cancelled."""
    jobs = {}
    for name in names:
        model, job = model_cache.model(name), table_state().jobs.get(name)
        if not (job and job.run.model is model):
            job = SurveyJob(SurveyRun(model, table.texts))
        jobs[name] = job
    memory_quota.reserve("surveys", sum(job.run.size for job in jobs.values()))
    _reserve_disk([job.run for job in jobs.values()])
    table_state().jobs = jobs
    with st.container():
        for side, (name, job) in enumerate(jobs.items()):
            description = f"Reading {count(len(table.texts), 'text')} with {name}"
            if not job.finish_with_progress(literal(description), f"survey_{side}"):
                return None
        match_labels(table, jobs)
        surveys = {name: job.survey for name, job in jobs.items() if job.survey}
        problems = problems_of(surveys)
        unreadable = [Skipped(table.rows[row].line, why) for row, why in problems.items()]
        table_input.summary(table)
        table_input.skipped_rows(table.skipped + unreadable, table.unit)
        _show_notes(table, jobs)
    return surveys


def _reserve_disk(runs: list[SurveyRun]) -> None:
    """Where there is no room, a new survey goes on without storing its embeddings."""
    stores = [run.embeddings for run in runs if run.embeddings and run.embeddings.disk_bytes]
    try:
        memory_quota.reserve_disk(sum(store.disk_bytes for store in stores))
    except memory_quota.NoRoom as refusal:
        earlier = [job.run.embeddings for job in table_state().jobs.values()]
        for store in set(stores).difference(earlier):
            store.give_up(str(refusal))
        memory_quota.reserve_disk(sum(store.disk_bytes for store in stores))


def _show_notes(table: Table, jobs: dict[str, SurveyJob]) -> None:
    """Show each warning once. One that is not true of both models names its own."""
    notes = {name: job.run.notes.summary(table) for name, job in jobs.items()}
    lines = [
        note if all(note in each for each in notes.values()) else f"{name}: {note}"
        for name in notes
        for note in notes[name]
    ]
    if lines:
        st.warning("\n\n".join(map(literal, dict.fromkeys(lines))))
