"""A scene as a figure for a paper: SVG with real text, made without a browser."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from itertools import pairwise

import numpy as np

from ssa_core.render.scene import Pane, Scene, View
from ssa_core.render.shading import LEVELS, PALETTES, RGB, Legend, Shading, css
from ssa_core.render.typeset import flow, width_of
from ssa_core.render.wording import short

WIDTH, MARGIN = 720, 12  # pixels: 7.5 inches, about two columns of a paper
ROOM = WIDTH - 2 * MARGIN
NAMES, ASIDES, SQUARE = 38, 46, 160  # the widths of what stands beside the hops' rows
FONTS = "Helvetica, Arial, 'Liberation Sans', 'Noto Sans', 'Noto Sans CJK SC', sans-serif"
INK, MUTED, EMPTY = css(PALETTES["light"]["ink"]), "#565b66", (245, 246, 248)


def figure(scene: Scene, view: View) -> str:
    drawing = _Drawing()
    if scene.headline:
        drawing.paragraph(scene.headline, 13, INK)
    for side, pane in enumerate(scene.panes):
        drawing.pane(pane, view, side)
    if scene.difference:
        drawing.paragraph("Where the overall attention differs", 11, INK)
        drawing.rows(
            scene.difference.shading, scene.difference.labels, [""], ROOM - NAMES - ASIDES, 18
        )
        drawing.legend(scene.difference.shading.legend, NAMES, drawing.y + 8)
        drawing.y += 34
    height = round(drawing.y + 2 * MARGIN)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="{FONTS}">\n'
        f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>\n'
        f'<g transform="translate({MARGIN} {MARGIN})">\n'
        + "\n".join(drawing.parts)
        + "\n</g>\n</svg>\n"
    )


class _Drawing:
    """Shapes added from the top down. `y` is where the next block goes."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.y = 0.0

    def text(
        self, words: str, x: float, y: float, size: float, fill: str = INK, more: str = ""
    ) -> None:
        place = f'x="{x:.1f}" y="{y + 0.35 * size:.1f}" font-size="{size:g}" fill="{fill}"'
        if words:
            self.parts.append(f"<text {place} {more}>{escape(words)}</text>")

    def centred(self, words: str, x: float, y: float, size: float, fill: str = INK) -> None:
        self.text(words, x, y, size, fill, 'text-anchor="middle"')

    def box(self, x: float, y: float, width: float, height: float, colour: RGB | None) -> None:
        """A filled rectangle, or an outline if there is no colour."""
        paint = f'fill="{css(colour)}"' if colour else f'fill="none" stroke="{INK}"'
        self.parts.append(
            f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" {paint}/>'
        )

    def paragraph(self, words: str, size: float, fill: str) -> None:
        tokens, lines = words.split(" "), dict[float, list[str]]()
        for word in flow(tokens, [""] * len(tokens), size, 0.95 * ROOM):
            lines.setdefault(word.line, []).append(word.text)
        for line in lines.values():
            self.text(" ".join(line), 0, self.y + 0.7 * size, size, fill)
            self.y += 1.4 * size
        self.y += 6

    def legend(self, legend: Legend, x: float, y: float, name: str = "") -> None:
        for words in filter(
            None, [f"{name}, {legend.title}" if name else legend.title, legend.ends[0]]
        ):
            self.text(words, x, y + 4, 9, MUTED)
            x += width_of(words, 9) + 10
        for step, level in enumerate(np.linspace(-LEVELS * (len(legend.hues) - 1), LEVELS, 17)):
            self.box(x + 5 * step, y, 5.4, 7, legend.colour(round(level)))
        for step, tick in enumerate(legend.ticks):
            self.centred(tick, x + 42.5 * step, y + 14, 8, MUTED)
        self.text(legend.ends[1], x + 93, y + 4, 9, MUTED)

    def pane(self, pane: Pane, view: View, side: int) -> None:
        self.paragraph(pane.summary, 11, INK)
        shown = view.rows(pane, side)
        self.running_text(pane, shown)
        for note in pane.notes:
            self.paragraph(note, 9, MUTED)
        chosen, square = pane.maps[view.map], pane.squares[view.square]
        r = len(square.values)
        height = max(9, min(20, SQUARE / r))
        width = ROOM - NAMES - ASIDES - SQUARE
        self.rows(
            chosen.hops, pane.labels, [f"hop {i + 1}" for i in range(r)], width, height, chosen.top
        )
        top = self.y - r * height
        for hop, aside in enumerate(chosen.asides):
            self.text(aside, NAMES + width + 5, top + (hop + 0.5) * height, min(9, height - 1))
        for _, shading, hop in shown:
            if shading is not chosen.together:
                self.box(NAMES, top + hop * height, width, height, None)
        cell = min(20, SQUARE / r)
        edges = [ROOM - SQUARE + i * cell for i in range(r + 1)]
        self.cells(square, edges, top, cell)
        for i in range(r - 1, -1, -int(np.ceil(13 / cell))):
            self.centred(str(i + 1), edges[i] + cell / 2, top - 7, 8, MUTED)
        self.legend(chosen.hops.legend, NAMES, self.y + 8)
        self.legend(square.legend, ROOM - SQUARE, self.y + 8)
        self.y += 40

    def running_text(self, pane: Pane, shown: Sequence[tuple[str, Shading, int]]) -> None:
        """With two hops, each shades half of a word's height, in its own hue."""
        size = 17 if len(pane.tokens) <= 40 else 11
        legends = [shading.legend for _, shading, _ in shown]
        legends[1:] = [replace(legend, hues=("orange",)) for legend in legends[1:]]
        placed, band, unknown = (
            flow(pane.tokens, pane.gaps, size, ROOM),
            1.4 * size / len(shown),
            set(pane.unknown),
        )
        for word in placed:
            y = self.y + word.line * 1.6 * size
            for i, ((_, shading, row), legend) in enumerate(zip(shown, legends, strict=True)):
                if level := int(shading.levels[row, word.token]):
                    self.box(word.x, y + i * band, word.width, band, legend.colour(level))
                if level < -3:  # so that the sign survives printing in grey
                    self.box(word.x, y + 1.4 * size - 1, word.width, 1, PALETTES["light"]["ink"])
            self.centred(word.text, word.x + word.width / 2, y + 0.7 * size, size)
            if word.token in unknown:
                line = f"M{word.x + 1:.1f} {y + 1.25 * size:.1f}h{word.width - 2:.1f}"
                self.parts.append(f'<path d="{line}" stroke="{INK}" stroke-dasharray="1 2"/>')
        self.y += (placed[-1].line + 1) * 1.6 * size + 4
        for i, ((name, _, _), legend) in enumerate(zip(shown, legends, strict=True)):
            self.legend(legend, i * ROOM / 2.5, self.y, name)
        if unknown:
            self.text("dotted: unknown word", ROOM, self.y + 4, 9, MUTED, 'text-anchor="end"')
        self.y += 28

    def rows(
        self,
        shading: Shading,
        labels: list[str],
        names: list[str],
        width: float,
        height: float,
        top: list[list[int]] | None = None,
    ) -> None:
        """A column a word if they fit, and otherwise strips beside each row's top words."""
        n, longest = len(labels), max(width_of(label, 10) for label in labels)
        if 12 * n > width:
            words = 140 if top else 0
            self.text("token 1", NAMES, self.y + 6, 8, MUTED)
            self.text(f"{n:,}", NAMES + width - words, self.y + 6, 8, MUTED, 'text-anchor="end"')
            self.y += 14
            self.strips(shading, width - words, height)
            for row, tokens in enumerate(top or []):
                listed = " · ".join(labels[i] for i in tokens)
                while width_of(listed, 9) > words - 10:
                    listed = short(listed, len(listed) * 3 // 4)
                self.text(
                    listed,
                    NAMES + width - words + 6,
                    self.y + (row + 0.5) * height,
                    min(9, height - 1),
                )
        else:
            column = min(width / n, max(60, longest + 6))
            flat = longest + 3 <= column
            self.y += 16 if flat else 0.87 * longest + 10
            for i, label in enumerate(labels):
                x, y = NAMES + (i + 0.5) * column, self.y - (8 if flat else 4)
                turned = f'transform="rotate(-60 {x:.1f} {y:.1f})"'
                self.text(label, x, y, 10, more='text-anchor="middle"' if flat else turned)
            self.cells(shading, [NAMES + i * column for i in range(n + 1)], self.y, height)
        for row, name in enumerate(names):
            self.text(name, 0, self.y + (row + 0.5) * height, min(10, height - 1), MUTED)
        self.y += len(names) * height

    def cells(self, shading: Shading, edges: list[float], top: float, height: float) -> None:
        for (row, i), level in np.ndenumerate(shading.levels):
            x, y, width = edges[i], top + row * height, edges[i + 1] - edges[i]
            self.box(
                x + 0.5,
                y + 0.5,
                width - 1,
                height - 1,
                _over_grey(shading.legend, int(level)),
            )
            value = float(shading.values[row, i])
            if abs(level) >= LEVELS / 6 and height >= 12:
                digits = f"{value:.2f}".replace("0.", ".", abs(value) < 1).replace("-", "−")
                digits = digits.replace("1.00", "1")
                fits = width_of(digits, 8) + 2 <= width and abs(value) >= 0.005
                self.centred(
                    digits if fits else "−" * int(level < 0), x + width / 2, y + height / 2, 8
                )

    def strips(self, shading: Shading, width: float, height: float) -> None:
        """A bar shows the strongest of its tokens. A negative one hangs in the lower half."""
        n = shading.levels.shape[1]
        cuts = np.linspace(0, n, min(n, int(width / 2)) + 1).astype(int)
        for row, levels in enumerate(shading.levels):
            y = self.y + row * height + 0.5
            self.box(NAMES, y, width, height - 1, EMPTY)
            for start, end in pairwise(cuts):
                if level := int(max(levels[start:end], key=abs)):
                    drop, x = (height - 1) / 2 * (level < 0), NAMES + start * width / n
                    self.box(
                        x,
                        y + drop,
                        (end - start) * width / n,
                        height - 1 - drop,
                        _over_grey(shading.legend, level),
                    )


def _over_grey(legend: Legend, level: int) -> RGB:
    """A cell's colour, never lighter than an empty one."""
    red, green, blue = map(min, legend.colour(level), EMPTY)
    return red, green, blue
