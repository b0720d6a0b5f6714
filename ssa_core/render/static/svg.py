"""Scenes as a figure for a paper: SVG with real text, made without a browser."""

from collections.abc import Sequence
from typing import NamedTuple

from ssa_core.render.display_options import DisplayOptions
from ssa_core.render.hop_colours import TextColours, hop_hues, rows_legend
from ssa_core.render.scene import Difference, Pane, Scene
from ssa_core.render.static.drawing import BADGE_SIZE, CAPTION_SIZE, MUTED, Drawing
from ssa_core.render.static.figure_size import FigureSize
from ssa_core.render.static.flow_figure import draw_flow
from ssa_core.render.static.gram_matrix import AXIS_SIZE, MAX_CELL, draw_gram
from ssa_core.render.static.hop_rows import RowsLayout, draw_rows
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
        is_flow = options.view == "flow" and scene.flow
        if scene.flow and is_flow:
            draw_flow(drawing, pane, scene.flow, options.pinned(pane, side))
        else:
            _draw_text(drawing, pane, options.text_colours(pane, side), narrow)
        for note in [*pane.lines, *pane.notes]:
            drawing.paragraph(note, CAPTION_SIZE, MUTED)
            drawing.y += 4
        if not is_flow:
            _draw_matrices(drawing, pane, options, side, narrow)
        drawing.y += 6
    if scene.difference:
        drawing.paragraph("Where the overall attention differs", heading)
        _draw_difference(drawing, scene.difference)
    for remark in scene.remarks:
        drawing.paragraph(remark, CAPTION_SIZE, MUTED)


def _draw_text(drawing: Drawing, pane: Pane, colours: TextColours, narrow: bool) -> None:
    """Draw the shaded text, with the numbers of the hops that read each word under it."""
    large, small = (13, 9.5) if narrow else (17, 11)
    size, numbers = large if len(pane.tokens) <= 40 else small, dict(colours.numbers)
    min_widths = {token: BADGE_SIZE * len(hops) for token, hops in numbers.items()}
    placed = wrap_tokens(pane.tokens, pane.gaps, size, drawing.room, min_widths=min_widths)
    numbered_lines = {word.line for word in placed if word.token in numbers}
    unknown, badges = set(pane.unknown), []
    for word in placed:
        lines_of_numbers = sum(line < word.line for line in numbered_lines)
        y = drawing.y + word.line * 1.6 * size + lines_of_numbers * BADGE_SIZE
        hue, level = colours.hues[word.token], colours.levels[word.token]
        drawing.shaded_word(word.text, word.x, y, word.width, size, hue, level)
        if word.token in unknown:
            drawing.dotted_line(word.x + 1, y + 1.25 * size, word.width - 2)
        hops = numbers.pop(word.token, [])
        for place, hop in enumerate(hops):
            x = word.x + word.width / 2 + (place - (len(hops) - 1) / 2) * BADGE_SIZE
            badges.append((hop, colours.hop_hues[hop], x, y + 1.4 * size + BADGE_SIZE / 2 + 1))
    for badge in badges:  # after the words, so that those can be copied as one text
        drawing.badge(*badge)
    drawing.y += (placed[-1].line + 1) * 1.6 * size + len(numbered_lines) * BADGE_SIZE + 4
    drawing.legends([(f"{colours.title}, {colours.legend.title}", colours.legend)])
    if unknown:
        drawing.paragraph("dotted: unknown word", CAPTION_SIZE, MUTED)


def _draw_matrices(
    drawing: Drawing, pane: Pane, options: DisplayOptions, side: int, narrow: bool
) -> None:
    chosen, gram = options.selected_map(pane), pane.gram[options.square]
    pinned = options.pinned(pane, side)
    hues = hop_hues(pane, pinned)
    rows = RowsLayout(
        shading=chosen.hops,
        labels=pane.labels,
        gaps=pane.gaps,
        hues=hues,
        roles=pane.roles,
        push_axis=pane.push_axis,
        annotations=chosen.hop_totals,
        top=chosen.top,
        outlined=pinned,
    )
    legend = chosen.hops.legend if chosen.hop_totals else rows_legend(pane, hues)
    gram_size, top = min(MAX_GRAM_SIZE, AXIS_SIZE + MAX_CELL * len(hues)), drawing.y + 2
    drawing.y = top
    draw_rows(drawing, rows, drawing.room if narrow else drawing.room - gram_size - 12)
    if not narrow:
        draw_gram(drawing, gram, hues, drawing.room - gram_size, top, gram_size)
        drawing.y = max(drawing.y, top + gram_size)
    drawing.y += 4
    drawing.paragraph(_rows_caption(rows, pane.row), CAPTION_SIZE, MUTED)
    drawing.y += 4
    legends = [(legend.title, legend), (gram.legend.title, gram.legend)]
    if legend == options.text_colours(pane, side).legend:  # it stands under the text already
        del legends[0]
    if not narrow:
        drawing.legends(legends)
        return
    if legends[:-1]:
        drawing.legends(legends[:-1])
    top = drawing.y
    size = draw_gram(drawing, gram, hues, 0, top, min(gram_size, drawing.room))
    is_beside = drawing.room - size >= 115
    drawing.y = top + (AXIS_SIZE if is_beside else size + 5)
    drawing.legends(legends[-1:], size + 12 if is_beside else 0)
    drawing.y = max(drawing.y, top + size + 4)


def _rows_caption(rows: RowsLayout, row: str) -> str:
    has_words = any(role.words for role in rows.roles)
    caption = (
        f"A row for each {row}{', with its favourite words over a corpus' if has_words else ''}."
    )
    if rows.push_axis and not rows.annotations:
        caption += f" {rows.push_axis.directions}"
        if row == "head":
            caption += " Bars are estimated from the gradient."
    return caption


def _draw_difference(drawing: Drawing, difference: Difference) -> None:
    gaps = [" "] * len(difference.labels)
    drawing.y += 3
    draw_rows(drawing, RowsLayout(difference.shading, difference.labels, gaps), drawing.room)
    drawing.y += 3
    drawing.legends([(difference.shading.legend.title, difference.shading.legend)])
