"""`Survey`: what one model does over many texts, as tables."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from ssa_core.backend import NO_EMBEDDING
from ssa_core.common.arguments import require_index, require_int, require_list, require_type
from ssa_core.common.arrays import UNLABELLED, Floats, Indices
from ssa_core.common.errors import SSAError, listed, quoted
from ssa_core.corpus.confusion_matrix import ConfusionMatrix
from ssa_core.corpus.gold_labels import labels_by_target, require_columns
from ssa_core.corpus.label_words import LabelWordsRun
from ssa_core.corpus.search import search_table
from ssa_core.corpus.shared_targets import same_labels, shared_targets
from ssa_core.corpus.survey_run import SurveyRun
from ssa_core.models.model import Model, backend_of, require_model
from ssa_core.patterns import HeadPair, most_similar
from ssa_core.tables.in_memory import Labels, validate_targets
from ssa_core.tables.labels import match_spellings

CHARACTERS_AT_ONCE = 10_000_000  # more texts at once sort into batches with less padding

GoldLabels = Mapping[str, Sequence[str | None]]  # by target; a row with None is not scored


class Survey:
    """Statistics of one model over many texts. Get one from `ssa_core.survey`.

    Rows count from 0, in the order in which the texts were given. The predictions and scores are
    for the model's first target, and `answers` has those of each.
    """

    def __init__(self, run: SurveyRun, gold: GoldLabels, target: str | None) -> None:
        if len(run.problems) == len(run.texts):
            reason = next(iter(run.problems.values()), "Give at least one text.")
            raise SSAError(f"None of the texts can be read. {reason}")
        self._run, self._gold_by_target, self._backend = run, gold, backend_of(run.model)
        self.target = target

    @cached_property
    def answers(self) -> dict[str, "Survey"]:
        """A survey of these texts for each of the model's targets, by the target's name."""
        return {
            name: Survey(self._run, self._gold_by_target, name) for name in self._backend.targets
        }

    @cached_property
    def texts(self) -> pd.DataFrame:
        """A row for each text: its `prediction`, `confidence`, `overlap` and `penalty`.

        With labels it also has `label` and `correct`. An unreadable text has only a `problem`.
        """
        run = self._run
        table = pd.DataFrame(run.overlap_and_penalty, columns=["overlap", "penalty"])
        table.insert(0, "text", pd.Series(run.texts, dtype=object))
        if self.target is not None:
            table.insert(1, "prediction", self._as_labels(self._predictions))
            table.insert(2, "confidence", run.confidences[:, self._column])
        if self.target in self._gold_by_target:
            table.insert(1, "label", self._as_labels(self._gold))
            table["correct"] = pd.arrays.BooleanArray(
                self._gold == self._predictions, ~self._scored
            )
        table["problem"] = pd.Series(run.problems, dtype=object)
        return table

    @property
    def notes(self) -> list[str]:
        """Warnings that many of the texts would get from `analyze`, each with its count."""
        return self._run.notes.summary()

    @cached_property
    def confusion(self) -> pd.DataFrame | None:
        """The confusion matrix, with a row for each true label and a column for each prediction.

        It is None if no labels were given.
        """
        if self.target not in self._gold_by_target or not (scored := self._scored).any():
            return None
        gold, predictions = self._gold[scored], self._predictions[scored]
        return ConfusionMatrix.from_predictions(self._labels, gold, predictions).to_frame()

    @property
    def accuracy(self) -> float | None:
        """The share of labelled texts that are predicted rightly; None without labels."""
        return None if self.confusion is None else float(self.texts["correct"].mean())

    @cached_property
    def hops(self) -> pd.DataFrame:
        """A table with a row for each hop, numbered from 1.

        `words` are those that it attends to most, and `where` is its weight on each eighth of a
        text, against an even share. `top_weight` is the mean of its largest weight, and `examples`
        are the rows in which that is highest. `flag` warns if it stays on one position or copies
        another hop.
        """
        return self._run.statistics.table()

    @property
    def redundancy(self) -> Floats:
        """The mean of AAᵀ over the texts, of shape (r, r). See `View.redundancy`."""
        return self._run.statistics.redundancy

    @cached_property
    def map(self) -> pd.DataFrame:
        """A two-dimensional map of the embeddings M, for a seeded sample of up to 5,000 rows.

        It has their rows of `texts`, with the first two principal components as `x` and `y`.
        """
        from sklearn.utils.extmath import randomized_svd

        rows, M = self._embeddings(None)
        axes, lengths, _ = randomized_svd(M - M.mean(axis=0), 2, random_state=0)
        places = np.pad(axes * lengths, ((0, 0), (0, 2 - len(lengths))))
        return pd.DataFrame(places, rows, ["x", "y"]).join(self.texts)

    def keywords(self, count: int = 10) -> pd.DataFrame:
        """Find the words that go with each label: the given one, or else the predicted one.

        Args:
            count: The most words to list for each label.

        Returns:
            A row for each `label` and `word`, by falling `association` within a label. `texts`
            counts the label's texts with the word, and `other_texts` the rest that have it.
            `flips` is the share of other labels' texts that get this label once the word is added,
            less the share without it. `evidence` is its mean evidence where its label is predicted,
            or NaN. `hop`, from 0, is the one that reads it, if any. `possible_leak` marks a word
            that looks like a tag on its label's rows, and `examples` has a few of those rows.

        Example:
            >>> texts = ["A lovely stay.", "Lovely staff.", "A rude waiter.", "So rude."]
            >>> ssa_core.survey(ssa_core.load("sentiment"), texts).keywords()["word"].tolist()
            ['rude', 'lovely']
        """
        return LabelWordsRun(self._run.model, self.texts, self.target, count).table()

    def neighbours(self, row: int, hop: int | None = None, count: int = 5) -> pd.DataFrame:
        """Find the texts nearest to one of them, among the sample that `map` has.

        Args:
            row: The number of the text to start from.
            hop: A hop, from 0, to compare by its row of M alone. By default, all of M.
            count: How many to list.

        Returns:
            Their rows of `texts` with the `cosine`, nearest first.
        """
        run = self._run
        row = require_index(row, len(run.texts), "row")
        hop = None if hop is None else require_index(hop, run.hops, "hop")
        count = require_int(count, "count")
        rows, M = self._embeddings(hop)
        query = run.model.analyze(run.texts[row]).M[slice(None) if hop is None else hop].ravel()
        cosines = pd.Series(M @ query / np.linalg.norm(M, axis=1) / np.linalg.norm(query), rows)
        nearest = cosines.drop(row, errors="ignore").nlargest(count)
        return nearest.to_frame("cosine").join(self.texts)

    def search(self, query: str | int, hop: int | None = None, count: int = 5) -> pd.DataFrame:
        """Find the texts nearest in meaning to a query, among all the rows.

        It warns if the query's words are unknown, or if the hop finds nothing of its kind in it.

        Args:
            query: Any text, or the number of a row, which is then left out.
            hop: A hop, from 0, to compare by its row of M alone. By default, all of M.
            count: How many to list.

        Returns:
            Their rows of `texts` with the `cosine`, nearest first. `matched` lists the words of
            each that add most to that cosine, and `query_matched` those of the query.

        Example:
            >>> texts = ["Bland soup, kind waiter.", "Great soup, rude waiter."]
            >>> survey = ssa_core.survey(ssa_core.load("aspects"), texts)
            >>> survey.search("Our waiter ignored us.", hop=4, count=1)["text"].tolist()
            ['Great soup, rude waiter.']
        """
        return search_table(self._run, query, hop, count).join(self.texts)

    def similar_heads(self, count: int = 5) -> list[HeadPair]:
        """Find the heads of a transformer whose patterns are most alike, over all the texts.

        Args:
            count: How many pairs to list.

        Returns:
            Pairs as `View.similar_heads` gives them, each with its mean similarity.
        """
        return most_similar(mean_head_similarity(self), self._run.hops, require_int(count, "count"))

    def disagreements(self, other: "Survey") -> pd.DataFrame:
        """Find the texts for which another model predicts a different label.

        Args:
            other: A survey of the same texts, for the same question and with the same labels.
                Of a model with several targets, give one of the survey's `answers`.

        Returns:
            Their rows of `texts`, with `other_prediction` and `other_confidence`.
        """
        remedy = "Give a survey of the same texts, as ssa_core.survey(other_model, texts) returns."
        return disagreements_of(self, require_type(other, Survey, "other", remedy), ())

    @property
    def _labels(self) -> list[str]:
        return self._backend.require_targets()[str(self.target)]

    @property
    def _column(self) -> int:
        return list(self._backend.require_targets()).index(str(self.target))

    @property
    def _predictions(self) -> Indices:
        return self._run.predictions[:, self._column]

    @cached_property
    def _gold(self) -> Indices:
        index = {label: i for i, label in enumerate(self._labels)}
        labels = self._gold_by_target[str(self.target)]
        return np.array([UNLABELLED if label is None else index[label] for label in labels])

    @property
    def _scored(self) -> np.ndarray:
        return (self._gold >= 0) & (self._predictions >= 0)

    def _as_labels(self, indices: Indices) -> pd.Series:
        return pd.Series(pd.Categorical.from_codes(indices, pd.Index(self._labels)))

    def _embeddings(self, hop: int | None) -> tuple[Indices, Floats]:
        run = self._run
        if run.M is None:
            raise self._backend.unsupported(NO_EMBEDDING)
        read = ~np.isin(run.sample, list(run.problems))
        M = run.M[read] if hop is None else run.M[read, hop]
        return run.sample[read], M.reshape(len(M), -1).astype(np.float32)


def survey(model: Model, texts: Iterable[str], labels: Labels | None = None) -> Survey:
    """Read many texts, and sum up what the hops do and what the model predicts.

    Args:
        model: Any model.
        texts: A list, Series or array of strings. One that cannot be read does not stop the rest.
        labels: The true label of each, in the model's terms, or None where there is none. For
            several targets, a dict of such lists.

    Returns:
        The survey, with a table of the texts and a table of the hops.

    Example:
        >>> texts, labels = ["A lovely stay.", "Never again."], ["positive", "negative"]
        >>> ssa_core.survey(ssa_core.load("sentiment"), texts, labels).accuracy
        1.0
    """
    model, texts = require_model(model), require_list(texts, "texts", ordered=labels is not None)
    run = SurveyRun(model, texts)
    gold = {}
    if labels is not None:
        targets = backend_of(model).require_targets()
        given = validate_targets(labels_by_target(labels, model), len(run.texts))
        for target, column in require_columns(list(targets), list(given)).items():
            gold[target] = _in_model_spelling(given[column], targets[target])
    while not run.finished:
        run.step(CHARACTERS_AT_ONCE)
    return Survey(run, gold, next(iter(model.targets), None))


def mean_head_similarity(survey: Survey) -> Floats:
    run = survey._run
    if run.head_similarity is None:
        raise survey._backend.unsupported("has no layers of heads", "See the survey's redundancy.")
    return run.head_similarity / np.float32(len(run.texts) - len(run.problems))


def without_predictions(whole: Survey) -> Survey:
    """A survey's hops and embeddings alone, to show beside a question that its model lacks."""
    return Survey(whole._run, {}, None)


