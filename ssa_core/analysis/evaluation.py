"""How well a model does on labelled texts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ssa_core.analysis.model import Model
from ssa_core.card import Score
from ssa_core.errors import SSAError, quoted
from ssa_core.model.batches import Ids, Rows
from ssa_core.model.measures import measure
from ssa_core.text.tables.grid import Skipped
from ssa_core.text.tables.table import Table, label_key
from ssa_core.text.tokens import Tokens, tokenise


@dataclass(frozen=True)
class Evaluation:
    confusion: NDArray[np.intp]  # a row for each true label, and a column for each predicted one
    overlap: float
    edge: float

    @property
    def rows(self) -> int:
        return int(self.confusion.sum())

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.rows)

    @property
    def macro_f1(self) -> float:
        """Over the labels that are true of some text or predicted for one."""
        either = self.confusion.sum(axis=0) + self.confusion.sum(axis=1)
        return float((2 * self.confusion.diagonal()[either > 0] / either[either > 0]).mean())

    def score(self, split: str, baseline: float | None) -> Score:
        figures = self.accuracy, self.macro_f1, self.overlap, self.edge
        return Score(split, self.rows, *figures, baseline)


def evaluate(model: Model, texts: Sequence[Ids], truth: Rows) -> Evaluation:
    found = measure(model.network, texts)
    return Evaluation(
        confusion(truth, found.predictions, len(model.labels)), found.overlap, found.edge
    )


def confusion(truth: Rows, predictions: Rows, labels: int) -> NDArray[np.intp]:
    return np.bincount(truth * labels + predictions, minlength=labels**2).reshape(labels, labels)


def readable(table: Table, language: str, skipped: list[Skipped]) -> Iterator[tuple[int, Tokens]]:
    """The index and tokens of each text. One that is too long goes into `skipped`."""
    any_read = False
    for index, text in enumerate(table.texts):
        try:
            yield index, tokenise(text, language)
            any_read = True
        except SSAError as error:
            skipped.append(Skipped(table.rows[index].line, str(error)))
    if not any_read:
        raise SSAError(f"No text in {table.name} can be read. {skipped[-1].reason}")


def same_labels(theirs: Sequence[str], ours: Sequence[str]) -> dict[str, str]:
    """Those of a table's labels that are a model's, perhaps spelled another way."""
    by_key = {label_key(label): label for label in ours}
    return {label: by_key[label_key(label)] for label in theirs if label_key(label) in by_key}


def truth_of(table: Table, labels: list[str], given: dict[str, str], remedy: str) -> Rows:
    """Each row's label as an index into `labels`. `given` maps those that are spelled otherwise."""
    if table.labels is None:
        raise SSAError(f"No label column was found in {table.name}. Name it with --label-column.")
    theirs = list(table.label_counts)
    targets = same_labels(list(given.values()), labels)
    renamed = {label_key(old): targets.get(new) for old, new in given.items()}
    same = same_labels(theirs, labels)
    mapping = {label: renamed.get(label_key(label), same.get(label)) for label in theirs}
    if foreign := [quoted(label) for label in theirs if mapping[label] is None]:
        raise SSAError(
            f"{table.name} has labels that the model lacks: {', '.join(foreign[:8])}. "
            f"The model's are {', '.join(map(quoted, labels[:12]))}. {remedy}"
        )
    index = {label: labels.index(str(mapping[label])) for label in theirs}
    return np.array([index[label] for label in table.labels], dtype=np.intp)
