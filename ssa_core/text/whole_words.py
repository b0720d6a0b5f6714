"""The whole words of a text, whatever tokens a model has split it into."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from ssa_core.text.emoji import EMOTICON
from ssa_core.text.normalise import normalise
from ssa_core.text.stop_words import is_stop_word
from ssa_core.text.subwords import decode_subwords, lower_case
from ssa_core.text.tokens import STANDALONE

Span = tuple[int, int]

_LETTERS = rf"(?:(?!{STANDALONE.pattern})\w)+"
_WORD = regex.compile(
    rf"(?:https?://|www\.)\S*[\w/]|{EMOTICON.pattern}|(?={STANDALONE.pattern})\X"
    rf"|{_LETTERS}(?:['’]{_LETTERS})*",
    regex.IGNORECASE,
)


class JoinedWords(NamedTuple):
    """Words, each with the tokens that a model reads it as."""

    words: list[str]  # normalised
    spans: list[Span]
    tokens: list[list[int]]  # the positions of each word's tokens


def join_into_words(text: str, token_spans: Sequence[Span]) -> JoinedWords:
    """Join subwords into words, without the punctuation around them.

    Two words that share a token are one. A token with an empty span, such as [CLS], is in none.
    """
    spans = [match.span() for match in _WORD.finditer(text) if not is_punctuation(match[0])]
    tokens: list[list[int]] = [[] for _ in spans]
    for position, (start, end) in enumerate(token_spans):
        first = bisect_right(spans, start, key=lambda span: span[1])
        after = bisect_left(spans, end, key=lambda span: span[0])
        if start < end and first < after:
            spans[first:after] = [(spans[first][0], spans[after - 1][1])]
            tokens[first:after] = [[*tokens[first], position]]
    return JoinedWords([normalise(text[start:end]) for start, end in spans], spans, tokens)


@lru_cache(maxsize=1_000)
def _is_mark(word: str) -> bool:
    return is_stop_word(word.lower(), language="")


def is_punctuation(word: str) -> bool:
    """Tell whether a token has no letter or digit, and is no emoji."""
    return not word.isalnum() and _is_mark(word)


def find_tokens(text: str, tokens: Sequence[str]) -> list[Span]:
    """Find the tokens of another program's tokeniser in a text, in turn and in any case.

    One that the text lacks, such as <unk>, gets an empty span.
    """
    spans: list[Span] = []
    end, lower = 0, lower_case(text)
    for subword in decode_subwords(tokens):
        wanted = lower_case(subword.text.strip().removesuffix("@@") or tokens[len(spans)])
        start = lower.find(wanted, end)
        start, end = (end, end) if start < 0 else (start, start + len(wanted))
        spans += [(start, end)] * subword.tokens
    return spans
