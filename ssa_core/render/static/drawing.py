"""An SVG canvas to which shapes, text and legends are added from the top down."""

from collections.abc import Sequence
from html import escape
from itertools import groupby

import numpy as np
import regex

from ssa_core.render.shading import (
    HOP_HUES,
    LEVELS,
    PALETTES,
    RGB,
    UNDERLINED,
    Legend,
    shade_colour,
    to_hex,
)
from ssa_core.render.static.typeset import text_width, wrap_tokens

INK_RGB, MUTED_RGB, EMPTY_CELL = PALETTES["light"]["ink"], (86, 91, 102), (245, 246, 248)
INK, MUTED = to_hex(INK_RGB), to_hex(MUTED_RGB)
BADGE_SIZE = 12
MIN_FONT_SIZE = 8.5  # pixels, which is 6.4 pt
CAPTION_SIZE = 9
_SWATCHES = 17
_MAIN_FONT_TEXT = regex.compile(r"[\p{Latin}\p{Greek}\p{Cyrillic}\x20-\x7e·−≥≈←→…]*")
_EMOJI = regex.compile(r"(?=\p{Emoji_Presentation}|.\ufe0f)\X")
_EMOJI_FONTS = "'Apple Color Emoji', 'Segoe UI Emoji', 'Noto Color Emoji', sans-serif"


