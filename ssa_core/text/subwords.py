"""Decoding the subwords of other programs' tokenisers, and locating them in a text."""

import codecs
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_SPECIAL = re.compile(r"\[[A-Z_]+\d*\]|</?(?:s|pad|unk|mask|cls|sep|bos|eos)>|<\|\w+\|>")
_UNKNOWN = ("[UNK]", "<unk>")
# Byte-level BPE writes a printable byte as itself, and the others in order from U+0100 on.
_PRINTABLE = [byte for byte in range(256) if chr(byte).isprintable() and byte != ord(" ")]
_OTHERS = [byte for byte in range(256) if byte not in _PRINTABLE]
_BYTES = {chr(b): b for b in _PRINTABLE} | {chr(256 + i): b for i, b in enumerate(_OTHERS)}
# WordPiece splits "wasn't" in three. Unless it is rejoined, a network here misses the negation.
_SPLIT_CLITIC = re.compile(r"(?<=\w) (['’]) (?=(?:t|s|d|m|re|ve|ll)\b)", re.IGNORECASE)


class DecodedSubword(NamedTuple):
    text: str  # with a space where a word ends or starts; empty for the likes of [CLS]
    tokens: int = 1  # how many it covers: several if a character's bytes are split over them


def is_special(token: str) -> bool:
    """Tell by its spelling whether a token is [CLS] or its like, and stands for no word."""
    return bool(_SPECIAL.fullmatch(token)) and token not in (*_UNKNOWN, "[MASK]", "<mask>")


def decode_subwords(tokens: Sequence[str]) -> list[DecodedSubword]:
    """Decode tokens to text, whether they are byte-level BPE, SentencePiece, BPE or WordPiece."""
    words = [token for token in tokens if not _SPECIAL.fullmatch(token)]
    if any(word.startswith("Ġ") for word in words) and _BYTES.keys() >= set("".join(words)):
        return list(_decode_byte_level(tokens))
    starts_are_marked = any(word.startswith(("▁", " ")) and word.strip() for word in words)
    ends_are_marked = any(word.endswith("</w>") for word in words)

    def text_of(token: str) -> str:
        if _SPECIAL.fullmatch(token):
            return _special_text(token)
        if starts_are_marked or ends_are_marked:
            return token.replace("▁", " ").replace("</w>", " ")
        continues_word = token.startswith("##") and token.strip("#")
        return token.removeprefix("##") if continues_word else f" {token}"

    return [DecodedSubword(text_of(token)) for token in tokens]


def _decode_byte_level(tokens: Sequence[str]) -> Iterator[DecodedSubword]:
    decoder, text, count = codecs.getincrementaldecoder("utf-8")("replace"), "", 0
    for index, token in enumerate(tokens, start=1):
        if _SPECIAL.fullmatch(token):
            text += _special_text(token)
        else:
            text += decoder.decode(bytes(_BYTES[character] for character in token))
        count += 1
        unfinished, _ = decoder.getstate()
        if not unfinished or index == len(tokens):
            yield DecodedSubword(text, count)
            text, count = "", 0


def _special_text(special: str) -> str:
    return " \ufffd " if special in _UNKNOWN else ""


def detokenise(tokens: Sequence[str]) -> str:
    """Reconstruct a text from its subwords, as nearly as they allow."""
    text = "".join(subword.text for subword in decode_subwords(tokens))
    return _SPLIT_CLITIC.sub(r"\1", re.sub(" +", " ", text).replace("@@ ", "")).strip()


def find_gaps(text: str, tokens: Sequence[str]) -> list[str] | None:
    """Return the text before each token and after the last, in any case; None if one is absent."""
    gaps, end, lower = [], 0, lower_case(text)
    for token in tokens:
        if (start := lower.find(lower_case(token), end)) < 0:
            return None
        gaps.append(text[end:start])
        end = start + len(token)
    return [*gaps, text[end:]]


def lower_case(text: str) -> str:
    """Convert to lower case, keeping every character at its position."""
    return "".join(character.lower()[0] for character in text)


def spaces_between(tokens: Sequence[str]) -> tuple[str, ...]:
    """Return gaps of one space between tokens, for when they cannot be found in a text."""
    return ("", *[" "] * (len(tokens) - 1), "")
