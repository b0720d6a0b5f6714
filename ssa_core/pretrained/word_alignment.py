"""Aligning a transformer's subwords with the words as they were typed."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from ssa_core.common.arrays import Indices
from ssa_core.network.encoders import PADDING, UNKNOWN
from ssa_core.pretrained.transformer import Subwords, Transformer
from ssa_core.text.normalise import normalise
from ssa_core.text.stop_words import is_stop_word
from ssa_core.text.tokens import Tokeniser, Tokens, tokenise_with
from ssa_core.text.vocabulary import RESERVED, GrowingVocabulary, Vocabulary

# A text for a frozen encoder, with a row for each word. The first column is UNKNOWN, STOP_WORD or
# OTHER_WORD. The others hold the ids of its subwords plus one, and then padding.
SubwordIds = NDArray[np.int32]
STOP_WORD, OTHER_WORD = RESERVED, RESERVED + 1


@dataclass(frozen=True)
class AlignedTokens(Tokens):
    """Tokens of which each has whole pieces. Two that share a piece have become one."""

    bounds: list[tuple[int, int]]
    pieces: Subwords
    owners: Indices  # the word of each piece that is not special

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return self.bounds


def align_subwords(text: str, transformer: Transformer, language: str = "en") -> AlignedTokens:
    """Refuses a text that is empty, or longer than the transformer takes."""
    ours = tokenise_with(text, Tokeniser(language))
    pieces = transformer.cut(ours.text)
    starts, ends = np.array(ours.spans).T
    own = pieces.spans[~pieces.is_special]
    # A piece that is only a space goes to the next word.
    firsts = np.searchsorted(ends, own[:, 0], side="right").clip(max=len(ends) - 1)
    lasts = np.searchsorted(starts, own[:, 1]) - 1
    begins = np.ones(len(starts), dtype=bool)
    for first, last in zip(firsts[lasts > firsts], lasts[lasts > firsts], strict=True):
        begins[first + 1 : last + 1] = False
    heads = np.flatnonzero(begins).tolist()
    runs = list(zip(heads, [*heads[1:], len(starts)], strict=True))
    return AlignedTokens(
        ours.text,
        ours.tokeniser,
        ["".join(ours.words[first:end]) for first, end in runs],
        [(ours.spans[first][0], ours.spans[end - 1][1]) for first, end in runs],
        pieces,
        np.maximum.accumulate((np.cumsum(begins) - 1)[firsts]),
    )


class SubwordLookup:
    """From a text to the ids that a network over an encoder reads."""

    stop_words = np.arange(OTHER_WORD + 1) == STOP_WORD  # for each word id

    def __init__(self, transformer: Transformer, language: str) -> None:
        self._transformer, self._language = transformer, language

    def tokenise(self, text: str) -> AlignedTokens:
        words = align_subwords(text, self._transformer, self._language)
        unread = len(words.words) - len(set(words.owners.tolist()))
        self._transformer.require_room(len(words.pieces.ids) + unread)
        return words

    def encode(self, words: Tokens) -> SubwordIds:
        """A word in which the transformer finds no piece at all gets its unknown one."""
        assert isinstance(words, AlignedTokens)
        owners, own = words.owners, words.pieces.ids[~words.pieces.is_special]
        counts, unknown = np.bincount(owners, minlength=len(words.words)), self._transformer.unknown
        ids = np.full((len(counts), 1 + max(1, counts.max())), PADDING, dtype=np.int32)
        ids[:, 0] = [
            STOP_WORD if is_stop_word(word, self._language) else OTHER_WORD for word in words.words
        ]
        ids[owners, 1 + np.arange(len(owners)) - np.searchsorted(owners, owners)] = own + 1
        ids[owners[own == unknown], 0] = UNKNOWN
        ids[counts == 0, :2] = UNKNOWN, (unknown or 0) + 1
        return ids

    def read_as(self, tokens: Tokens, ids: SubwordIds) -> dict[int, str]:
        """Empty, since a transformer reads every word as it was typed."""
        return {}

    def vocabulary(self) -> Vocabulary:
        """A new one, in which to count whole words over many texts."""

        @cache
        def word_of(word_id: int, *subwords: int) -> str | None:
            ids = [subword - 1 for subword in subwords if subword != PADDING]
            return None if word_id == UNKNOWN else normalise(self._transformer.decoded(ids))

        return GrowingVocabulary(lambda ids: [word_of(*row) for row in ids.tolist()])
