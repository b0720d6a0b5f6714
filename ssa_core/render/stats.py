"""The figures above a picture: the prediction or each of several, the overlap and P."""

from collections.abc import Sequence
from dataclasses import dataclass

from ssa_core.attention import (
    Attention,
    Prediction,
    focus,
    least_penalty,
    overlap,
    shared,
    sums_to_one,
)
from ssa_core.common import phrases
from ssa_core.common.formatting import count, format_prediction, percent, printable, truncate

NO_NEUTRAL = "knows only negative and positive, and cannot answer neutral."


@dataclass(frozen=True)
class Stat:
    name: str
    value: str
    detail: str
    meaning: str
    parts: list[float]  # of a bar whose whole is 1


@dataclass(frozen=True)
class Answer:
    """One of several."""

    target: str
    name: str  # the target, shortened
    label: str
    likelihood: str
    probability: float
    chosen: bool


def answers_of(side: Attention) -> list[Answer]:
    return [
        Answer(
            name,
            truncate(name),
            truncate(label, 24),
            percent(p[label]),
            p[label],
            name == side.target,
        )
        for name, (label, p) in side.answers.items()
    ]


def stats_of(side: Attention) -> list[Stat]:
    A, cosine, row = side.A, overlap(side.A), side.row
    own, common = round(focus(A), 2), round(shared(A), 2)  # so that the sum adds up
    of_penalty, (r, n) = phrases.OF_PENALTY.format(row=row), A.shape
    if n < r and sums_to_one(A).all():
        least = f"{least_penalty(r, n):.2f}"
        of_penalty = phrases.FLOOR.format(r=r, row=row, tokens=count(n, "token"), least=least)
    stats = [
        Stat(
            "Overlap",
            f"{cosine:.2f}",
            "" if len(A) > 1 else f"only one {side.row}",
            phrases.OF_OVERLAP.format(row=row),
            [cosine],
        ),
        Stat(
            "Penalty P",
            f"{own + common:.2f}",
            phrases.PARTS.format(focus=f"{own:.2f}", shared=f"{common:.2f}"),
            of_penalty,
            [part / (own + common or 1) for part in (own, common)],
        ),
    ]
    return [_answer(side.prediction, side.target), *stats] if side.prediction else stats


def _answer(prediction: Prediction, target: str) -> Stat:
    ranked = sorted(prediction.probabilities.items(), key=lambda item: -item[1])
    best, *others = [format_prediction(label, prediction.probabilities) for label, _ in ranked]
    meaning = "The model's answer, and how sure it is."
    if _lacks_neutral(prediction):
        meaning = f"It {NO_NEUTRAL}"
    if target:
        best = f"{truncate(target)}: {best}"
    return Stat("Prediction", best, " · ".join(others), meaning, [ranked[0][1]])


def remarks_on(sides: Sequence[Attention]) -> list[str]:
    """The small print under two sides. One side has it beside its figures."""
    remarks, names = [], [printable(side.name) for side in sides if _lacks_neutral(side.prediction)]
    if names:
        remarks.append(f"{'Each' if names[1:] else names[0]} {NO_NEUTRAL}")
    first, second = (side.extra_losses for side in sides)
    if first and first == second:
        remarks.append(f"Beyond the paper, both were trained with {' and '.join(first)}.")
    else:
        remarks += [
            f"Beyond the paper, {printable(side.name)} was trained with {' and '.join(added)}."
            for side in sides
            if (added := side.extra_losses)
        ]
    return remarks


def _lacks_neutral(prediction: Prediction | None) -> bool:
    labels = prediction.probabilities if prediction else {}
    return {label.casefold() for label in labels} == {"negative", "positive"}
