"""Saying what a table's labels mean in a checkpoint's terms."""

import streamlit as st

from ssa_core import Survey
from ssa_core.tables.labels import columns_for, same_labels, shifted
from ssa_core.tables.table import Table
from views.dataset.choices import Job, Mapping, choices, remembered
from widgets.messages import literal

MOST_TO_MATCH = 30


def match_labels(table: Table, jobs: list[Job]) -> None:
    """Give each job a survey that is scored by the table's labels, as the visitor means them."""
    asked: dict[tuple[str, ...], Mapping] = {}  # once for two with the same labels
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


def matched(surveys: dict[str, Survey]) -> set[tuple[str, str]]:
    """The labels of two checkpoints that stand for one label of the table."""
    jobs = choices().jobs
    first, second = (
        (jobs[name].mappings or {}).get(s.target or "", {}) for name, s in surveys.items()
    )
    return {(a, b) for label in first if (a := first[label]) and (b := second.get(label))}


def _mapping(table: Table, labels: list[str], who: str) -> Mapping:
    """The visitor can change each, even one that is spelled as the model's: 1 may mean 2 stars."""
    theirs = list(table.label_counts)
    same, moved = same_labels(theirs, labels), shifted(theirs, labels)
    if several := table.note_on_labels:
        st.info(literal(several))
    if len(theirs) > MOST_TO_MATCH:
        if len(same) < len(theirs) and not several:
            st.info(f"The label column has {len(theirs):,} different values: too many to match.")
        return dict(same)
    place = st.container()
    if moved:
        pairs = ", ".join(f"{old} as {new}" for old, new in list(moved.items())[:5])
        place = place.expander(literal(f"For {who} the labels are matched in order: {pairs}"))
    elif len(same) < len(theirs):
        place.caption(literal(f"To score {who}, say what these labels mean in its terms."))
    elif any(label.lstrip("-")[:1].isdigit() for label in theirs):
        place = place.expander(literal(f"The labels are taken to mean what they do in {who}"))
    else:
        return dict(same)
    row = place.container(horizontal=True)
    return {
        label: row.selectbox(
            literal(f"{label} means"),
            labels,
            None,
            placeholder="not scored",
            width=170,
            **remembered(
                str(hash((table.label_column, label, *labels))), (moved or same).get(label)
            ),
        )
        for label in theirs
    }
