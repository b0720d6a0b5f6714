"""One text across many networks: the runs of a sweep, or the moments of training."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ssa_core.common.arguments import as_list, require_index
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import as_path, write_atomically
from ssa_core.render.display_options import DisplayOptions
from ssa_core.render.replay_scene import (
    ReplayScene,
    Slider,
    Snapshot,
    epoch_slider,
    penalty_slider,
    replay_scene_of,
)
from ssa_core.render.web import html_export
from ssa_core.results.view import View


@dataclass(frozen=True, eq=False, repr=False)
class Replay:
    """It shows itself in a notebook, with a slider for each thing that differs."""

    text: str
    axes: list[Slider]
    cells: list[int]  # the shot at each place, with the last axis changing fastest
    start: list[int]
    shots: list[Snapshot]
    source: str

    @cached_property
    def reel(self) -> ReplayScene:
        return replay_scene_of(self.axes, self.cells, self.start, self.shots, self.source)

    def at(self, place: Sequence[int]) -> View:
        """The reading at a position on each slider."""
        given, sizes = as_list(place), [len(axis.values) for axis in self.axes]
        if len(given) != len(sizes):
            names = " and ".join(axis.name for axis in self.axes)
            raise SSAError(f"{quoted(given)} is no place here. Give a position for {names}.")
        at = [
            require_index(index, size, "position") for index, size in zip(given, sizes, strict=True)
        ]
        cell = np.ravel_multi_index(at, sizes)
        return View(self.shots[self.cells[cell]].attention, self.text, None)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write an .html file that plays, with no server and no network."""
        if (file := as_path(path)).suffix.lower() != ".html":
            raise SSAError(f"{quoted(file.name)} could not play. End the name in .html.")
        write_atomically(file, self.as_html(DisplayOptions(), self.start))

    def as_html(self, look: DisplayOptions, place: Sequence[int]) -> bytes:
        reel = replace(self.reel, start=self.within(place))
        return html_export.wrap_in_document(
            self.text, html_export.replay_fragment(reel, look, page_keys=True)
        ).encode()

    def within(self, place: Sequence[int]) -> list[int]:
        """A browser's place, or the start if that is of another replay."""
        fits = len(place) == len(self.axes) and all(
            0 <= index < len(axis.values) for index, axis in zip(place, self.axes, strict=True)
        )
        return list(place) if fits else self.start

    def _repr_html_(self) -> str:
        return html_export.replay_fragment(self.reel, DisplayOptions())

    def __repr__(self) -> str:
        return (
            f"<Replay of {len(self.shots)} networks, by {' and '.join(a.name for a in self.axes)}>"
        )


def replay_of_training(
    text: str, shots: dict[tuple[float | None, float], Snapshot], source: str
) -> Replay:
    """`shots` are by λ and epoch. The runs share their start, which has None for λ.

    It opens on the trained network at the middle λ, or the higher of two.
    """
    penalties = sorted({penalty for penalty, _ in shots if penalty is not None})
    epochs, order = sorted({epoch for _, epoch in shots}), list(shots)
    cells = [order.index((p if epoch else None, epoch)) for p in penalties for epoch in epochs]
    axes = [penalty_slider(penalties), epoch_slider(epochs)]
    start = [len(penalties) // 2, len(epochs) - 1]
    if len(penalties) == 1:
        axes, start = axes[1:], start[1:]
    return Replay(text, axes, cells, start, list(shots.values()), source)
