"""The shapes, type and legends of an SVG figure, added from the top down."""

from collections.abc import Sequence
from html import escape
from itertools import groupby

import numpy as np
import regex

from ssa_core.render.shading import LEVELS, PALETTES, RGB, Legend, css
from ssa_core.render.static.typeset import flow, width_of

INK, MUTED = css(PALETTES["light"]["ink"]), "#565b66"
SMALLEST = 8.5  # pixels, which is 6.4 pt
CAPTION = 9
_SWATCHES = 17
_ONE_FONT = regex.compile(r"[\p{Latin}\p{Greek}\p{Cyrillic}\x20-\x7e·−≥…]*")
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
        turn: int = 0,
    ) -> None:
        """`y` is the middle of the line. Whatever its font, it is held to the width planned for."""
        if not words:
            return
        place = f'x="{x:.1f}" y="{y + 0.35 * size:.1f}" font-size="{size:g}" fill="{fill}"'
        if width := width_of(words, size):
            place += f' textLength="{width:.1f}" lengthAdjust="spacingAndGlyphs"'
        if _EMOJI.fullmatch(words):  # or a font for text would draw what parts of it it can
            place += f' font-family="{_EMOJI_FONTS}"'
        if anchor != "start":
            place += f' text-anchor="{anchor}"'
        if turn:
            place += f' transform="rotate({-turn} {x:.1f} {y:.1f})"'
        self.parts.append(f"<text {place}>{escape(words)}</text>")

    def line(self, words: Sequence[str], x: float, y: float, size: float, fill: str = INK) -> None:
        """Words from left to right. Those of other scripts stand alone, each to find its font."""
        for one_font, run in groupby(words, lambda word: bool(_ONE_FONT.fullmatch(word))):
            for piece in [" ".join(run)] if one_font else run:
                self.text(piece, x, y, size, fill)
                x += width_of(f"{piece} ", size)

    def box(self, x: float, y: float, width: float, height: float, colour: RGB | None) -> None:
        """A filled rectangle, or an outline if there is no colour."""
        paint = f'fill="{css(colour)}"' if colour else f'fill="none" stroke="{INK}"'
        self.parts.append(
            f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" {paint}/>'
        )

    def dots(self, x: float, y: float, width: float) -> None:
        path = f"M{x:.1f} {y:.1f}h{width:.1f}"
        self.parts.append(f'<path d="{path}" stroke="{INK}" stroke-dasharray="1 2"/>')

    def paragraph(self, text: str, size: float, fill: str = INK, x: float = 0) -> None:
        words = text.split()
        placed = flow(words, [" "] * len(words), size, self.room - x, padding=0)
        for _, line in groupby(placed, lambda word: word.line):
            ordered = [word.text for word in sorted(line, key=lambda word: word.x)]
            self.line(ordered, x, self.y + 0.7 * size, size, fill)
            self.y += 1.35 * size

    def legends(self, named: Sequence[tuple[str, Legend]], x: float = 0) -> None:
        """Side by side while they fit, and then below. Each comes with its title."""
        left = x
        for title, legend in named:
            width = legend_width(title, legend)
            if x > left and x + width > self.room:
                x, self.y = left, self.y + 24
            if width <= self.room - left:
                self.legend(title, legend, x)
            else:
                self._tall_legend(title, legend, x)
            x += width + 24
        self.y += 24

    def legend(self, title: str, legend: Legend, x: float) -> None:
        """On one line, which leaves `y` where it is."""
        low, high = legend.ends
        for words in filter(None, [title, low]):
            self.line(words.split(), x, self.y + 5, CAPTION, MUTED)
            x += width_of(words, CAPTION) + 8
        self._bar(legend, x)
        self.line(high.split(), x + _bar_width(legend) + 8, self.y + 5, CAPTION, MUTED)

    def _tall_legend(self, title: str, legend: Legend, x: float) -> None:
        self.paragraph(title, CAPTION, MUTED, x)
        if legend_width("", legend) <= self.room - x:
            self.legend("", legend, x)
            return
        for sign, end in zip("−+", legend.ends, strict=True):
            if end:
                self.paragraph(f"{sign} {end}", CAPTION, MUTED, x)
        self._bar(legend, x)

    def _bar(self, legend: Legend, x: float) -> None:
        width, lowest = _bar_width(legend), -LEVELS if len(legend.hues) == 2 else 0
        step = width / _SWATCHES
        for i, level in enumerate(np.linspace(lowest, LEVELS, _SWATCHES)):
            self.box(x + i * step, self.y + 1, step + 0.4, 7, legend.colour(round(level)))
        for i, anchor in enumerate(("start", "middle", "end")):
            self.text(legend.ticks[i], x + i * width / 2, self.y + 15, SMALLEST, MUTED, anchor)


def legend_width(title: str, legend: Legend) -> float:
    words = filter(None, [title, *legend.ends])
    return _bar_width(legend) + sum(width_of(each, CAPTION) + 8 for each in words)


def _bar_width(legend: Legend) -> float:
    low, middle, high = (width_of(tick, SMALLEST) for tick in legend.ticks)
    return max(85, 2 * max(low, high) + middle + 10)
