"""Two checkpoints on one text."""

from dataclasses import asdict, dataclass
from functools import cached_property

from ssa_core.analysis.exports import Exportable
from ssa_core.analysis.model import Model
from ssa_core.analysis.result import Analysis
from ssa_core.errors import SSAError
from ssa_core.render.wording import SETTING_NAMES, count, percent

SAME_OVERLAP = 0.05  # a smaller difference is called none


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Exportable):
    """Two results for the same text. Get one from `ssa_core.compare`."""

    left: Analysis
    right: Analysis

    @cached_property
    def differences(self) -> dict[str, tuple[str, str]]:
        """The settings in which the two checkpoints differ."""
        left, right = (settings_of(side.model) for side in (self.left, self.right))
        return {name: (left[name], right[name]) for name in left if left[name] != right[name]}

    @property
    def verdict(self) -> str:
        """One sentence on what differs: the overlap, the peaks and the prediction."""
        left, right = self.left, self.right
        if set(self.differences) == {SETTING_NAMES["penalty"]}:
            off, on = sorted((left, right), key=lambda side: side.model.card.settings.penalty)
            if not off.model.card.settings.penalty:
                return _sentence(on, off, "With the penalty", "without it")
        return _sentence(left, right, f"In {left.checkpoint}", f"in {right.checkpoint}")

    def _contents(self) -> tuple[list[Analysis], str]:
        return [self.left, self.right], self.verdict

    def __repr__(self) -> str:
        return f"<Comparison: {self.verdict}>"


def compare(text: str, left: Model, right: Model) -> Comparison:
    """Read one text with two models."""
    if not (isinstance(left, Model) and isinstance(right, Model)):
        raise SSAError("compare takes a text and two models. Open each with ssa_core.load(name).")
    return Comparison(left.analyze(text), right.analyze(text))


def settings_of(model: Model) -> dict[str, str]:
    """A checkpoint's settings by their names on screen."""
    card = model.card
    values = asdict(card.settings) | asdict(card.config)
    values |= {"task": card.task, "data": card.data, "labels": ", ".join(card.labels)}
    values |= {"language": card.language, "words": f"{len(model.vocabulary.words):,}"}
    return {
        name: f"{values[key]:g}" if isinstance(values[key], float) else str(values[key])
        for key, name in SETTING_NAMES.items()
    }


def _sentence(first: Analysis, second: Analysis, here: str, there: str) -> str:
    return f"{here}, {_hops(first, second, there)}; {_predictions(first, second)}."


def _hops(first: Analysis, second: Analysis, there: str) -> str:
    a, b = (len(set(side.A.argmax(axis=1).tolist())) for side in (first, second))
    peaks = count(a, "word") if a == 1 else f"{a} different words"
    if len(first.A) == len(second.A) == 1:
        return f"as {there}, there is one hop, so nothing can overlap"
    if len(first.A) == 1:
        others = f"the hops overlap by {second.overlap:.2f} and peak on {count(b, 'word')}"
        return f"one hop has nothing to overlap with, while {there} {others}"
    if len(second.A) == 1:
        own = f"the hops overlap by {first.overlap:.2f} and peak on {peaks}"
        return f"{own}, while {there} there is one hop"
    gap = first.overlap - second.overlap
    how = "about as much as" if abs(gap) < SAME_OVERLAP else "more than" if gap > 0 else "less than"
    return (
        f"the hops overlap {how} {there} ({first.overlap:.2f} against {second.overlap:.2f}) and "
        f"peak on {peaks} {'in both' if a == b else f'against {b}'}"
    )


def _predictions(first: Analysis, second: Analysis) -> str:
    a, b = (percent(side.probabilities[side.label]) for side in (first, second))
    if first.label == second.label:
        return f"both predict {first.label} ({a} and {b})"
    return f"it predicts {first.label} ({a}) against {second.label} ({b})"
