"""Splitting words that punctuation has glued together, as in "rude&slow" and ".terrible"."""

from itertools import pairwise

import regex

_LETTERS = r"[\p{L}\p{M}]"
# Inside a word, an apostrophe, a hyphen or a middle dot is spelling, and an asterisk hides letters
# unless it stands between two whole words.
_SPELLING = rf"['·-]|(?!(?<={_LETTERS}{{3}})\*{_LETTERS}{{3}})\*+"
PARTS = regex.compile(rf"{_LETTERS}+(?:(?:{_SPELLING}){_LETTERS}+)*|\d+(?:[.,:/-]\d+)*|(.)\1*")
WORD = regex.compile(rf"{_LETTERS}{{2}}")
# Tokens that are never split: a handle, a clitic, and initials as in "at&t" and "ph.d."
WHOLE = regex.compile(rf"@\w+|'{_LETTERS}{{1,2}}|{_LETTERS}{{1,2}}(?:[&./]{_LETTERS})+\.?")
NOTATION = regex.compile(r"-[lr][rsc]b-|\\\w+|.+@.+")  # a treebank's bracket, TeX, an address
CLITIC = regex.compile(rf"{_LETTERS}+'|(?:-{_LETTERS}+)+")  # as in "dell'" and "-elle"


def keeps_punctuation(token: str, language: str, version: int) -> bool:
    """Tell whether a token's punctuation is part of it, in that version of the tokeniser."""
    is_clitic = language != "en" and CLITIC.fullmatch(token)
    return bool(is_clitic or (version == 1 and NOTATION.fullmatch(token)))


def split_offsets(token: str) -> list[int]:
    """Return the end offset of each word and run of punctuation, if a token has a word in it."""
    if token.isalnum() or not WORD.search(token) or WHOLE.fullmatch(token):
        return [len(token)]
    parts = list(PARTS.finditer(token))
    # Group 1 matches punctuation. Letters and digits that touch stay together: "mp3".
    return [*(left.end() for left, right in pairwise(parts) if left[1] or right[1]), len(token)]
