"""Cutting a text into tokens: normalised for the network, and as typed for the reader."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import regex

from ssa_core import limits
from ssa_core.errors import SSAError
from ssa_core.text.normalise import mend, normalise
from ssa_core.text.rules import rules_for

_CHUNK = re.compile(r"[^\s\x00-\x1f\x7f-\x9f\u2800]+")  # U+2800 is the blank Braille cell
_GRAPHEME = regex.compile(r"\X")
# Emoji, and scripts written without spaces: each character is a token.
_SOLITARY = regex.compile(
    r"[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Han}\p{Hiragana}\p{Katakana}"
    r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u3001-\u303f\ufffd]|.\u20e3"
)
_ADDRESS = re.compile(r"""(?:https?://|www\.)[^"<>]*[\w/]""")
_WORD_OR_MARK = regex.compile(r"\w+|.")
_LONGEST_RUN = 48  # spaCy takes quadratic time on longer ones

_Piece = tuple[str, int, int]  # a normalised word, and its start and end as typed


@dataclass(frozen=True)
class Tokens:
    text: str
    language: str
    words: list[str]  # what the network reads

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Where each word stands in `text`. Training and scoring never ask."""
        return [
            (match.start() + start, match.start() + end)
            for match in _CHUNK.finditer(self.text)
            for _, start, end in _pieces(match[0], self.language)
        ]

    @property
    def typed(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @property
    def gaps(self) -> list[str]:
        """What stands before each token, and after the last."""
        ends = [0, *(end for _, end in self.spans)]
        starts = [*(start for start, _ in self.spans), len(self.text)]
        return [self.text[end:start] for end, start in zip(ends, starts, strict=True)]


def tokenise(text: str, language: str) -> Tokens:
    """The tokens of a text. Refuses one that is empty or past the limits."""
    if not isinstance(text, str):
        raise SSAError(f"A text must be a string, not {type(text).__name__}. Pass it as a str.")
    _require_at_most(len(text), limits.TEXT_CHARACTERS, "characters")
    text = mend(text)
    words = [word for chunk in _CHUNK.findall(text) for word, _, _ in _pieces(chunk, language)]
    if not words:
        raise SSAError("The text is empty. Type or paste at least one word.")
    _require_at_most(len(words), limits.TEXT_TOKENS, "tokens")
    return Tokens(text, language, words)


def is_blank(text: str) -> bool:
    """Whether a text has nothing to read: only spaces and invisible characters."""
    return not any(match[0].isascii() or normalise(match[0]) for match in _CHUNK.finditer(text))


def _require_at_most(count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise SSAError(
            f"The text has {count:,} {unit}, and the limit is {limit:,}. "
            "Shorten it, or read it in parts."
        )


def _pieces(chunk: str, language: str) -> tuple[_Piece, ...]:
    """The tokens of a chunk with no space in it. Short ones recur, and are remembered."""
    return (_remembered if len(chunk) <= _LONGEST_RUN else _split)(chunk, language)


def _split(chunk: str, language: str) -> tuple[_Piece, ...]:
    if chunk.isascii():  # each character is its own, and stays one
        plain = chunk.lower().replace("`", "'")
        cuts = pairwise(dict.fromkeys([0, *_ends(plain, language)]))
        return tuple((_word(plain[start:end]), start, end) for start, end in cuts)
    pieces: list[_Piece] = []
    run: list[_Piece] = []
    for character in _characters(chunk):
        if _SOLITARY.match(character[0]):
            pieces += [*_join(run, language), character]
            run = []
        else:
            run.append(character)
    return (*pieces, *_join(run, language))


_remembered = lru_cache(maxsize=100_000)(_split)


def _characters(chunk: str) -> Iterator[_Piece]:
    """Each character that a reader sees, so that no accent or emoji is ever cut in two."""
    for match in _GRAPHEME.finditer(chunk):
        if plain := _normalise_character(match[0]):
            yield plain, match.start(), match.end()


_normalise_character = lru_cache(maxsize=20_000)(normalise)


def _join(run: list[_Piece], language: str) -> Iterator[_Piece]:
    """Join characters into tokens, ending one only where a typed character ends."""
    plain = "".join(character for character, _, _ in run)
    ends = set(_ends(plain, language))
    first = begin = position = 0
    for index, (character, _, end) in enumerate(run):
        position += len(character)
        if position in ends:
            yield _word(plain[begin:position]), run[first][1], end
            first, begin = index + 1, position


def _word(plain: str) -> str:
    return '"' if plain == "''" else plain


def _ends(plain: str, language: str) -> Iterator[int]:
    """Where tokens end. A web address is one token, however long."""
    start = 0
    for address in _ADDRESS.finditer(plain):
        yield from (start + end for end in _ends_by_rule(plain[start : address.start()], language))
        yield (start := address.end())
    yield from (start + end for end in _ends_by_rule(plain[start:], language))


def _ends_by_rule(plain: str, language: str) -> list[int]:
    if len(plain) > _LONGEST_RUN:
        return [match.end() for match in _WORD_OR_MARK.finditer(plain)]
    return rules_for(language).ends(plain) if plain else []
