"""A reel: one text as many networks read it, laid out along sliders."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ssa_core.attention import Attention
from ssa_core.common.formatting import printable
from ssa_core.render.replay_captions import sentence_on
from ssa_core.render.scene import panes_of
from ssa_core.store.card import DevMetrics


@dataclass(frozen=True)
class Slider:
    """A slider."""

    name: str  # in an address
    title: str
    values: list[str]  # in an address
    labels: list[str]


class Snapshot(NamedTuple):
    """A network's reading of the text, and how that network does on dev."""

    attention: Attention
    standing: DevMetrics
    trained: bool = True


@dataclass(frozen=True)
class ReplayFrame:
    pane: dict[str, Any]  # the fields in which it differs from the first frame's
    sentence: str
    accuracy: float
    overlap: float
    edge: float


@dataclass(frozen=True)
class ReplayScene:
    axes: list[Slider]
    cells: list[int]  # the frame at each place, with the last axis changing fastest
    start: list[int]  # the place that is shown first
    frames: list[ReplayFrame]
    source: str  # where the frames and their figures come from


def replay_scene_of(
    axes: list[Slider], cells: list[int], start: list[int], shots: Sequence[Snapshot], source: str
) -> ReplayScene:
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
        frames.append(
            ReplayFrame(own, sentence, standing.accuracy, standing.overlap, standing.edge)
        )
    return ReplayScene(axes, cells, start, frames, printable(source))


def penalty_slider(penalties: Sequence[float]) -> Slider:
    values = [f"{penalty:g}" for penalty in penalties]
    return Slider("penalty", "Penalty λ", values, values)


def epoch_slider(epochs: Sequence[float]) -> Slider:
    """From the untrained network to the last epoch."""
    between = [f"{epoch:g}" for epoch in epochs[1:]]
    labels = ["untrained", *between[:-1], f"{between[-1]}: done"]
    return Slider("epoch", "Epochs of training", ["0", *between], labels)
