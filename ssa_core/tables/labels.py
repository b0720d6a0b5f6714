"""Telling when two spellings are one label, and matching a table's labels to a model's."""

import re
from collections import Counter
from collections.abc import Sequence

from ssa_core.common.errors import quoted
from ssa_core.text.normalise import normalise

_WHOLE_NUMBER = re.compile(r"\+?(-?\d+)(?:[.,]00?|\.0+)?")
_LABEL_SEPARATOR = re.compile(r"\s*[,;|、，]\s*")


def label_key(label: str) -> str:
    """Normalise a label, so that `Positive` matches `positive `, and `1` matches `1.0`."""
    key = " ".join(filter(None, map(normalise, label.split())))
    key = re.sub(r"(?<=\w)[.。]$", "", key)
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(key)) else key


def unify_spellings(labels: list[str]) -> list[str]:
    """Replace each label by its commonest spelling. A blank label becomes empty."""
    keys = {label: label_key(label) for label, _ in Counter(labels).most_common()}
    commonest = {key: label for label, key in reversed(keys.items())}
    return [commonest[keys[label]] if keys[label] else "" for label in labels]


def match_spellings(table_labels: Sequence[str], model_labels: Sequence[str]) -> dict[str, str]:
    """Map each table label to the model label that it equals, ignoring differences of spelling."""
    by_key = {label_key(label): label for label in model_labels}
    return {label: by_key[label_key(label)] for label in table_labels if label_key(label) in by_key}


def match_shifted_scale(table_labels: Sequence[str], model_labels: Sequence[str]) -> dict[str, str]:
    """Match labels that number one scale from different starts, such as 0 to 4 and 1 to 5."""
    first, second = _ordinal_scale(table_labels), _ordinal_scale(model_labels)
    all_match = len(match_spellings(table_labels, model_labels)) == len(table_labels)
    if all_match or len(first) != len(second):
        return {}
    return dict(zip(first, second, strict=True))


def _ordinal_scale(labels: Sequence[str]) -> list[str]:
    """Sort labels that are three or more consecutive integers. Two have no clear order."""
    if len(labels) < 3 or not all(re.fullmatch(r"-?\d{1,9}", label_key(each)) for each in labels):
        return []
    numbers = {int(label_key(label)): label for label in labels}
    has_gap = max(numbers) - min(numbers) >= len(labels)
    return [] if has_gap else [numbers[n] for n in sorted(numbers)]


def match_columns(targets: Sequence[str], columns: Sequence[str]) -> dict[str, str]:
    """Match targets to columns by name. A lone column with another name goes to the first."""
    named = match_spellings(targets, columns)
    return named if named or len(columns) != 1 else dict.fromkeys(targets[:1], columns[0])


def multi_label_warning(column: str, labels: Sequence[str]) -> str:
    """Return a warning if the distinct `labels` look like lists of labels, or an empty string."""
    sample = labels[:: len(labels) // 2_000 + 1]
    for separator in (_LABEL_SEPARATOR, re.compile(" +")):
        lists = [separator.split(label.strip("[](){}")) for label in sample if len(label) < 300]
        parts = Counter(part.strip("'\" ") for each in lists for part in set(each))
        several = [label for label in sample if separator.search(label)]
        alone = {each[0].strip("'\" ") for each in lists if len(each) == 1}
        recur = 1 < len(parts) <= min(len(lists) + 1, parts.total() / 2)
        # "very good" and "very bad" share a word, but "very" is no label by itself.
        if several and recur and (separator is _LABEL_SEPARATOR or len(alone) > 0.8 * len(parts)):
            return (
                f"The column {quoted(column)} has several labels in a cell, such as "
                f"{quoted(several[0])}, and a target takes one for each text. Make a yes-or-no "
                "column for each label, and choose those as the label columns."
            )
    return ""
