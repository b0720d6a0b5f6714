"""The words behind each label: those that go with it, and how far a model relies on each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, cycle
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ssa_core.backend import TokenisedText
from ssa_core.common.arrays import Floats, Indices
from ssa_core.corpus.association import WordIndex
from ssa_core.corpus.key_words import has_key_words, require_count
from ssa_core.corpus.leaks import possible_leaks
from ssa_core.models.chunks import tokenised_chunks
from ssa_core.models.model import Model, backend_of, target_of
from ssa_core.text.whole_words import JoinedWords, Span

_WORDS = 10  # for each label, by default
_SHOWN_EXAMPLES = 3
_TEXTS_A_STEP = 250  # whose words are counted
_COLUMNS: dict[str, Any] = {
    "label": object,
    "word": object,
    "evidence": float,
    "texts": int,
    "flips": float,
    "hop": "Int64",
    "other_texts": int,
    "association": float,
    "possible_leak": bool,
    "examples": object,
}


class SampleSize(NamedTuple):
    """How many texts to run for each word: as many as the budget allows, within two bounds."""

    least: int
    most: int
    characters: int  # for all the words together, with a BiLSTM checkpoint

    def size(self, cost: float) -> int:
        return int(np.clip(self.characters / cost, self.least, self.most))


_OWN_TEXTS = SampleSize(3, 30, 400_000)  # for a word's evidence and its hop
OTHER_TEXTS = SampleSize(20, 200, 2_000_000)  # for its flips


class Occurrence(NamedTuple):
    """A word in one text of its label."""

    typed: str
    place: float  # from 0 at the start of the text to 1 at its end
    weights: Floats  # that each hop gives it
    even_share: float  # the weight that it would get from a flat hop
    evidence: float  # NaN if there is none, or if another label is predicted


@dataclass
class LabelWord:
    """A word that goes with a label."""

    label: str
    word: str
    association: float
    own_rows: Indices  # the label's texts that have it
    other_rows: Indices
    leak_dependence: float | None  # if it looks like a leak: the lower, the more so
    occurrences: list[Occurrence] = field(default_factory=list)  # in a sample of `own_rows`
    flips: float = np.nan

    @property
    def evidence(self) -> float:
        known = [each.evidence for each in self.occurrences if not np.isnan(each.evidence)]
        return float(np.mean(known)) if known else np.nan

    @property
    def hop(self) -> int | None:
        """The hop that gives it most weight, if that is well above an even share."""
        if not self.occurrences:
            return None
        weights = np.mean([each.weights for each in self.occurrences], axis=0)
        even = float(np.mean([each.even_share for each in self.occurrences]))
        return int(weights.argmax()) if weights.max() > min(2 * even, (1 + even) / 2) else None


class LabelWordsRun:
    """The work behind `Survey.keywords`, in steps, so that a page can show progress, or stop."""

    def __init__(
        self, model: Model, texts: pd.DataFrame, target: str | None, count: int = _WORDS
    ) -> None:
        """`texts` is the table of a survey for that target."""
        self._backend, self._count = backend_of(model), require_count(count)
        self._target = target_of(model, target)
        self._texts, self._labels = texts["text"].tolist(), model.targets[self._target]
        self._predictions = texts["prediction"].cat.codes.to_numpy(np.intp)
        self.by_given_labels = "label" in texts and bool(texts["correct"].notna().any())
        given = texts["label" if self.by_given_labels else "prediction"].cat.codes.to_numpy(np.intp)
        self._groups = np.where(self._predictions < 0, -1, given)  # negative: the row is left out
        self._rows = np.flatnonzero(self._groups >= 0)
        sizes = np.bincount(self._groups[self._rows], minlength=len(self._labels))
        self.label_sizes = dict(zip(self._labels, sizes.tolist(), strict=True))
        self.has_evidence = has_key_words(model, (self._texts[row] for row in self._rows))
        self._characters = sum(len(self._texts[row]) for row in self._rows)
        length = self._characters / len(self._rows)
        cost = np.count_nonzero(sizes) * _WORDS * length * self._backend.slowness
        self._own_texts, self.other_texts = _OWN_TEXTS.size(cost), OTHER_TEXTS.size(cost)
        self.words: list[LabelWord] = []
        self.finished, self.progress = False, 0.0
        self._steps = self._work()

    @property
    def size(self) -> int:
        """The run's approximate memory in bytes, which is far greater until it has finished."""
        kept = sum(word.own_rows.nbytes + word.other_rows.nbytes for word in self.words)
        return 40 * len(self._texts) + (kept if self.finished else 13 * self._characters)

    def step(self) -> None:
        """Do the next part of the work. After an error, the next step starts from the beginning."""
        try:
            self.progress = next(self._steps, 1.0)
        except BaseException:
            self._steps = self._work()
            raise

    def table(self) -> pd.DataFrame:
        """Finish the work, and give what `Survey.keywords` describes."""
        while not self.finished:
            self.step()
        return pd.DataFrame(map(_table_row, self.words), columns=list(_COLUMNS)).astype(_COLUMNS)

    def spans(self, row: int, word: str) -> list[Span]:
        """Where a word stands in one of the texts."""
        words = self._backend.words(self._backend.tokenise(self._texts[row]))
        return [span for each, span in zip(words.words, words.spans, strict=True) if each == word]

    def _work(self) -> Iterator[float]:
        """Yield the share that is done. Counting is quick beside running a slow model."""
        index, backend, counting = WordIndex(), self._backend, 0.3 / self._backend.slowness
        for done, row in enumerate(self._rows.tolist(), start=1):
            index.add(row, backend.words(backend.tokenise(self._texts[row])).words)
            if done % _TEXTS_A_STEP == 0:
                yield counting * done / len(self._rows)
        words = list(self._associated_words(index))
        del index
        shuffled = np.random.default_rng(0).permutation(self._rows)
        for done, word in enumerate(words):
            for _ in chain(self._read_own_texts(word), self._measure_flips(word, shuffled)):
                yield counting + (1 - counting) * done / len(words)
        self.words, self.finished = words, True

    def _associated_words(self, index: WordIndex) -> Iterator[LabelWord]:
        for label, words in index.strongest(self._groups, max(self._count, _WORDS)).items():
            rows = np.flatnonzero(self._groups == label)
            leaks = possible_leaks(words[:_WORDS], rows, len(self._rows))
            for found in words[: self._count]:
                yield LabelWord(self._labels[label], *found, leaks.get(found.word))

    def _read_own_texts(self, word: LabelWord) -> Iterator[None]:
        """Fill in a word's occurrences, first from the texts for which its label is predicted."""
        backend, rows = self._backend, np.random.default_rng(0).permutation(word.own_rows)
        is_missed = self._predictions != self._groups
        rows = rows[np.argsort(is_missed[rows], kind="stable")][: self._own_texts]
        for chunk in tokenised_chunks(backend, [self._texts[row] for row in rows]):
            if self.has_evidence:
                batches = backend.run_with_evidence(chunk.encoded, [self._target], failures={})
            else:
                batches = backend.run(chunk.encoded, failures={})
            for batch, output in batches:
                A = output.A.cpu().numpy()
                for i, index in enumerate(batch.tolist()):
                    evidence = np.full(A.shape[-1], np.nan)
                    if output.evidence and not is_missed[rows[chunk.rows[index]]]:
                        evidence = output.evidence[self._target][i].numpy()
                    tokens, n = chunk.tokens[index], len(chunk.encoded[index])
                    word.occurrences += self._occurrences(word.word, tokens, A[i, :, :n], evidence)
            yield

    def _occurrences(
        self, word: str, tokens: TokenisedText, A: Floats, evidence: np.ndarray
    ) -> Iterator[Occurrence]:
        words, text = self._backend.words(tokens), tokens.text
        for i in (i for i, each in enumerate(words.words) if each == word):
            start, end = words.spans[i]
            own = words.tokens[i] if isinstance(words, JoinedWords) else [i]
            place = start / max(1, len(text) - (end - start))
            weights, even_share = A[:, own].sum(axis=1), max(1, len(own)) / A.shape[1]
            total = float(evidence[own].sum()) if own else np.nan
            yield Occurrence(text[start:end], place, weights, even_share, total)

    def _measure_flips(self, word: LabelWord, shuffled: Indices) -> Iterator[None]:
        """Add the word to texts of other labels, spelled and placed as in its own texts."""
        backend, label = self._backend, self._labels.index(word.label)
        rows = shuffled[self._groups[shuffled] != label][: self.other_texts]
        texts = map(_with_word, (self._texts[row] for row in rows), cycle(word.occurrences))
        gains = []  # 1 for a text that flips to the label, and -1 for one that flips away from it
        for chunk in tokenised_chunks(backend, texts, problems={}):
            for batch, output in backend.run(chunk.encoded, failures={}):
                logits = output.logits[:, backend.logit_slice(self._target)].cpu().numpy()
                before = self._predictions[rows[chunk.rows][batch]] == label
                gains += ((logits.argmax(axis=1) == label).astype(int) - before).tolist()
            yield
        word.flips = max(0.0, float(np.mean(gains))) if gains else np.nan


def _table_row(word: LabelWord) -> dict[str, object]:
    return {
        "label": word.label,
        "word": word.word,
        "evidence": word.evidence,
        "texts": len(word.own_rows),
        "flips": word.flips,
        "hop": word.hop,
        "other_texts": len(word.other_rows),
        "association": word.association,
        "possible_leak": word.leak_dependence is not None,
        "examples": word.own_rows[:_SHOWN_EXAMPLES].tolist(),
    }


def _with_word(text: str, like: Occurrence) -> str:
    gaps = [0, *(match.start() for match in re.finditer(r"\s+", text)), len(text)]
    at = min(gaps, key=lambda gap: abs(gap - like.place * len(text)))
    return " ".join(filter(None, [text[:at], like.typed, text[at:].lstrip()]))
