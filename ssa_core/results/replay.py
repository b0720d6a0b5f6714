"""`Replay`: one text across many models, such as the runs of a sweep or the epochs of training."""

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
    SliderAxis,
    Snapshot,
    build_replay_scene,
    epoch_slider,
    penalty_slider,
)
from ssa_core.render.web import html_export
from ssa_core.results.view import View


@dataclass(frozen=True, eq=False, repr=False)
class Replay:
    """One text as many models read it. Get one from `ssa_core.watch` or `Sweep.watch`.

    On the last line of a notebook's cell it plays, with a slider for each thing that differs.
    """

    text: str
    _sliders: list[SliderAxis]
    _cells: list[int]  # the snapshot at each place, with the last slider changing fastest
    _start: list[int]
    _snapshots: list[Snapshot]
    _source: str

    def at(self, place: Sequence[int]) -> View:
        """Take out one model's reading of the text.

        Args:
            place: A list with a position on each slider, from 0.
                With one slider, `[2]` is the third model.

        Returns:
            What the model at that place makes of the text.
        """
        given, sizes = as_list(place), [len(slider.values) for slider in self._sliders]
        if len(given) != len(sizes):
            names = " and ".join(slider.name for slider in self._sliders)
            raise SSAError(f"{quoted(given)} is no place here. Give a position for {names}.")
        at = [require_index(i, size, "position") for i, size in zip(given, sizes, strict=True)]
        snapshot = self._snapshots[self._cells[np.ravel_multi_index(at, sizes)]]
        return View(replace(snapshot.attention, H=None, M=None, settings={}))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a page that plays, with no server and no network.

        Args:
            path: The file to write or replace, ending in .html.
        """
        if (file := as_path(path)).suffix.lower() != ".html":
            raise SSAError(f"{quoted(file.name)} could not play. End the name in .html.")
        write_atomically(file, replay_as_html(self, DisplayOptions(), self._start))

    @cached_property
    def _scene(self) -> ReplayScene:
        return build_replay_scene(
            self._sliders, self._cells, self._start, self._snapshots, self._source
        )

    def _repr_html_(self) -> str:
        return html_export.replay_fragment(self._scene, DisplayOptions())

    def __repr__(self) -> str:
        names = " and ".join(slider.name for slider in self._sliders)
        return f"<Replay of {len(self._snapshots)} networks, by {names}>"


def replay_scene(replay: Replay) -> ReplayScene:
    return replay._scene


def replay_as_html(replay: Replay, options: DisplayOptions, place: Sequence[int]) -> bytes:
    scene = replace(replay._scene, start=valid_place(replay, place))
    body = html_export.replay_fragment(scene, options, page_keys=True)
    return html_export.wrap_in_document(replay.text, body).encode()


def valid_place(replay: Replay, place: Sequence[int]) -> list[int]:
    """A browser's place on the sliders, or the start if that is of another replay."""
    sizes = [len(slider.values) for slider in replay._sliders]
    fits = len(place) == len(sizes) and all(0 <= i < n for i, n in zip(place, sizes, strict=True))
    return list(place) if fits else replay._start


def replay_of_training(
    text: str, snapshots: dict[tuple[float | None, float], Snapshot], source: str
) -> Replay:
    """`snapshots` are by λ and epoch. The runs share their start, which has None for λ.

    It opens on the trained network at the middle λ, or the higher of two.
    """
    penalties = sorted({penalty for penalty, _ in snapshots if penalty is not None})
    epochs, order = sorted({epoch for _, epoch in snapshots}), list(snapshots)
    cells = [order.index((p if epoch else None, epoch)) for p in penalties for epoch in epochs]
    sliders = [penalty_slider(penalties), epoch_slider(epochs)]
    start = [len(penalties) // 2, len(epochs) - 1]
    if len(penalties) == 1:
        sliders, start = sliders[1:], start[1:]
    return Replay(text, sliders, cells, start, list(snapshots.values()), source)
