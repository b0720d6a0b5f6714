"""Saying what a table's labels mean in a model's terms."""

from collections.abc import Mapping

import streamlit as st

from ssa_core import Model, Survey
from ssa_core.corpus.shared_targets import names_agree
from ssa_core.tables.columns import is_label_name
from ssa_core.tables.labels import label_key, match_shifted_scale, match_spellings
from ssa_core.tables.table import Table
from views.dataset.label_columns import Columns, label_columns
from views.dataset.table_state import (
    LabelMapping,
    Scoring,
    SurveyJob,
    persistent_widget,
    table_state,
)
from widgets.messages import literal

MAX_LABELS_TO_MATCH = 30


def match_labels(table: Table, jobs: dict[str, SurveyJob]) -> None:
    """Give each job a survey that is scored by the table's labels, as the visitor means them."""
    models = {name: job.run.model for name, job in jobs.items()}
    columns = label_columns(table, models)
    by_labels: dict[tuple[object, ...], LabelMapping] = {}  # once for two with the same labels
    for name, job in jobs.items():
        targets, scorings = models[name].targets, {}
        for target, column in columns[name].items():
            labels, ask = targets[target], _is_for_another_question(name, models, columns)
            if (key := (column, ask, *labels)) not in by_labels:
                who = f"{target} of {name}" if len(targets) > 1 else name
                by_labels[key] = _mapping(table.only(column), labels, who, ask)
            scorings[target] = Scoring(column, by_labels[key])
        if job.scorings != scorings:
            gold = {
                target: [mapping.get(label) for label in table.targets[column]]
                for target, (column, mapping) in scorings.items()
            }
            job.survey, job.scorings = Survey(job.run, gold, next(iter(targets), None)), scorings


def scoring_of(name: str, target: str | None) -> Scoring | None:
    return None if target is None else (table_state().jobs[name].scorings or {}).get(target)


def matched_labels(targets: Mapping[str, str | None]) -> set[tuple[str, str]]:
    """The labels of two models' targets that stand for one label of one column."""
    first, second = (scoring_of(name, target) for name, target in targets.items())
    if not first or not second or first.column != second.column:
        return set()
    return {(a, b) for label, a in first.mapping.items() if a and (b := second.mapping.get(label))}


def _is_for_another_question(
    name: str, models: dict[str, Model], columns: dict[str, Columns]
) -> bool:
    """Tell whether the column of a model's only target also scores an unlike one of the other's."""
    if len(models[name].targets) > 1:
        return False
    ((target, column),) = columns[name].items()
    if label_key(target) == label_key(column) or (is_label_name(target) and is_label_name(column)):
        return False
    return any(
        shared == column and not names_agree(models[name], target, models[other], theirs)
        for other in models
        for theirs, shared in columns[other].items()
    )


def _mapping(table: Table, labels: list[str], who: str, ask: bool) -> LabelMapping:
    """The visitor can change each, even one that is spelled as the model's: 1 may mean 2 stars.

    With `ask`, none is matched until the visitor says so.
    """
    given = list(table.label_counts)
    same = {} if ask else match_spellings(given, labels)
    in_order = {} if ask else match_shifted_scale(given, labels)
    if several := table.multi_label_note:
        st.info(literal(several))
    if len(given) > MAX_LABELS_TO_MATCH:
        if len(same) < len(given) and not several:
            st.info(f"The label column has {len(given):,} different values: too many to match.")
        return dict(same)
    place, column = st.container(), f"the column {table.label_column}"
    if in_order:
        pairs = ", ".join(f"{old} as {new}" for old, new in list(in_order.items())[:5])
        place = place.expander(literal(f"For {who} the labels are matched in order: {pairs}"))
    elif len(same) < len(given):
        place.caption(
            literal(f"To score {who} by {column}, say what these labels mean in its terms.")
        )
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
                str(hash((table.label_column, ask, label, *labels))), (in_order or same).get(label)
            ),
        )
        for label in given
    }
