"""The rows of a figure: the text once for each hop, or a strip for each if the text is long."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ssa_core.common.formatting import format_cell
from ssa_core.render.roles import PushAxis, Role
from ssa_core.render.shading import MIN_ANNOTATED_LEVEL, Shading
from ssa_core.render.static.drawing import (
    BADGE_SIZE,
    CAPTION_SIZE,
    EMPTY_CELL,
    MIN_FONT_SIZE,
    MUTED,
    MUTED_RGB,
    Drawing,
    cell_colour,
)
from ssa_core.render.static.typeset import PlacedToken, text_width, truncate_to_width, wrap_tokens

FONT_SIZES = (11, 10, 9)  # of a row's text: the largest at which it takes the fewest lines
MAX_LINES = 3  # of one row
MAX_ANNOTATED_LINES = 16  # of all rows: with more, there is no room for weights under the words
MAX_TOTAL_LINES = 32
STRIP_HEIGHT = 13


@dataclass(frozen=True)
class RowsLayout:
    shading: Shading
    labels: list[str]
    gaps: list[str]
    hues: Sequence[str] = ()  # of each hop's badge. Without them, the rows are not hops.
    roles: Sequence[Role] = ()
    push_axis: PushAxis | None = None
    annotations: Sequence[str] = ()  # a number after each row, in place of its push
    top: Sequence[list[int]] = ()  # each row's strongest tokens
    outlined: Sequence[int] = ()

    def hue(self, row: int, level: int) -> str:
        """A signed value takes the hue of its sign, and a weight that of its hop."""
        legend = self.shading.legend
        return legend.hue(level) if len(legend.hues) == 2 else self.hues[row]


def draw_rows(drawing: Drawing, rows: RowsLayout, right: float) -> None:
    r = len(rows.shading.values)
    names = [_name_words(role, min(110, right / 5)) for role in rows.roles]
    badge_width = BADGE_SIZE + 6 if rows.hues else 0
    left = badge_width + max((text_width(" ".join(n), CAPTION_SIZE) + 6 for n in names), default=0)
    after = max((text_width(text, MIN_FONT_SIZE) + 6 for text in rows.annotations), default=0)
    has_pushes = rows.push_axis and not rows.annotations
    if has_pushes:
        after = min(64, right / 8)
    width = right - left - after
    size, placed = _wrap(rows, width)
    lines = int(placed[-1].line) + 1 if placed else 0
    as_text = 0 < lines <= MAX_LINES and r * lines <= MAX_TOTAL_LINES
    if not as_text:
        drawing.text("token 1", left, drawing.y + 6, MIN_FONT_SIZE, MUTED)
        end = left + width - _top_words_width(rows, width)
        drawing.text(f"{len(rows.labels):,}", end, drawing.y + 6, MIN_FONT_SIZE, MUTED, "end")
        drawing.y += 14
    for row in range(r):
        if as_text and row and r * lines <= MAX_ANNOTATED_LINES:
            drawing.box(0, drawing.y, right, 0.6, EMPTY_CELL)
            drawing.y += 2
        top, middle = drawing.y, drawing.y + (0.7 * size if as_text else STRIP_HEIGHT / 2)
        if rows.hues:
            drawing.badge(row, rows.hues[row], BADGE_SIZE / 2 + 1, middle)
        if names:
            drawing.line(names[row], badge_width, middle, CAPTION_SIZE)
        if as_text:
            _draw_text_row(drawing, rows, row, placed, left, size, r * lines <= MAX_ANNOTATED_LINES)
        else:
            _draw_strip(drawing, rows, row, left, width)
        if row in rows.outlined:
            drawing.box(left - 1, top - 1, width + 1, drawing.y - top, None)
        if rows.annotations:
            drawing.text(rows.annotations[row], left + width + 5, middle, MIN_FONT_SIZE)
        elif has_pushes:
            _draw_push(drawing, rows, row, left + width + 4, after - 4, middle)
        if rows.roles and rows.roles[row].note:
            drawing.paragraph(rows.roles[row].note, MIN_FONT_SIZE, MUTED, left)
            drawing.y += 3


def _wrap(rows: RowsLayout, width: float) -> tuple[float, list[PlacedToken]]:
    if len(rows.labels) * 4 > MAX_LINES * width:  # far too many, so spare the work
        return 0, []
    gaps = [" " if gap else "" for gap in rows.gaps]
    options = [(size, wrap_tokens(rows.labels, gaps, size, width)) for size in FONT_SIZES]
    return min(options, key=lambda option: option[1][-1].line)


def _draw_text_row(
    drawing: Drawing,
    rows: RowsLayout,
    row: int,
    placed: list[PlacedToken],
    left: float,
    size: float,
    with_weights: bool,
) -> None:
    line_height = 1.4 * size + (11 if with_weights else 1)
    for word in placed:
        x, y = left + word.x, drawing.y + word.line * line_height
        level = int(rows.shading.levels[row, word.token])
        drawing.shaded_word(word.text, x, y, word.width, size, rows.hue(row, level), level)
        digits = format_cell(float(rows.shading.values[row, word.token]))
        fits = text_width(digits, MIN_FONT_SIZE) <= word.width + 2
        if with_weights and fits and abs(level) >= MIN_ANNOTATED_LEVEL:
            below = y + 1.4 * size + 5
            drawing.text(digits, x + word.width / 2, below, MIN_FONT_SIZE, MUTED, "middle")
    drawing.y += (placed[-1].line + 1) * line_height + 1


def _draw_strip(drawing: Drawing, rows: RowsLayout, row: int, left: float, room: float) -> None:
    """Draw bars, each for its strongest token. Negative bars fill the lower half."""
    n, levels = len(rows.labels), rows.shading.levels[row]
    words_width = _top_words_width(rows, room)
    width, y, height = room - words_width, drawing.y + 0.5, STRIP_HEIGHT - 1
    drawing.box(left, y, width, height, EMPTY_CELL)
    for start, end in pairwise(np.linspace(0, n, min(n, int(width / 2)) + 1).astype(int)):
        if level := int(max(levels[start:end], key=abs)):
            offset = height / 2 if level < 0 else 0
            colour = cell_colour(rows.hue(row, level), level)
            x, bar = left + start * width / n, (end - start) * width / n
            drawing.box(x, y + offset, bar, height - offset, colour)
    if rows.top:
        listed = _words_that_fit([rows.labels[i] for i in rows.top[row]], words_width - 8)
        drawing.line(listed, left + width + 6, y + height / 2, CAPTION_SIZE)
    drawing.y += STRIP_HEIGHT


def _draw_push(
    drawing: Drawing, rows: RowsLayout, row: int, left: float, width: float, y: float
) -> None:
    assert rows.push_axis
    push, axis = rows.roles[row].push or 0, left + width / 2
    length = push * width / 2 * (1 if rows.push_axis.answer_side else -1)
    drawing.box(axis - 0.3, y - 6, 0.6, 12, MUTED_RGB)
    drawing.box(min(axis, axis + length), y - 3, abs(length), 6, MUTED_RGB)


def _top_words_width(rows: RowsLayout, room: float) -> float:
    return min(140, 0.4 * room) if rows.top else 0


def _name_words(role: Role, room: float) -> list[str]:
    if not role.name:
        return _words_that_fit(role.words, room) if role.words else []
    name, *words = _words_that_fit([role.name, *role.words], room)
    return [f"{name}:", *words[1:]] if words else [name]


def _words_that_fit(words: list[str], room: float) -> list[str]:
    """Keep the first word and as many more as fit, with dots between."""
    listed = [truncate_to_width(words[0], CAPTION_SIZE, room)]
    for word in words[1:]:
        if text_width(" ".join([*listed, "·", word]), CAPTION_SIZE) > room:
            break
        listed += ["·", word]
    return listed
