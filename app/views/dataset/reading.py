"""Reading a table with one or two checkpoints: progress, cancelling, and matching labels."""

import streamlit as st

from ssa_core import Survey
from ssa_core.analysis.survey import Surveyor
from ssa_core.tables.grid import Skipped
from ssa_core.tables.labels import columns_for, same_labels
from ssa_core.tables.table import Table
from views.dataset.choices import Job, choices
from widgets import loaded, table_input
from widgets.messages import literal

MOST_TO_MATCH = 30


def surveys_of(table: Table, names: list[str]) -> dict[str, Survey] | None:
    """A survey for each checkpoint, or None if the visitor cancelled."""
    jobs = {}
    for name in names:
        model, job = loaded.model(name), choices().jobs.get(name)
        if not (job and job.table is table and job.surveyor.model is model):
            job = Job(table, Surveyor(model, table.texts))
            choices().cancelled = False
        jobs[name] = job
    choices().jobs = jobs
    if not _read([job.surveyor for job in jobs.values()]):
        return None
    with st.container():
        _match_labels(table, list(jobs.values()))
        problems = {row: why for job in jobs.values() for row, why in job.surveyor.problems.items()}
        unread = [Skipped(table.rows[row].line, why) for row, why in problems.items()]
        table_input.summary(table)
        table_input.skipped_rows(table.skipped + unread, table.unit)
    return {name: job.survey for name, job in jobs.items() if job.survey}


def _read(surveyors: list[Surveyor]) -> bool:
    place = st.empty()
    total = sum(len(surveyor.texts) for surveyor in surveyors)
    if choices().cancelled and not all(surveyor.finished for surveyor in surveyors):
        with place.container(horizontal=True, vertical_alignment="center"):
            st.info(f"Cancelled after {sum(s.read for s in surveyors):,} of {total:,} texts.")
            st.button("Go on", on_click=_cancel, args=(False,))
        return False
    bar = None
    for surveyor in surveyors:
        while not surveyor.finished:
            surveyor.step()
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


def _match_labels(table: Table, jobs: list[Job]) -> None:
    """Give each job a survey that is scored by the table's labels, as the visitor means them."""
    asked: dict[tuple[str, ...], dict[str, str | None]] = {}  # once for two with the same labels
    for job in jobs:
        model, mappings, truth = job.surveyor.model, {}, {}
        columns = columns_for(list(model.targets), list(table.targets))
        if table.label_column and not columns:
            columns = {next(iter(model.targets)): table.label_column}
        for target, column in columns.items():
            labels = model.targets[target]
            if (key := (column, *labels)) not in asked:
                who = f"{target} of {model.name}" if len(model.targets) > 1 else model.name
                asked[key] = _mapping(table.only(column), labels, who)
            mappings[target] = asked[key]
        if job.mappings != mappings:
            for target, mapping in mappings.items():
                truth[target] = [mapping.get(label) for label in table.targets[columns[target]]]
            job.survey, job.mappings = Survey(job.surveyor, truth), mappings


def _mapping(table: Table, labels: list[str], who: str) -> dict[str, str | None]:
    """The model's label for each of the table's. The visitor is asked about those that differ."""
    theirs = list(table.label_counts)
    mapping = dict[str, str | None](same_labels(theirs, labels))
    foreign = [label for label in theirs if label not in mapping]
    if len(foreign) > MOST_TO_MATCH:
        st.info(f"The label column has {len(theirs):,} different values: too many to match.")
    elif foreign:
        st.caption(literal(f"To score {who}, say what these labels mean in its terms."))
        with st.container(horizontal=True):
            for label in foreign:
                key = f"mapping_{hash((table.label_column, label, *labels))}"
                mapping[label] = st.selectbox(
                    literal(f"{label} means"),
                    labels,
                    None,
                    key=key,
                    placeholder="not scored",
                    width=170,
                    persist_state="session",
                )
    return mapping
