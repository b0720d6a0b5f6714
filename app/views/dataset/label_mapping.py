"""Saying what a table's labels mean in a model's terms."""

import streamlit as st

from ssa_core import Survey
from ssa_core.tables.labels import match_columns, match_shifted_scale, match_spellings
from ssa_core.tables.table import Table
from views.dataset.table_state import LabelMapping, SurveyJob, persistent_widget, table_state
from widgets.messages import literal

MAX_LABELS_TO_MATCH = 30


def match_labels(table: Table, jobs: list[SurveyJob]) -> None:
    """Give each job a survey that is scored by the table's labels, as the visitor means them."""
    by_labels: dict[tuple[str, ...], LabelMapping] = {}  # once for two with the same labels
    for job in jobs:
        model, mappings, gold = job.run.model, {}, {}
        columns = match_columns(list(model.targets), list(table.targets))
        if table.label_column and model.targets and not columns:
            columns = {next(iter(model.targets)): table.label_column}
        for target, column in columns.items():
            labels = model.targets[target]
            if (key := (column, *labels)) not in by_labels:
                who = f"{target} of {model.name}" if len(model.targets) > 1 else model.name
                by_labels[key] = _mapping(table.only(column), labels, who)
            mappings[target] = by_labels[key]
        if job.mappings != mappings:
            for target, mapping in mappings.items():
                gold[target] = [mapping.get(label) for label in table.targets[columns[target]]]
            job.survey, job.mappings = Survey(job.run, gold), mappings


def matched_labels(surveys: dict[str, Survey]) -> set[tuple[str, str]]:
    """The labels of two models that stand for one label of the table."""
    jobs = table_state().jobs
    first, second = (
        (jobs[name].mappings or {}).get(s.target or "", {}) for name, s in surveys.items()
    )
    return {(a, b) for label in first if (a := first[label]) and (b := second.get(label))}


def _mapping(table: Table, labels: list[str], who: str) -> LabelMapping:
    """The visitor can change each, even one that is spelled as the model's: 1 may mean 2 stars."""
    given = list(table.label_counts)
    same, in_order = match_spellings(given, labels), match_shifted_scale(given, labels)
    if several := table.multi_label_note:
        st.info(literal(several))
    if len(given) > MAX_LABELS_TO_MATCH:
        if len(same) < len(given) and not several:
            st.info(f"The label column has {len(given):,} different values: too many to match.")
        return dict(same)
    place = st.container()
    if in_order:
        pairs = ", ".join(f"{old} as {new}" for old, new in list(in_order.items())[:5])
        place = place.expander(literal(f"For {who} the labels are matched in order: {pairs}"))
    elif len(same) < len(given):
        place.caption(literal(f"To score {who}, say what these labels mean in its terms."))
    elif any(label.lstrip("-")[:1].isdigit() for label in given):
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
            **persistent_widget(
                str(hash((table.label_column, label, *labels))), (in_order or same).get(label)
            ),
        )
        for label in given
    }
