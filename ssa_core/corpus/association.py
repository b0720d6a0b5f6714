"""Which words go with which labels, by counting alone."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

import numpy as np

from ssa_core.common.arrays import Indices
from ssa_core.text.whole_words import is_punctuation

MIN_TEXTS = 2  # of the label: a word in one text tells nothing


class Association(NamedTuple):
    label: int
    word: str
    z: float  # of the difference between its share of the label's texts and of the others
    rows: Indices  # of all the texts that have the word, whatever their label


class WordIndex:
    """The distinct words of each text. Words count as typed, whether a model knows them or not."""

    def __init__(self) -> None:
        self._ids: dict[str, int] = defaultdict(count().__next__)
        self._word_ids, self._rows = array("i"), array("i")  # an entry for each word of each text

    def add(self, row: int, words: Iterable[str]) -> None:
        distinct = dict.fromkeys(words)
        self._word_ids.extend(map(self._ids.__getitem__, distinct))
        self._rows.extend([row] * len(distinct))

    def strongest(self, labels: Indices, per_label: int) -> list[Association]:
        """Each label's most associated words. `labels` is negative for a row that was not added."""
        words, ids, rows = list(self._ids), np.asarray(self._word_ids), np.asarray(self._rows)
        pairs, inside = np.unique(labels[rows] * len(words) + ids, return_counts=True)
        label, word = np.divmod(pairs[inside >= MIN_TEXTS], len(words))
        sizes, with_word = np.bincount(labels[labels >= 0]), np.bincount(ids)
        z = _z_scores(inside[inside >= MIN_TEXTS], with_word[word], sizes[label], sizes.sum())
        best: dict[int, list[int]] = defaultdict(list)
        for i in np.lexsort((-z, label)).tolist():
            chosen = best[label[i]]
            if len(chosen) < per_label and z[i] > 0 and not is_punctuation(words[word[i]]):
                chosen.append(i)
        by_word, ends = rows[np.argsort(ids, kind="stable")], np.cumsum(with_word)
        return [
            Association(
                int(label[i]), words[w], float(z[i]), by_word[end - with_word[w] : end].copy()
            )
            for chosen in best.values()
            for i, w, end in zip(chosen, word[chosen], ends[word[chosen]], strict=True)
        ]


def _z_scores(both: Indices, with_word: Indices, with_label: Indices, total: int) -> np.ndarray:
    """The two-proportion z-test, from counts of texts. 0 if all have the word or the label."""
    word_share, label_share = with_word / total, with_label / total
    variance = total * word_share * (1 - word_share) * label_share * (1 - label_share)
    excess = both - with_word * label_share
    return np.asarray(excess / np.sqrt(np.where(variance > 0, variance, np.inf)))
