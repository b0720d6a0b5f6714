"""The whole network as a figure. `web/flow.js` draws the same picture in the browser."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ssa_core.common import phrases
from ssa_core.render.flow import Flow
from ssa_core.render.hop_colours import hop_hues
from ssa_core.render.scene import Pane
from ssa_core.render.shading import PALETTES, Shading, blend, shade_colour, to_hex
from ssa_core.render.static.drawing import (
    CAPTION_SIZE,
    EMPTY_CELL,
    INK_RGB,
    MIN_FONT_SIZE,
    MUTED,
    Drawing,
)
from ssa_core.render.static.typeset import text_width, truncate_to_width

WORD_SIZE = 11
MIN_RIBBON_WEIGHT = 0.01  # of the largest
Span = tuple[float, float]  # where a stage starts and ends, in the direction of the flow


@dataclass(frozen=True)
class _Geometry:
    """The flow runs down the figure if the words fit in one line, and else from left to right."""

    is_down: bool
    origin: tuple[float, float]
    breadth: float  # across the flow
    stages: dict[str, Span]
    words: list[float]  # the middle of each, across the flow
    pitch: float  # the least room that a word has

    def point(self, along: float, across: float) -> tuple[float, float]:
        x, y = (across, along) if self.is_down else (along, across)
        return self.origin[0] + x, self.origin[1] + y

    def box(self, stage: str, middle: float, size: float) -> tuple[float, float, float, float]:
        start, end = self.stages[stage]
        sides = (size, end - start) if self.is_down else (end - start, size)
        return *self.point(start, middle - size / 2), *sides

    def spread(self, count: int) -> list[float]:
        return [self.breadth * (index + 0.5) / count for index in range(count)]


def draw_flow(drawing: Drawing, pane: Pane, flow: Flow, pinned: Sequence[int]) -> None:
    labels = [pane.labels[token] for token in flow.tokens]
    geometry = _lay_out(drawing, flow, labels)
    hues = hop_hues(pane, pinned)
    hop_middles = geometry.spread(flow.hop_count)
    box_size = min(geometry.breadth / flow.hop_count - 4, 130 if geometry.is_down else 44)
    _draw_stage_titles(drawing, geometry, "Summaries: M" if flow.M else f"{pane.row.title()}s")
    _draw_words(drawing, geometry, flow, labels)
    A = pane.maps["attention"].hops.values[: flow.hop_count, flow.tokens]
    scale = min(0.7 * geometry.pitch / (A.max() or 1), 0.8 * box_size / (A.sum(axis=1).max() or 1))
    for hop, middle in enumerate(hop_middles):
        hue = "slate" if pane.roles and pane.roles[hop].muted else hues[hop]
        opacity = 0.7 if not pinned or hop in pinned else 0.15
        ends = middle + scale * (np.cumsum(A[hop]) - A[hop] / 2 - A[hop].sum() / 2)
        for word, weight, end in zip(geometry.words, A[hop], ends, strict=True):
            if weight >= MIN_RIBBON_WEIGHT * A.max() > 0:
                path = _curve(geometry, "A", word, end)
                drawing.ribbon(path, scale * weight, PALETTES["light"][hue], opacity)
        _draw_hop(drawing, pane, flow, hop, hues[hop], geometry.box("M", middle, box_size))
    if flow.answers:
        _draw_answers(drawing, geometry, pane, flow, hues, min(16, 0.6 * box_size))
    last = max(end for _, end in geometry.stages.values())
    drawing.y = geometry.origin[1] + (last if geometry.is_down else geometry.breadth) + 8
    drawing.paragraph(
        " ".join([phrases.FLOW_HELP, *pane.idle_notes, *flow.notes]), CAPTION_SIZE, MUTED
    )
    if stripes := flow.H or flow.M:
        drawing.y += 4
        drawing.legends([(stripes.legend.title, stripes.legend)])


def _lay_out(drawing: Drawing, flow: Flow, labels: list[str]) -> _Geometry:
    widths = np.array([max(text_width(label, WORD_SIZE) + 6, 16.0) for label in labels])
    breadth = drawing.room - 96  # the stages' titles stand at the left
    is_down = widths.sum() <= breadth and 24 * flow.hop_count <= breadth and breadth >= 260
    sizes = {"words": 18.0, "H": 48, "A": 80, "M": 44, "push": 52, "answer": 24}
    if not is_down:
        unit = drawing.room / 100
        sizes = {"words": min(widths.max(), 22 * unit), "H": 10 * unit, "A": 0, "M": 21 * unit}
        sizes |= {"push": 10 * unit, "answer": 20 * unit}
    absent = [] if flow.H else ["H"]
    absent += [] if flow.answers else ["push", "answer"]
    sizes = {stage: size for stage, size in sizes.items() if stage not in absent}
    if is_down:
        widths += (breadth - widths.sum()) / len(widths)
        origin = 96.0, drawing.y
    else:
        sizes["A"] = drawing.room - sum(sizes.values())
        breadth = max(13 * len(labels), flow.hop_count * (40 if flow.hop_count <= 8 else 17), 90)
        widths, origin = np.full(len(labels), breadth / len(labels)), (0.0, drawing.y + 18)
    ends = np.cumsum(list(sizes.values())).tolist()
    stages = {stage: (end - sizes[stage], end) for stage, end in zip(sizes, ends, strict=True)}
    middles = (widths.cumsum() - widths / 2).tolist()
    return _Geometry(bool(is_down), origin, breadth, stages, middles, min(24, widths.min()))


def _draw_stage_titles(drawing: Drawing, geometry: _Geometry, of_hops: str) -> None:
    titles = {"words": "Words", "H": "In context: H", "A": "Attention: A", "M": of_hops}
    for stage, title in (titles | {"answer": "Answer"}).items():
        if stage not in geometry.stages:
            continue
        start, end = geometry.stages[stage]
        x, y = geometry.point((start + end) / 2, -96 if geometry.is_down else -10)
        if geometry.is_down:
            drawing.text(title, x, y, CAPTION_SIZE, MUTED)
        else:
            fits = text_width(title, CAPTION_SIZE) <= end - start
            short = truncate_to_width(title.split()[-1], CAPTION_SIZE, end - start)
            drawing.text(title if fits else short, x, y, CAPTION_SIZE, MUTED, "middle")


def _draw_words(drawing: Drawing, geometry: _Geometry, flow: Flow, labels: list[str]) -> None:
    for index, (label, middle) in enumerate(zip(labels, geometry.words, strict=True)):
        x, y, width, height = geometry.box("words", middle, geometry.pitch)
        if geometry.is_down:
            drawing.text(label, x + width / 2, y + 8, WORD_SIZE, anchor="middle")
        else:
            label = truncate_to_width(label, WORD_SIZE - 1, width - 5)
            drawing.text(label, x + width - 5, y + height / 2, WORD_SIZE - 1, anchor="end")
        if flow.H:
            box = geometry.box("H", middle, 0.7 * geometry.pitch)
            _draw_stripes(drawing, flow.H, index, box, geometry.is_down)


def _draw_hop(
    drawing: Drawing, pane: Pane, flow: Flow, hop: int, hue: str, box: tuple[float, ...]
) -> None:
    x, y, width, height = box
    drawing.box(x, y, width, height, blend(hue, 0.16), radius=4)
    title_height = min(height, 20)
    drawing.badge(hop, hue, x + min(width / 2, 10), y + title_height / 2)
    role = pane.roles[hop] if pane.roles else None
    if role and width > 44 and (name := role.name or " ".join(role.words[:1])):
        name = truncate_to_width(name, CAPTION_SIZE, width - 22)
        drawing.text(name, x + 19, y + title_height / 2, CAPTION_SIZE)
    if flow.M and height >= 30:
        _draw_stripes(drawing, flow.M, hop, (x + 4, y + 20, width - 8, height - 25), False)


def _draw_answers(
    drawing: Drawing, geometry: _Geometry, pane: Pane, flow: Flow, hues: list[str], widest: float
) -> None:
    middles = geometry.spread(4)[1:3] if not geometry.is_down else geometry.spread(2)
    if pane.push_axis and pane.push_axis.answer_side:
        middles.reverse()
    size = min(150, geometry.breadth / 2 - 8) if geometry.is_down else 20
    for hop, middle in enumerate(geometry.spread(flow.hop_count)):
        if pane.roles and (push := pane.roles[hop].push):
            path = _curve(geometry, "push", middle, middles[push < 0])
            drawing.ribbon(path, widest * abs(push), PALETTES["light"][hues[hop]], 0.7)
    paper = to_hex(PALETTES["light"]["paper"])
    styles = (INK_RGB, paper), (EMPTY_CELL, MUTED)
    for answer, middle, (fill, ink) in zip(flow.answers, middles, styles, strict=True):
        x, y, width, height = geometry.box("answer", middle, size)
        drawing.box(x, y, width, height, fill, radius=4)
        font = WORD_SIZE if text_width(answer, WORD_SIZE) < width - 6 else MIN_FONT_SIZE
        answer = truncate_to_width(answer, font, width - 2)
        drawing.text(answer, x + width / 2, y + height / 2, font, ink, "middle")


def _draw_stripes(
    drawing: Drawing, shading: Shading, row: int, box: tuple[float, ...], downwards: bool
) -> None:
    (x, y, width, height), count = box, shading.levels.shape[1]
    for unit, level in enumerate(shading.levels[row].tolist()):
        colour = shade_colour(shading.legend.hues[0], level)
        if downwards:
            drawing.box(x, y + unit * height / count, width, height / count + 0.2, colour)
        else:
            drawing.box(x + unit * width / count, y, width / count + 0.2, height, colour)


def _curve(geometry: _Geometry, stage: str, source: float, target: float) -> str:
    """The path that crosses a stage, from one place across the flow to another."""
    start, end = geometry.stages[stage]
    middle = (start + end) / 2
    corners = (start, source), (middle, source), (middle, target), (end, target)
    return "M{} C{} {} {}".format(*("{:.1f} {:.1f}".format(*geometry.point(*c)) for c in corners))
