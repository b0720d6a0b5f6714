"""The word pieces of other programs' tokenisers, and the text that they were cut from."""

import re
from collections.abc import Sequence

_SPECIAL = re.compile(r"\[[A-Z_]+\d*\]|</?(?:s|pad|unk|mask|cls|sep|bos|eos)>|<\|\w+\|>")
_STARTS = ("Ġ", "▁", " ")  # of a word: in byte-level BPE, in SentencePiece, and once decoded
_GOES_ON = "##"  # in WordPiece


def is_special(token: str) -> bool:
    """Whether a token is one like [CLS] or <s>, which stands for nothing in the text."""
    return bool(_SPECIAL.fullmatch(token))


def bare(token: str) -> str:
    """The characters of the text that a piece stands for."""
    if is_special(token):
        return ""
    if token.startswith(_GOES_ON) and token.strip("#"):
        return token.removeprefix(_GOES_ON)
    return token.lstrip("".join(_STARTS)).replace("Ċ", "\n")


def joined(tokens: Sequence[str]) -> str:
    """The text, as nearly as the pieces tell it."""
    starts_are_marked = any(token.startswith(_STARTS) and token.strip() for token in tokens)
    parts = []
    for token in tokens:
        if not is_special(token):
            goes_on = token.startswith(_GOES_ON) and token != bare(token)
            starts = token.startswith(_STARTS) if starts_are_marked else not goes_on
            parts.append(f" {bare(token)}" if starts else bare(token))
    return "".join(parts).strip()


def gaps_in(text: str, tokens: Sequence[str]) -> list[str] | None:
    """What stands before each token and after the last, if they are the text's own slices."""
    gaps, end = [], 0
    for token in tokens:
        if (start := text.find(token, end)) < 0:
            return None
        gaps.append(text[end:start])
        end = start + len(token)
    return [*gaps, text[end:]]
