"""Telling when two spellings are one label, and matching a table's labels to a model's."""

import re
from collections import Counter
from collections.abc import Sequence

from ssa_core.text.normalise import normalise

_WHOLE_NUMBER = re.compile(r"\+?(-?\d+)(?:[.,]00?|\.0+)?")


def label_key(label: str) -> str:
    """What two spellings of one label share: `Positive` and `positive `, or `1` and `1.0`."""
    key = " ".join(filter(None, map(normalise, label.split())))
    key = re.sub(r"(?<=\w)[.。]$", "", key)
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(key)) else key


def unified(labels: list[str]) -> list[str]:
    """Each label under its commonest spelling. A blank one becomes empty."""
    keys = {label: label_key(label) for label, _ in Counter(labels).most_common()}
    commonest = {key: label for label, key in reversed(keys.items())}
    return [commonest[keys[label]] if keys[label] else "" for label in labels]


def same_labels(theirs: Sequence[str], ours: Sequence[str]) -> dict[str, str]:
    """Those of a table's labels that are a model's, perhaps spelled another way."""
    by_key = {label_key(label): label for label in ours}
    return {label: by_key[label_key(label)] for label in theirs if label_key(label) in by_key}


def columns_for(targets: Sequence[str], columns: Sequence[str]) -> dict[str, str]:
    """By a model's target, the column of its name. A lone column of no such name is the first's."""
    named = same_labels(targets, columns)
    return named if named or len(columns) != 1 else {targets[0]: columns[0]}
