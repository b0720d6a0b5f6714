"""The size at which a figure is laid out."""

from dataclasses import dataclass

from ssa_core.common.arguments import require_float, require_range

PIXELS_PER_INCH = 96


@dataclass(frozen=True)
class FigureSize:
    """A figure's width and resolution. A narrower one is reflowed, and keeps its font sizes."""

    width: float = 7.5  # inches: about two columns of a paper
    dpi: float = 300  # of a PNG

    def __post_init__(self) -> None:
        require_range(require_float(self.width, "The width"), 2, 30, "The width in inches")
        require_range(require_float(self.dpi, "dpi"), 30, 2400, "dpi")

    @property
    def pixels(self) -> float:
        return round(float(self.width) * PIXELS_PER_INCH, 2)
