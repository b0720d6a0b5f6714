"""From tokens to ids. A token that is not known is read as a known word, where that is plain."""

from functools import cached_property

from ssa_core.common.arrays import Ids, Mask
from ssa_core.network.encoders import UNKNOWN
from ssa_core.text.emoji import substitutes
from ssa_core.text.language import is_foreign
from ssa_core.text.spelling import respelt, unstretched
from ssa_core.text.stop_words import stop_word_mask
from ssa_core.text.tokens import Tokeniser, Tokens, tokenise_with
from ssa_core.text.vocabulary import RESERVED, Vocabulary

_MOST_REMEMBERED = 50_000


class WordLookup:
    """It remembers what it has worked out about one vocabulary."""

    def __init__(self, vocabulary: Vocabulary, tokeniser: Tokeniser) -> None:
        self._vocabulary, self._tokeniser = vocabulary, tokeniser
        self._slips: dict[str, str | None] = {}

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
        read = {i: word for i in unknown if (word := known_form(words[i], language, vocabulary))}
        rest = [i for i in unknown if i not in read]
        if rest and language == "en" and not is_foreign(words, language, vocabulary):
            slips = {i: word for i in rest if (word := self._respelt(words[i]))}
            typed = tokens.typed if slips else []
            read |= {i: word for i, word in slips.items() if not _is_name(typed, i)}
        ids[list(read)] = vocabulary.encode(read.values())
        return ids

    def read_as(self, tokens: Tokens, ids: Ids) -> dict[int, str]:
        """By position, the known word that a typo or an emoji was read as."""
        known = self._vocabulary.words
        read = {i: known[n - RESERVED] for i, n in enumerate(ids.tolist()) if n != UNKNOWN}
        return {i: word for i, word in read.items() if word != tokens.words[i]}

    def _respelt(self, word: str) -> str | None:
        slips = self._slips  # another thread may start a new one meanwhile
        if word not in slips:
            slips[word] = respelt(word, self._vocabulary)
            self._slips = slips if len(slips) < _MOST_REMEMBERED else {}
        return slips[word]


def known_form(word: str, language: str, vocabulary: Vocabulary) -> str | None:
    """The known word that an emoji or a stretched word stands for, in whatever text."""
    known = [other for other in substitutes(word, language) if other in vocabulary]
    return known[0] if known else unstretched(word, vocabulary)


def _is_name(typed: list[str], i: int) -> bool:
    """Whether it has a capital that the start of a sentence does not explain."""
    starts_a_sentence = i == 0 or typed[i - 1][-1] in ".!?…"
    next_has_one = i + 1 < len(typed) and typed[i + 1].istitle() and len(typed[i + 1]) > 1
    return typed[i].istitle() and (next_has_one or not starts_a_sentence)
