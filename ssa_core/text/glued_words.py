"""Parting words that a mark has glued together, as in "rude&slow" and ".terrible"."""

from itertools import pairwise

import regex

_LETTERS = r"[\p{L}\p{M}]"
# Inside a word, an apostrophe, a hyphen or a middle dot is spelling, and an asterisk hides letters
# unless it stands between two whole words.
_SPELLING = rf"['·-]|(?!(?<={_LETTERS}{{3}})\*{_LETTERS}{{3}})\*+"
PARTS = regex.compile(rf"{_LETTERS}+(?:(?:{_SPELLING}){_LETTERS}+)*|\d+(?:[.,:/-]\d+)*|(.)\1*")
WORD = regex.compile(rf"{_LETTERS}{{2}}")
# A handle; a clitic; and initials, as in "at&t" and "ph.d."
WHOLE = regex.compile(rf"@\w+|'{_LETTERS}{{1,2}}|{_LETTERS}{{1,2}}(?:[&./]{_LETTERS})+\.?")
NOTATION = regex.compile(r"-[lr][rsc]b-|\\\w+|.+@.+")  # a treebank's bracket, TeX, an address
CLITIC = regex.compile(rf"{_LETTERS}+'|(?:-{_LETTERS}+)+")  # as in "dell'" and "-elle"


def is_meant(token: str, language: str, version: int) -> bool:
    """Whether a token's marks belong to it, in that version of the tokeniser."""
    is_clitic = language != "en" and CLITIC.fullmatch(token)
    return bool(is_clitic or (version == 1 and NOTATION.fullmatch(token)))


def ends_of_parts(token: str) -> list[int]:
    """Where each word and each run of one mark ends, in a token that has a word in it."""
    if token.isalnum() or not WORD.search(token) or WHOLE.fullmatch(token):
        return [len(token)]
    parts = list(PARTS.finditer(token))
    # The marks are in the pattern's group. Letters and digits that touch stay together: "mp3".
    return [*(one.end() for one, next_ in pairwise(parts) if one[1] or next_[1]), len(token)]
