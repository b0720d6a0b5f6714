"""Each short cut for plain ASCII gives what the general path gives."""

import random
import string

import pytest

from ssa_core.text import language, tokens
from ssa_core.text.tokens import Tokeniser, tokenise_with

WORDS = "Soup slow WAITER film and or can not cannot who ll www http lrb xdd ddd qqq km a us s t"
PARTS = [*WORDS.split(), *string.punctuation, *".,-'’5 ", "...", "''", "://", "n't", ":)", "x" * 40]
GLUED = frozenset(["film-", ".slow", "and/or"])


def random_texts(count):
    rng = random.Random(0)
    texts = ("".join(rng.choices(PARTS, k=rng.randint(1, 6))) for _ in range(count))
    chosen = ["awww.soup", "http://soup", "-lrb-", "(xdd)", "soup:ddd", "qqq5,soup", "_qqq.soup"]
    return [*chosen, *GLUED, "slow-", "and/soup", *filter(str.strip, texts)]


@pytest.mark.parametrize(
    "tokeniser",
    [
        Tokeniser("en"),
        Tokeniser("en", 1),
        Tokeniser("en", 1, GLUED),
        Tokeniser("en", 1, frozenset(["qqq-"])),
        Tokeniser("de"),
    ],
)
def test_ascii_is_tokenised_as_it_is_among_other_characters(tokeniser):
    for text in random_texts(1_500):
        quick = tokenise_with(text, tokeniser)
        general = tokenise_with(text.replace(" ", "\u200b\t") + "\u200b", tokeniser)
        assert (quick.words, quick.typed) == (general.words, general.typed), text


def test_the_cache_of_chunks_is_bounded(monkeypatch):
    monkeypatch.setattr(tokens, "_CACHED_CHUNKS", 10)
    tokeniser, words = Tokeniser("en", 2, GLUED), [letter * 4 for letter in string.ascii_lowercase]
    assert tokenise_with("! ".join(words), tokeniser).words[::2] == words
    assert len(tokens._words_by_chunk(tokeniser)) <= 11


def test_the_words_of_ascii_are_those_of_the_pattern():
    for text in [*random_texts(300), "a".join(map(chr, range(128)))]:
        assert language._words_in(text) == language.WORD.findall(text)
