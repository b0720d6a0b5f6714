"""Telling which targets of two models are answers to the same question.

This pairs targets for tables that match predictions label by label. The rule for a comparison's
sentence, in `render/same_question.py`, is looser: there, one label in common can be enough.
"""

from ssa_core.models.model import Model
from ssa_core.tables.columns import is_label_name
from ssa_core.tables.labels import label_key, match_spellings

UNNAMED = "label"  # the target of a model that was given no name for it


def shared_targets(first: Model, second: Model) -> dict[str, str]:
    """Map each target of one model to the other's target for that question, where it has one.

    Targets are paired by name, in any spelling. The rest are paired by their labels, where the
    names allow it and there is only one way to do so.
    """
    ours, theirs = first.targets, second.targets
    named = [name for name in ours if label_key(name) != UNNAMED]
    pairs = match_spellings(named, list(theirs)) | {name: name for name in named if name in theirs}
    alike = [
        (a, b)
        for a in ours
        for b in theirs
        if a not in pairs and b not in pairs.values()
        if names_agree(first, a, second, b) and same_labels(ours[a], theirs[b])
    ]
    return pairs | {a: b for a, b in alike if sum(a == c or b == d for c, d in alike) == 1}


def names_agree(first: Model, ours: str, second: Model, theirs: str) -> bool:
    """Tell whether two targets could be one question, going by their names alone.

    A name such as `label` or `rating` says little, and so agrees with another of its kind. Between
    two models with one target each, it agrees with any.
    """
    vague = [is_label_name(ours), is_label_name(theirs)]
    one_each = len(first.targets) == len(second.targets) == 1
    return label_key(ours) == label_key(theirs) or (any(vague) if one_each else all(vague))


def same_labels(ours: list[str], theirs: list[str]) -> bool:
    return sorted(map(label_key, ours)) == sorted(map(label_key, theirs))
