"""The statistics above a picture: the prediction or predictions, the overlap and P."""

from collections.abc import Sequence
from dataclasses import dataclass

from ssa_core.attention import (
    NEXT_TOKEN,
    Attention,
    Prediction,
    focus,
    label_in_words,
    max_penalty,
    min_penalty,
    overlap,
    shared,
    sums_to_one,
)
from ssa_core.common import phrases
from ssa_core.common.formatting import (
    count,
    format_prediction,
    percent,
    printable,
    truncate,
    visible_token,
)
from ssa_core.render.same_question import lacks_target

_BEYOND_THE_PAPER = "Unlike in Lin et al. (2017)"  # "the paper" would mislead in a user's own
NO_NEUTRAL = "knows only negative and positive, and cannot answer neutral."


@dataclass(frozen=True)
class Stat:
    name: str
    value: str
    detail: str
    meaning: str
    segments: list[float]  # the widths of its bar's segments, as fractions of the bar


@dataclass(frozen=True)
class Answer:
    """The prediction for one target of a model that has several."""

    target: str
    name: str  # the target, shortened
    label: str
    percent: str
    probability: float
    chosen: bool


def build_answers(side: Attention) -> list[Answer]:
    return [
        Answer(
            target=name,
            name=truncate(name),
            label=truncate(label, 24),
            percent=percent(probabilities[label]),
            probability=probabilities[label],
            chosen=name == side.target,
        )
        for name, (label, probabilities) in side.answers.items()
    ]


def build_stats(side: Attention) -> list[Stat]:
    A, cosine, row = side.A, overlap(side.A), side.row
    focus_term, shared_term, (r, n) = focus(A), shared(A), A.shape
    penalty_meaning = phrases.PENALTY_HELP.format(row=row, most=f"{max_penalty(r):,}")
    if not sums_to_one(A).all():
        penalty_meaning = "It is meant for rows that sum to 1."
    elif n < r:
        least = f"{min_penalty(r, n):.2f}"
        penalty_meaning = phrases.FLOOR.format(r=r, row=row, tokens=count(n, "token"), least=least)
    stats = [
        Stat(
            "Overlap",
            f"{cosine:.2f}",
            "" if len(A) > 1 else f"only one {side.row}",
            phrases.OVERLAP_HELP.format(row=row),
            [cosine],
        ),
        Stat(
            "Penalty P",
            f"{focus_term + shared_term:.2f}",
            phrases.PARTS.format(focus=f"{focus_term:.2f}", shared=f"{shared_term:.2f}"),
            penalty_meaning,
            [
                part / max(max_penalty(r), focus_term + shared_term)
                for part in (focus_term, shared_term)
            ],
        ),
    ]
    if side.prediction and side.sole_target == NEXT_TOKEN:
        return [_next_token_stat(side.prediction), *stats]
    return [_prediction_stat(side.prediction, side.target), *stats] if side.prediction else stats


def _next_token_stat(prediction: Prediction) -> Stat:
    ranked = sorted(prediction.probabilities.items(), key=lambda item: -item[1])
    best, *others = [
        f"{truncate(label_in_words(token, NEXT_TOKEN))}\u00a0{percent(p)}" for token, p in ranked
    ]
    return Stat("Next token", best, " · ".join(others), "", [ranked[0][1]])


def query_label(side: Attention) -> str:
    return side.query_word and truncate(visible_token(side.query_word))


def query_title(side: Attention, template: str = phrases.QUERY_TITLE) -> str:
    """Say whose attention a transformer's rows are. Empty for hops."""
    if side.layer is None:
        return ""
    return template.format(word=query_label(side), layer=side.layer + 1)


def _prediction_stat(prediction: Prediction, target: str) -> Stat:
    ranked = sorted(prediction.probabilities.items(), key=lambda item: -item[1])
    best, *others = [format_prediction(label, prediction.probabilities) for label, _ in ranked]
    meaning = "How sure the model is."
    if _lacks_neutral(prediction):
        meaning = f"It {NO_NEUTRAL}"
    if target:
        best = f"{truncate(target)}: {best}"
    return Stat("Prediction", best, " · ".join(others), meaning, [ranked[0][1]])


def comparison_remarks(sides: Sequence[Attention]) -> list[str]:
    """Write the footnotes of a comparison. A single pane has these beside its statistics."""
    remarks = [
        f"Only {printable(other.name)} has an answer named “{truncate(other.target)}”, so the two "
        "predictions are not compared."
        for side, other in (sides, sides[::-1])
        if lacks_target(side, other)
    ][:1]
    names = [printable(side.name) for side in sides if _lacks_neutral(side.prediction)]
    if names:
        remarks.append(f"{'Each' if len(names) > 1 else names[0]} {NO_NEUTRAL}")
    if queries := dict.fromkeys(f"“{query_label(side)}”" for side in sides if side.query_word):
        remarks.append(f"A head's row is what {' or '.join(queries)} attends to.")
    first, second = (side.extra_losses for side in sides)
    if first and first == second:
        remarks.append(f"{_BEYOND_THE_PAPER}, both were trained with {' and '.join(first)}.")
    else:
        remarks += [
            f"{_BEYOND_THE_PAPER}, {printable(side.name)} was trained with {' and '.join(added)}."
            for side in sides
            if (added := side.extra_losses)
        ]
    return remarks


def _lacks_neutral(prediction: Prediction | None) -> bool:
    labels = prediction.probabilities if prediction else {}
    return {label.casefold() for label in labels} == {"negative", "positive"}
