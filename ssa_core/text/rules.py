"""spaCy's tokeniser rules, adjusted for text that is already in lower case."""

import re
import threading
from functools import cache
from typing import TYPE_CHECKING

from ssa_core.errors import SSAError, quoted

if TYPE_CHECKING:
    from spacy.tokenizer import Tokenizer

# spaCy needs extra packages for these, or would cut Latin words into letters.
_GENERIC = {"zh", "ja", "ko", "th", "vi"}
# Corpora that come ready-split have these on their own: "I 've", "do n't".
_ENGLISH_CLITICS = ("n't", "'ve", "'m", "'ll", "'d", "'re", "'s")
# A missing space, as in "slow.The", which spaCy only finds by the capital.
_INFIXES = (r"(?<=[^\W\d]{2})\.(?=[^\W\d])", r"""[!?()\[\]{}<>";]""", r"(?<=\D),|,(?=\D)")
_MOST_STRINGS = 200_000


class Rules:
    """Splits a run of characters with no space in it. Safe to share between threads."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._lock = threading.Lock()
        self._tokenizer = tokenizer_for(language)
        self._special = frozenset(self._tokenizer.rules or ())

    def is_special(self, token: str) -> bool:
        """Whether the language lists it, as it does abbreviations."""
        return token in self._special

    def ends(self, run: str) -> list[int]:
        """Where each token of `run` ends."""
        if run.isalpha() and run not in self._special:
            return [len(run)]
        stem = run[:-1]  # a plain word and a comma or a full stop: most of what is left
        simple = self._language == "en" and run[-1] in ",." and stem.isascii() and stem.isalpha()
        if simple and self._special.isdisjoint((stem, run)):
            return [len(stem), len(run)]
        with self._lock:
            if len(self._tokenizer.vocab.strings) > _MOST_STRINGS:  # spaCy forgets no string
                self._tokenizer = tokenizer_for(self._language)
            return [token.idx + len(token) for token in self._tokenizer(run)]


@cache
def rules_for(language: str) -> Rules:
    return Rules(language)


def tokenizer_for(language: str) -> "Tokenizer":
    from spacy import util
    from spacy.tokenizer import Tokenizer
    from spacy.vocab import Vocab

    try:
        if not re.fullmatch("[a-z]{2,3}", language):  # spaCy would import any module named
            raise ImportError(language)
        defaults = util.get_lang_class("xx" if language in _GENERIC else language).Defaults
    except ImportError:
        raise SSAError(
            f"spaCy has no tokeniser for the language {quoted(language)}. "
            "Give a code such as en, de or zh, or xx for any language."
        ) from None
    special = dict(defaults.tokenizer_exceptions)
    if language == "en":
        special |= {clitic: [{"ORTH": clitic}] for clitic in _ENGLISH_CLITICS}
    return Tokenizer(
        Vocab(),
        rules=special,
        prefix_search=util.compile_prefix_regex(defaults.prefixes or ()).search,
        suffix_search=util.compile_suffix_regex(defaults.suffixes or ()).search,
        infix_finditer=util.compile_infix_regex([*(defaults.infixes or ()), *_INFIXES]).finditer,
        token_match=defaults.token_match,
    )
