"""A reel: one text as many networks read it, laid out along sliders."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ssa_core.attention import Attention
from ssa_core.render.scene import panes_of
from ssa_core.render.story import sentence_on
from ssa_core.store.card import Standing
from ssa_core.wording import printable


@dataclass(frozen=True)
class Axis:
    """A slider."""

    name: str  # in an address
    title: str
    values: list[str]  # in an address
    labels: list[str]


class Shot(NamedTuple):
    """A network's reading of the text, and how that network does on dev."""

    attention: Attention
    standing: Standing
    trained: bool = True


@dataclass(frozen=True)
class Frame:
    pane: dict[str, Any]  # the fields in which it differs from the first frame's
    sentence: str
    accuracy: float
    overlap: float
    edge: float


@dataclass(frozen=True)
class Reel:
    axes: list[Axis]
    cells: list[int]  # the frame at each place, with the last axis changing fastest
    start: list[int]  # the place that is shown first
    frames: list[Frame]
    source: str  # where the frames and their figures come from


def reel_of(
    axes: list[Axis], cells: list[int], start: list[int], shots: Sequence[Shot], source: str
) -> Reel:
    """All the frames are on one scale of colour."""
    sides = [shot.attention for shot in shots]
    groups = {n: list(range(n)) for n in {len(side.tokens) for side in sides}}
    panes = [vars(pane) for pane in panes_of(sides, [groups[len(side.tokens)] for side in sides])]
    best = max(shot.standing.accuracy for shot in shots)
    frames = []
    for pane, (attention, standing, trained) in zip(panes, shots, strict=True):
        own = {
            key: part for key, part in pane.items() if pane is panes[0] or part is not panes[0][key]
        }
        sentence = sentence_on(standing, len(attention.A), trained, best)
        frames.append(Frame(own, sentence, standing.accuracy, standing.overlap, standing.edge))
    return Reel(axes, cells, start, frames, printable(source))


def penalty_axis(penalties: Sequence[float]) -> Axis:
    values = [f"{penalty:g}" for penalty in penalties]
    return Axis("penalty", "Penalty λ", values, values)


def epoch_axis(epochs: Sequence[float]) -> Axis:
    """From the untrained network to the last epoch."""
    between = [f"{epoch:g}" for epoch in epochs[1:]]
    labels = ["untrained", *between[:-1], f"{between[-1]}: done"]
    return Axis("epoch", "Epochs of training", ["0", *between], labels)
