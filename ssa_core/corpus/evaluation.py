"""How well a model does on labelled texts."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ssa_core.backend import Backend, TokenisedText
from ssa_core.common.arguments import describe_value
from ssa_core.common.arrays import UNLABELLED, Encoded, Indices
from ssa_core.common.errors import SSAError
from ssa_core.common.formatting import count
from ssa_core.common.progress import ProgressBar
from ssa_core.corpus.confusion_matrix import ConfusedPair, ConfusionMatrix
from ssa_core.corpus.gold_labels import gold_labels_of, labels_by_target
from ssa_core.corpus.notes import Batches, NoteCounter
from ssa_core.corpus.training_table import training_table_notes
from ssa_core.models.checkpoint_backend import CheckpointBackend
from ssa_core.models.model import Model, backend_of
from ssa_core.network.metrics import NO_PREDICTION, ProgressCallback, compute_metrics
from ssa_core.store.card import DevMetrics, Score
from ssa_core.tables.grid import Skipped
from ssa_core.tables.in_memory import Labels, table_from_lists, validate_labels
from ssa_core.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd

Tokenised = TypeVar("Tokenised", bound=TokenisedText)


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """A model's scores on labelled texts. Get one from `ssa_core.evaluate`.

    Attributes:
        overlap: The mean overlap of the hops, over texts of eight or more tokens.
        edge: For the hop that does so most, the share of texts of eight or more tokens in which it
            peaks on the first or last one. Near 1, that hop follows a position and not a meaning.
        skipped: The reason why each text was left out, by its row.
        answers: The evaluation of each target that had labels, by name.
        notes: Warnings: that the model was trained on these texts, with its dev accuracy, and
            those that many of the texts would get from `analyze`, each with its count.
    """

    labels: list[str]
    _counts: NDArray[np.intp]  # a row for each true label, and a column for each predicted one
    overlap: float
    edge: float
    skipped: dict[int, str] = field(default_factory=dict)
    answers: dict[str, "Evaluation"] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def rows(self) -> int:
        """The number of texts that were scored."""
        return int(self._counts.sum())

    @property
    def accuracy(self) -> float:
        """The share of the scored texts that were predicted rightly."""
        return float(self._counts.trace() / self.rows)

    @property
    def macro_f1(self) -> float:
        """The mean F1 of the labels that are true of some text or predicted for one."""
        return fmean(each.f1 for each in matrix_of(self).scores if each.f1 is not None)

    @property
    def macro_recall(self) -> float:
        """The mean recall of the labels that are true of some text."""
        return fmean(each.recall for each in matrix_of(self).scores if each.recall is not None)

    @property
    def commonest_label(self) -> str:
        """The most frequent true label."""
        return matrix_of(self).commonest().label

    @property
    def commonest_accuracy(self) -> float:
        """The accuracy of always predicting `commonest_label`, which a useful model exceeds."""
        return matrix_of(self).commonest().accuracy

    @property
    def by_label(self) -> "pd.DataFrame":
        """A row for each label: its `precision`, `recall`, `f1` and `support`.

        `support` is the number of texts of which the label is true. Precision is NaN for a label
        that is never predicted, recall for one that is never true, and F1 where both are.
        """
        import pandas as pd

        table = pd.DataFrame(matrix_of(self).scores).set_index("label")
        return table.astype({"precision": float, "recall": float, "f1": float})

    @property
    def confused_pairs(self) -> "pd.DataFrame":
        """A row for each kind of error, commonest first: its `label`, `prediction` and `texts`."""
        import pandas as pd

        return pd.DataFrame(matrix_of(self).confused_pairs(), columns=list(ConfusedPair._fields))

    @property
    def confusion(self) -> "pd.DataFrame":
        """Counts, with a row for each label and a column for each prediction."""
        return matrix_of(self).to_frame()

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
    """Score a model on labelled texts.

    Args:
        model: A model that predicts labels.
        texts: A list, Series or array of strings.
        labels: The true label of each text. For several targets, a dict of such lists.
        mapping: Which of the model's labels each of yours means, where they are spelled otherwise.
        progress: False hides the progress bar.

    Returns:
        The figures of the first target that has labels, with those of each in `answers`. A row
        with no text or no label, or that cannot be read, is left out with a warning.

    Example:
        >>> model, texts = ssa_core.load("sentiment"), ["A lovely stay.", "Never again."]
        >>> ssa_core.evaluate(model, texts, [5, 1], mapping={5: "positive", 1: "negative"}).accuracy
        1.0
    """
    backend = backend_of(model)
    table = table_from_lists(texts, labels_by_target(labels, model))
    backend.count_hops(table.texts)
    targets = backend.require_targets()
    example = f"mapping={{{next(iter(table.label_counts), '')!r}: {model.labels[0]!r}}}"
    if not isinstance(mapping, Mapping | None):
        raise SSAError(
            f"mapping cannot be {describe_value(mapping)}. Give a dict, as in {example}."
        )
    pairs = dict(mapping or {})
    theirs, ours = (validate_labels(side, len(pairs)) for side in (pairs.keys(), pairs.values()))
    remedy = f"Map each to one of those, as in {example}."
    gold = gold_labels_of(table, targets, dict(zip(theirs, ours, strict=True)), remedy)
    with ProgressBar(progress) as bar:
        result = evaluate_table(model, table, gold, bar)
    warn_of_skipped(sorted(result.skipped.items()))
    for note in next(iter(result.answers.values())).notes:
        warnings.warn(note, stacklevel=2)
    return result


def evaluate_table(model: Model, table: Table, gold: Indices, bar: ProgressBar) -> Evaluation:
    """Evaluate a model whose `count_hops` has run. `skipped` is keyed by the table's line numbers.

    Each of the `answers` has one note if the model was trained on this table, and else none.
    """
    backend = backend_of(model)
    skipped, encoded, notes = list(table.skipped), {}, NoteCounter(len(table.texts))
    for index, tokens in tokenise_rows(table, backend.tokenise, skipped):
        encoded[index] = backend.encode(tokens)
        notes.add(index, backend.input_notes(tokens, encoded[index]))
        if index % 100 == 0:
            bar.update(index / len(table.texts) / 2, "Tokenising the texts")

    def report(done: float) -> None:
        bar.update((1 + done) / 2, "Reading them")

    rows, texts = list(encoded), list(encoded.values())
    failures: dict[int, str] = {}
    batches = notes.add_from(backend.run(texts, failures), rows)
    result = _score(backend, batches, texts, gold[rows], report)
    skipped += [Skipped(table.rows[rows[i]].line, why) for i, why in failures.items()]
    for target, note in training_table_notes(model, table.texts).items():
        if target in result.answers:
            result.answers[target].notes.append(note)
    all_notes = [*next(iter(result.answers.values())).notes, *notes.summary(table)]
    return replace(result, skipped=dict(sorted(skipped)), notes=all_notes)


def evaluation_of(backend: Backend, texts: Sequence[Encoded], gold: Indices) -> Evaluation:
    """Evaluate on encoded texts. `gold` has a column of label indices for each target."""
    return _score(backend, backend.run(texts), texts, gold)


def _score(
    backend: Backend,
    batches: Batches,
    texts: Sequence[Encoded],
    gold: Indices,
    report: ProgressCallback | None = None,
) -> Evaluation:
    label_counts, answers = [len(labels) for labels in backend.targets.values()], {}
    metrics = compute_metrics(batches, texts, label_counts, report)
    for (name, labels), true, predicted in zip(
        backend.targets.items(), gold.T, metrics.predictions.T, strict=True
    ):
        if (scored := (true != UNLABELLED) & (predicted != NO_PREDICTION)).any():
            matrix = ConfusionMatrix.from_predictions(labels, true[scored], predicted[scored])
            answers[name] = Evaluation(list(labels), matrix.counts, metrics.overlap, metrics.edge)
    if not answers:
        raise SSAError("No text that can be read has a label. Add some labelled texts.")
    return replace(next(iter(answers.values())), answers=answers)


def matrix_of(evaluation: Evaluation) -> ConfusionMatrix:
    return ConfusionMatrix(evaluation.labels, evaluation._counts)


def scores_of(evaluation: Evaluation, split: str, baselines: Mapping[str, float]) -> list[Score]:
    """The scores as a card holds them. `baselines` are by target."""
    return [
        Score(
            split,
            own.rows,
            own.accuracy,
            own.macro_f1,
            own.overlap,
            own.edge,
            baseline=baselines.get(name),
            target=name if len(evaluation.answers) > 1 else "",
        )
        for name, own in evaluation.answers.items()
    ]


def dev_metrics_of(
    backend: CheckpointBackend, texts: Sequence[Encoded], gold: Indices
) -> DevMetrics:
    evaluation = evaluation_of(backend, texts, gold)
    accuracy = fmean(answer.accuracy for answer in evaluation.answers.values())
    profile, positional_hops = backend.measure_hops(texts, "dev texts")
    return DevMetrics(accuracy, evaluation.overlap, evaluation.edge, profile, positional_hops)


def warn_of_skipped(skipped: Sequence[tuple[int, str]]) -> None:
    """Warn of skipped rows. Only a public function may call this, for the sake of `stacklevel`."""
    if skipped:
        first = "; ".join(f"row {row} ({reason})" for row, reason in skipped[:3])
        more = f"; and {len(skipped) - 3:,} more" if skipped[3:] else ""
        warnings.warn(f"Skipped {count(len(skipped), 'row')}: {first}{more}.", stacklevel=3)


def tokenise_rows(
    table: Table, tokenise: Callable[[str], Tokenised], skipped: list[Skipped]
) -> Iterator[tuple[int, Tokenised]]:
    """Yield the index and tokens of each text. One that cannot be read is added to `skipped`."""
    any_read = False
    for index, text in enumerate(table.texts):
        try:
            yield index, tokenise(text)
            any_read = True
        except SSAError as error:
            skipped.append(Skipped(table.rows[index].line, str(error)))
    if not any_read:
        raise SSAError(f"No text in {table.name} can be read. {skipped[-1].reason}")
