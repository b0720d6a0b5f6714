"""Aligning a transformer's subwords with the words as they were typed."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ssa_core.common.arrays import Indices
from ssa_core.network.encoders import PADDING, UNKNOWN
from ssa_core.pretrained.transformer import Subwords, Transformer
from ssa_core.text.normalise import normalise
from ssa_core.text.stop_words import is_stop_word
from ssa_core.text.tokens import Tokeniser, Tokens, tokenise_with
from ssa_core.text.vocabulary import RESERVED, GrowingVocabulary, Vocabulary

# A text for a frozen encoder, with a row for each word. The first column is UNKNOWN, _STOP_WORD or
# _OTHER_WORD. The others hold the ids of its subwords plus one, and then padding.
SubwordIds = NDArray[np.int32]
_STOP_WORD, _OTHER_WORD = RESERVED, RESERVED + 1


@dataclass(frozen=True)
class AlignedTokens(Tokens):
    """Tokens that are each made of whole subwords. Two words that share a subword are merged."""

    merged_spans: list[tuple[int, int]]
    subwords: Subwords
    word_indices: Indices  # the index of the word of each subword that is not special

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return self.merged_spans


def align_subwords(text: str, transformer: Transformer, language: str = "en") -> AlignedTokens:
    """Tokenise a text into words and subwords. Refuses one that is empty or too long."""
    tokens = tokenise_with(text, Tokeniser(language))
    subwords = transformer.tokenise(tokens.text)
    starts, ends = np.array(tokens.spans).T
    spans = subwords.spans[~subwords.is_added]
    # Each subword's first and last word. A subword that is only a space goes to the next word.
    firsts = np.searchsorted(ends, spans[:, 0], side="right").clip(max=len(ends) - 1)
    lasts = np.searchsorted(starts, spans[:, 1]) - 1
    starts_group = np.ones(len(starts), dtype=bool)
    for first, last in zip(firsts[lasts > firsts], lasts[lasts > firsts], strict=True):
        starts_group[first + 1 : last + 1] = False
    groups = list(pairwise([*np.flatnonzero(starts_group).tolist(), len(starts)]))
    return AlignedTokens(
        tokens.text,
        tokens.tokeniser,
        words=["".join(tokens.words[first:end]) for first, end in groups],
        merged_spans=[(tokens.spans[first][0], tokens.spans[end - 1][1]) for first, end in groups],
        subwords=subwords,
        word_indices=np.maximum.accumulate((np.cumsum(starts_group) - 1)[firsts]),
    )


class SubwordLookup:
    """Encodes texts as the ids that a network over a pretrained encoder reads."""

    stop_words = np.arange(_OTHER_WORD + 1) == _STOP_WORD  # for each word id

    def __init__(self, transformer: Transformer, language: str) -> None:
        self._transformer, self._language = transformer, language

    def tokenise(self, text: str) -> AlignedTokens:
        tokens = align_subwords(text, self._transformer, self._language)
        without_subwords = len(tokens.words) - len(set(tokens.word_indices.tolist()))
        self._transformer.require_length(len(tokens.subwords.ids) + without_subwords)
        return tokens

    def encode(self, tokens: Tokens) -> SubwordIds:
        """Encode each word as a row. A word with no subword at all gets the unknown one."""
        assert isinstance(tokens, AlignedTokens)
        word_indices = tokens.word_indices
        subword_ids = tokens.subwords.ids[~tokens.subwords.is_added]
        unknown_id = self._transformer.unknown_id
        counts = np.bincount(word_indices, minlength=len(tokens.words))
        ids = np.full((len(counts), 1 + max(1, counts.max())), PADDING, dtype=np.int32)
        ids[:, 0] = [
            _STOP_WORD if is_stop_word(word, self._language) else _OTHER_WORD
            for word in tokens.words
        ]
        word_starts = np.searchsorted(word_indices, word_indices)
        position_in_word = np.arange(len(word_indices)) - word_starts
        ids[word_indices, 1 + position_in_word] = subword_ids + 1
        ids[word_indices[subword_ids == unknown_id], 0] = UNKNOWN
        ids[counts == 0, :2] = UNKNOWN, (unknown_id or 0) + 1
        return ids

    def read_as(self, tokens: Tokens, ids: SubwordIds) -> dict[int, str]:
        """Return no substitutions, since a transformer reads every word as it was typed."""
        return {}

    def vocabulary(self) -> Vocabulary:
        """Make a new vocabulary, in which to count whole words over many texts."""

        @cache
        def word_of(word_id: int, *subwords: int) -> str | None:
            ids = [subword - 1 for subword in subwords if subword != PADDING]
            return None if word_id == UNKNOWN else normalise(self._transformer.decode(ids))

        return GrowingVocabulary(lambda ids: [word_of(*row) for row in ids.tolist()])
