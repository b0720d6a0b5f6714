"""A confusion matrix, shaded."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ssa_core.render.shading import Legend, shade


@dataclass(frozen=True)
class Cell:
    column: int
    texts: int
    level: int  # of its shade, which is negative for an error


@dataclass(frozen=True)
class ShadedConfusion:
    labels: list[str]
    rows: list[list[Cell]]  # for each true label, the cells that hold any texts
    legend: Legend


def build_confusion_matrix(counts: NDArray[np.intp], labels: list[str]) -> ShadedConfusion:
    """Shade each cell by its share of the row, so that a rare label's errors show too.

    A label that is neither true nor predicted of any text is left out.
    """
    used = np.flatnonzero(counts.any(axis=0) | counts.any(axis=1))
    counts = counts[np.ix_(used, used)]
    rows, columns = counts.nonzero()
    shares = counts[rows, columns] / counts.sum(axis=1)[rows]
    signed = np.where(rows == columns, shares, -shares).astype(np.float32)
    (shading,) = shade([signed], "share of the row", ("orange", "blue"), top=1, sqrt_scale=True)
    cells: list[list[Cell]] = [[] for _ in used]
    for row, column, level in zip(rows, columns, shading.levels, strict=True):
        cells[row].append(Cell(int(column), int(counts[row, column]), int(level)))
    legend = replace(shading.legend, ticks=("100%", "0", "100%"), ends=("wrong", "right"))
    return ShadedConfusion([labels[index] for index in used], cells, legend)
