"""A result, a comparison or a stack of them as a file, or in a notebook."""

import os
import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from ssa_core.common.arguments import as_list, is_sequence, require_index
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import as_path, require_format, write_atomically
from ssa_core.render.display_options import MAX_PINNED, DisplayOptions
from ssa_core.render.scene import Scene, scene_of
from ssa_core.render.static import latex, pdf_png, svg
from ssa_core.render.static.figure_size import FigureSize
from ssa_core.render.web import html_export
from ssa_core.results import serialisation
from ssa_core.results.serialisation import Panel
from ssa_core.tables import spreadsheet

if TYPE_CHECKING:
    import pandas as pd

SUFFIXES = (".pdf", ".png", ".svg", ".html", ".tex", ".json", ".npz", ".csv")


class Exportable:
    """What everything that can be shown can also do."""

    @property
    def contents(self) -> Panel | list[Panel]:
        raise NotImplementedError

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        width: float = FigureSize.width,
        show: str = "attention",
        hops: Iterable[int] | Iterable[Iterable[int]] | None = None,
        square: str = "product",
        dpi: float = FigureSize.dpi,
    ) -> None:
        """Write a .pdf, .png, .svg, .html, .tex, .json, .npz or .csv file.

        A picture is `width` inches wide, and shows the map `attention` or `evidence`. Up to two
        `hops`, counted from 0, shade its text; a comparison also takes a list for each side.
        `square` is the mode of AAᵀ: `product`, `identity` or `cosine`.
        """
        path, look = as_path(path), display_options_for(self, show, hops, square)
        warn = partial(warnings.warn, stacklevel=3)
        write_atomically(
            path, export(self, path.suffix.lower(), look, FigureSize(width, dpi), warn)
        )

    def table(self) -> "pd.DataFrame":
        """A row for each token, with its weight in each hop and any evidence."""
        import pandas as pd

        header, *rows = serialisation.token_rows(self.contents)
        return pd.DataFrame(rows, columns=header)

    def _repr_html_(self) -> str:
        return html_export.fragment(scenes(self), DisplayOptions())


def panels_of(subject: Exportable) -> list[Panel]:
    contents = subject.contents
    return [contents] if isinstance(contents, Panel) else contents


def scenes(subject: Exportable) -> list[Scene]:
    panels = panels_of(subject)
    return [scene_of([side.attention for side in sides], verdict) for sides, verdict in panels]


def scene(subject: Exportable) -> Scene:
    """Of one result or one comparison."""
    (only,) = scenes(subject)
    return only


def display_options_for(subject: Exportable, show: str, hops: Any, square: str) -> DisplayOptions:
    """A script's choices, checked against what there is to show."""
    look, panels = DisplayOptions(show, square), panels_of(subject)
    if show == "evidence":
        for seen in (side.attention for panel in panels for side in panel.sides):
            if seen.evidence is None:
                raise SSAError(
                    f"{quoted(seen.name)} has no evidence, which takes a network. Show attention."
                )
    if not (given := [] if hops is None else as_list(hops)):
        return look
    sides = max(len(panel.sides) for panel in panels)
    by_side = given if all(map(is_sequence, given)) else [given] * sides
    if len(by_side) != sides:
        raise SSAError(f"hops has {len(by_side)} lists, where {sides} would do: one for each side.")
    return replace(look, hops=[_pinned(by_side[side], panels, side) for side in range(sides)])


def _pinned(hops: Any, panels: list[Panel], side: int) -> list[int]:
    r = min(len(panel.sides[side].attention.A) for panel in panels if side < len(panel.sides))
    pinned = list(dict.fromkeys(require_index(hop, r, "hop") for hop in as_list(hops)))
    if len(pinned) > MAX_PINNED:
        raise SSAError(
            f"{len(pinned)} hops cannot shade one text. Pin one or two: all are drawn as rows in "
            "any case."
        )
    return pinned


def export(
    subject: Exportable,
    suffix: str,
    look: DisplayOptions | None = None,
    paper: FigureSize | None = None,
    warn: Callable[[str], object] = warnings.warn,
) -> bytes:
    """The content of a file. Pictures follow `look`."""
    require_format(suffix, SUFFIXES)
    look, paper, contents = look or DisplayOptions(), paper or FigureSize(), subject.contents
    match suffix:
        case ".svg":
            return svg.figure(scenes(subject), look, paper).markup.encode()
        case ".pdf" | ".png":
            figure = svg.figure(scenes(subject), look, paper)
            if note := pdf_png.note_on_fonts(figure):
                warn(note)
            return pdf_png.pdf(figure) if suffix == ".pdf" else pdf_png.png(figure, paper.dpi)
        case ".html":
            return html_export.document(scenes(subject), look).encode()
        case ".tex":
            return latex.snippet(scenes(subject), look).encode()
        case ".csv":
            return spreadsheet.as_csv(serialisation.token_rows(contents))
        case ".json":
            return serialisation.as_json(contents)
    if not isinstance(contents, Panel):
        raise SSAError("An NPZ file holds one text. Save each on its own, or all as .json.")
    return serialisation.as_npz(contents)
