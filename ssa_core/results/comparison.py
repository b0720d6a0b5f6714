"""`Comparison`: two results side by side, and the verdict on how they differ."""

from dataclasses import dataclass
from functools import cached_property
from typing import Generic, Protocol, TypeVar

import numpy as np

from ssa_core.attention import Attention, label_in_words, overlap
from ssa_core.common import phrases
from ssa_core.common.arrays import Floats
from ssa_core.common.errors import Unsupported
from ssa_core.common.formatting import count, format_setting, percent
from ssa_core.render.alignment import align
from ssa_core.render.card_text import SETTING_NAMES
from ssa_core.render.same_question import answer_same_question
from ssa_core.results.exports import Exportable
from ssa_core.results.serialisation import Panel
from ssa_core.tables.labels import label_key
from ssa_core.text.normalise import normalise

SAME_OVERLAP = 0.05  # a smaller difference is called none
ON_AND_OFF = ("With the penalty", "without it")


class HasAttention(Protocol):
    """A `View`. That class makes comparisons, so this module cannot import it."""

    @property
    def attention(self) -> Attention: ...
    @property
    def _attention(self) -> Attention:
        """`attention` without the evidence, which a verdict does not need."""


Left = TypeVar("Left", bound=HasAttention, covariant=True)
Right = TypeVar("Right", bound=HasAttention, covariant=True)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Exportable, Generic[Left, Right]):
    """Two results side by side. Get one from `ssa_core.compare`, or from `View.against`.

    On the last line of a notebook's cell, it draws both.

    Attributes:
        left: The first result.
        right: The second result.
    """

    left: Left
    right: Right

    @cached_property
    def differences(self) -> dict[str, tuple[str, str]]:
        """The settings in which two checkpoints differ, each with its left and right value."""
        differences = _differences(self.left._attention, self.right._attention)
        return {
            SETTING_NAMES[key]: (format_setting(left), format_setting(right))
            for key, (left, right) in differences.items()
        }

    @cached_property
    def verdict(self) -> str:
        """One sentence on what differs: the overlap, the peaks and any predictions."""
        left, right = self.left._attention, self.right._attention
        if (penalised := penalised_side(left, right)) is not None:
            on, off = (right, left) if penalised else (left, right)
            return _sentence(on, off, *ON_AND_OFF)
        sentence = _sentence(left, right, *side_phrases(left.name, right.name))
        related = left.text == right.text or align(left, right).related
        return sentence if related else f"These are different texts. {sentence}"

    @cached_property
    def head_similarity(self) -> Floats:
        """For two transformers of one shape, the cosine of each head's two patterns.

        Its shape is (layers, heads), and it is 1 where a head attends alike in both.
        """
        left, right = self.left._attention, self.right._attention
        if left.patterns is None or right.patterns is None:
            raise Unsupported("Only two transformers can be compared head by head.")
        ours, theirs = left.patterns.weights, right.patterns.weights
        if ours.shape[:2] != theirs.shape[:2]:
            shapes = ("{} layers of {} heads".format(*each.shape) for each in (ours, theirs))
            raise Unsupported(
                f"Heads are compared in models of one shape, not {' and '.join(shapes)}."
            )
        if left.shown != right.shown:
            raise Unsupported("The two have different tokens, so their heads cannot be compared.")

        def dot(first: Floats, second: Floats) -> Floats:
            return np.asarray(np.einsum("lhqk,lhqk->lh", first, second))

        lengths = np.sqrt(dot(ours, ours) * dot(theirs, theirs)).clip(min=1e-12)
        return np.asarray(dot(ours, theirs) / lengths).clip(max=1)

    @property
    def _contents(self) -> Panel:
        return Panel([self.left.attention, self.right.attention], self.verdict)

    def __repr__(self) -> str:
        return f"<Comparison: {self.verdict}>"


def penalised_side(left: Attention, right: Attention) -> int | None:
    """Of twins on one text, return the side with the penalty: 0 or 1. Otherwise return None."""
    differences = _differences(left, right)
    if left.text != right.text or set(differences) != {"penalty"}:
        return None
    penalties = differences["penalty"]
    return 1 - penalties.index(0) if 0 in penalties else None


def _differences(left: Attention, right: Attention) -> dict[str, tuple[object, object]]:
    ours, theirs = left.settings, right.settings
    return {
        key: (ours[key], theirs[key]) for key in ours if theirs.get(key, ours[key]) != ours[key]
    }


def side_phrases(left: str, right: str) -> tuple[str, str]:
    """Return the phrases by which a verdict refers to two sides with these names."""
    return ("In the first", "in the second") if left == right else (f"In {left}", f"in {right}")


def _sentence(first: Attention, second: Attention, here: str, there: str) -> str:
    hops = _describe_hops(first, second, there)
    if first.prediction and second.prediction:
        return f"{here}, {hops}; {_describe_predictions(first, second)}."
    return f"{here}, {hops}."


def _describe_hops(first: Attention, second: Attention, there: str) -> str:
    a, b = peak_words(first), peak_words(second)
    ours, theirs = overlap(first.A), overlap(second.A)
    peaks = count(a, "word") if a == 1 else f"{a} different words"
    words = {"row": first.row, "other": second.row, "there": there, "peaks": peaks}
    words |= {"ours": f"{ours:.2f}", "theirs": f"{theirs:.2f}", "words": count(b, "word")}
    if len(first.A) == 1:
        phrase = phrases.ONE_ROW_EACH if len(second.A) == 1 else phrases.ONE_ROW_FIRST
        return phrase.format(**words)
    if len(second.A) == 1:
        return phrases.ONE_ROW_SECOND.format(**words)
    gap = ours - theirs
    how = "about as much as" if abs(gap) < SAME_OVERLAP else "more than" if gap > 0 else "less than"
    if first.row != second.row:
        words["there"] = f"the {second.row}s {there}"
    return phrases.SEVERAL.format(**words, how=how, against="in both" if a == b else f"against {b}")


def peak_words(side: Attention) -> int:
    """How many different words the hops peak on."""
    return len({normalise(side.shown[peak]) for peak in side.A.argmax(axis=1)})


def _describe_predictions(first: Attention, second: Attention) -> str:
    ours, theirs = first.prediction, second.prediction
    assert ours
    assert theirs
    a, b = (percent(side.probabilities[side.label]) for side in (ours, theirs))
    about_a, about_b = (f"for {side.target}, " if side.target else "" for side in (first, second))
    phrase = phrases.AGREE if label_key(ours.label) == label_key(theirs.label) else phrases.DISAGREE
    if answer_same_question(first, second):
        about_a = about_a or about_b
    else:
        phrase = phrases.UNRELATED
    return phrase.format(
        first=label_in_words(ours.label, first.sole_target),
        second=label_in_words(theirs.label, second.sole_target),
        a=a,
        b=b,
        about_a=about_a,
        about_b=about_b,
    )
