"""How well a model does on labelled texts."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ssa_core.common.arguments import describe_value
from ssa_core.common.arrays import UNLABELLED, Ids, Indices
from ssa_core.common.errors import SSAError
from ssa_core.common.formatting import count
from ssa_core.common.progress import ProgressBar
from ssa_core.corpus.gold_labels import gold_labels_of, labels_by_target
from ssa_core.models.model import Model, require_model
from ssa_core.network.metrics import ReportProgress
from ssa_core.store.card import DevMetrics, Score
from ssa_core.tables.grid import Skipped
from ssa_core.tables.in_memory import Labels, labels_in, table_of
from ssa_core.tables.table import Table
from ssa_core.text.tokens import Tokens

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """A model's figures on labelled texts. Get one from `ssa_core.evaluate`."""

    labels: list[str]
    _counts: NDArray[np.intp]  # a row for each true label, and a column for each predicted one
    overlap: float
    edge: float
    skipped: dict[int, str] = field(default_factory=dict)  # the reason, by row
    answers: dict[str, "Evaluation"] = field(default_factory=dict)  # of each target that was scored

    @property
    def rows(self) -> int:
        return int(self._counts.sum())

    @property
    def accuracy(self) -> float:
        return float(self._counts.trace() / self.rows)

    @property
    def macro_f1(self) -> float:
        """Over the labels that are true of some text or predicted for one."""
        either = self._counts.sum(axis=0) + self._counts.sum(axis=1)
        return float((2 * self._counts.diagonal()[either > 0] / either[either > 0]).mean())

    @property
    def macro_recall(self) -> float:
        """Over the labels that are true of some text."""
        true = self._counts.sum(axis=1)
        return float((self._counts.diagonal()[true > 0] / true[true > 0]).mean())

    @property
    def confusion(self) -> "pd.DataFrame":
        return confusion_table(self._counts, self.labels)

    def __repr__(self) -> str:
        return (
            f"<Evaluation on {count(self.rows, 'text')}: accuracy {self.accuracy:.1%}, "
            f"macro F1 {self.macro_f1:.1%}, overlap {self.overlap:.2f}>"
        )


def evaluate(
    model: Model,
    texts: Iterable[str],
    labels: Labels,
    *,
    mapping: Mapping[Any, Any] | None = None,
    progress: bool = True,
) -> Evaluation:
    """Score a model. `mapping` says which of the model's labels each of yours means.

    With labels for several targets, `answers` has the figures of each, and the rest is the first's.
    """
    model = require_model(model)
    table = table_of(texts, labels_by_target(labels, model))
    example = f"mapping={{{next(iter(table.label_counts), '')!r}: {model.labels[0]!r}}}"
    if not isinstance(mapping, Mapping | None):
        raise SSAError(
            f"mapping cannot be {describe_value(mapping)}. Give a dict, as in {example}."
        )
    pairs = dict(mapping or {})
    theirs, ours = (labels_in(side, len(pairs)) for side in (pairs.keys(), pairs.values()))
    remedy = f"Map each to one of those, as in {example}."
    truth = gold_labels_of(table, model.card.answers, dict(zip(theirs, ours, strict=True)), remedy)
    with ProgressBar(progress) as bar:
        result = evaluate_table(model, table, truth, bar)
    warn_of_skipped(sorted(result.skipped.items()))
    return result


def evaluate_table(model: Model, table: Table, truth: Indices, bar: ProgressBar) -> Evaluation:
    skipped, ids = list(table.skipped), {}
    for index, tokens in readable(table, model.tokenise, skipped):
        ids[index] = model.encode(tokens)
        if index % 100 == 0:
            bar.update(index / len(table.texts) / 2, "Cutting the texts")

    def report(done: float) -> None:
        bar.update((1 + done) / 2, "Reading them")

    result = evaluation_of(model, list(ids.values()), truth[list(ids)], report)
    return replace(result, skipped=dict(sorted(skipped)))


def evaluation_of(
    model: Model, texts: Sequence[Ids], truth: Indices, report: ReportProgress | None = None
) -> Evaluation:
    """`truth` has a column for each of the model's targets."""
    found, answers = model.weights.measure(texts, report), {}
    for (name, labels), own, predicted in zip(
        model.targets.items(), truth.T, found.predictions.T, strict=True
    ):
        if (scored := own != UNLABELLED).any():
            counts = confusion(own[scored], predicted[scored], len(labels))
            answers[name] = Evaluation(labels, counts, found.overlap, found.edge)
    if not answers:
        raise SSAError("No text that can be read has a label. Add some labelled texts.")
    return replace(next(iter(answers.values())), answers=answers)


def confusion_counts(found: Evaluation) -> list[list[int]]:
    """The confusion matrix without pandas, which is slow to import."""
    return list(found._counts.tolist())


def scores_of(found: Evaluation, split: str, baselines: Mapping[str, float]) -> list[Score]:
    """As a card holds them. `baselines` are by target."""
    return [
        Score(
            split,
            own.rows,
            own.accuracy,
            own.macro_f1,
            own.overlap,
            own.edge,
            baseline=baselines.get(name),
            target=name if len(found.answers) > 1 else "",
        )
        for name, own in found.answers.items()
    ]


def dev_metrics_of(model: Model, texts: Sequence[Ids], truth: Indices) -> DevMetrics:
    found = evaluation_of(model, texts, truth)
    accuracy = fmean(answer.accuracy for answer in found.answers.values())
    return DevMetrics(accuracy, found.overlap, found.edge, model.profile_on(texts, "dev texts"))


def warn_of_skipped(skipped: Sequence[tuple[int, str]]) -> None:
    """Call this from the public function itself, so that the warning names its caller's line."""
    if skipped:
        first = "; ".join(f"row {row} ({reason})" for row, reason in skipped[:3])
        more = f"; and {len(skipped) - 3:,} more" if skipped[3:] else ""
        warnings.warn(f"Skipped {count(len(skipped), 'row')}: {first}{more}.", stacklevel=3)


def confusion_table(counts: NDArray[np.intp], labels: list[str]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(counts, pd.Index(labels, name="label"), pd.Index(labels, name="prediction"))


def confusion(truth: Indices, predictions: Indices, labels: int) -> NDArray[np.intp]:
    return np.bincount(truth * labels + predictions, minlength=labels**2).reshape(labels, labels)


def readable(
    table: Table, tokenise: Callable[[str], Tokens], skipped: list[Skipped]
) -> Iterator[tuple[int, Tokens]]:
    """The index and tokens of each text. One that is too long goes into `skipped`."""
    any_read = False
    for index, text in enumerate(table.texts):
        try:
            yield index, tokenise(text)
            any_read = True
        except SSAError as error:
            skipped.append(Skipped(table.rows[index].line, str(error)))
    if not any_read:
        raise SSAError(f"No text in {table.name} can be read. {skipped[-1].reason}")
