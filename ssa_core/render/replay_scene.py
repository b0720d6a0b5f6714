"""The scene of a replay: one text analysed by many models, arranged along sliders."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ssa_core.attention import Attention, overlap
from ssa_core.common.formatting import printable, truncate
from ssa_core.render.replay_captions import caption_on_dev, caption_on_text
from ssa_core.render.scene import Pane, ScaleTops, build_panes
from ssa_core.store.card import DevMetrics


@dataclass(frozen=True)
class SliderAxis:
    name: str  # the URL parameter
    title: str
    values: list[str]  # the URL parameter's value at each position
    labels: list[str]


class Snapshot(NamedTuple):
    """One model's attention on the text, and the model's dev metrics if they are known."""

    attention: Attention
    dev: DevMetrics | None = None
    trained: bool = True


@dataclass(frozen=True)
class ReplayFrame:
    pane: dict[str, Any]  # only the fields that differ from the first frame's pane
    sentence: str
    metrics: dict[str, float]  # each from 0 to 1, for the charts above the sliders


@dataclass(frozen=True)
class ReplayScene:
    sliders: list[SliderAxis]
    cells: list[int]  # the frame at each combination of slider positions, in row-major order
    start: list[int]  # the initial position of each slider
    frames: list[ReplayFrame]
    measured_on: str  # the title of the frames' metrics
    label: str  # the class that the metric `probability` refers to, or ""
    source: str  # a note on where the frames and their metrics come from


@dataclass(frozen=True)
class FrameRequest:
    """Asks for one frame of a replay alone, on the colour scales that are on screen."""

    index: int  # among the scene's frames
    min_tops: ScaleTops


@dataclass(frozen=True)
class SingleFrame:
    """One frame's pane for a new text. The browser shows it until it has all the frames."""

    index: int
    pane: Pane


def build_single_frame(attention: Attention, request: FrameRequest) -> SingleFrame:
    """The other frames would set the scale too, so the request has to say how far it reaches."""
    (pane,) = build_panes([attention], [list(range(len(attention.tokens)))], request.min_tops)
    return SingleFrame(request.index, pane)


def build_replay_scene(
    sliders: list[SliderAxis],
    cells: list[int],
    start: list[int],
    snapshots: Sequence[Snapshot],
    source: str,
) -> ReplayScene:
    """Build frames on one colour scale. Without dev metrics, those of the text are shown."""
    sides = [snapshot.attention for snapshot in snapshots]
    groups = {n: list(range(n)) for n in {len(side.tokens) for side in sides}}
    side_groups = [groups[len(side.tokens)] for side in sides]
    panes = [vars(pane) for pane in build_panes(sides, side_groups)]
    best = max((snapshot.dev.accuracy for snapshot in snapshots if snapshot.dev), default=None)
    label = _common_label(sides) if best is None else None
    frames = []
    for pane, (attention, dev, trained) in zip(panes, snapshots, strict=True):
        is_first = pane is panes[0]
        changed = {key: part for key, part in pane.items() if is_first or part is not panes[0][key]}
        if dev and best is not None:
            sentence = caption_on_dev(dev, len(attention.A), trained, best)
            metrics = {"accuracy": dev.accuracy, "overlap": dev.overlap, "edge": dev.edge}
        else:
            sentence, metrics = caption_on_text(attention), {"overlap": overlap(attention.A)}
        if label is not None and attention.prediction:
            metrics["probability"] = attention.prediction.probabilities[label]
        frames.append(ReplayFrame(changed, sentence, metrics))
    measured_on = "On this text" if best is None else "On dev"
    shown_label = truncate(label or "", 24)
    return ReplayScene(sliders, cells, start, frames, measured_on, shown_label, printable(source))


def _common_label(sides: Sequence[Attention]) -> str | None:
    """Return the last model's predicted label, if every model has that label."""
    label = sides[-1].prediction.label if sides[-1].prediction else None
    shared = all(side.prediction and label in side.prediction.probabilities for side in sides)
    return label if shared else None


def penalty_slider(penalties: Sequence[float]) -> SliderAxis:
    values = [f"{penalty:g}" for penalty in penalties]
    return SliderAxis("penalty", "Penalty λ", values, values)


def epoch_slider(epochs: Sequence[float]) -> SliderAxis:
    """Make a slider that runs from the untrained network to the last epoch."""
    trained = [f"{epoch:g}" for epoch in epochs[1:]]
    labels = ["untrained", *trained[:-1], f"{trained[-1]}: done"]
    return SliderAxis("epoch", "Epochs of training", ["0", *trained], labels)


def model_slider(names: Sequence[str]) -> SliderAxis:
    """Make a slider over models in the order given. If two share a name, all are numbered."""
    numbers = [str(number) for number in range(1, len(names) + 1)]
    labels = [printable(name) for name in names]
    if len(set(labels)) < len(labels):
        labels = [f"{number}: {label}" for number, label in zip(numbers, labels, strict=True)]
    return SliderAxis("frame", "Model", numbers, labels)
