"""Matching the tokens of two cuts of one text, such as words with word pieces."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ssa_core.attention import Attention
from ssa_core.text import pieces
from ssa_core.text.normalise import normalise

REACH = 24  # tokens: how far to look for the place where two cuts agree again

_Places = tuple[int, int]  # a position on each side


@dataclass(frozen=True)
class Alignment:
    """Tokens that cover the same characters fall in one group. [CLS] may be alone in its own."""

    groups: tuple[list[int], list[int]]  # of each side's tokens
    labels: list[str]  # of the groups
    related: bool  # whether the two are, for the most part, the same text


def align(left: Attention, right: Attention) -> Alignment:
    a, b = _spellings(left.tokens, right.tokens)
    groups: tuple[list[int], list[int]] = ([], [])
    labels: list[str] = []
    matched = 0
    for (i, j), (end_i, end_j), agree in _stretches(a, b):
        groups[0].extend([len(labels)] * (end_i - i))
        groups[1].extend([len(labels)] * (end_j - j))
        ours, theirs = _slice(left, i, end_i), _slice(right, j, end_j)
        if agree:
            labels.append(ours if end_i - i <= end_j - j else theirs)
            matched += len("".join(a[i:end_i]))
        else:
            labels.append(" / ".join(dict.fromkeys(filter(None, [ours, theirs]))))
    if 2 * matched >= min(len("".join(a)), len("".join(b))):
        return Alignment(groups, labels, related=True)
    apart = list(range(len(a))), list(range(len(a), len(a) + len(b)))
    return Alignment(apart, [*left.tokens, *right.tokens], related=False)


def _spellings(left: Sequence[str], right: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    """The tokens as they are if they spell the same, and else without what tokenisers change."""
    if "".join(left) == "".join(right):
        return left, right

    def plain(token: str) -> str:
        letters = unicodedata.normalize("NFD", normalise(pieces.bare(token)))
        return "".join(letter for letter in letters if not unicodedata.combining(letter))

    return [plain(token) for token in left], [plain(token) for token in right]


def _stretches(a: Sequence[str], b: Sequence[str]) -> Iterator[tuple[_Places, _Places, bool]]:
    """The start and end of each group, and whether its two sides spell the same."""
    i = j = 0
    while i < len(a) or j < len(b):
        agreed = _agreement(a, b, i, j)
        end = agreed or _next_agreement(a, b, i, j)
        if agreed or (end[0] > i and end[1] > j):
            yield (i, j), end, bool(agreed)
        else:  # one side has nothing here, so each token of the other stands alone
            end = (i + 1, j) if end[0] > i else (i, j + 1)
            yield (i, j), end, False
        i, j = end


def _agreement(a: Sequence[str], b: Sequence[str], i: int, j: int) -> _Places | None:
    """The end of the fewest tokens from here that spell the same on both sides, if any do."""
    if i >= len(a) or j >= len(b) or a[i][:1] != b[j][:1]:
        return None
    ours, theirs, i, j = a[i], b[j], i + 1, j + 1
    while ours != theirs:
        if theirs.startswith(ours) and i < len(a):
            theirs, ours, i = theirs[len(ours) :], a[i], i + 1
        elif ours.startswith(theirs) and j < len(b):
            ours, theirs, j = ours[len(theirs) :], b[j], j + 1
        else:
            return None
    return i, j


def _next_agreement(a: Sequence[str], b: Sequence[str], i: int, j: int) -> _Places:
    """The nearest place from which the two agree again, or else the next token of each."""
    if i == len(a) or j == len(b):
        return len(a), len(b)
    for distance in range(1, REACH):
        for skipped in range(distance + 1):
            place = i + skipped, j + distance - skipped
            if _agreement(a, b, *place) and a[place[0]]:
                return place
    return i + 1, j + 1


def _slice(attention: Attention, start: int, end: int) -> str:
    rest = (attention.gaps[i] + attention.tokens[i] for i in range(start + 1, end))
    return "".join([attention.tokens[start], *rest]) if start < end else ""
