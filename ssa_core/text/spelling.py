"""The known word that a stretched or misspelt one plainly is."""

import gzip
import re
from collections.abc import Container, Iterator
from functools import cache
from itertools import groupby, product
from pathlib import Path
from string import ascii_lowercase

from ssa_core.text.vocabulary import Vocabulary

LOOKALIKES = Path(__file__).with_name("lookalikes.txt.gz")  # made by checkpoints/lookalikes.py
STRETCHED = re.compile(r"([^\W\d])\1\1")
ROMAN = re.compile("[ivx]+")
LONGEST = 20  # letters, with each run as one
MOST_RUNS = 4
FAR_COMMONER = 3  # times nearer the top of the vocabulary


def unstretched(word: str, vocabulary: Vocabulary) -> str | None:
    """With each run cut to two letters or to one. The longest common word goes first.

    So "goooood" is "good" and not "god", but "sooo" is "so" and not "soo".
    """
    runs = [(letter, len(list(run))) for letter, run in groupby(word)]
    if not (STRETCHED.search(word) and word.isalpha() and 1 < len(runs) <= LONGEST):
        return None
    if sum(length > 1 for _, length in runs) > MOST_RUNS or ROMAN.fullmatch(word):
        return None
    forms = [(letter * 2, letter) if length > 1 else (letter,) for letter, length in runs]
    known = [form for form in map("".join, product(*forms)) if form in vocabulary]
    return min(known, key=vocabulary.is_rare, default=None)


def respelt(word: str, vocabulary: Vocabulary) -> str | None:
    """The English word that it is a slip for, unless it is a word or a name in its own right."""
    if word in lookalikes() or not (found := one_typo_from(word, vocabulary)):
        return None
    (first, best), *others = sorted(zip(vocabulary.encode(found).tolist(), found, strict=True))
    return None if others and others[0][0] < FAR_COMMONER * first else best


def one_typo_from(word: str, known: Container[str]) -> set[str]:
    """The known words by the likeliest kind of slip that gives any. The first letter stays."""
    if word.isascii() and word.isalpha() and len(word) <= LONGEST:
        for shortest, slips in SLIPS.values():
            if len(word) >= shortest and (found := {f for f in slips(word) if f in known} - {word}):
                return found
    return set()


def _cuts(word: str) -> Iterator[tuple[str, str]]:
    return ((word[:i], word[i:]) for i in range(1, len(word) + 1))


def _doubled_wrongly(word: str) -> Iterator[str]:
    """As in "terible" and "awfull"."""
    for head, tail in _cuts(word):
        yield head + (tail[1:] if tail.startswith(head[-1]) else head[-1] + tail)


def _doubled_wrongly_twice(word: str) -> Iterator[str]:
    """As in "dissapointed"."""
    return (twice for once in _doubled_wrongly(word) for twice in _doubled_wrongly(once))


def _without_g(word: str) -> Iterator[str]:
    """As in "missin", which is no slip for "mission"."""
    if word.endswith("in"):
        yield f"{word}g"


def _swapped(word: str) -> Iterator[str]:
    return (head + tail[1] + tail[0] + tail[2:] for head, tail in _cuts(word) if len(tail) > 1)


def _left_out(word: str) -> Iterator[str]:
    return (head + c + tail for head, tail in _cuts(word) if tail for c in ascii_lowercase)


def _mistyped(word: str) -> Iterator[str]:
    """A wrong letter, one too many, or the last one missing."""
    return (head + c + tail[1:] for head, tail in _cuts(word) for c in ["", *ascii_lowercase])


# Each with the fewest letters at which it is plain: short words are all one letter apart.
# The names are those of `site/web/word-lookup.js`.
SLIPS = {
    "withoutG": (5, _without_g),
    "doubled": (4, _doubled_wrongly),
    "swapped": (4, _swapped),
    "doubledTwice": (7, _doubled_wrongly_twice),
    "leftOut": (5, _left_out),
    "mistyped": (7, _mistyped),
}


@cache
def lookalikes() -> frozenset[str]:
    """Rare words, names and foreign words that are one slip from a common word: "greta"."""
    return frozenset(gzip.decompress(LOOKALIKES.read_bytes()).decode().split())
