"""The counts of true against predicted labels, and the scores that follow from them."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ssa_core.common.arrays import Indices

if TYPE_CHECKING:
    import pandas as pd


class LabelScore(NamedTuple):
    """One label's scores. A score that would be 0 / 0 is None, since 0 would read as a failure."""

    label: str
    precision: float | None  # None if the label is never predicted
    recall: float | None  # None if it is true of no text
    f1: float | None  # None if both are
    support: int  # the number of texts of which it is true


class ConfusedPair(NamedTuple):
    label: str
    prediction: str
    texts: int


class CommonestLabel(NamedTuple):
    label: str
    accuracy: float  # of giving that label to every text


@dataclass(frozen=True, eq=False)
class ConfusionMatrix:
    """Counts of true against predicted labels. Only `to_frame` imports pandas, which is slow."""

    labels: list[str]
    counts: NDArray[np.intp]  # a row for each true label, and a column for each predicted one

    @classmethod
    def from_predictions(cls, labels: list[str], gold: Indices, predictions: Indices) -> Self:
        """Count the pairs of a true and a predicted label, both given as indices into `labels`."""
        n = len(labels)
        return cls(labels, np.bincount(gold * n + predictions, minlength=n * n).reshape(n, n))

    @classmethod
    def from_frame(cls, confusion: "pd.DataFrame") -> Self:
        """Read the `confusion` of a survey."""
        return cls(list(confusion.columns), confusion.to_numpy())

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        rows, columns = (pd.Index(self.labels, name=name) for name in ("label", "prediction"))
        return pd.DataFrame(self.counts, rows, columns)

    @cached_property
    def scores(self) -> list[LabelScore]:
        """Each label's scores, in the order of `labels`."""
        totals = self.counts.diagonal(), self.counts.sum(axis=0), self.counts.sum(axis=1)
        return [
            LabelScore(
                label,
                precision=right / predicted if predicted else None,
                recall=right / true if true else None,
                f1=2 * right / (predicted + true) if predicted + true else None,
                support=true,
            )
            for label, (right, predicted, true) in zip(
                self.labels, np.column_stack(totals).tolist(), strict=True
            )
        ]

    def worst_first(self) -> list[LabelScore]:
        """The labels that are true or predicted of some text, by rising F1.

        Those that are only predicted come last: their F1 is 0 after a single error.
        """
        used = [score for score in self.scores if score.f1 is not None]
        return sorted(used, key=lambda score: (score.support == 0, score.f1, -score.support))

    def confused_pairs(self, limit: int | None = None) -> list[ConfusedPair]:
        """The cells off the diagonal that hold any texts, largest first."""
        cells = np.argwhere((self.counts > 0) & ~np.eye(len(self.labels), dtype=bool))
        largest = cells[np.argsort(-self.counts[tuple(cells.T)], kind="stable")[:limit]]
        return [
            ConfusedPair(self.labels[row], self.labels[column], int(self.counts[row, column]))
            for row, column in largest
        ]

    def commonest(self) -> CommonestLabel:
        """The label that is true of most texts, or the first of several such."""
        support = self.counts.sum(axis=1)
        return CommonestLabel(self.labels[support.argmax()], float(support.max() / support.sum()))
