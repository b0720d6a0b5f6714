"""A result, a comparison or a stack of them as a file, or in a notebook."""

import os
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from ssa_core.attention import Attention
from ssa_core.common import limits
from ssa_core.common.arguments import as_list, is_sequence, require_index
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import as_path, require_format, write_atomically
from ssa_core.common.formatting import count
from ssa_core.patterns import Selection
from ssa_core.render.display_options import MAX_PINNED, OVERVIEWS, DisplayOptions
from ssa_core.render.heads_data import SAVED_VALUES, build_heads_data
from ssa_core.render.scene import Scene, build_scene
from ssa_core.render.static import latex, pdf_png, svg
from ssa_core.render.static.figure_size import FigureSize
from ssa_core.render.web import html_export
from ssa_core.results import serialisation
from ssa_core.results.head_rows import select
from ssa_core.results.serialisation import Panel
from ssa_core.tables import spreadsheet

if TYPE_CHECKING:
    import pandas as pd

SUFFIXES = (".pdf", ".png", ".svg", ".html", ".tex", ".json", ".npz", ".csv")


class Exportable:
    """Saving, tables and the notebook's picture, which views, comparisons and stacks share."""

    @property
    def _contents(self) -> Panel | list[Panel]:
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
        view: str = "hops",
    ) -> None:
        """Write a figure, an interactive page or the numbers to a file.

        Args:
            path: Its ending chooses the format: .pdf, .png, .svg, .html, .tex, .json, .npz or .csv.
            width: The width of a PDF, PNG or SVG figure, in inches.
            show: What shades the text: "attention" for each hop's colour, "mean" for the mean of
                the hops, or "evidence", which also shades the rows.
            hops: One or two hops, from 0, to shade the text with in place of all. A comparison
                also takes a list for each side.
            square: What the AAᵀ matrix shows: "product", "identity" (AAᵀ − I) or "cosine".
            dpi: A PNG's resolution, in dots per inch.
            view: "hops", or "flow" for the whole network in one picture, which takes one model.
                A transformer's page can also open on "map" or "alike", which show all its heads.
        """
        path, options = as_path(path), display_options_for(self, show, hops, square, view)
        warn = partial(warnings.warn, stacklevel=3)
        write_atomically(
            path, export(self, path.suffix.lower(), options, FigureSize(width, dpi), warn)
        )

    def table(self) -> "pd.DataFrame":
        """List the tokens with their numbers.

        Returns:
            A DataFrame with a row for each token: its `position`, the `token`, its weight in
            `hop 1`, `hop 2` and so on, their `mean`, and any `evidence` and `prediction`. The rows
            of a comparison's sides, or of a stack's texts, follow one another.
        """
        import pandas as pd

        header, *rows = serialisation.token_rows(self._contents)
        return pd.DataFrame(rows, columns=header)

    def _repr_html_(self) -> str:
        return html_export.fragment(_saved_scenes(self, DisplayOptions()), DisplayOptions())


def panels_of(subject: Exportable) -> list[Panel]:
    contents = subject._contents
    return [contents] if isinstance(contents, Panel) else contents


def scenes(subject: Exportable, options: DisplayOptions | None = None) -> list[Scene]:
    """Build a scene for each panel. `options` only decide the title of a transformer's."""
    shows_evidence = options is not None and options.map == "evidence"
    return [build_scene(sides, verdict, shows_evidence) for sides, verdict in panels_of(subject)]


def scene(subject: Exportable) -> Scene:
    """The scene of one result or one comparison."""
    (only,) = scenes(subject)
    return only


def interactive_scene(subject: Exportable, selection: Selection) -> Scene:
    """The scene for the app, with the part of a transformer's heads that is looked at."""
    ((sides, verdict),) = panels_of(subject)
    heads = build_heads_data(sides[0], selection) if len(sides) == 1 else None
    return replace(build_scene(sides, verdict), heads=heads)