def disagreements_of(
    first: Survey, second: Survey, matched: Collection[tuple[str, str]]
) -> pd.DataFrame:
    """`Survey.disagreements`, where a user has `matched` some of one's labels with the other's."""
    _require_comparable(first, second, bool(matched))
    same = match_spellings(first._labels, second._labels)
    of_first, of_second = {label for label, _ in matched}, {label for _, label in matched}
    same_name = [(a, b) for a, b in same.items() if a not in of_first and b not in of_second]
    agree = np.zeros((len(first._labels), len(second._labels)), dtype=bool)
    for a, b in [*matched, *same_name]:
        agree[first._labels.index(a), second._labels.index(b)] = True
    read = (first._predictions >= 0) & (second._predictions >= 0)
    differ = read & ~agree[first._predictions, second._predictions]
    return first.texts.iloc[np.flatnonzero(differ)].join(
        second.texts[["prediction", "confidence"]].add_prefix("other_")
    )


def _require_comparable(first: Survey, second: Survey, matched: bool) -> None:
    models = first._run.model, second._run.model
    ours, theirs = (quoted(model.name) for model in models)
    if first._run.texts != second._run.texts:
        raise SSAError(f"{ours} and {theirs} have read different texts. Give both the same.")
    alike = same_labels(first._labels, second._labels)
    if not (matched or alike):
        raise SSAError(
            f"{ours} and {theirs} have different labels, so their predictions cannot be matched. "
            "Choose two for one task."
        )
    if not matched and shared_targets(*models).get(str(first.target)) != second.target:
        raise SSAError(
            f"{quoted(first.target)} of {ours} and {quoted(second.target)} of {theirs} are "
            "different questions, so their answers cannot be matched. Choose one that both answer."
        )


def _in_model_spelling(labels: list[str], known: list[str]) -> list[str | None]:
    given = sorted(set(labels) - {""})
    mapping = match_spellings(given, known)
    if foreign := [label for label in given if label not in mapping]:
        raise SSAError(
            f"The model has no label {quoted(foreign[0])}. "
            f"Map each label to {listed(map(quoted, known))}."
        )
    return [mapping.get(label) for label in labels]
