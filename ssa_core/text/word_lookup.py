"""Mapping tokens to ids. An unknown token is read as a known word, where the match is clear."""

from functools import cached_property

from ssa_core.common.arrays import Ids, Mask
from ssa_core.network.encoders import UNKNOWN
from ssa_core.text.emoji import substitutes
from ssa_core.text.language import is_foreign
from ssa_core.text.spelling import correct_typo, shorten_elongated
from ssa_core.text.stop_words import stop_word_mask
from ssa_core.text.tokens import Tokeniser, Tokens, tokenise_with
from ssa_core.text.vocabulary import RESERVED, Vocabulary

_CACHE_SIZE = 50_000


class WordLookup:
    """Encodes texts with one vocabulary, and caches its corrections of typos."""

    def __init__(self, vocabulary: Vocabulary, tokeniser: Tokeniser) -> None:
        self._vocabulary, self._tokeniser = vocabulary, tokeniser
        self._corrections: dict[str, str | None] = {}

    @cached_property
    def stop_words(self) -> Mask:
        """For each id, whether it is a stop word or punctuation."""
        return stop_word_mask(self._vocabulary, self._tokeniser.language)

    def vocabulary(self) -> Vocabulary:
        return self._vocabulary

    def tokenise(self, text: str) -> Tokens:
        return tokenise_with(text, self._tokeniser)

    def encode(self, tokens: Tokens) -> Ids:
        vocabulary, words, language = self._vocabulary, tokens.words, tokens.tokeniser.language
        ids = vocabulary.encode(words)
        if tokens.tokeniser.version == 1 or not (unknown := (ids == UNKNOWN).nonzero()[0].tolist()):
            return ids
        forms = {i: known_form(words[i], language, vocabulary) for i in unknown}
        replacements = {i: word for i, word in forms.items() if word}
        rest = [i for i in unknown if i not in replacements]
        if rest and language == "en" and not is_foreign(words, language, vocabulary):
            typos = {i: word for i in rest if (word := self._correct_cached(words[i]))}
            typed = tokens.typed if typos else []
            replacements |= {i: word for i, word in typos.items() if not _is_name(typed, i)}
        ids[list(replacements)] = vocabulary.encode(replacements.values())
        return ids

    def read_as(self, tokens: Tokens, ids: Ids) -> dict[int, str]:
        """Map the position of each typo or emoji to the known word that it was read as."""
        known = self._vocabulary.words
        read = {i: known[n - RESERVED] for i, n in enumerate(ids.tolist()) if n != UNKNOWN}
        return {i: word for i, word in read.items() if word != tokens.words[i]}

    def _correct_cached(self, word: str) -> str | None:
        cache = self._corrections  # another thread may replace the cache meanwhile
        if word not in cache:
            cache[word] = correct_typo(word, self._vocabulary)
            self._corrections = cache if len(cache) < _CACHE_SIZE else {}
        return cache[word]


def known_form(word: str, language: str, vocabulary: Vocabulary) -> str | None:
    """Return the known word that an emoji or an elongated word stands for, in any context."""
    known = [other for other in substitutes(word, language) if other in vocabulary]
    return known[0] if known else shorten_elongated(word, vocabulary)


def _is_name(typed: list[str], i: int) -> bool:
    """Tell whether token `i` has a capital that the start of a sentence does not explain."""
    starts_a_sentence = i == 0 or typed[i - 1][-1] in ".!?…"
    next_is_capitalised = i + 1 < len(typed) and typed[i + 1].istitle() and len(typed[i + 1]) > 1
    return typed[i].istitle() and (next_is_capitalised or not starts_a_sentence)
