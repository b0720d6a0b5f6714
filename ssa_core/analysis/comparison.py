"""Two attentions side by side."""

from dataclasses import dataclass
from functools import cached_property
from typing import Generic, Protocol, TypeVar

from ssa_core.analysis.exports import Exportable
from ssa_core.analysis.records import Panel, Side
from ssa_core.attention import Attention, Prediction, overlap
from ssa_core.render.alignment import align
from ssa_core.render.cards import SETTING_NAMES
from ssa_core.text.normalise import normalise
from ssa_core.wording import count, percent

SAME_OVERLAP = 0.05  # a smaller difference is called none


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
        same_text = self.left.text == self.right.text
        if same_text and set(self.differences) == {SETTING_NAMES["penalty"]}:
            (penalties,) = self.differences.values()
            if "0" in penalties:
                on, off = (left, right) if penalties[1] == "0" else (right, left)
                return _sentence(on, off, "With the penalty", "without it")
        names = ("the first", "the second") if left.name == right.name else (left.name, right.name)
        sentence = _sentence(left, right, f"In {names[0]}", f"in {names[1]}")
        related = same_text or align(left, right).related
        return sentence if related else f"These are different texts. {sentence}"

    @property
    def contents(self) -> Panel:
        return Panel([self.left, self.right], self.verdict)

    def __repr__(self) -> str:
        return f"<Comparison: {self.verdict}>"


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
    if len(first.A) == len(second.A) == 1:
        return f"as {there}, there is one {first.row}, so nothing can overlap"
    if len(first.A) == 1:
        others = f"the {second.row}s overlap by {theirs:.2f} and peak on {count(b, 'word')}"
        return f"one {first.row} has nothing to overlap with, while {there} {others}"
    if len(second.A) == 1:
        own = f"the {first.row}s overlap by {ours:.2f} and peak on {peaks}"
        return f"{own}, while {there} there is one {second.row}"
    gap = ours - theirs
    how = "about as much as" if abs(gap) < SAME_OVERLAP else "more than" if gap > 0 else "less than"
    others = there if first.row == second.row else f"the {second.row}s {there}"
    return (
        f"the {first.row}s overlap {how} {others} ({ours:.2f} against {theirs:.2f}) and "
        f"peak on {peaks} {'in both' if a == b else f'against {b}'}"
    )


def peak_words(side: Attention) -> int:
    """A word that stands in several places counts once."""
    return len({normalise(side.tokens[peak]) for peak in side.A.argmax(axis=1)})


def _predictions(first: Prediction, second: Prediction) -> str:
    a, b = (percent(side.probabilities[side.label]) for side in (first, second))
    if first.label == second.label:
        return f"both predict {first.label} ({a} and {b})"
    return f"it predicts {first.label} ({a}) against {second.label} ({b})"
