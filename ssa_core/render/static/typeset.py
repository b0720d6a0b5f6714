"""Text layout without a font file, from the character widths of Helvetica and similar fonts."""

import unicodedata
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from ssa_core.common.formatting import graphemes, truncate

_WIDTHS = {  # in ems. The other small Latin letters, and the digits, are 0.556.
    0.191: "'",
    0.222: "ijl‘’",
    0.26: "|",
    0.278: " !,./:;I[\\]ft·",
    0.333: "()-`r{}“”",
    0.37: '"*',
    0.44: "ᵀ",
    0.5: "Jckszvxy^λ",
    0.584: "+<=>~−≥≈",
    0.611: "FTZ",
    0.667: "&ABEKPSVXY",
    0.722: "CDHNRUw",
    0.778: "GOQ",
    0.833: "Mm",
    0.92: "%W",
    1.0: "@—…←→",
}
_EMS = {character: ems for ems, characters in _WIDTHS.items() for character in characters}
PADDING = 0.12  # ems on either side of a token


class PlacedToken(NamedTuple):
    token: int
    text: str
    line: float
    x: float
    width: float


def text_width(text: str, size: float) -> float:
    return size * sum(map(_ems, text if text.isascii() else graphemes(text)))


def _ems(character: str) -> float:
    first = unicodedata.normalize("NFD", character)[0]
    if first in _EMS and "\ufe0f" not in character:
        return _EMS[first]
    if unicodedata.category(first) in ("Cf", "Mn"):
        return 0
    if ord(first) >= 0x1F000 or "\ufe0f" in character or unicodedata.category(first) == "So":
        return 1.2
    if unicodedata.east_asian_width(first) in "WF":
        return 1.0
    if unicodedata.bidirectional(first) in ("R", "AL"):
        return 0.5
    if first.isupper():
        return 0.72
    return 0.556 if first.isascii() else 0.6


def wrap_tokens(
    tokens: list[str],
    gaps: list[str],
    size: float,
    room: float,
    padding: float = PADDING,
    min_widths: Mapping[int, float] | None = None,
) -> list[PlacedToken]:
    """Wrap tokens into lines of width `room`, splitting any that is wider than a line."""
    placed: list[PlacedToken] = []
    line = x = 0.0
    for index, token in enumerate(tokens):
        if placed and "\n" in gaps[index]:
            line, x = line + (1.5 if gaps[index].count("\n") > 1 else 1), 0
        elif placed and any(map(str.isspace, gaps[index])):
            x += (0.2 if padding else _EMS[" "]) * size
        for chunk in _split_to_fit(token, size, 0.9 * room):
            width = text_width(chunk, size) + 2 * padding * size
            width = max(width, (min_widths or {}).get(index, 0))
            if x + width > room:
                line, x = line + 1, 0
            placed.append(PlacedToken(index, chunk, line, x, width))
            x += width
    base = next(filter(None, map(_direction, tokens)), "L")
    lines = [list(words) for _, words in groupby(placed, lambda word: word.line)]
    return [word for words in lines for word in _apply_bidi_order(words, base, room)]


def truncate_to_width(text: str, size: float, room: float) -> str:
    """Truncate a label with an ellipsis until it fits in `room`."""
    length = len(graphemes(text))
    while length > 1 and text_width(truncate(text, length), size) > room:
        length -= 1
    return truncate(text, length)


def _split_to_fit(token: str, size: float, room: float) -> Iterator[str]:
    chunk, width = "", 0.0
    for character in graphemes(token):
        if (width := width + size * _ems(character)) > room:
            yield chunk
            chunk, width = "", size * _ems(character)
        chunk += character
    yield chunk


def _direction(text: str) -> str:
    """Return "L" or "R" by the first letter's direction, or "" for punctuation and numbers."""
    kinds = map(unicodedata.bidirectional, text)
    return next(("L" if kind == "L" else "R" for kind in kinds if kind in ("L", "R", "AL")), "")


def _apply_bidi_order(line: list[PlacedToken], base: str, room: float) -> list[PlacedToken]:
    """Mirror each run that goes against the text's direction, and a right-to-left line itself."""
    directions = [_direction(word.text) for word in line]
    start = None
    for i, direction in enumerate([*directions, base]):
        if direction not in ("", base):
            start = i if start is None else start
            end = i
        elif direction == base and start is not None:
            span = line[start].x + line[end].x + line[end].width
            line[start : end + 1] = [
                w._replace(x=span - w.x - w.width) for w in line[start : end + 1]
            ]
            start = None
    return [word._replace(x=room - word.x - word.width) for word in line] if base == "R" else line
