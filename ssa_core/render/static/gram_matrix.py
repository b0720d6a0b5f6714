"""The Gram matrix AAᵀ of a figure, with the hops along both its axes."""

import math
from collections.abc import Sequence

import numpy as np

from ssa_core.common.formatting import format_cell
from ssa_core.render.shading import MIN_ANNOTATED_LEVEL, UNDERLINED, Shading
from ssa_core.render.static.drawing import (
    BADGE_SIZE,
    INK_RGB,
    MIN_FONT_SIZE,
    MUTED,
    Drawing,
    cell_colour,
)
from ssa_core.render.static.typeset import text_width

AXIS_SIZE = BADGE_SIZE + 4
MAX_CELL = 24


def draw_gram(
    drawing: Drawing, gram: Shading, hues: Sequence[str], x: float, y: float, room: float
) -> float:
    """Draw it in a square no larger than `room`, and return that square's side."""
    r = len(gram.values)
    cell, left, top = min(MAX_CELL, (room - AXIS_SIZE) / r), x + AXIS_SIZE, y + AXIS_SIZE
    step = math.ceil((text_width(str(r), MIN_FONT_SIZE) + 4) / cell)
    for hop in range(step - 1, r, step):
        middle = (hop + 0.5) * cell
        if cell > BADGE_SIZE:
            drawing.badge(hop, hues[hop], left + middle, y + BADGE_SIZE / 2)
            drawing.badge(hop, hues[hop], x + BADGE_SIZE / 2, top + middle)
        else:
            across = min(left + middle, drawing.room - text_width(str(r), MIN_FONT_SIZE) / 2)
            drawing.text(str(hop + 1), across, y + 6, MIN_FONT_SIZE, MUTED, "middle")
    gap = 1 if cell >= 4 else 0
    for (row, column), level in np.ndenumerate(gram.levels):
        x, y = left + column * cell, top + row * cell
        colour = cell_colour(gram.legend.hue(int(level)), int(level))
        drawing.box(x + gap / 2, y + gap / 2, cell - gap, cell - gap, colour)
        digits = format_cell(float(gram.values[row, column]))
        fits = cell >= max(11, text_width(digits, MIN_FONT_SIZE) + 2)
        if fits and abs(level) >= MIN_ANNOTATED_LEVEL:
            drawing.text(digits, x + cell / 2, y + cell / 2, MIN_FONT_SIZE, anchor="middle")
        if level <= UNDERLINED and cell >= 4:
            drawing.box(x + 1, y + cell - 1.5, cell - 2, 0.8, INK_RGB)
    return AXIS_SIZE + r * cell
