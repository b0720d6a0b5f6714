"""Telling whether the two predictions of a comparison can agree or disagree."""

from ssa_core.attention import Attention
from ssa_core.tables.columns import is_label_name
from ssa_core.tables.labels import label_key


def answer_same_question(first: Attention, second: Attention) -> bool:
    """Go by the targets' names, or by the labels where a name such as `label` says little."""
    if not (first.prediction and second.prediction):
        return False
    ours, theirs = (
        set(map(label_key, p.probabilities)) for p in (first.prediction, second.prediction)
    )
    names = [side.target or side.sole_target for side in (first, second)]
    if label_key(names[0]) == label_key(names[1]) or not (first.target or second.target):
        return not ours.isdisjoint(theirs)
    return ours == theirs and all(map(is_label_name, names))


def lacks_target(side: Attention, other: Attention) -> bool:
    """Tell whether `side` predicts, but has no answer for the target that `other` shows."""
    if not (side.prediction and other.target) or answer_same_question(side, other):
        return False
    return label_key(other.target) not in map(label_key, [*side.answers, side.sole_target])
