"""Spelling correction for elongated words and typos, where the intended word is clear."""

import gzip
import re
from functools import cache
from itertools import groupby, product
from pathlib import Path
from string import ascii_lowercase

from ssa_core.text.vocabulary import Vocabulary

LOOKALIKES = Path(__file__).with_name("lookalikes.txt.gz")  # made by checkpoints/lookalikes.py
ELONGATED = re.compile(r"([^\W\d])\1\1")
ROMAN = re.compile("[ivx]+")
LONGEST = 20  # letters; in an elongated word, a run of one letter counts as one
MAX_RUNS = 4
MIN_RANK_RATIO = 3  # the best correction must rank this many times higher than the next


def shorten_elongated(word: str, vocabulary: Vocabulary) -> str | None:
    """Shorten each run of a letter to two or one, preferring the longest common word.

    So "goooood" is "good" and not "god", but "sooo" is "so" and not "soo".
    """
    if not (ELONGATED.search(word) and word.isalpha()):
        return None
    runs = [(letter, len(list(run))) for letter, run in groupby(word)]
    if not 1 < len(runs) <= LONGEST:
        return None
    if sum(length > 1 for _, length in runs) > MAX_RUNS or ROMAN.fullmatch(word):
        return None
    forms = [(letter * 2, letter) if length > 1 else (letter,) for letter, length in runs]
    known = [form for form in map("".join, product(*forms)) if form in vocabulary]
    return min(known, key=vocabulary.is_rare, default=None)


def correct_typo(word: str, vocabulary: Vocabulary) -> str | None:
    """Return the English word that a typo stands for. A real word or name gives None."""
    if word in lookalikes() or not (candidates := typo_candidates(word, vocabulary)):
        return None
    ranks = vocabulary.encode(candidates).tolist()
    (best_rank, best), *others = sorted(zip(ranks, candidates, strict=True))
    is_ambiguous = others and others[0][0] < MIN_RANK_RATIO * best_rank
    return None if is_ambiguous else best


def typo_candidates(word: str, known: Vocabulary | set[str]) -> set[str]:
    """Find known words by the likeliest kind of typo that gives any. The first letter is kept."""
    if word.isascii() and word.isalpha() and len(word) <= LONGEST:
        for shortest, edits in TYPO_KINDS.values():
            if len(word) >= shortest and (found := known.intersection(edits(word)) - {word}):
                return found
    return set()


def _splits(word: str) -> list[tuple[str, str]]:
    return [(word[:i], word[i:]) for i in range(1, len(word) + 1)]


def _toggle_double(word: str) -> list[str]:
    """Double or undouble one letter, to correct "terible" and "awfull"."""
    return [
        word[:i] + word[i + 1 :] if word[i : i + 1] == letter else word[:i] + word[i - 1 :]
        for i, letter in enumerate(word, start=1)
    ]


def _toggle_two_doubles(word: str) -> list[str]:
    """Double or undouble two letters, to correct "dissapointed"."""
    return [twice for once in _toggle_double(word) for twice in _toggle_double(once)]


def _append_g(word: str) -> list[str]:
    """Restore a dropped g, so that "missin" becomes "missing" and not "mission"."""
    return [f"{word}g"] if word.endswith("in") else []


def _transpositions(word: str) -> list[str]:
    return [head + tail[1] + tail[0] + tail[2:] for head, tail in _splits(word) if len(tail) > 1]


def _insertions(word: str) -> list[str]:
    return [f"{head}{c}{tail}" for head, tail in _splits(word) if tail for c in ascii_lowercase]


def _substitutions(word: str) -> list[str]:
    """Replace a letter, delete one, or add one at the end."""
    gaps = [(head, tail[1:]) for head, tail in _splits(word)]
    return [f"{head}{c}{rest}" for head, rest in gaps for c in ["", *ascii_lowercase]]


# Kinds of typo, likeliest first. Each has a minimum length: short words are all one letter apart.
# The names are those of `site/web/word-lookup.js`.
TYPO_KINDS = {
    "withoutG": (5, _append_g),
    "doubled": (4, _toggle_double),
    "swapped": (4, _transpositions),
    "doubledTwice": (7, _toggle_two_doubles),
    "leftOut": (5, _insertions),
    "mistyped": (7, _substitutions),
}


@cache
def lookalikes() -> frozenset[str]:
    """Load the rare words, names and foreign words one typo from a common word, as "greta" is."""
    return frozenset(gzip.decompress(LOOKALIKES.read_bytes()).decode().split())
