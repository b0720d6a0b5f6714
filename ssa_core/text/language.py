"""Language detection, good enough to choose a tokeniser and a checkpoint."""

from collections.abc import Sequence
from functools import cache
from importlib import resources
from importlib.machinery import SourceFileLoader
from types import ModuleType

import regex

from ssa_core.text.vocabulary import Vocabulary

_HAN = regex.compile(r"\p{Han}")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
WORD = regex.compile(r"[\p{L}--\p{Han}]+", regex.V1)
_ONLY_LETTERS = bytes(byte if chr(byte).isalpha() else ord(" ") for byte in range(256))
NAMES = {  # of the languages that are detected by their stop words
    "en": "English",
    "de": "German",
    "fr": "French",
    "es": "Spanish",
    "it": "Italian",
    "pt": "Portuguese",
    "nl": "Dutch",
    "ru": "Russian",
}


def is_chinese(text: str) -> bool:
    han = len(_HAN.findall(text))
    return han > len(WORD.findall(text)) and han > 4 * len(_KANA.findall(text))


def detect_language(texts: Sequence[str]) -> str:
    """Return the texts' spaCy language code, or `xx` for a language that is not recognised."""
    sample = " ".join(text[:300] for text in texts[:: len(texts) // 300 + 1]).lower()
    if is_chinese(sample):
        return "zh"
    words = WORD.findall(sample)

    def stop_word_share(language: str) -> float:
        return sum(word in spacy_stop_words(language) for word in words) / max(len(words), 1)

    best = "en" if stop_word_share("en") > 0.35 else max(NAMES, key=stop_word_share)
    if stop_word_share(best) > 0.2:
        return best
    return "en" if "".join(words).isascii() else "xx"  # keywords and titles have few stop words


def is_foreign(tokens: Sequence[str], language: str, vocabulary: Vocabulary) -> bool:
    """Tell whether one text is clearly in another language than the vocabulary's."""
    if language not in NAMES:
        return False
    found = _words_in(" ".join(tokens[:300]))
    foreign = _foreign_stop_words(language).intersection(found)
    if not (rare := set(filter(vocabulary.is_rare, foreign))):
        return False  # most texts end here, without a test for each language
    words = {word for word in found if len(word) > 1}
    native = spacy_stop_words(language).intersection(words)
    unknown = {word for word in words if word not in vocabulary}
    if 2 * len(native) >= len(words) or 2 * len(unknown | foreign) < len(words):
        return False

    def is_written_in(other: str) -> bool:
        only_other = spacy_stop_words(other).intersection(words) - native
        only_native = native - spacy_stop_words(other)
        mostly_foreign = len(only_other | unknown) >= max(2, len(words) / 2)
        # "war" and "die" are German stop words too, so one that is rare here has to be among them.
        has_rare = not only_other.isdisjoint(rare)
        return mostly_foreign and has_rare and len(only_other) > 2 * len(only_native)

    return any(map(is_written_in, NAMES.keys() - {language}))


def _words_in(text: str) -> list[str]:
    """Find the same words as `WORD.findall`, but five times as fast on ASCII."""
    if text.isascii():
        return text.encode().translate(_ONLY_LETTERS).decode().split()
    return WORD.findall(text)


@cache
def _foreign_stop_words(language: str) -> frozenset[str]:
    everyone = frozenset().union(*map(spacy_stop_words, NAMES))
    return frozenset(word for word in everyone - spacy_stop_words(language) if len(word) > 1)


@cache
def spacy_stop_words(language: str) -> frozenset[str]:
    if language not in NAMES:
        return frozenset()
    # A normal import would import the language's tokeniser too, and French's takes seconds.
    file = resources.files("spacy") / "lang" / language / "stop_words.py"
    module = ModuleType("stop_words")
    SourceFileLoader("stop_words", str(file)).exec_module(module)
    return frozenset(module.STOP_WORDS)
