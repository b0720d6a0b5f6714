"""A confusion matrix, shaded."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ssa_core.common.formatting import truncate
from ssa_core.render.shading import Shading, shade

MAX_LABELS = 12


@dataclass(frozen=True)
class ShadedConfusion:
    labels: list[str]
    names: list[str]  # the labels, shortened
    shading: Shading
    note: str


def build_confusion_matrix(counts: NDArray[np.intp], labels: list[str]) -> ShadedConfusion:
    errors = counts.sum(axis=0) + counts.sum(axis=1) - 2 * counts.diagonal()
    kept = np.sort(np.argsort(-errors, kind="stable")[:MAX_LABELS])
    (shading,) = shade([counts[np.ix_(kept, kept)].astype(np.float32)], "texts", ("blue",))
    legend = replace(shading.legend, ticks=("0", f"{shading.top / 2:g}", f"{shading.top:g}"))
    note = f"These are the {len(kept)} labels with most errors." if len(kept) < len(labels) else ""
    shown = [labels[i] for i in kept]
    names = [truncate(label, 12 if len(shown) < 4 else 5) for label in shown]
    return ShadedConfusion(shown, names, replace(shading, legend=legend), note)
