"""One model over many texts. Batches are reduced as they come, so memory stays small."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from ssa_core.common.arguments import require_index, require_int, require_list, require_type
from ssa_core.common.arrays import UNLABELLED, Floats, Indices
from ssa_core.common.errors import SSAError, quoted
from ssa_core.corpus.evaluation import confusion, confusion_table
from ssa_core.corpus.gold_labels import labels_by_target, require_columns
from ssa_core.models.model import Model, require_model, target_of
from ssa_core.network import penalties
from ssa_core.tables.in_memory import Labels, targets_in
from ssa_core.tables.labels import same_labels

SAMPLE = 5_000  # rows whose M is kept, for the map and the neighbours
CHARACTERS_A_STEP = 150_000
CHARACTERS_UNWATCHED = 10_000_000  # more texts at once sort into batches with less padding
SLOWER = 15  # an encoder's steps are this much shorter, so that Cancel answers as soon


class SurveyRun:
    """Reads the texts a step at a time, so that a page can show progress, or stop."""

    def __init__(self, model: Model, texts: list[str]) -> None:
        self.model, self.texts, self.read = model, texts, 0
        config, count = model.card.config, len(texts)
        self.tally = model.tally(count)
        self.predictions = np.full((count, len(model.targets)), -1)  # for each target
        self.confidences = np.full(self.predictions.shape, np.nan, dtype=np.float32)
        self.figures = np.full((count, 2), np.nan, dtype=np.float32)  # overlap and P
        self.problems: dict[int, str] = {}
        self.sample = np.sort(np.random.default_rng(0).permutation(count)[:SAMPLE])
        self.M = np.zeros((len(self.sample), config.r, 2 * config.u), dtype=np.float16)

    @property
    def finished(self) -> bool:
        return self.read == len(self.texts)

    @property
    def size(self) -> int:
        """Roughly the bytes that it and its survey take, without the texts."""
        return 3 * self.M.nbytes + len(self.texts) * (
            100 * self.predictions.shape[1] + 30 * self.M.shape[1]
        )

    def step(self, size: int = CHARACTERS_A_STEP) -> None:
        model, ids, characters, end = self.model, {}, 0, self.read
        most = size / SLOWER if model.card.encoder else size
        while end < len(self.texts) and characters < most:
            try:
                ids[end] = model.encode(model.tokenise(self.texts[end]))
                characters += len(self.texts[end])
            except SSAError as error:
                self.problems[end] = str(error)
            end += 1
        numbers, texts = np.array(list(ids)), list(ids.values())
        for batch, output in model.weights.run(texts):
            rows, A = numbers[batch], output.A.cpu()
            for i in range(len(model.targets)):
                best = output.logits[:, model.card.span(i)].softmax(dim=-1).cpu().max(dim=-1)
                self.confidences[rows, i], self.predictions[rows, i] = best
            self.figures[rows] = np.column_stack([penalties.overlap(A), penalties.frobenius(A)])
            self.tally.add(rows.tolist(), [texts[i] for i in batch], A.numpy())
            sampled = np.isin(rows, self.sample)
            self.M[np.searchsorted(self.sample, rows[sampled])] = output.M.cpu().numpy()[sampled]
        self.read = end


class Survey:
    """Statistics as pandas tables, with rows counted from 0. Get one from `ssa_core.survey`."""

    def __init__(
        self, done: SurveyRun, labels: Mapping[str, Sequence[str | None]], target: str | None = None
    ) -> None:
        """`labels` are by target, in the model's terms. A row with None is not scored."""
        if len(done.problems) == len(done.texts):
            reason = next(iter(done.problems.values()), "Give at least one text.")
            raise SSAError(f"None of the texts can be read. {reason}")
        self._done, self._given, self.target = done, labels, target_of(done.model, target)
        column = list(done.model.targets).index(self.target)
        self._labels = done.model.targets[self.target]
        self._predictions, self._confidences = (
            done.predictions[:, column],
            done.confidences[:, column],
        )

    @cached_property
    def answers(self) -> dict[str, "Survey"]:
        """This survey for each target, by its name."""
        return {name: Survey(self._done, self._given, name) for name in self._done.model.targets}

    @cached_property
    def texts(self) -> pd.DataFrame:
        """A row for each text. One that could not be read has only its `problem`."""
        done = self._done
        table = pd.DataFrame(done.figures, columns=["overlap", "penalty"])
        table.insert(0, "text", pd.Series(done.texts, dtype=object))
        table.insert(1, "prediction", self._named(self._predictions))
        table.insert(2, "confidence", self._confidences)
        if self.target in self._given:
            scored = (self._truth >= 0) & (self._predictions >= 0)
            table.insert(1, "label", self._named(self._truth))
            table["correct"] = pd.arrays.BooleanArray(self._truth == self._predictions, ~scored)
        table["problem"] = pd.Series(done.problems, dtype=object)
        return table

    @cached_property
    def confusion(self) -> pd.DataFrame | None:
        """Counts, with a row for each label and a column for each prediction."""
        predictions, labels = self._predictions, self._labels
        scored = (self._truth >= 0) & (predictions >= 0)
        if not scored.any():
            return None
        counts = confusion(self._truth[scored], predictions[scored], len(labels))
        return confusion_table(counts, labels)

    @property
    def accuracy(self) -> float | None:
        return None if self.confusion is None else float(self.texts["correct"].mean())

    @cached_property
    def hops(self) -> pd.DataFrame:
        """A profile of each hop, numbered from 1 as on screen."""
        return self._done.tally.table()

    @property
    def redundancy(self) -> Floats:
        """The mean AAᵀ."""
        return self._done.tally.redundancy

    @cached_property
    def map(self) -> pd.DataFrame:
        """M on its two principal axes, `x` and `y`, for a seeded sample of up to 5,000 rows."""
        from sklearn.utils.extmath import randomized_svd

        rows, M = self._embeddings(None)
        axes, lengths, _ = randomized_svd(M - M.mean(axis=0), 2, random_state=0)
        places = np.pad(axes * lengths, ((0, 0), (0, 2 - len(lengths))))
        return pd.DataFrame(places, rows, ["x", "y"]).join(self.texts)

    def neighbours(self, row: int, hop: int | None = None, count: int = 5) -> pd.DataFrame:
        """The sampled texts nearest to a row, by the cosine of M or of one hop, counted from 0."""
        done = self._done
        row = require_index(row, len(done.texts), "row")
        hop = None if hop is None else require_index(hop, done.M.shape[1], "hop")
        count = require_int(count, "count")
        rows, M = self._embeddings(hop)
        own = done.model.analyze(done.texts[row]).M[slice(None) if hop is None else hop].ravel()
        cosines = pd.Series(M @ own / np.linalg.norm(M, axis=1) / np.linalg.norm(own), rows)
        nearest = cosines.drop(row, errors="ignore").nlargest(count)
        return nearest.to_frame("cosine").join(self.texts)

    def disagreements(self, other: "Survey") -> pd.DataFrame:
        """The texts for which another model's survey has a different prediction."""
        remedy = "Give a survey of the same texts, as ssa_core.survey(other_model, texts) returns."
        return self.differing(require_type(other, Survey, "other", remedy), ())

    def differing(self, other: "Survey", matched: Collection[tuple[str, str]]) -> pd.DataFrame:
        """The same, where a user has `matched` some labels of this model with the other's."""
        ours, theirs = self._done, other._done
        same = same_labels(self._labels, other._labels)
        same_task = len(same) == len(self._labels) == len(other._labels)
        if ours.texts != theirs.texts or not (same_task or matched):
            raise SSAError(
                f"{quoted(ours.model.name)} and {quoted(theirs.model.name)} have different labels "
                "or texts, so their predictions cannot be matched. Choose two for one task."
            )
        own, others = {label for label, _ in matched}, {label for _, label in matched}
        namesakes = [(a, b) for a, b in same.items() if a not in own and b not in others]
        agree = np.zeros((len(self._labels), len(other._labels)), dtype=bool)
        for a, b in [*matched, *namesakes]:
            agree[self._labels.index(a), other._labels.index(b)] = True
        read = (self._predictions >= 0) & (other._predictions >= 0)
        differ = read & ~agree[self._predictions, other._predictions]
        return self.texts.iloc[np.flatnonzero(differ)].join(
            other.texts[["prediction", "confidence"]].add_prefix("other_")
        )

    @cached_property
    def _truth(self) -> Indices:
        index = {label: i for i, label in enumerate(self._labels)}
        labels = self._given.get(self.target, [None] * len(self._done.texts))
        return np.array([UNLABELLED if label is None else index[label] for label in labels])

    def _named(self, indices: Indices) -> pd.Series:
        return pd.Series(pd.Categorical.from_codes(indices, pd.Index(self._labels)))

    def _embeddings(self, hop: int | None) -> tuple[Indices, Floats]:
        done = self._done
        read = self._predictions[done.sample] >= 0
        M = done.M[read] if hop is None else done.M[read, hop]
        return done.sample[read], M.reshape(len(M), -1).astype(np.float32)


def survey(
    model: Model,
    texts: Iterable[str],
    labels: Labels | None = None,
) -> Survey:
    """Read many texts. `labels` are the true ones, in the model's terms."""
    surveyor = SurveyRun(
        require_model(model), require_list(texts, "texts", ordered=labels is not None)
    )
    given = (
        {} if labels is None else targets_in(labels_by_target(labels, model), len(surveyor.texts))
    )
    columns = require_columns(list(model.targets), list(given))
    truth = {name: _spelled(given[own], model.targets[name]) for name, own in columns.items()}
    while not surveyor.finished:
        surveyor.step(CHARACTERS_UNWATCHED)
    return Survey(surveyor, truth)


def _spelled(labels: list[str], known: list[str]) -> list[str | None]:
    """As the model spells them."""
    theirs = sorted(set(labels) - {""})
    mapping = same_labels(theirs, known)
    if foreign := [label for label in theirs if label not in mapping]:
        raise SSAError(
            f"The model has no label {quoted(foreign[0])}. "
            f"Map each label to one of: {', '.join(map(quoted, known))}."
        )
    return [mapping.get(label) for label in labels]
