"""The words that a checkpoint knows."""

from collections.abc import Callable, Iterable
from itertools import repeat

import numpy as np

from ssa_core.common.arrays import Encoded, Ids
from ssa_core.network.encoders import UNKNOWN

RESERVED = UNKNOWN + 1
COMMON = 2_000  # ids: a vocabulary has its commonest words first


class Vocabulary:
    """Normalised words, numbered after the ids for padding and for an unknown word."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(words)
        self._ids = {word: i for i, word in enumerate(self.words, start=RESERVED)}

    def __len__(self) -> int:
        """Count the ids, including the reserved ones."""
        return RESERVED + len(self.words)

    def __contains__(self, word: object) -> bool:
        return word in self._ids

    def intersection(self, words: Iterable[str]) -> set[str]:
        """Return those of some words that it knows."""
        return self._ids.keys() & words

    def word_ids(self, text: Encoded) -> Ids:
        """Return each token's word id, by which words are counted over many texts."""
        return text

    def is_rare(self, word: str) -> bool:
        """Tell whether a word is unknown, or not among the commonest."""
        return self._ids.get(word, COMMON) >= COMMON

    def encode(self, words: Iterable[str]) -> Ids:
        return np.fromiter(map(self._ids.get, words, repeat(UNKNOWN)), dtype=np.int32)


class GrowingVocabulary(Vocabulary):
    """A vocabulary that numbers words as it meets them, for a model with no list of words."""

    def __init__(self, words_of: Callable[[Encoded], Iterable[str | None]]) -> None:
        """`words_of` gives the word of each token of a text, or None for an unknown one."""
        super().__init__([])
        self._words_of = words_of

    def word_ids(self, text: Encoded) -> Ids:
        return np.array([self._add(word) for word in self._words_of(text)], dtype=np.int32)

    def _add(self, word: str | None) -> int:
        if word is None:
            return UNKNOWN
        if word not in self._ids:
            self._ids[word] = len(self)
            self.words.append(word)
        return self._ids[word]
