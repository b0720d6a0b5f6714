"""The matrices of a figure: a row for each hop over the tokens, and the Gram matrix AAᵀ."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ssa_core.common.formatting import format_cell, graphemes
from ssa_core.render.shading import MIN_ANNOTATED_LEVEL, RGB, Legend, Shading
from ssa_core.render.static.drawing import CAPTION_SIZE, MIN_FONT_SIZE, MUTED, Drawing
from ssa_core.render.static.typeset import text_width, truncate_to_width

EMPTY_CELL = (245, 246, 248)
MIN_COLUMN_WIDTH = 11.5
LABEL_SIZE = 9.5  # the font size of a word over its column
SLANT_DEGREES = 60


@dataclass(frozen=True)
class HopRows:
    shading: Shading
    labels: list[str]  # of the columns
    height: float  # of a row
    names: Sequence[str] = ()
    favourites: Sequence[list[str]] = ()  # words after each name, as many as fit
    annotations: Sequence[str] = ()  # a number after each row
    top: Sequence[list[int]] = ()  # each row's strongest columns
    outlined: Sequence[int] = ()


def draw_rows(drawing: Drawing, rows: HopRows, right: float) -> None:
    """Draw a column for each word if all fit before `right`, or else strips and top words."""
    size = max(MIN_FONT_SIZE, min(LABEL_SIZE, rows.height - 1))
    name_width = max((text_width(name, size) + 6 for name in rows.names), default=0)
    words_room = min(90, right / 5)
    listed = [_words_that_fit(words, words_room) if words else [] for words in rows.favourites]
    words_width = max((text_width(" ".join(row), CAPTION_SIZE) + 6 for row in listed), default=0)
    margin = max((text_width(text, MIN_FONT_SIZE) + 5 for text in rows.annotations), default=0)
    left = name_width + words_width
    width = right - left - margin
    if MIN_COLUMN_WIDTH * len(rows.labels) <= width:
        end = left + _draw_columns(drawing, rows, left, width)
    else:
        end = left + _draw_strips(drawing, rows, left, width)
    for row in rows.outlined:
        drawing.box(left, drawing.y + row * rows.height, end - left, rows.height, None)
    for row, name in enumerate(rows.names):
        drawing.text(name, 0, drawing.y + (row + 0.5) * rows.height, size, MUTED)
    for row, words in enumerate(listed):
        drawing.line(words, name_width, drawing.y + (row + 0.5) * rows.height, CAPTION_SIZE)
    for row, annotation in enumerate(rows.annotations):
        drawing.text(annotation, end + 5, drawing.y + (row + 0.5) * rows.height, MIN_FONT_SIZE)
    drawing.y += len(rows.shading.values) * rows.height


def draw_gram(drawing: Drawing, gram: Shading, x: float, y: float, cell: float) -> None:
    """Draw AAᵀ, with the hops' numbers above it."""
    r = len(gram.values)
    _draw_cells(drawing, gram, x, y, cell, cell)
    tick_step = math.ceil((text_width(str(r), MIN_FONT_SIZE) + 4) / cell)
    for hop in range(tick_step, r + 1, tick_step):
        half = text_width(str(hop), MIN_FONT_SIZE) / 2
        middle = min(x + (hop - 0.5) * cell, drawing.room - half)
        drawing.text(str(hop), middle, y - 7, MIN_FONT_SIZE, MUTED, "middle")


def _draw_columns(drawing: Drawing, rows: HopRows, left: float, width: float) -> float:
    """Draw labelled columns and return their width. Labels slant or stand up if they must."""
    lengths = [text_width(label, LABEL_SIZE) for label in rows.labels]
    n, longest = len(lengths), max(lengths)
    column = min(width / n, max(60, longest + 6))
    middles = [left + (i + 0.5) * column for i in range(n)]
    slant_cos = math.cos(math.radians(SLANT_DEGREES))
    right_edge = max(x + slant_cos * length + 4 for x, length in zip(middles, lengths, strict=True))
    rotation = 0
    if longest + 3 > column:
        rotation = SLANT_DEGREES if right_edge <= drawing.room else 90
    drawing.y += math.sin(math.radians(rotation)) * longest + (9 if rotation else 16)
    for label, x in zip(rows.labels, middles, strict=True):
        if rotation and len(graphemes(label)) > 1:
            drawing.text(label, x, drawing.y - 4, LABEL_SIZE, rotation=rotation)
        else:
            drawing.text(label, x, drawing.y - 8, LABEL_SIZE, anchor="middle")
    _draw_cells(drawing, rows.shading, left, drawing.y, column, rows.height)
    return n * column


def _draw_cells(
    drawing: Drawing, shading: Shading, left: float, top: float, width: float, height: float
) -> None:
    gap = 1 if min(width, height) >= 4 else 0
    for (row, column), level in np.ndenumerate(shading.levels):
        x, y = left + column * width, top + row * height
        colour = _cell_colour(shading.legend, int(level))
        drawing.box(x + gap / 2, y + gap / 2, width - gap, height - gap, colour)
        if abs(level) >= MIN_ANNOTATED_LEVEL and min(width, height) >= MIN_COLUMN_WIDTH:
            digits = format_cell(float(shading.values[row, column]))
            if not digits or text_width(digits, MIN_FONT_SIZE) + 2 > width:
                digits = "−" if level < 0 else ""
            drawing.text(digits, x + width / 2, y + height / 2, MIN_FONT_SIZE, anchor="middle")


def _draw_strips(drawing: Drawing, rows: HopRows, left: float, room: float) -> float:
    """Draw strips of bars, each for its strongest token. Negative bars fill the lower half."""
    words_width = min(140, 0.4 * room) if rows.top else 0
    width, n, legend = room - words_width, len(rows.labels), rows.shading.legend
    drawing.text("token 1", left, drawing.y + 6, MIN_FONT_SIZE, MUTED)
    drawing.text(f"{n:,}", left + width, drawing.y + 6, MIN_FONT_SIZE, MUTED, "end")
    drawing.y += 14
    edges = np.linspace(0, n, min(n, int(width / 2)) + 1).astype(int)
    for row, levels in enumerate(rows.shading.levels):
        y, height = drawing.y + row * rows.height + 0.5, rows.height - 1
        drawing.box(left, y, width, height, EMPTY_CELL)
        for start, end in pairwise(edges):
            if level := int(max(levels[start:end], key=abs)):
                offset = height / 2 if level < 0 else 0
                x, bar = left + start * width / n, (end - start) * width / n
                drawing.box(x, y + offset, bar, height - offset, _cell_colour(legend, level))
    for row, tokens in enumerate(rows.top):
        listed = _words_that_fit([rows.labels[i] for i in tokens], words_width - 8)
        drawing.line(listed, left + width + 6, drawing.y + (row + 0.5) * rows.height, CAPTION_SIZE)
    return room


def _words_that_fit(words: list[str], room: float) -> list[str]:
    """Keep the first word and as many more as fit, with dots between."""
    listed = [truncate_to_width(words[0], CAPTION_SIZE, room)]
    for word in words[1:]:
        if text_width(" ".join([*listed, "·", word]), CAPTION_SIZE) > room:
            break
        listed += ["·", word]
    return listed


def _cell_colour(legend: Legend, level: int) -> RGB:
    """Return a cell's colour, which is never lighter than an empty cell."""
    red, green, blue = map(min, legend.colour(level), EMPTY_CELL)
    return red, green, blue