class Drawing:
    def __init__(self, room: float) -> None:
        self.room = room  # the width between the margins
        self.y = 0.0  # where the next block goes
        self.parts: list[str] = []

    def text(
        self,
        words: str,
        x: float,
        y: float,
        size: float,
        fill: str = INK,
        anchor: str = "start",
    ) -> None:
        """Draw text centred on `y`, stretched to its estimated width whatever the font."""
        if not words:
            return
        attributes = f'x="{x:.1f}" y="{y + 0.35 * size:.1f}" font-size="{size:g}" fill="{fill}"'
        if width := text_width(words, size):
            attributes += f' textLength="{width:.1f}" lengthAdjust="spacingAndGlyphs"'
        if _EMOJI.fullmatch(words):  # a text font would draw parts of an emoji sequence
            attributes += f' font-family="{_EMOJI_FONTS}"'
        if anchor != "start":
            attributes += f' text-anchor="{anchor}"'
        self.parts.append(f"<text {attributes}>{escape(words)}</text>")

    def line(self, words: Sequence[str], x: float, y: float, size: float, fill: str = INK) -> None:
        """Draw words left to right. One in another script gets its own element, for its font."""
        for in_main_font, run in groupby(words, lambda word: bool(_MAIN_FONT_TEXT.fullmatch(word))):
            for segment in [" ".join(run)] if in_main_font else run:
                self.text(segment, x, y, size, fill)
                x += text_width(f"{segment} ", size)

    def box(
        self, x: float, y: float, width: float, height: float, colour: RGB | None, radius: float = 0
    ) -> None:
        """Draw a filled rectangle, or an outline if there is no colour."""
        paint = f'fill="{to_hex(colour)}"' if colour else f'fill="none" stroke="{INK}"'
        if radius:
            paint += f' rx="{radius:g}"'
        self.parts.append(
            f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" {paint}/>'
        )

    def ribbon(self, path: str, width: float, colour: RGB, opacity: float) -> None:
        stroke = f'stroke="{to_hex(colour)}" stroke-opacity="{opacity}"'
        self.parts.append(
            f'<path d="{path}" fill="none" {stroke} stroke-width="{max(width, 0.6):.1f}"/>'
        )

    def shaded_word(
        self, word: str, x: float, y: float, width: float, size: float, hue: str, level: int
    ) -> None:
        """Draw a word on its shade. A negative level is underlined, so its sign needs no colour."""
        if level:
            self.box(x, y, width, 1.4 * size, shade_colour(hue, level), radius=round(size / 5))
        if level <= UNDERLINED:
            self.box(x, y + 1.4 * size - 1, width, 1, INK_RGB)
        self.text(word, x + width / 2, y + 0.7 * size, size, anchor="middle")

    def badge(self, hop: int, hue: str, x: float, y: float) -> None:
        """Draw a hop's number on a disc of its colour, centred on a point."""
        half = BADGE_SIZE / 2
        if hue in HOP_HUES:
            self.box(x - half, y - half, BADGE_SIZE, BADGE_SIZE, PALETTES["light"][hue], half)
        self.text(str(hop + 1), x, y, MIN_FONT_SIZE, anchor="middle")

    def dotted_line(self, x: float, y: float, width: float) -> None:
        path = f"M{x:.1f} {y:.1f}h{width:.1f}"
        self.parts.append(f'<path d="{path}" stroke="{INK}" stroke-dasharray="1 2"/>')

    def paragraph(self, text: str, size: float, fill: str = INK, x: float = 0) -> None:
        words = text.split()
        placed = wrap_tokens(words, [" "] * len(words), size, self.room - x, padding=0)
        for _, line in groupby(placed, lambda word: word.line):
            ordered = [word.text for word in sorted(line, key=lambda word: word.x)]
            self.line(ordered, x, self.y + 0.7 * size, size, fill)
            self.y += 1.35 * size

    def legends(self, titled: Sequence[tuple[str, Legend]], x: float = 0) -> None:
        """Draw (title, legend) pairs side by side, wrapping when they no longer fit."""
        left = x
        for title, legend in titled:
            width = legend_width(title, legend)
            if x > left and x + width > self.room:
                x, self.y = left, self.y + 24
            if width <= self.room - left:
                self.legend(title, legend, x)
            else:
                self._stacked_legend(title, legend, x)
            x += width + 24
        self.y += 24

    def legend(self, title: str, legend: Legend, x: float) -> None:
        """Draw a legend on one line, without advancing `y`."""
        low, high = legend.ends
        for words in filter(None, [title, low]):
            self.line(words.split(), x, self.y + 5, CAPTION_SIZE, MUTED)
            x += text_width(words, CAPTION_SIZE) + 8
        self._colour_bar(legend, x)
        self.line(high.split(), x + _bar_width(legend) + 8, self.y + 5, CAPTION_SIZE, MUTED)

    def _stacked_legend(self, title: str, legend: Legend, x: float) -> None:
        self.paragraph(title, CAPTION_SIZE, MUTED, x)
        if legend_width("", legend) <= self.room - x:
            self.legend("", legend, x)
            return
        for sign, end in zip("−+", legend.ends, strict=True):
            if end:
                self.paragraph(f"{sign} {end}", CAPTION_SIZE, MUTED, x)
        self._colour_bar(legend, x)

    def _colour_bar(self, legend: Legend, x: float) -> None:
        width, lowest = _bar_width(legend), -LEVELS if len(legend.hues) == 2 else 0
        step = width / _SWATCHES
        for i, level in enumerate(np.linspace(lowest, LEVELS, _SWATCHES)):
            hues = legend.stripes or (legend.hue(level),)
            for stripe, hue in enumerate(hues):
                y, colour = self.y + 8 * stripe / len(hues), shade_colour(hue, round(level))
                self.box(x + i * step, y, step + 0.4, 8 / len(hues), colour)
        for i, anchor in enumerate(("start", "middle", "end")):
            self.text(legend.ticks[i], x + i * width / 2, self.y + 15, MIN_FONT_SIZE, MUTED, anchor)


def cell_colour(hue: str, level: int) -> RGB:
    """Return a cell's colour, which is never lighter than an empty cell."""
    colour = shade_colour(hue, level)
    return colour if sum(colour) < sum(EMPTY_CELL) else EMPTY_CELL


def legend_width(title: str, legend: Legend) -> float:
    words = filter(None, [title, *legend.ends])
    return _bar_width(legend) + sum(text_width(each, CAPTION_SIZE) + 8 for each in words)


def _bar_width(legend: Legend) -> float:
    low, middle, high = (text_width(tick, MIN_FONT_SIZE) for tick in legend.ticks)
    return max(85, 2 * max(low, high) + middle + 10)
