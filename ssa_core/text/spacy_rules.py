"""spaCy's tokeniser rules, adjusted for text that is already in lower case."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.locks import fork_safe_lock

if TYPE_CHECKING:
    from spacy.tokenizer import Tokenizer

# spaCy needs extra packages for these, or would split Latin words into letters.
_USE_GENERIC = {"zh", "ja", "ko", "th", "vi"}
# Corpora that are already tokenised have these on their own: "I 've", "do n't".
_ENGLISH_CLITICS = ("n't", "'ve", "'m", "'ll", "'d", "'re", "'s")
# A missing space, as in "slow.The", which spaCy only finds by the capital.
_INFIXES = (r"(?<=[^\W\d]{2})\.(?=[^\W\d])", r"""[!?()\[\]{}<>";]""", r"(?<=\D),|,(?=\D)")
MASKABLE_WORD = re.compile(r"\b([a-z]{3,})\b")  # English rules treat these alike, unless listed
MASK = "qqq"
_MAX_STRINGS = 200_000


class SpacyRules:
    """Tokenises a chunk of text that has no space in it. It is safe to share between threads."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._lock = fork_safe_lock()
        self._tokenizer = tokenizer_for(language)
        self._special = frozenset(self._tokenizer.rules or ())
        self.listed_words = frozenset(MASKABLE_WORD.findall(" ".join(self._special)))
        self._cached_ends = lru_cache(maxsize=20_000)(self._spacy_ends)

    def is_special(self, token: str) -> bool:
        """Tell whether a token is one of spaCy's special cases, such as an abbreviation."""
        return token in self._special

    def is_single_word(self, chunk: str) -> bool:
        """Tell whether a chunk is one word, which no rule splits."""
        return chunk.isalpha() and chunk not in self._special

    def ends(self, chunk: str) -> list[int]:
        """Return the end offset of each token of `chunk`."""
        if self.is_single_word(chunk):
            return [len(chunk)]
        if self._language == "en":
            chunk = MASKABLE_WORD.sub(self._mask_word, chunk)
        return self._cached_ends(chunk)

    def _mask_word(self, match: re.Match[str]) -> str:
        """Mask unlisted words, which English rules treat alike, to get more cache hits."""
        word = match[0]
        return word if word in self.listed_words else "q" * len(word)

    def _spacy_ends(self, chunk: str) -> list[int]:
        with self._lock:
            if len(self._tokenizer.vocab.strings) > _MAX_STRINGS:  # spaCy keeps every string
                self._tokenizer = tokenizer_for(self._language)
            return [token.idx + len(token) for token in self._tokenizer(chunk)]


@cache
def rules_for(language: str) -> SpacyRules:
    return SpacyRules(language)


def tokenizer_for(language: str) -> "Tokenizer":
    from spacy import util
    from spacy.tokenizer import Tokenizer
    from spacy.vocab import Vocab

    try:
        if not re.fullmatch("[a-z]{2,3}", language):  # spaCy would import any module named
            raise ImportError(language)
        defaults = util.get_lang_class("xx" if language in _USE_GENERIC else language).Defaults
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
