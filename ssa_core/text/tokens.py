"""Cutting a text into tokens: normalised for the network, and as typed for the reader."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

from ssa_core.common import limits, phrases
from ssa_core.common.errors import SSAError
from ssa_core.text.emoji import EMOTICON
from ssa_core.text.glued_words import ends_of_parts, is_meant
from ssa_core.text.normalise import normalise, replace_surrogates
from ssa_core.text.spacy_rules import rules_for

LATEST_VERSION = 2  # of the tokeniser's versions, which docs/model.md describes

CHUNK = re.compile(r"[^\s\x00-\x1f\x7f-\x9f\u2800]+")  # U+2800 is the blank Braille cell
_GRAPHEME = regex.compile(r"\X")
# Emoji, and scripts written without spaces: each character is a token.
SOLITARY = regex.compile(
    r"[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Han}\p{Hiragana}\p{Katakana}"
    r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u3001-\u303f\ufffd]|.\u20e3"
)
ADDRESS = re.compile(r"""(?:https?://|www\.)[^"<>]*[\w/]""")
ADDRESS_OR_EMOTICON = re.compile(f"{ADDRESS.pattern}|{EMOTICON.pattern}")
WORD_OR_MARK = regex.compile(r"\w+|.")
MARKS = regex.compile(r"[\p{M}\uff9e\uff9f][\p{M}\p{Cf}\uff9e\uff9f]*")
LONGEST_RUN = 48  # spaCy takes quadratic time on longer ones

_Piece = tuple[str, int, int]  # a normalised word, and its start and end as typed


class Tokeniser(NamedTuple):
    language: str
    version: int = LATEST_VERSION
    # In version 1, the glued words that stay whole. None is all of them, as when it is trained.
    whole: frozenset[str] | None = None


@dataclass(frozen=True)
class Tokens:
    text: str
    tokeniser: Tokeniser
    words: list[str]  # normalised

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Where each word stands in `text`. Training and scoring never ask."""
        chunks = {match.start(): match[0] for match in CHUNK.finditer(self.text)}
        cut = zip(chunks, _cut(chunks.values(), self.tokeniser), strict=True)
        return [(at + start, at + end) for at, pieces in cut for _, start, end in pieces]

    @property
    def typed(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @property
    def gaps(self) -> list[str]:
        """What stands before each token, and after the last."""
        ends = [0, *(end for _, end in self.spans)]
        starts = [*(start for start, _ in self.spans), len(self.text)]
        return [self.text[end:start] for end, start in zip(ends, starts, strict=True)]


def tokenise(text: str, language: str, version: int = LATEST_VERSION) -> Tokens:
    """The tokens of a text, with all glued words parted."""
    return tokenise_with(text, Tokeniser(language, version, frozenset()))


def tokeniser_for(language: str, version: int, known: Iterable[str]) -> Tokeniser:
    """That of a checkpoint. One of version 1 has learned some glued words, and keeps those."""
    glued = (word for word in known if version == 1 and len(ends_of_parts(word)) > 1)
    return Tokeniser(language, version, frozenset(glued))


def tokenise_with(text: str, tokeniser: Tokeniser) -> Tokens:
    """The tokens of a text. Refuses one that is empty or past the limits."""
    text = checked_text(text)
    words = [word for pieces in _cut(CHUNK.findall(text), tokeniser) for word, _, _ in pieces]
    if not words:
        raise SSAError(phrases.EMPTY)
    _require_at_most(len(words), limits.TEXT_TOKENS, "tokens")
    return Tokens(text, tokeniser, words)


def checked_text(text: object) -> str:
    """A text that any tokeniser can take. Refuses one that is blank or past the limit."""
    if not isinstance(text, str):
        raise SSAError(f"A text must be a string, not {type(text).__name__}. Pass it as a str.")
    _require_at_most(len(text), limits.TEXT_CHARACTERS, "characters")
    text = replace_surrogates(text)
    if not text.isascii():  # normalising a run of accents takes quadratic time
        longest = max((len(run) for run in MARKS.findall(text)), default=0)
        _require_at_most(longest, limits.MARKS, "combining accents in a row")
    if is_blank(text):
        raise SSAError(phrases.EMPTY)
    return text


def is_blank(text: str) -> bool:
    """Whether a text has nothing to read: only spaces and invisible characters."""
    return not any(match[0].isascii() or normalise(match[0]) for match in CHUNK.finditer(text))


def _require_at_most(count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise SSAError(phrases.TOO_LONG.format(count=f"{count:,}", unit=unit, limit=f"{limit:,}"))


def _cut(chunks: Iterable[str], tokeniser: Tokeniser) -> list[tuple[_Piece, ...]]:
    """The tokens of each chunk, which has no space in it. Short ones recur, and are remembered."""
    return [(_remembered if len(c) <= LONGEST_RUN else _split)(c, tokeniser) for c in chunks]


def _split(chunk: str, tokeniser: Tokeniser) -> tuple[_Piece, ...]:
    if chunk.isascii():  # each character is its own, and stays one
        plain = chunk.lower().replace("`", "'")
        if rules_for(tokeniser.language).is_plain(plain):
            return ((plain, 0, len(plain)),)
        cuts = pairwise(dict.fromkeys([0, *_ends(plain, tokeniser)]))
        return tuple((_word(plain[start:end]), start, end) for start, end in cuts)
    pieces: list[_Piece] = []
    run: list[_Piece] = []
    for character in _characters(chunk):
        if SOLITARY.match(character[0]):
            pieces += [*_join(run, tokeniser), character]
            run = []
        else:
            run.append(character)
    return (*pieces, *_join(run, tokeniser))


_remembered = lru_cache(maxsize=100_000)(_split)


def _characters(chunk: str) -> Iterator[_Piece]:
    """Each character that a reader sees, so that no accent or emoji is ever cut in two."""
    for match in _GRAPHEME.finditer(chunk):
        if plain := _normalise_character(match[0]):
            yield plain, match.start(), match.end()


_normalise_character = lru_cache(maxsize=20_000)(normalise)


def _join(run: list[_Piece], tokeniser: Tokeniser) -> Iterator[_Piece]:
    """Join characters into tokens, ending one only where a typed character ends."""
    plain = "".join(character for character, _, _ in run)
    ends = set(_ends(plain, tokeniser))
    first = begin = position = 0
    for index, (character, _, end) in enumerate(run):
        position += len(character)
        if position in ends:
            yield _word(plain[begin:position]), run[first][1], end
            first, begin = index + 1, position


def _word(plain: str) -> str:
    return '"' if plain == "''" else plain


def _ends(plain: str, tokeniser: Tokeniser) -> Iterator[int]:
    """Where tokens end. A web address is one token, however long, and so is an emoticon."""
    start = 0
    for whole in (ADDRESS if tokeniser.version == 1 else ADDRESS_OR_EMOTICON).finditer(plain):
        yield from (start + end for end in _ends_by_rule(plain[start : whole.start()], tokeniser))
        yield (start := whole.end())
    yield from (start + end for end in _ends_by_rule(plain[start:], tokeniser))


def _ends_by_rule(plain: str, tokeniser: Tokeniser) -> list[int]:
    if not plain or len(plain) > LONGEST_RUN:
        return [match.end() for match in WORD_OR_MARK.finditer(plain)]
    language, version, whole = tokeniser
    rules = rules_for(language)
    if version == 1 and whole is None:
        return rules.ends(plain)
    ends = []
    for start, end in pairwise([0, *rules.ends(plain)]):
        token = plain[start:end]
        *inner, _ = ends_of_parts(token)
        if inner and not (
            rules.is_special(token) or token in (whole or ()) or is_meant(token, language, version)
        ):
            ends += [start + i for i in inner]
        ends.append(end)
    return ends
