"""Two attentions side by side."""

from dataclasses import dataclass
from functools import cached_property
from typing import Generic, Protocol, TypeVar

from ssa_core.attention import Attention, Prediction, overlap
from ssa_core.common import phrases
from ssa_core.common.formatting import count, percent
from ssa_core.render.alignment import align
from ssa_core.render.card_text import SETTING_NAMES
from ssa_core.results.exports import Exportable
from ssa_core.results.serialisation import Panel, Side
from ssa_core.text.normalise import normalise

SAME_OVERLAP = 0.05  # a smaller difference is called none
ON_AND_OFF = ("With the penalty", "without it")


class Compared(Side, Protocol):
    @property
    def outline(self) -> Attention: ...
    @property
    def settings(self) -> dict[str, str]:
        """Of the checkpoint that gave it, by their names on screen; empty if none did."""


Left = TypeVar("Left", bound=Compared, covariant=True)
Right = TypeVar("Right", bound=Compared, covariant=True)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Exportable, Generic[Left, Right]):
    """Two results or views. Get one from `ssa_core.compare`, or from `against`."""

    left: Left
    right: Right

    @cached_property
    def differences(self) -> dict[str, tuple[str, str]]:
        """The settings in which the two checkpoints differ. A view has none."""
        left, right = self.left.settings, self.right.settings
        both = [name for name in left if name in right]
        return {name: (left[name], right[name]) for name in both if left[name] != right[name]}

    @cached_property
    def verdict(self) -> str:
        """One sentence on what differs: the overlap, the peaks and any predictions."""
        left, right = self.left.outline, self.right.outline
        if (penalised := penalised_side(self)) is not None:
            on, off = (right, left) if penalised else (left, right)
            return _sentence(on, off, *ON_AND_OFF)
        sentence = _sentence(left, right, *places_of(left.name, right.name))
        related = self.left.text == self.right.text or align(left, right).related
        return sentence if related else f"These are different texts. {sentence}"

    @property
    def contents(self) -> Panel:
        return Panel([self.left, self.right], self.verdict)

    def __repr__(self) -> str:
        return f"<Comparison: {self.verdict}>"


def penalised_side(pair: Comparison[Compared, Compared]) -> int | None:
    """0 or 1, where the two differ only in that the other has no penalty."""
    if pair.left.text != pair.right.text or set(pair.differences) != {SETTING_NAMES["penalty"]}:
        return None
    (penalties,) = pair.differences.values()
    return 1 - penalties.index("0") if "0" in penalties else None


def places_of(left: str, right: str) -> tuple[str, str]:
    """How a verdict speaks of two sides with those names."""
    return ("In the first", "in the second") if left == right else (f"In {left}", f"in {right}")


def _sentence(first: Attention, second: Attention, here: str, there: str) -> str:
    hops = _hops(first, second, there)
    if first.prediction and second.prediction:
        predictions = _predictions(first.prediction, second.prediction)
        return f"{here}, {hops}; {_about(first, second)}{predictions}."
    return f"{here}, {hops}."


def _about(first: Attention, second: Attention) -> str:
    """Which of several targets the predictions are for."""
    targets = dict.fromkeys(filter(None, [first.target, second.target]))
    return f"for {' and '.join(targets)}, " if targets else ""


def _hops(first: Attention, second: Attention, there: str) -> str:
    a, b = peak_words(first), peak_words(second)
    ours, theirs = overlap(first.A), overlap(second.A)
    peaks = count(a, "word") if a == 1 else f"{a} different words"
    words = {"row": first.row, "other": second.row, "there": there, "peaks": peaks}
    words |= {"ours": f"{ours:.2f}", "theirs": f"{theirs:.2f}", "words": count(b, "word")}
    if len(first.A) == 1:
        return (phrases.ONE_EACH if len(second.A) == 1 else phrases.ONE_HERE).format(**words)
    if len(second.A) == 1:
        return phrases.ONE_THERE.format(**words)
    gap = ours - theirs
    how = "about as much as" if abs(gap) < SAME_OVERLAP else "more than" if gap > 0 else "less than"
    if first.row != second.row:
        words["there"] = f"the {second.row}s {there}"
    return phrases.SEVERAL.format(**words, how=how, against="in both" if a == b else f"against {b}")


def peak_words(side: Attention) -> int:
    """A word that stands in several places counts once."""
    return len({normalise(side.tokens[peak]) for peak in side.A.argmax(axis=1)})


def _predictions(first: Prediction, second: Prediction) -> str:
    a, b = (percent(side.probabilities[side.label]) for side in (first, second))
    phrase = phrases.AGREE if first.label == second.label else phrases.DISAGREE
    return phrase.format(first=first.label, second=second.label, a=a, b=b)
