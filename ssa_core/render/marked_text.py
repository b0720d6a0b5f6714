"""A text with a few words shaded, shortened to fit a row of a list."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ssa_core.common.formatting import printable

ROW_CHARACTERS = 180  # about what a row shows of a long text
MAX_MARKS = 6  # of a long text, so that each keeps some words around it
MAX_MARK_CHARACTERS = 60


class Mark(NamedTuple):
    """A shaded stretch of a text."""

    start: int
    end: int
    strength: float  # from 0 to 1


MarksOf = Callable[[list[int]], list[list[Mark]]]  # the marks of each of some rows of a table


class Segment(NamedTuple):
    text: str
    strength: float | None = None  # None where it is not shaded


def marked_segments(text: str, marks: Sequence[Mark]) -> list[Segment]:
    """Split a text at its marks. A long one keeps its opening, and the words around each mark."""
    is_long = len(text) > ROW_CHARACTERS
    if is_long:
        marks = sorted(marks, key=lambda mark: -mark.strength)[:MAX_MARKS]
    context = ROW_CHARACTERS // (2 * len(marks) + 1) if is_long else len(text)
    segments, position = [], 0
    for start, end, strength in sorted(marks):
        if start >= position:  # two marks can share a character
            segments.append(Segment(_ends_of(text[position:start], context, context)))
            segments.append(Segment(_ends_of(text[start:end], MAX_MARK_CHARACTERS, 0), strength))
            position = end
    segments.append(Segment(_ends_of(text[position:], context, 0)))
    return [segment for segment in segments if segment.text]


def _ends_of(text: str, first: int, last: int) -> str:
    """Keep about so many characters of each end, in whole words where there are spaces."""
    if len(text) > first + last:
        head, tail = text[: first + 1], text[len(text) - last :]
        text = f"{head.rsplit(' ', 1)[0]} … {tail.split(' ', 1)[-1]}"
    return printable(text)
