"""Matching the labels that a user brings to a model's targets and labels."""

from collections.abc import Mapping

import numpy as np

from ssa_core.common.arrays import UNLABELLED, Indices
from ssa_core.common.errors import SSAError, listed, quoted
from ssa_core.models.model import Model, target_of
from ssa_core.tables.labels import label_key, match_columns, match_spellings
from ssa_core.tables.table import Table


def labels_by_target(labels: object, model: Model) -> object:
    """Key labels by target: a Series by its name if that is a target's, else by the first."""
    targets = list(model.targets)
    if len(targets) < 2:
        return labels
    if isinstance(labels, Mapping):
        if len(labels) == 1:
            target_of(model, *labels)
        return labels
    name = getattr(labels, "name", None)
    is_named = isinstance(name, str) and match_spellings([name], targets)
    return {target_of(model, name if is_named else None): labels}


def gold_labels_of(
    table: Table, targets: Mapping[str, list[str]], given: dict[str, str], remedy: str
) -> Indices:
    """Each row's label for each target, as an index. `given` maps those spelled otherwise."""
    if not table.targets:
        raise SSAError(f"No label column was found in {table.name}. Say which column holds them.")
    columns = require_columns(list(targets), list(table.targets))
    gold = np.full((len(table.texts), len(targets)), UNLABELLED, dtype=np.intp)
    for i, (target, labels) in enumerate(targets.items()):
        if target in columns:
            one_column = table.only(columns[target])
            # Each of several targets takes only the part of a mapping that is in its terms.
            known = match_spellings(list(given.values()), labels)
            mapping = {old: new for old, new in given.items() if new in known or len(columns) == 1}
            whose = f"the model's for {quoted(target)}" if len(targets) > 1 else "the model's"
            gold[:, i] = _indices(one_column, labels, mapping, whose, remedy)
    return gold


def require_columns(targets: list[str], given: list[str]) -> dict[str, str]:
    """By target, the column that holds its labels. Refuses a column that has no target."""
    columns = match_columns(targets, given)
    if stray := [name for name in given if name not in columns.values()]:
        raise SSAError(
            f"The model has no target for the labels {quoted(stray[0])}. It answers "
            f"{listed(map(quoted, targets), 'and')}: rename those labels, or leave them out."
        )
    return columns


def _indices(
    table: Table, labels: list[str], given: dict[str, str], whose: str, remedy: str
) -> list[int]:
    in_table = list(table.label_counts)
    spellings = match_spellings(list(given.values()), labels)
    renamed = {label_key(old): spellings.get(new) for old, new in given.items()}
    same = match_spellings(in_table, labels)
    mapping = {label: renamed.get(label_key(label), same.get(label)) for label in in_table}
    if foreign := [quoted(label) for label in in_table if mapping[label] is None]:
        raise SSAError(
            f"Some labels of {table.name} are not {whose}: {listed(foreign, 'and', 8)}. "
            f"The model's are {listed(map(quoted, labels), 'and', 12)}. {remedy}"
        )
    index = {label: labels.index(str(mapping[label])) for label in in_table}
    return [index.get(label, UNLABELLED) for label in table.labels or []]
