"""Parting words that a mark has glued together, as in "rude&slow" and ".terrible"."""

from itertools import pairwise

import regex

_LETTERS = r"[\p{L}\p{M}]"
# Inside a word, an apostrophe, a hyphen or a middle dot is spelling, and an asterisk hides letters.
_PARTS = regex.compile(rf"{_LETTERS}+(?:(?:['·-]|\*+){_LETTERS}+)*|\d+(?:[.,:/-]\d+)*|(.)\1*")
_WORD = regex.compile(rf"{_LETTERS}{{2}}")
# A handle; a clitic; and initials, as in "at&t" and "ph.d."
_WHOLE = regex.compile(rf"@\w+|'{_LETTERS}{{1,2}}|{_LETTERS}{{1,2}}(?:[&./]{_LETTERS})+\.?")


def ends_of_parts(token: str) -> list[int]:
    """Where each word and each run of one mark ends, in a token that has a word in it."""
    if token.isalnum() or not _WORD.search(token) or _WHOLE.fullmatch(token):
        return [len(token)]
    parts = list(_PARTS.finditer(token))
    # The marks are in the pattern's group. Letters and digits that touch stay together: "mp3".
    return [*(one.end() for one, next_ in pairwise(parts) if one[1] or next_[1]), len(token)]
