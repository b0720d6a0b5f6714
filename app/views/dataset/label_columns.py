"""Deciding which of a table's label columns scores each target of the models."""

import streamlit as st

from ssa_core import Model
from ssa_core.corpus.shared_targets import UNNAMED, shared_targets
from ssa_core.tables.columns import is_label_name
from ssa_core.tables.labels import match_shifted_scale, match_spellings
from ssa_core.tables.table import Table
from views.dataset.table_state import persistent_widget
from widgets.messages import literal

Columns = dict[str, str]  # by target


def label_columns(table: Table, models: dict[str, Model]) -> dict[str, Columns]:
    """The columns of each model, by its name."""
    several: dict[str, Columns] = {}
    asked: dict[tuple[str, ...], Columns] = {}  # once for two with the same targets
    for name, model in models.items():
        if len(targets := tuple(model.targets)) > 1:
            if targets not in asked:
                asked[targets] = _ask_for_columns(table, model)
            several[name] = asked[targets]
    columns = dict(several)
    for name in models.keys() - several.keys():
        columns[name] = _for_one_target(table, models[name])
        for other, theirs in several.items():  # one question has one column
            if shared := shared_targets(models[name], models[other]):
                columns[name] = {a: theirs[b] for a, b in shared.items() if b in theirs}
    return columns


def _for_one_target(table: Table, model: Model) -> Columns:
    if table.label_column is None:
        return {}
    named = match_spellings([t for t in model.targets if t != UNNAMED], list(table.targets))
    return named or dict.fromkeys(model.targets, table.label_column)


def _ask_for_columns(table: Table, model: Model) -> Columns:
    """A column scores the target of its name. For any other, the visitor says which."""
    columns = match_spellings(list(model.targets), list(table.targets))
    if not (unnamed := [name for name in table.targets if name not in columns.values()]):
        return columns
    row = st.container(horizontal=True)
    for column in unnamed:
        free = {target: labels for target, labels in model.targets.items() if target not in columns}
        given = list(table.only(column).label_counts)
        likely = [
            t for t, labels in free.items() if is_label_name(t) and _all_labels_match(given, labels)
        ]
        key = str(hash((column, *model.targets, *free)))
        target = row.selectbox(
            literal(f"Which answer of {model.name} is in the column {column}?"),
            list(free),
            None,
            placeholder="none: not scored",
            width=380,
            **persistent_widget(key, likely[0] if len(likely) == 1 else None),
        )
        if target is not None:
            columns[target] = column
    return columns


def _all_labels_match(given: list[str], labels: list[str]) -> bool:
    return len(match_shifted_scale(given, labels) or match_spellings(given, labels)) == len(given)
