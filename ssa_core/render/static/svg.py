"""Scenes as a figure for a paper: SVG with real text, made without a browser."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ssa_core.render.display_options import DisplayOptions
from ssa_core.render.scene import Difference, Pane, Scene
from ssa_core.render.shading import PALETTES, UNDERLINED, Legend, Shading
from ssa_core.render.static.drawing import CAPTION_SIZE, MUTED, Drawing, legend_width
from ssa_core.render.static.figure_size import FigureSize
from ssa_core.render.static.matrices import HopRows, draw_gram, draw_rows
from ssa_core.render.static.typeset import wrap_tokens

FONTS = "Helvetica, Arial, 'Liberation Sans', 'Nimbus Sans', 'Noto Sans', 'DejaVu Sans', sans-serif"
NARROW = 480  # pixels: below this, AAᵀ goes under the hops' rows and not beside them
MAX_GRAM_SIZE = 160  # pixels
SEPARATOR_COLOUR = (214, 217, 224)


class SvgFigure(NamedTuple):
    markup: str
    width: float  # pixels
    height: float


def figure(scenes: Sequence[Scene], options: DisplayOptions, size: FigureSize) -> SvgFigure:
    width = size.pixels
    margin = 4 if width < NARROW else 12
    drawing = Drawing(width - 2 * margin)
    for index, scene in enumerate(scenes):
        if index:
            drawing.box(0, drawing.y, drawing.room, 0.8, SEPARATOR_COLOUR)
            drawing.y += 8
        _draw_scene(drawing, scene, options, narrow=width < NARROW)
    height = round(drawing.y + 2 * margin)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height}" '
        f'viewBox="0 0 {width:g} {height}" font-family="{FONTS}" xml:space="preserve">',
        f'<rect width="{width:g}" height="{height}" fill="#fff"/>',
        f'<g transform="translate({margin} {margin})">',
        *drawing.parts,
        "</g>\n</svg>\n",
    ]
    return SvgFigure("\n".join(lines), width, height)


def _draw_scene(drawing: Drawing, scene: Scene, options: DisplayOptions, narrow: bool) -> None:
    heading = 9.5 if narrow else 11
    if scene.headline:
        drawing.paragraph(scene.headline, 10.5 if narrow else 13)
        drawing.y += 6
    for side, pane in enumerate(scene.panes):
        drawing.paragraph(pane.short_summary if narrow else pane.summary, heading)
        drawing.y += 4
        _draw_text(drawing, pane, options.text_shadings(pane, side), narrow)
        for note in [*pane.lines, *pane.notes]:
            drawing.paragraph(note, CAPTION_SIZE, MUTED)
            drawing.y += 4
        _draw_matrices(drawing, pane, options, side, narrow)
        drawing.y += 6
    if scene.difference:
        drawing.paragraph("Where the overall attention differs", heading)
        _draw_difference(drawing, scene.difference)
    for remark in scene.remarks:
        drawing.paragraph(remark, CAPTION_SIZE, MUTED)


def _draw_text(
    drawing: Drawing, pane: Pane, shadings: Sequence[tuple[str, Shading, int]], narrow: bool
) -> None:
    """Draw the shaded text. With two hops, each shades half of a word's height in its own hue."""
    large, small = (13, 9.5) if narrow else (17, 11)
    size = large if len(pane.tokens) <= 40 else small
    legends = [shading.legend for _, shading, _ in shadings]
    legends[1:] = [replace(legend, hues=("orange",)) for legend in legends[1:]]
    placed = wrap_tokens(pane.tokens, pane.gaps, size, drawing.room)
    band, unknown = 1.4 * size / len(shadings), set(pane.unknown)
    for word in placed:
        y = drawing.y + word.line * 1.6 * size
        for i, ((_, shading, row), legend) in enumerate(zip(shadings, legends, strict=True)):
            if level := int(shading.levels[row, word.token]):
                drawing.box(word.x, y + i * band, word.width, band, legend.colour(level))
            if level <= UNDERLINED:
                drawing.box(word.x, y + 1.4 * size - 1, word.width, 1, PALETTES["light"]["ink"])
        drawing.text(word.text, word.x + word.width / 2, y + 0.7 * size, size, anchor="middle")
        if word.token in unknown:
            drawing.dotted_line(word.x + 1, y + 1.25 * size, word.width - 2)
    drawing.y += (placed[-1].line + 1) * 1.6 * size + 3
    titles = [f"{name}, {shading.legend.title}" for name, shading, _ in shadings]
    drawing.legends(list(zip(titles, legends, strict=True)))
    if unknown:
        drawing.paragraph("dotted: unknown word", CAPTION_SIZE, MUTED)


def _draw_matrices(
    drawing: Drawing, pane: Pane, options: DisplayOptions, side: int, narrow: bool
) -> None:
    chosen, gram = options.selected_map(pane), pane.gram[options.square]
    r = len(gram.values)
    rows = HopRows(
        shading=chosen.hops,
        labels=pane.labels,
        height=max(10, min(13 if narrow else 20, MAX_GRAM_SIZE / r)),
        names=[f"{pane.row} {hop + 1}" for hop in range(r)],
        favourites=[role.words for role in pane.roles],
        annotations=chosen.hop_totals,
        top=chosen.top,
        outlined=options.pinned(pane, side),
    )
    if any(rows.favourites):
        caption = "Beside each hop: its favourite words over a corpus."
        drawing.paragraph(caption, CAPTION_SIZE, MUTED)
    legends = _titled(chosen.hops.legend), _titled(gram.legend)
    if narrow:
        draw_rows(drawing, rows, drawing.room)
        _draw_gram_below(drawing, gram, *legends)
        return
    left = drawing.room - MAX_GRAM_SIZE
    draw_rows(drawing, rows, left - 12)
    draw_gram(drawing, gram, left, drawing.y - r * rows.height, min(20, MAX_GRAM_SIZE / r))
    drawing.y += 6
    legend_x = min(left, drawing.room - legend_width(*legends[1]))
    if legend_width(*legends[0]) + 24 <= legend_x:
        drawing.legend(*legends[1], legend_x)
        drawing.legends(legends[:1])
    else:
        drawing.legends(legends)


def _draw_gram_below(
    drawing: Drawing,
    gram: Shading,
    rows_legend: tuple[str, Legend],
    gram_legend: tuple[str, Legend],
) -> None:
    drawing.y += 5
    drawing.legends([rows_legend])
    r, top = len(gram.values), drawing.y + 14
    cell = min(15, min(MAX_GRAM_SIZE, drawing.room) / r)
    draw_gram(drawing, gram, 0, top, cell)
    if drawing.room - r * cell >= 115:  # its legend fits beside it
        drawing.y = top
        drawing.legends([gram_legend], r * cell + 12)
        drawing.y = max(drawing.y, top + r * cell + 4)
    else:
        drawing.y = top + r * cell + 5
        drawing.legends([gram_legend])


def _draw_difference(drawing: Drawing, difference: Difference) -> None:
    draw_rows(drawing, HopRows(difference.shading, difference.labels, height=18), drawing.room)
    drawing.y += 6
    drawing.legends([_titled(difference.shading.legend)])


def _titled(legend: Legend) -> tuple[str, Legend]:
    return legend.title, legend
