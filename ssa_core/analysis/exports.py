"""A result or a comparison as a file, or in a notebook."""

import io
import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ssa_core.analysis.records import record_of, token_rows
from ssa_core.errors import SSAError, quoted
from ssa_core.files import write_whole
from ssa_core.render import latex, page, spreadsheet, svg
from ssa_core.render.scene import Scene, View, scene_of

if TYPE_CHECKING:
    import pandas as pd

    from ssa_core.analysis.result import Analysis

SUFFIXES = (".svg", ".html", ".tex", ".json", ".npz", ".csv")


class Exportable:
    """What an `Analysis` and a `Comparison` can both do."""

    def _contents(self) -> tuple[list["Analysis"], str]:
        """The results, and the sentence that leads them."""
        raise NotImplementedError

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .svg, .html, .tex, .json, .npz or .csv file."""
        if not isinstance(path, str | os.PathLike) or "\0" in str(path):
            raise SSAError(f"{quoted(path)} is not a path. Give one such as figure.svg.")
        path = Path(path).expanduser()
        write_whole(path, export(self, path.suffix.lower()))

    def table(self) -> "pd.DataFrame":
        """A row for each token, with its weight in each hop and its evidence."""
        import pandas as pd

        header, *rows = token_rows(self._contents()[0])
        return pd.DataFrame(rows, columns=header)

    def _repr_html_(self) -> str:
        return page.fragment(scene(self), View())


def scene(subject: Exportable) -> Scene:
    return scene_of(*subject._contents())


def export(subject: Exportable, suffix: str, view: View | None = None) -> bytes:
    """The content of a file. Pictures follow `view`."""
    results, verdict = subject._contents()
    pictures = {".svg": svg.figure, ".html": page.document, ".tex": latex.snippet}
    if suffix in pictures:
        return pictures[suffix](scene(subject), view or View()).encode()
    if suffix == ".csv":
        return spreadsheet.as_csv(token_rows(results))
    record, *others = map(record_of, results)
    if suffix == ".json":
        record |= {"right": others[0], "verdict": verdict} if others else {}
        return json.dumps(record, default=np.ndarray.tolist, allow_nan=False).encode()
    if suffix == ".npz":
        arrays = _arrays(record, "")
        arrays |= _arrays(others[0], "right_") | {"verdict": verdict} if others else {}
        stream = io.BytesIO()
        np.savez_compressed(stream, allow_pickle=False, **arrays)
        return stream.getvalue()
    png = " A PNG comes from the app's Share menu." if suffix == ".png" else ""
    raise SSAError(
        f"There is no format {quoted(suffix)}. End the name in {', '.join(SUFFIXES)}.{png}"
    )


def _arrays(record: dict[str, Any], prefix: str) -> dict[str, Any]:
    by_label = record["probabilities"]
    flat = record | {"labels": list(by_label), "probabilities": list(by_label.values())}
    return {prefix + key: value for key, value in flat.items()}
