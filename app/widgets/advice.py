"""The line above Explore's picture that says when not to trust it, with a button to act on that.

It travels with the picture, so that it follows each key. web/advice.js draws it.
"""

from dataclasses import dataclass

from ssa_core import Analysis
from ssa_core.common.examples import is_failure_example


@dataclass(frozen=True)
class Advice:
    sentence: str
    button: str
    checkpoint: str | None = None  # that the button switches to. Without one, it opens What if.


def advice_on(result: Analysis) -> Advice | None:
    if better := result.attention.suggested_checkpoint:
        return Advice(result.notes[0], f"Switch to {better}", better)
    if is_failure_example(result.name, result.text):
        sentence = f"This is a happy sentence, but the model calls it {result.label}."
        return Advice(sentence, "See why in What if ↓")
    return None
