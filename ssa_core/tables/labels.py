"""Telling when two spellings are one label, and matching a table's labels to a model's."""

import re
from collections import Counter
from collections.abc import Sequence

from ssa_core.common.errors import quoted
from ssa_core.text.normalise import normalise

_WHOLE_NUMBER = re.compile(r"\+?(-?\d+)(?:[.,]00?|\.0+)?")
_BETWEEN_LABELS = re.compile(r"\s*[,;|、，]\s*")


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


def shifted(theirs: Sequence[str], ours: Sequence[str]) -> dict[str, str]:
    """Where both number one scale from another start, as 0 to 4 and 1 to 5: each with its match."""
    first, second = _scale(theirs), _scale(ours)
    if len(first) != len(second) or len(same_labels(theirs, ours)) == len(theirs):
        return {}
    return dict(zip(first, second, strict=True))


def _scale(labels: Sequence[str]) -> list[str]:
    """In order, if they are three or more whole numbers with no gap. Two have no plain order."""
    if len(labels) < 3 or not all(re.fullmatch(r"-?\d{1,9}", label_key(each)) for each in labels):
        return []
    numbers = {int(label_key(label)): label for label in labels}
    has_gap = max(numbers) - min(numbers) >= len(labels)
    return [] if has_gap else [numbers[n] for n in sorted(numbers)]


def columns_for(targets: Sequence[str], columns: Sequence[str]) -> dict[str, str]:
    """By a model's target, the column of its name. A lone column of no such name is the first's."""
    named = same_labels(targets, columns)
    return named if named or len(columns) != 1 else {targets[0]: columns[0]}


def note_on_several(column: str, labels: Sequence[str]) -> str:
    """What to say if the cells are lists drawn from a few labels. `labels` all differ."""
    sample = labels[:: len(labels) // 2_000 + 1]
    for between in (_BETWEEN_LABELS, re.compile(" +")):
        lists = [between.split(label.strip("[](){}")) for label in sample if len(label) < 300]
        parts = Counter(part.strip("'\" ") for each in lists for part in set(each))
        several = [label for label in sample if between.search(label)]
        alone = {each[0].strip("'\" ") for each in lists if len(each) == 1}
        recur = 1 < len(parts) <= min(len(lists) + 1, parts.total() / 2)
        # "very good" and "very bad" share a word, but "very" is no label by itself.
        if several and recur and (between is _BETWEEN_LABELS or len(alone) > 0.8 * len(parts)):
            return (
                f"The column {quoted(column)} has several labels in a cell, such as "
                f"{quoted(several[0])}, and a target takes one for each text. Make a yes-or-no "
                "column for each label, and choose those as the label columns."
            )
    return ""
