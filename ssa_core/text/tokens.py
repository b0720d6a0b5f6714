"""Tokenising a text. Each token is kept normalised for the network, and as typed for display."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import regex

from ssa_core.common import limits, phrases
from ssa_core.common.errors import SSAError
from ssa_core.text.emoji import EMOTICON
from ssa_core.text.glued_words import keeps_punctuation, split_offsets
from ssa_core.text.normalise import normalise, replace_surrogates
from ssa_core.text.spacy_rules import MASK, MASKABLE_WORD, rules_for

LATEST_VERSION = 2  # of the tokeniser; docs/background/model.md describes each version

CHUNK = re.compile(r"[^\s\x00-\x1f\x7f-\x9f\u2800]+")  # U+2800 is the blank Braille cell
_GRAPHEME = regex.compile(r"\X")
# Emoji, and scripts written without spaces: each character is a token.
STANDALONE = regex.compile(
    r"[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Han}\p{Hiragana}\p{Katakana}"
    r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u3001-\u303f\ufffd]|.\u20e3"
)
ADDRESS = re.compile(r"""(?:https?://|www\.)[^"<>]*[\w/]""")
ADDRESS_OR_EMOTICON = re.compile(f"{ADDRESS.pattern}|{EMOTICON.pattern}")
WORD_OR_MARK = regex.compile(r"\w+|.")
MARKS = regex.compile(r"[\p{M}\uff9e\uff9f][\p{M}\p{Cf}\uff9e\uff9f]*")
LONGEST_RUN = 48  # spaCy takes quadratic time on longer ones
_CACHED_CHUNKS = 100_000
# Where the letters of a word decide how a chunk is split, or would be taken for a mask.
_NOT_MASKABLE = re.compile(f"{ADDRESS_OR_EMOTICON.pattern}|-[lr][rsc]b-|{MASK}")

_Token = tuple[str, int, int]  # a normalised word, and its start and end as typed


class Tokeniser(NamedTuple):
    language: str
    version: int = LATEST_VERSION
    # In version 1, the glued words that are not split. None means all of them, as in training.
    whole: frozenset[str] | None = None


@dataclass(frozen=True)
class Tokens:
    text: str
    tokeniser: Tokeniser
    words: list[str]  # normalised

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Each word's start and end in `text`. It is lazy: training and scoring never need it."""
        if (plain := _plain_ascii(self.text)) and "''" not in plain:  # each word is a slice of it
            spans, end = [], 0
            for word in self.words:
                start = plain.index(word, end)
                spans.append((start, end := start + len(word)))
            return spans
        chunks = {match.start(): match[0] for match in CHUNK.finditer(self.text)}
        by_offset = zip(chunks, _split_chunks(chunks.values(), self.tokeniser), strict=True)
        return [(at + start, at + end) for at, tokens in by_offset for _, start, end in tokens]

    @property
    def typed(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @property
    def gaps(self) -> list[str]:
        """The text before each token, and after the last."""
        ends = [0, *(end for _, end in self.spans)]
        starts = [*(start for start, _ in self.spans), len(self.text)]
        return [self.text[end:start] for end, start in zip(ends, starts, strict=True)]


def tokenise(text: str, language: str, version: int = LATEST_VERSION) -> Tokens:
    """Tokenise a text, splitting all glued words."""
    return tokenise_with(text, Tokeniser(language, version, frozenset()))


def tokeniser_for(language: str, version: int, known: Iterable[str]) -> Tokeniser:
    """Build a checkpoint's tokeniser. Version 1 keeps the glued words of its vocabulary whole."""
    glued = (word for word in known if version == 1 and len(split_offsets(word)) > 1)
    return Tokeniser(language, version, frozenset(glued))


def tokenise_with(text: str, tokeniser: Tokeniser) -> Tokens:
    """Tokenise a text. Refuses one that is empty or past the limits."""
    text = validate_text(text)
    plain = _plain_ascii(text)
    chunks = plain.split() if plain and plain.isprintable() else CHUNK.findall(plain or text)
    words = list(chain.from_iterable(map(_words_by_chunk(tokeniser).__getitem__, chunks)))
    if not words:
        raise SSAError(phrases.EMPTY)
    _require_at_most(len(words), limits.TEXT_TOKENS, "tokens")
    return Tokens(text, tokeniser, words)


def validate_text(text: object) -> str:
    """Return a text that any tokeniser can take. Refuses one that is blank or past the limit."""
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
    """Tell whether a text has only spaces and invisible characters."""
    if text[:1].isascii() and text[:1].isalnum():
        return False
    return not any(match[0].isascii() or normalise(match[0]) for match in CHUNK.finditer(text))


def _require_at_most(count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise SSAError(phrases.TOO_LONG.format(count=f"{count:,}", unit=unit, limit=f"{limit:,}"))


class _WordsByChunk(dict[str, tuple[str, ...]]):
    """The words that `_split_chunk` gives, remembered: a chunk seen before costs one look-up.

    English rules treat most words alike, so "(soup)," and "(waiter)," are split once, masked.
    """

    def __init__(self, tokeniser: Tokeniser) -> None:
        self._tokeniser, self._rules = tokeniser, rules_for(tokeniser.language)
        glued = MASKABLE_WORD.findall(" ".join(tokeniser.whole or ()))
        self._listed_words = self._rules.listed_words.union(glued)
        self._can_mask = tokeniser.language == "en" and MASK not in glued

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        if len(chunk) > LONGEST_RUN:
            return self._split(chunk)
        if len(self) >= _CACHED_CHUNKS:
            self.clear()
        words = self[chunk] = self._split_quickly(chunk) or self._split(chunk)
        return words

    def _split(self, chunk: str) -> tuple[str, ...]:
        return tuple([word for word, _, _ in _split_chunk(chunk, self._tokeniser)])

    def _split_quickly(self, chunk: str) -> tuple[str, ...] | None:
        if not (text := _plain_ascii(chunk)):
            return None
        if self._rules.is_single_word(text):
            return (text,)
        if not self._can_mask or _NOT_MASKABLE.search(text):
            return None
        parts = MASKABLE_WORD.split(text)  # words are at the odd positions
        if len(parts) == 1 or not self._listed_words.isdisjoint(parts[1::2]):
            return None
        parts[::2] = " ".join(self[MASK.join(parts[::2])]).split(MASK)
        return tuple("".join(parts).split())


_words_by_chunk = lru_cache(maxsize=4)(_WordsByChunk)


def _split_chunks(chunks: Iterable[str], tokeniser: Tokeniser) -> Iterator[tuple[_Token, ...]]:
    for chunk in chunks:
        split = _split_chunk_cached if len(chunk) <= LONGEST_RUN else _split_chunk
        yield split(chunk, tokeniser)


def _split_chunk(chunk: str, tokeniser: Tokeniser) -> tuple[_Token, ...]:
    if text := _plain_ascii(chunk):
        if rules_for(tokeniser.language).is_single_word(text):
            return ((text, 0, len(text)),)
        spans = pairwise(dict.fromkeys([0, *_token_ends(text, tokeniser)]))
        return tuple((_unify_quotes(text[start:end]), start, end) for start, end in spans)
    tokens: list[_Token] = []
    run: list[_Token] = []
    for grapheme in _graphemes(chunk):
        if STANDALONE.match(grapheme[0]):
            tokens += [*_join_graphemes(run, tokeniser), grapheme]
            run = []
        else:
            run.append(grapheme)
    return (*tokens, *_join_graphemes(run, tokeniser))


_split_chunk_cached = lru_cache(maxsize=_CACHED_CHUNKS)(_split_chunk)  # short chunks recur


def _plain_ascii(text: str) -> str | None:
    """Normalise a text that is ASCII but for curly apostrophes, which moves no offset."""
    text = text.replace("’", "'")
    return text.lower().replace("`", "'") if text.isascii() else None


def _graphemes(chunk: str) -> Iterator[_Token]:
    """Yield normalised graphemes, so that no accent or emoji is ever split."""
    for match in _GRAPHEME.finditer(chunk):
        if text := _normalise_grapheme(match[0]):
            yield text, match.start(), match.end()


_normalise_grapheme = lru_cache(maxsize=20_000)(normalise)


def _join_graphemes(run: list[_Token], tokeniser: Tokeniser) -> Iterator[_Token]:
    """Join graphemes into tokens, ending a token only where a grapheme ends."""
    text = "".join(grapheme for grapheme, _, _ in run)
    ends = set(_token_ends(text, tokeniser))
    first = begin = position = 0
    for index, (grapheme, _, end) in enumerate(run):
        position += len(grapheme)
        if position in ends:
            yield _unify_quotes(text[begin:position]), run[first][1], end
            first, begin = index + 1, position


def _unify_quotes(text: str) -> str:
    return '"' if text == "''" else text


def _token_ends(text: str, tokeniser: Tokeniser) -> Iterator[int]:
    """Yield tokens' end offsets. A URL is one token, however long, and so is an emoticon."""
    start = 0
    unsplittable = ADDRESS if tokeniser.version == 1 else ADDRESS_OR_EMOTICON
    for match in unsplittable.finditer(text):
        yield from (start + end for end in _rule_ends(text[start : match.start()], tokeniser))
        start = match.end()
        yield start
    yield from (start + end for end in _rule_ends(text[start:], tokeniser))


def _rule_ends(text: str, tokeniser: Tokeniser) -> list[int]:
    if not text or len(text) > LONGEST_RUN:
        return [match.end() for match in WORD_OR_MARK.finditer(text)]
    language, version, whole = tokeniser
    rules = rules_for(language)
    if version == 1 and whole is None:
        return rules.ends(text)
    ends = []
    for start, end in pairwise([0, *rules.ends(text)]):
        token = text[start:end]
        *inner, _ = split_offsets(token)
        is_listed = rules.is_special(token) or token in (whole or ())
        if inner and not is_listed and not keeps_punctuation(token, language, version):
            ends += [start + i for i in inner]
        ends.append(end)
    return ends
