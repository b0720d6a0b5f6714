"""Matching the tokens of two cuts of one text, such as words with word pieces."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from ssa_core.attention import Attention
from ssa_core.text import subwords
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
    same_letters = "".join(left.tokens) == "".join(right.tokens)
    (a, a_starts), (b, b_starts) = (_spelled(side.tokens, same_letters) for side in (left, right))
    groups: tuple[list[int], list[int]] = ([], [])
    labels: list[str] = []
    matched = 0
    for (i, j), (end_i, end_j), agree in _stretches(a, b):
        ours, theirs = range(a_starts[i], a_starts[end_i]), range(b_starts[j], b_starts[end_j])
        groups[0].extend([len(labels)] * len(ours))
        groups[1].extend([len(labels)] * len(theirs))
        slices = _slice(left, ours), _slice(right, theirs)
        if agree:
            labels.append(slices[0] if len(ours) <= len(theirs) else slices[1])
            matched += len("".join(a[i:end_i]))
        else:
            labels.append(" / ".join(dict.fromkeys(filter(None, slices))))
    if 2 * matched >= min(len("".join(a)), len("".join(b))):
        return Alignment(groups, labels, related=True)
    n, m = len(left.tokens), len(right.tokens)
    apart = list(range(n)), list(range(n, n + m))
    return Alignment(apart, [*left.tokens, *right.tokens], related=False)


def _spelled(tokens: Sequence[str], as_given: bool) -> tuple[Sequence[str], Sequence[int]]:
    """The letters of each piece, without what tokenisers change; and the token it starts at."""
    if as_given:
        return tokens, range(len(tokens) + 1)
    found = subwords.decode_subwords(tokens)
    starts = list(accumulate((piece.tokens for piece in found), initial=0))
    return [_plain(piece.text.removesuffix("@@")) for piece in found], starts


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFD", normalise(text))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _stretches(a: Sequence[str], b: Sequence[str]) -> Iterator[tuple[_Places, _Places, bool]]:
    """The start and end of each group, and whether its two sides spell the same."""
    i = j = 0
    while i < len(a) or j < len(b):
        if agreed := _agreement(a, b, i, j):
            end = agreed
        elif j == len(b) or (i < len(a) and not a[i]):  # such as padding
            end = i + 1, j
        elif i == len(a) or not b[j]:
            end = i, j + 1
        else:
            end = _next_agreement(a, b, i, j)
            if end[0] == i or end[1] == j:  # one side has nothing here, so each piece stands alone
                end = min(end[0], i + 1), min(end[1], j + 1)
        yield (i, j), end, bool(agreed)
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
    for distance in range(1, REACH):
        for skipped in range(distance + 1):
            place = i + skipped, j + distance - skipped
            if _agreement(a, b, *place) and a[place[0]]:
                return place
    return i + 1, j + 1


def _slice(attention: Attention, tokens: range) -> str:
    rest = (attention.gaps[i] + attention.tokens[i] for i in tokens[1:])
    return "".join([attention.tokens[tokens[0]], *rest]) if tokens else ""
