"""The words that a checkpoint knows."""

from collections.abc import Iterable
from itertools import repeat
from typing import Protocol

import numpy as np

from ssa_core.common.arrays import Ids
from ssa_core.network.network import UNKNOWN

RESERVED = UNKNOWN + 1
COMMON = 2_000  # ids: a vocabulary has its commonest words first


class Lexicon(Protocol):
    """Words with a number each, in which to count over many texts."""

    words: list[str]

    def __len__(self) -> int: ...
    def numbered(self, ids: Ids) -> Ids: ...


class Vocabulary:
    """Normalised words, numbered after the ids for padding and for an unknown word."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(words)
        self._ids = {word: i for i, word in enumerate(self.words, start=RESERVED)}

    def __len__(self) -> int:
        """The number of ids, the reserved ones included."""
        return RESERVED + len(self.words)

    def __contains__(self, word: object) -> bool:
        return word in self._ids

    def numbered(self, ids: Ids) -> Ids:
        """They are their own numbers. See `Lexicon`."""
        return ids

    def is_rare(self, word: str) -> bool:
        """Or unknown."""
        return self._ids.get(word, COMMON) >= COMMON

    def encode(self, words: Iterable[str]) -> Ids:
        return np.fromiter(map(self._ids.get, words, repeat(UNKNOWN)), dtype=np.int32)
