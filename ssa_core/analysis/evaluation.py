"""How well a model does on labelled texts."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ssa_core.analysis.model import Model, require_model
from ssa_core.arguments import described
from ssa_core.arrays import Ids, Rows
from ssa_core.errors import SSAError, quoted
from ssa_core.network.measures import Report
from ssa_core.progress import Bar
from ssa_core.store.card import Score
from ssa_core.tables.grid import Skipped
from ssa_core.tables.labels import label_key, same_labels
from ssa_core.tables.lists import labels_in, table_of
from ssa_core.tables.table import Table
from ssa_core.text.tokens import Tokens, tokenise
from ssa_core.wording import count

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """A model's figures on labelled texts. Get one from `ssa_core.evaluate`."""

    labels: list[str]
    counts: NDArray[np.intp]  # a row for each true label, and a column for each predicted one
    overlap: float
    edge: float
    skipped: dict[int, str] = field(default_factory=dict)  # the reason, by row

    @property
    def rows(self) -> int:
        return int(self.counts.sum())

    @property
    def accuracy(self) -> float:
        return float(self.counts.trace() / self.rows)

    @property
    def macro_f1(self) -> float:
        """Over the labels that are true of some text or predicted for one."""
        either = self.counts.sum(axis=0) + self.counts.sum(axis=1)
        return float((2 * self.counts.diagonal()[either > 0] / either[either > 0]).mean())

    @property
    def confusion(self) -> "pd.DataFrame":
        return confusion_table(self.counts, self.labels)

    def score(self, split: str, baseline: float | None) -> Score:
        figures = self.accuracy, self.macro_f1, self.overlap, self.edge
        return Score(split, self.rows, *figures, baseline)

    def __repr__(self) -> str:
        return (
            f"<Evaluation on {count(self.rows, 'text')}: accuracy {self.accuracy:.1%}, "
            f"macro F1 {self.macro_f1:.1%}, overlap {self.overlap:.2f}>"
        )


def evaluate(
    model: Model,
    texts: Iterable[str],
    labels: Iterable[object],
    *,
    mapping: Mapping[Any, Any] | None = None,
    progress: bool = True,
) -> Evaluation:
    """Score a model. `mapping` says which of the model's labels each of yours means."""
    model, table = require_model(model), table_of(texts, labels)
    example = f"mapping={{{next(iter(table.label_counts))!r}: {model.labels[0]!r}}}"
    if not isinstance(mapping, Mapping | None):
        raise SSAError(f"mapping cannot be {described(mapping)}. Give a dict, as in {example}.")
    pairs = dict(mapping or {})
    theirs, ours = (labels_in(side, len(pairs)) for side in (pairs.keys(), pairs.values()))
    remedy = f"Map each to one of those, as in {example}."
    truth = truth_of(table, model.labels, dict(zip(theirs, ours, strict=True)), remedy)
    with Bar(progress) as bar:
        result = evaluate_table(model, table, truth, bar)
    warn_of_skipped(sorted(result.skipped.items()))
    return result


def evaluate_table(model: Model, table: Table, truth: Rows, bar: Bar) -> Evaluation:
    skipped, ids = list(table.skipped), {}
    for index, tokens in readable(table, model.card.language, skipped):
        ids[index] = model.vocabulary.encode(tokens.words)
        if index % 100 == 0:
            bar.update(index / len(table.texts) / 2, "Cutting the texts")

    def report(done: float) -> None:
        bar.update((1 + done) / 2, "Reading them")

    result = evaluation_of(model, list(ids.values()), truth[list(ids)], report)
    return replace(result, skipped=dict(sorted(skipped)))


def evaluation_of(
    model: Model, texts: Sequence[Ids], truth: Rows, report: Report | None = None
) -> Evaluation:
    found = model.weights.measure(texts, report)
    counts = confusion(truth, found.predictions, len(model.labels))
    return Evaluation(model.labels, counts, found.overlap, found.edge)


def warn_of_skipped(skipped: Sequence[tuple[int, str]]) -> None:
    """Call this from the public function itself, so that the warning names its caller's line."""
    if skipped:
        first = "; ".join(f"row {row} ({reason})" for row, reason in skipped[:3])
        more = f"; and {len(skipped) - 3:,} more" if skipped[3:] else ""
        warnings.warn(f"Skipped {count(len(skipped), 'row')}: {first}{more}.", stacklevel=3)


def confusion_table(counts: NDArray[np.intp], labels: list[str]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(counts, pd.Index(labels, name="label"), pd.Index(labels, name="prediction"))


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


def truth_of(table: Table, labels: list[str], given: dict[str, str], remedy: str) -> Rows:
    """Each row's label as an index into `labels`. `given` maps those that are spelled otherwise."""
    if table.labels is None:
        raise SSAError(f"No label column was found in {table.name}. Say which column holds them.")
    theirs = list(table.label_counts)
    targets = same_labels(list(given.values()), labels)
    renamed = {label_key(old): targets.get(new) for old, new in given.items()}
    same = same_labels(theirs, labels)
    mapping = {label: renamed.get(label_key(label), same.get(label)) for label in theirs}
    if foreign := [quoted(label) for label in theirs if mapping[label] is None]:
        raise SSAError(
            f"Some labels of {table.name} are not the model's: {', '.join(foreign[:8])}. "
            f"The model's are {', '.join(map(quoted, labels[:12]))}. {remedy}"
        )
    index = {label: labels.index(str(mapping[label])) for label in theirs}
    return np.array([index[label] for label in table.labels], dtype=np.intp)
