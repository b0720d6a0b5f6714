"""Stop words: punctuation, and the English function words that say nothing by themselves."""

import numpy as np

from ssa_core.common.arrays import Mask
from ssa_core.text.emoji import is_emoji
from ssa_core.text.vocabulary import RESERVED, Vocabulary

_WORDS = """
a an the this that these those there it its what which who
am are be been being is was were did do does had has have 's 're 'm 've 'd 'll
and as at by for from in into of on or to with
i me my we us our you your he him his she her they them their
"""
_ENGLISH = frozenset(_WORDS.split())


def is_stop_word(word: str, language: str) -> bool:
    if not any(character.isalnum() for character in word):
        return not is_emoji(word)
    return language == "en" and word in _ENGLISH


def stop_word_mask(vocabulary: Vocabulary, language: str) -> Mask:
    return np.pad([is_stop_word(word, language) for word in vocabulary.words], (RESERVED, 0))
