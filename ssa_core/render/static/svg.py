"""Scenes as a figure for a paper: SVG with real text, made without a browser."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ssa_core.render.display_options import DisplayOptions
from ssa_core.render.scene import Difference, Pane, Scene
from ssa_core.render.shading import PALETTES, UNDERLINED, Legend, Shading
from ssa_core.render.static.drawing import CAPTION, MUTED, Drawing, legend_width
from ssa_core.render.static.figure_size import FigureSize
from ssa_core.render.static.matrices import Rows, draw_rows, draw_square
from ssa_core.render.static.typeset import flow

FONTS = "Helvetica, Arial, 'Liberation Sans', 'Nimbus Sans', 'Noto Sans', 'DejaVu Sans', sans-serif"
NARROW = 480  # pixels: below this, AAᵀ goes under the hops' rows and not beside them
SQUARE = 160  # the most that AAᵀ takes
RULE = (214, 217, 224)


class Figure(NamedTuple):
    markup: str
    width: float  # pixels
    height: float


def figure(scenes: Sequence[Scene], look: DisplayOptions, paper: FigureSize) -> Figure:
    width = paper.pixels
    margin = 4 if width < NARROW else 12
    drawing = Drawing(width - 2 * margin)
    for index, scene in enumerate(scenes):
        if index:
            drawing.box(0, drawing.y, drawing.room, 0.8, RULE)
            drawing.y += 8
        _scene(drawing, scene, look, narrow=width < NARROW)
    height = round(drawing.y + 2 * margin)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height}" '
        f'viewBox="0 0 {width:g} {height}" font-family="{FONTS}" xml:space="preserve">',
        f'<rect width="{width:g}" height="{height}" fill="#fff"/>',
        f'<g transform="translate({margin} {margin})">',
        *drawing.parts,
        "</g>\n</svg>\n",
    ]
    return Figure("\n".join(lines), width, height)


def _scene(drawing: Drawing, scene: Scene, look: DisplayOptions, narrow: bool) -> None:
    heading = 9.5 if narrow else 11
    if scene.headline:
        drawing.paragraph(scene.headline, 10.5 if narrow else 13)
        drawing.y += 6
    for side, pane in enumerate(scene.panes):
        drawing.paragraph(pane.brief if narrow else pane.summary, heading)
        drawing.y += 4
        _running_text(drawing, pane, look.rows(pane, side), narrow)
        for note in [*pane.lines, *pane.notes]:
            drawing.paragraph(note, CAPTION, MUTED)
            drawing.y += 4
        _matrices(drawing, pane, look, side, narrow)
        drawing.y += 6
    if scene.difference:
        drawing.paragraph("Where the overall attention differs", heading)
        _difference(drawing, scene.difference)
    for remark in scene.remarks:
        drawing.paragraph(remark, CAPTION, MUTED)


def _running_text(
    drawing: Drawing, pane: Pane, shown: Sequence[tuple[str, Shading, int]], narrow: bool
) -> None:
    """With two hops, each shades half of a word's height, in its own hue."""
    large, small = (13, 9.5) if narrow else (17, 11)
    size = large if len(pane.tokens) <= 40 else small
    legends = [shading.legend for _, shading, _ in shown]
    legends[1:] = [replace(legend, hues=("orange",)) for legend in legends[1:]]
    placed = flow(pane.tokens, pane.gaps, size, drawing.room)
    band, unknown = 1.4 * size / len(shown), set(pane.unknown)
    for word in placed:
        y = drawing.y + word.line * 1.6 * size
        for i, ((_, shading, row), legend) in enumerate(zip(shown, legends, strict=True)):
            if level := int(shading.levels[row, word.token]):
                drawing.box(word.x, y + i * band, word.width, band, legend.colour(level))
            if level <= UNDERLINED:
                drawing.box(word.x, y + 1.4 * size - 1, word.width, 1, PALETTES["light"]["ink"])
        drawing.text(word.text, word.x + word.width / 2, y + 0.7 * size, size, anchor="middle")
        if word.token in unknown:
            drawing.dots(word.x + 1, y + 1.25 * size, word.width - 2)
    drawing.y += (placed[-1].line + 1) * 1.6 * size + 3
    names = [name for name, _, _ in shown]
    drawing.legends(
        [(f"{name}, {legend.title}", legend) for name, legend in zip(names, legends, strict=True)]
    )
    if unknown:
        drawing.paragraph("dotted: unknown word", CAPTION, MUTED)


def _matrices(drawing: Drawing, pane: Pane, look: DisplayOptions, side: int, narrow: bool) -> None:
    chosen, square = look.map_of(pane), pane.squares[look.square]
    r = len(square.values)
    rows = Rows(
        shading=chosen.hops,
        labels=pane.labels,
        height=max(10, min(13 if narrow else 20, SQUARE / r)),
        names=[f"{pane.row} {hop + 1}" for hop in range(r)],
        favourites=[role.words for role in pane.roles],
        asides=chosen.asides,
        top=chosen.top,
        outlined=look.pinned(pane, side),
    )
    if any(rows.favourites):
        drawing.paragraph("Beside each hop: its favourite words over a corpus.", CAPTION, MUTED)
    legends = _titled(chosen.hops.legend), _titled(square.legend)
    if narrow:
        draw_rows(drawing, rows, drawing.room)
        _square_below(drawing, square, *legends)
        return
    left = drawing.room - SQUARE
    draw_rows(drawing, rows, left - 12)
    draw_square(drawing, square, left, drawing.y - r * rows.height, min(20, SQUARE / r))
    drawing.y += 6
    beside = min(left, drawing.room - legend_width(*legends[1]))
    if legend_width(*legends[0]) + 24 <= beside:
        drawing.legend(*legends[1], beside)
        drawing.legends(legends[:1])
    else:
        drawing.legends(legends)


def _square_below(
    drawing: Drawing, square: Shading, of_rows: tuple[str, Legend], own: tuple[str, Legend]
) -> None:
    drawing.y += 5
    drawing.legends([of_rows])
    r, top = len(square.values), drawing.y + 14
    cell = min(15, min(SQUARE, drawing.room) / r)
    draw_square(drawing, square, 0, top, cell)
    if drawing.room - r * cell >= 115:  # its legend fits beside it
        drawing.y = top
        drawing.legends([own], r * cell + 12)
        drawing.y = max(drawing.y, top + r * cell + 4)
    else:
        drawing.y = top + r * cell + 5
        drawing.legends([own])


def _difference(drawing: Drawing, difference: Difference) -> None:
    draw_rows(drawing, Rows(difference.shading, difference.labels, height=18), drawing.room)
    drawing.y += 6
    drawing.legends([_titled(difference.shading.legend)])


def _titled(legend: Legend) -> tuple[str, Legend]:
    return legend.title, legend
