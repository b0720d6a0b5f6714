"""Telling which language texts are in, well enough to choose a tokeniser and a checkpoint."""

from collections.abc import Sequence
from importlib import import_module

import regex

_HAN = regex.compile(r"\p{Han}")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_WORD = regex.compile(r"[\p{L}--\p{Han}]+", regex.V1)
_BY_STOP_WORDS = ("en", "de", "fr", "es", "it", "pt", "nl", "ru")


def is_chinese(text: str) -> bool:
    han = len(_HAN.findall(text))
    return han > len(_WORD.findall(text)) and han > 4 * len(_KANA.findall(text))


def detect_language(texts: Sequence[str]) -> str:
    """A spaCy language code, or `xx` for a language that is not recognised."""
    sample = " ".join(text[:300] for text in texts[:: len(texts) // 300 + 1]).lower()
    if is_chinese(sample):
        return "zh"
    words = _WORD.findall(sample)

    def share(language: str) -> float:
        stop_words = import_module(f"spacy.lang.{language}.stop_words").STOP_WORDS
        return sum(word in stop_words for word in words) / max(len(words), 1)

    best = "en" if share("en") > 0.35 else max(_BY_STOP_WORDS, key=share)
    if share(best) > 0.2:
        return best
    return "en" if "".join(words).isascii() else "xx"  # keywords and titles have few stop words