def _saved_scenes(subject: Exportable, options: DisplayOptions) -> list[Scene]:
    """The scenes for a page with no server, each with as much of its heads as there is room for."""
    panels, built = panels_of(subject), []
    for (sides, _), plain in zip(panels, scenes(subject, options), strict=True):
        selection = options.selection or Selection(sides[0].layer, sides[0].query)
        if options.view == "map" and options.hops and options.hops[0]:
            selection = replace(selection, head=options.hops[0][0])
        room = SAVED_VALUES // len(panels)
        heads = build_heads_data(sides[0], selection, room) if len(sides) == 1 else None
        built.append(replace(plain, heads=heads))
    return built


@dataclass(frozen=True)
class _Selected(Exportable):
    """One result of a transformer, at the layer and query that are on screen."""

    attention: Attention

    @property
    def _contents(self) -> Panel:
        return Panel([self.attention])


def display_options_for(
    subject: Exportable, show: str, hops: Any, square: str, view: str
) -> DisplayOptions:
    """Build display options from a caller's arguments. Refuses any that do not fit `subject`."""
    options, panels = DisplayOptions(show, square, view=view), panels_of(subject)
    if view == "flow" and any(len(panel.sides) > 1 for panel in panels):
        raise SSAError("The whole network is drawn for one model. Save each side on its own.")
    if view in OVERVIEWS and any(len(sides) > 1 or not sides[0].patterns for sides, _ in panels):
        raise SSAError(f"The view {quoted(view)} is of one transformer's heads. Choose another.")
    if show == "evidence":
        for side in (side for panel in panels for side in panel.sides):
            if side.evidence is None:
                raise SSAError(
                    f"{quoted(side.name)} has no evidence, which takes a network. Show attention."
                )
    if not (given := [] if hops is None else as_list(hops)):
        return options
    sides = max(len(panel.sides) for panel in panels)
    by_side = given if all(map(is_sequence, given)) else [given] * sides
    if len(by_side) != sides:
        raise SSAError(f"hops has {len(by_side)} lists. Give {sides}: one for each side.")
    return replace(options, hops=[_pinned(by_side[side], panels, side) for side in range(sides)])


def _pinned(hops: Any, panels: list[Panel], side: int) -> list[int]:
    r = min(len(panel.sides[side].A) for panel in panels if side < len(panel.sides))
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
    options: DisplayOptions | None = None,
    size: FigureSize | None = None,
    warn: Callable[[str], object] = warnings.warn,
    max_pixels: int | None = None,
) -> bytes:
    """Return the content of a file in the format of `suffix`. `options` apply to pictures."""
    require_format(suffix, SUFFIXES)
    options, size = options or DisplayOptions(), size or FigureSize()
    if options.selection and suffix != ".html":  # a page applies it in the browser
        subject = _Selected(select(panels_of(subject)[0].sides[0], options.selection))
    if options.view in OVERVIEWS and suffix != ".html":
        warn("This file has the rows of one layer. For all the heads, choose HTML.")
    contents = subject._contents
    match suffix:
        case ".svg":
            return svg.figure(scenes(subject, options), options, size).markup.encode()
        case ".pdf" | ".png":
            figure = svg.figure(scenes(subject, options), options, size)
            if note := pdf_png.missing_font_warning(figure):
                warn(note)
            if suffix == ".pdf":
                return pdf_png.pdf(figure)
            return pdf_png.png(figure, size.dpi, max_pixels or limits.PNG_PIXELS)
        case ".html":
            return html_export.document(_saved_scenes(subject, options), options).encode()
        case ".tex":
            if options.view == "flow":
                warn("LaTeX has the shaded text alone. For the whole network, choose PDF.")
            return latex.snippet(scenes(subject, options), options).encode()
        case ".csv":
            content, escaped = spreadsheet.as_delimited(serialisation.token_rows(contents), ",")
            if escaped:
                warn(
                    f"A ' was put in front of {count(escaped, 'cell')} that a spreadsheet would "
                    "run as a formula. JSON has the exact tokens."
                )
            return content
        case ".json":
            return serialisation.as_json(contents)
        case ".npz" if isinstance(contents, Panel):
            return serialisation.as_npz(contents)
    raise SSAError("An NPZ file holds one text. Save each on its own, or all as .json.")
