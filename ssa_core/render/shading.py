"""Turning weights into colours and legends. site/web/scene.js repeats it for the live page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ssa_core.common import phrases
from ssa_core.common.arrays import Floats
from ssa_core.common.formatting import NEGLIGIBLE, format_number

RGB = tuple[int, int, int]

# `web/rules.js` repeats these three constants, and a test holds them equal.
LEVELS = 32
UNDERLINED = -4  # a word at or below this level is underlined, so the sign needs no colour
MIN_ANNOTATED_LEVEL = 6  # a cell at or above this absolute level shows its value

_LEAST_TOP = 10 * NEGLIGIBLE  # so that a legend's ticks are not all "≈ 0"

# The hops' colours are the same in both themes. They differ in lightness as well as in hue, and a
# test holds them apart under each kind of colour blindness.
_HOP_COLOURS: dict[str, RGB] = {
    "hop1": (24, 198, 142),
    "hop2": (250, 206, 48),
    "hop3": (84, 132, 255),
    "hop4": (236, 92, 36),
    "hop5": (216, 144, 224),
    "hop6": (140, 218, 253),
    "hop7": (191, 228, 155),
    "hop8": (162, 132, 114),
}
HOP_HUES = tuple(_HOP_COLOURS)

# A shade is a hue laid over the paper, at an opacity of level / LEVELS. At full strength each
# still leaves the ink a contrast of 4.5; in the dark theme, the ink on a bright hop's colour turns
# black. Orange is only ever set against a cool hue.
PALETTES: dict[str, dict[str, RGB]] = {
    "light": {
        "paper": (255, 255, 255),
        "ink": (22, 26, 36),
        "blue": (66, 139, 252),
        "violet": (160, 116, 246),
        "teal": (16, 172, 164),
        "orange": (246, 138, 40),
        "slate": (126, 138, 160),
        **_HOP_COLOURS,
    },
    "dark": {
        "paper": (15, 18, 25),
        "ink": (243, 245, 249),
        "blue": (38, 104, 228),
        "violet": (128, 80, 226),
        "teal": (4, 124, 122),
        "orange": (178, 84, 8),
        "slate": (98, 110, 134),
        **_HOP_COLOURS,
    },
}


@dataclass(frozen=True)
class Legend:
    title: str
    hues: tuple[str, ...]  # one hue, or those of negative and of positive values
    ticks: tuple[str, str, str]  # at the two ends of the bar and at its middle
    ends: tuple[str, str] = ("", "")  # labels for the negative and the positive end
    stripes: tuple[str, ...] = ()  # several hues on this one scale, each a stripe of the bar

    @property
    def extremes(self) -> tuple[str, str]:
        """The first and the last tick, each with its end's label."""
        low, high = (f" ({end})" if end else "" for end in self.ends)
        return self.ticks[0] + low, self.ticks[-1] + high

    def hue(self, level: float) -> str:
        """The hue of a level, which is that of its sign on a diverging scale."""
        return self.hues[0 if level < 0 else -1]


@dataclass(frozen=True)
class Shading:
    """A matrix, with its values quantised to colour levels."""

    values: Floats  # (rows, columns)
    levels: NDArray[np.int8]  # from −LEVELS to LEVELS
    legend: Legend
    top: float  # the value of the strongest shade
    quantity: str  # what the values are: the legend's title without its note on the scale

    def with_ends(self, low: str, high: str) -> "Shading":
        return replace(self, legend=replace(self.legend, ends=(low, high)))


def shade(
    matrices: Sequence[Floats],
    title: str,
    hues: tuple[str, ...],
    top: float | None = None,
    sqrt_scale: bool = False,
    min_top: float = 0,
) -> list[Shading]:
    """Shade matrices on one colour scale, which ends at `top` or else at their largest value.

    A square-root scale keeps small weights visible.
    """
    largest = max(float(np.abs(matrix).max()) for matrix in matrices)
    top = max(top or largest or 1.0, min_top, _LEAST_TOP)
    if len(hues) == 2:
        ticks = (format_number(-top), "0", f"+{format_number(top)}")
    else:
        last = f"≥ {format_number(top)}" if largest > top * 1.001 else format_number(top)
        ticks = ("0", format_number(top / (4 if sqrt_scale else 2)), last)
    legend = Legend(phrases.ROOT_SCALE.format(title=title) if sqrt_scale else title, hues, ticks)
    shadings = []
    for matrix in matrices:
        strength = np.minimum(np.abs(matrix) / top, 1) ** (0.5 if sqrt_scale else 1)
        levels = np.copysign(np.rint(strength * LEVELS), matrix).astype(np.int8)
        shadings.append(Shading(matrix.astype(np.float32), levels, legend, top, title))
    return shadings


@lru_cache(maxsize=1024)
def blend(hue: str, opacity: float, theme: str = "light") -> RGB:
    palette = PALETTES[theme]
    pairs = zip(palette["paper"], palette[hue], strict=True)
    red, green, blue = (round(paper + (full - paper) * opacity) for paper, full in pairs)
    return red, green, blue


def shade_colour(hue: str, level: int, theme: str = "light") -> RGB:
    return blend(hue, abs(level) / LEVELS, theme)


def to_hex(colour: RGB) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)
