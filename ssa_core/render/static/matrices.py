"""A matrix in a figure: a row for each hop over the tokens, or the square AAᵀ."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ssa_core.common.formatting import cell_number, graphemes
from ssa_core.render.shading import NUMBERED, RGB, Legend, Shading
from ssa_core.render.static.drawing import CAPTION, MUTED, SMALLEST, Drawing
from ssa_core.render.static.typeset import clipped, width_of

EMPTY = (245, 246, 248)
NARROWEST_COLUMN = 11.5
LABEL = 9.5  # the size of a word over its column
SLANT = 60  # degrees


@dataclass(frozen=True)
class Rows:
    shading: Shading
    labels: list[str]  # of the columns
    height: float  # of a row
    names: Sequence[str] = ()
    favourites: Sequence[list[str]] = ()  # words after each name, as many as fit
    asides: Sequence[str] = ()  # a figure after each row
    top: Sequence[list[int]] = ()  # each row's strongest columns
    outlined: Sequence[int] = ()


def draw_rows(drawing: Drawing, rows: Rows, right: float) -> None:
    """A column a word if they fit before `right`, and otherwise strips beside the top words."""
    size = max(SMALLEST, min(LABEL, rows.height - 1))
    named = max((width_of(name, size) + 6 for name in rows.names), default=0)
    listed = [_fitting(words, min(90, right / 5)) if words else [] for words in rows.favourites]
    left = named + max((width_of(" ".join(words), CAPTION) + 6 for words in listed), default=0)
    asides = max((width_of(aside, SMALLEST) + 5 for aside in rows.asides), default=0)
    width = right - left - asides
    if NARROWEST_COLUMN * len(rows.labels) <= width:
        end = left + _columns(drawing, rows, left, width)
    else:
        end = left + _strips(drawing, rows, left, width)
    for row in rows.outlined:
        drawing.box(left, drawing.y + row * rows.height, end - left, rows.height, None)
    for row, name in enumerate(rows.names):
        drawing.text(name, 0, drawing.y + (row + 0.5) * rows.height, size, MUTED)
    for row, words in enumerate(listed):
        drawing.line(words, named, drawing.y + (row + 0.5) * rows.height, CAPTION)
    for row, aside in enumerate(rows.asides):
        drawing.text(aside, end + 5, drawing.y + (row + 0.5) * rows.height, SMALLEST)
    drawing.y += len(rows.shading.values) * rows.height


def draw_square(drawing: Drawing, square: Shading, x: float, y: float, cell: float) -> None:
    """With the hops' numbers above it."""
    r = len(square.values)
    _cells(drawing, square, x, y, cell, cell)
    every = math.ceil((width_of(str(r), SMALLEST) + 4) / cell)
    for hop in range(every, r + 1, every):
        half = width_of(str(hop), SMALLEST) / 2
        middle = min(x + (hop - 0.5) * cell, drawing.room - half)
        drawing.text(str(hop), middle, y - 7, SMALLEST, MUTED, "middle")


def _columns(drawing: Drawing, rows: Rows, left: float, width: float) -> float:
    """Words lie flat if they fit so. Otherwise they slant, or stand up for want of room."""
    lengths = [width_of(label, LABEL) for label in rows.labels]
    n, longest = len(lengths), max(lengths)
    column = min(width / n, max(60, longest + 6))
    middles = [left + (i + 0.5) * column for i in range(n)]
    run = math.cos(math.radians(SLANT))
    reach = max(x + run * length + 4 for x, length in zip(middles, lengths, strict=True))
    turn = 0 if longest + 3 <= column else SLANT if reach <= drawing.room else 90
    drawing.y += math.sin(math.radians(turn)) * longest + (9 if turn else 16)
    for label, x in zip(rows.labels, middles, strict=True):
        if turn and len(graphemes(label)) > 1:
            drawing.text(label, x, drawing.y - 4, LABEL, turn=turn)
        else:
            drawing.text(label, x, drawing.y - 8, LABEL, anchor="middle")
    _cells(drawing, rows.shading, left, drawing.y, column, rows.height)
    return n * column


def _cells(
    drawing: Drawing, shading: Shading, left: float, top: float, width: float, height: float
) -> None:
    gap = 1 if min(width, height) >= 4 else 0
    for (row, column), level in np.ndenumerate(shading.levels):
        x, y = left + column * width, top + row * height
        colour = _over_grey(shading.legend, int(level))
        drawing.box(x + gap / 2, y + gap / 2, width - gap, height - gap, colour)
        if abs(level) >= NUMBERED and min(width, height) >= NARROWEST_COLUMN:
            digits = cell_number(float(shading.values[row, column]))
            if not digits or width_of(digits, SMALLEST) + 2 > width:
                digits = "−" if level < 0 else ""
            drawing.text(digits, x + width / 2, y + height / 2, SMALLEST, anchor="middle")


def _strips(drawing: Drawing, rows: Rows, left: float, room: float) -> float:
    """A bar shows the strongest of its tokens. A negative one hangs in the lower half."""
    words = min(140, 0.4 * room) if rows.top else 0
    width, n, legend = room - words, len(rows.labels), rows.shading.legend
    drawing.text("token 1", left, drawing.y + 6, SMALLEST, MUTED)
    drawing.text(f"{n:,}", left + width, drawing.y + 6, SMALLEST, MUTED, "end")
    drawing.y += 14
    cuts = np.linspace(0, n, min(n, int(width / 2)) + 1).astype(int)
    for row, levels in enumerate(rows.shading.levels):
        y, height = drawing.y + row * rows.height + 0.5, rows.height - 1
        drawing.box(left, y, width, height, EMPTY)
        for start, end in pairwise(cuts):
            if level := int(max(levels[start:end], key=abs)):
                drop = height / 2 if level < 0 else 0
                x, bar = left + start * width / n, (end - start) * width / n
                drawing.box(x, y + drop, bar, height - drop, _over_grey(legend, level))
    for row, tokens in enumerate(rows.top):
        listed = _fitting([rows.labels[i] for i in tokens], words - 8)
        drawing.line(listed, left + width + 6, drawing.y + (row + 0.5) * rows.height, CAPTION)
    return room


def _fitting(words: list[str], room: float) -> list[str]:
    """The first word, and as many more as fit, with dots between."""
    listed = [clipped(words[0], CAPTION, room)]
    for word in words[1:]:
        if width_of(" ".join([*listed, "·", word]), CAPTION) > room:
            break
        listed += ["·", word]
    return listed


def _over_grey(legend: Legend, level: int) -> RGB:
    """A cell's colour, never lighter than an empty one."""
    red, green, blue = map(min, legend.colour(level), EMPTY)
    return red, green, blue
