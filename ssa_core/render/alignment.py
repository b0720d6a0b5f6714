"""Aligning two tokenisations of one text, such as words with subwords."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from ssa_core.attention import Attention
from ssa_core.text import subwords
from ssa_core.text.normalise import normalise

RESYNC_WINDOW = 24  # tokens to search ahead for the next match after a mismatch

_Pair = tuple[int, int]  # a token index on each side


@dataclass(frozen=True)
class Alignment:
    """Tokens that cover the same characters fall in one group. [CLS] may be alone in its own."""

    groups: tuple[list[int], list[int]]  # the group of each token, for each side
    labels: list[str]  # the text of each group
    related: bool  # whether the two are, for the most part, the same text


def align(left: Attention, right: Attention) -> Alignment:
    same_letters = "".join(left.shown) == "".join(right.shown)
    a, a_starts = _comparable_units(left.shown, same_letters)
    b, b_starts = _comparable_units(right.shown, same_letters)
    groups: tuple[list[int], list[int]] = ([], [])
    labels: list[str] = []
    matched = 0
    for (i, j), (end_i, end_j), is_match in _aligned_spans(a, b):
        span_a, span_b = range(a_starts[i], a_starts[end_i]), range(b_starts[j], b_starts[end_j])
        groups[0].extend([len(labels)] * len(span_a))
        groups[1].extend([len(labels)] * len(span_b))
        texts = _span_text(left, span_a), _span_text(right, span_b)
        if is_match:
            labels.append(texts[0] if len(span_a) <= len(span_b) else texts[1])
            matched += len("".join(a[i:end_i]))
        else:
            labels.append(" / ".join(dict.fromkeys(filter(None, texts))))
    if 2 * matched >= min(len("".join(a)), len("".join(b))):
        return Alignment(groups, labels, related=True)
    n, m = len(left.shown), len(right.shown)
    ungrouped = list(range(n)), list(range(n, n + m))
    return Alignment(ungrouped, [*left.shown, *right.shown], related=False)


def _comparable_units(tokens: Sequence[str], verbatim: bool) -> tuple[Sequence[str], Sequence[int]]:
    """Return units of text without tokenisers' markers, and the first token index of each."""
    if verbatim:
        return tokens, range(len(tokens) + 1)
    decoded = subwords.decode_subwords(tokens)
    starts = list(accumulate((subword.tokens for subword in decoded), initial=0))
    return [_normalise_unaccented(subword.text.removesuffix("@@")) for subword in decoded], starts


def _normalise_unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFD", normalise(text))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _aligned_spans(a: Sequence[str], b: Sequence[str]) -> Iterator[tuple[_Pair, _Pair, bool]]:
    """Yield the start and end of each group, and whether its two sides spell the same."""
    i = j = 0
    while i < len(a) or j < len(b):
        if match_end := _match_end(a, b, i, j):
            end = match_end
        elif j == len(b) or (i < len(a) and not a[i]):  # such as padding
            end = i + 1, j
        elif i == len(a) or not b[j]:
            end = i, j + 1
        else:
            end = _next_match(a, b, i, j)
            if end[0] == i or end[1] == j:  # only one side has units here: a group for each
                end = min(end[0], i + 1), min(end[1], j + 1)
        yield (i, j), end, bool(match_end)
        i, j = end


def _match_end(a: Sequence[str], b: Sequence[str], i: int, j: int) -> _Pair | None:
    """Find the end of the shortest spans from (i, j) that spell the same, if any do."""
    if i >= len(a) or j >= len(b) or a[i][:1] != b[j][:1]:
        return None
    rest_a, rest_b, i, j = a[i], b[j], i + 1, j + 1
    while rest_a != rest_b:
        if rest_b.startswith(rest_a) and i < len(a):
            rest_b, rest_a, i = rest_b[len(rest_a) :], a[i], i + 1
        elif rest_a.startswith(rest_b) and j < len(b):
            rest_a, rest_b, j = rest_a[len(rest_b) :], b[j], j + 1
        else:
            return None
    return i, j


def _next_match(a: Sequence[str], b: Sequence[str], i: int, j: int) -> _Pair:
    """Find the nearest indices at which the sides match again, or else advance both by one."""
    for distance in range(1, RESYNC_WINDOW):
        for skipped in range(distance + 1):
            candidate = i + skipped, j + distance - skipped
            if _match_end(a, b, *candidate) and a[candidate[0]]:
                return candidate
    return i + 1, j + 1


def _span_text(attention: Attention, tokens: range) -> str:
    rest = (attention.gaps[i] + attention.shown[i] for i in tokens[1:])
    return "".join([attention.shown[tokens[0]], *rest]) if tokens else ""
