"""One text across many networks: the runs of a sweep, or the moments of training."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ssa_core.analysis.view import View
from ssa_core.arguments import one_or_more, position
from ssa_core.errors import SSAError, quoted
from ssa_core.files import as_path, write_whole
from ssa_core.render.look import Look
from ssa_core.render.reel import Axis, Reel, Shot, epoch_axis, penalty_axis, reel_of
from ssa_core.render.web import page


@dataclass(frozen=True, eq=False, repr=False)
class Replay:
    """It shows itself in a notebook, with a slider for each thing that differs."""

    text: str
    axes: list[Axis]
    cells: list[int]  # the shot at each place, with the last axis changing fastest
    start: list[int]
    shots: list[Shot]
    source: str

    @cached_property
    def reel(self) -> Reel:
        return reel_of(self.axes, self.cells, self.start, self.shots, self.source)

    def at(self, place: Sequence[int]) -> View:
        """The reading at a position on each slider."""
        given, sizes = one_or_more(place), [len(axis.values) for axis in self.axes]
        if len(given) != len(sizes):
            names = " and ".join(axis.name for axis in self.axes)
            raise SSAError(f"{quoted(given)} is no place here. Give a position for {names}.")
        at = [position(index, size, "position") for index, size in zip(given, sizes, strict=True)]
        cell = np.ravel_multi_index(at, sizes)
        return View(self.shots[self.cells[cell]].attention, self.text, None)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write an .html file that plays, with no server and no network."""
        if (file := as_path(path)).suffix.lower() != ".html":
            raise SSAError(f"{quoted(file.name)} could not play. End the name in .html.")
        write_whole(file, self.as_html(Look(), self.start))

    def as_html(self, look: Look, place: Sequence[int]) -> bytes:
        reel = replace(self.reel, start=self.within(place))
        return page.whole(self.text, page.reel_fragment(reel, look, page_keys=True)).encode()

    def within(self, place: Sequence[int]) -> list[int]:
        """A browser's place, or the start if that is of another replay."""
        fits = len(place) == len(self.axes) and all(
            0 <= index < len(axis.values) for index, axis in zip(place, self.axes, strict=True)
        )
        return list(place) if fits else self.start

    def _repr_html_(self) -> str:
        return page.reel_fragment(self.reel, Look())

    def __repr__(self) -> str:
        return (
            f"<Replay of {len(self.shots)} networks, by {' and '.join(a.name for a in self.axes)}>"
        )


def replay_of_training(
    text: str, shots: dict[tuple[float | None, float], Shot], source: str
) -> Replay:
    """`shots` are by λ and epoch. The runs share their start, which has None for λ.

    It opens on the trained network at the middle λ, or the higher of two.
    """
    penalties = sorted({penalty for penalty, _ in shots if penalty is not None})
    epochs, order = sorted({epoch for _, epoch in shots}), list(shots)
    cells = [order.index((p if epoch else None, epoch)) for p in penalties for epoch in epochs]
    axes = [penalty_axis(penalties), epoch_axis(epochs)]
    start = [len(penalties) // 2, len(epochs) - 1]
    if len(penalties) == 1:
        axes, start = axes[1:], start[1:]
    return Replay(text, axes, cells, start, list(shots.values()), source)
