"""Which words go with which labels, by counting alone."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

import numpy as np

from ssa_core.common.arrays import Indices
from ssa_core.text.whole_words import is_punctuation

_MIN_TEXTS = 2  # of the label: a word in one text tells nothing
_MIN_Z = 1  # low, since a table of a hundred texts has hardly a word that is significant
_PRIOR_TEXTS = 10  # added to each word's count of texts, so that a rare word ranks low


class Association(NamedTuple):
    """A word that goes with a label."""

    word: str
    score: float
    own_rows: Indices  # the label's texts that have the word
    other_rows: Indices  # the other texts that have it


class WordIndex:
    """The distinct words of each text. Words count as typed, whether a model knows them or not."""

    def __init__(self) -> None:
        self._ids: dict[str, int] = defaultdict(count().__next__)
        self._word_ids, self._rows = array("i"), array("i")  # an entry for each word of each text

    def add(self, row: int, words: Iterable[str]) -> None:
        distinct = dict.fromkeys(words)
        self._word_ids.extend(map(self._ids.__getitem__, distinct))
        self._rows.extend([row] * len(distinct))

    def strongest(self, labels: Indices, per_label: int) -> dict[int, list[Association]]:
        """Each label's most associated words. `labels` is negative for a row that was not added.

        The score is the z-score times the share of the word's texts that have the label. By the
        z-score alone, frequent words that several labels share can outrank one that marks a label.
        """
        words, ids, rows = list(self._ids), np.asarray(self._word_ids), np.asarray(self._rows)
        pairs, both = np.unique(labels[rows] * len(words) + ids, return_counts=True)
        label, word = np.divmod(pairs, len(words))
        sizes, with_word = np.bincount(labels[labels >= 0]), np.bincount(ids)
        z = np.sqrt(sizes.sum()) * correlation(both, with_word[word], sizes[label], sizes.sum())
        scores = z * both / (with_word[word] + _PRIOR_TEXTS)
        kept = np.flatnonzero((z >= _MIN_Z) & (both >= _MIN_TEXTS))
        rows_by_word, starts = rows[np.argsort(ids, kind="stable")], with_word.cumsum() - with_word
        found: dict[int, list[Association]] = defaultdict(list)
        for i in kept[np.lexsort((-scores[kept], label[kept]))].tolist():
            w = word[i]
            if len(found[label[i]]) < per_label and not is_punctuation(words[w]):
                having = rows_by_word[starts[w] : starts[w] + with_word[w]]
                is_own = labels[having] == label[i]
                association = Association(words[w], scores[i], having[is_own], having[~is_own])
                found[label[i]].append(association)
        return {int(label): listed for label, listed in found.items() if listed}


def correlation(both: Indices, first: Indices | int, second: Indices, total: int) -> np.ndarray:
    """The φ coefficient of two properties of texts, from counts. It is 0 if all texts have one.

    Times √total, it is the z-score of the test of two proportions.
    """
    p, q = first / total, second / total
    variance = p * (1 - p) * q * (1 - q)
    return np.asarray((both / total - p * q) / np.sqrt(np.where(variance > 0, variance, np.inf)))
