"""The spelling that a network reads: one form for all the ways of typing the same thing."""

import unicodedata

import regex

APOSTROPHES = "`´ʹʻʼʽˈˊˋ΄՚׳᾽᾿‘’‚‛′‵Ꞌꞌ＇｀❛❜"
QUOTES = "«»ʺˮ“”„‟″‶❝❞〝〞〟＂"
HYPHENS = "‐‑‒−﹘﹣"
DASHES = "–―⸺⸻"

PLAIN = str.maketrans(
    dict.fromkeys(APOSTROPHES, "'")
    | dict.fromkeys(QUOTES, '"')
    | dict.fromkeys(HYPHENS, "-")
    | dict.fromkeys(DASHES, "—")
)
UNSEEN = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}\s]")
_AT_ONCE = 1_000  # characters
_SURROGATE = regex.compile(r"\p{Cs}")


def normalise(typed: str) -> str:
    """NFKC in lower case, with plain quotes and dashes, and nothing invisible."""
    if len(typed) > _AT_ONCE:  # NFKC takes quadratic time on a run of accents
        return "".join(normalise(typed[i : i + _AT_ONCE]) for i in range(0, len(typed), _AT_ONCE))
    # Quotes go first too: NFKC would turn ´ into a space and a loose accent.
    composed = unicodedata.normalize("NFKC", UNSEEN.sub("", typed).translate(PLAIN))
    return UNSEEN.sub("", composed.casefold().translate(PLAIN))


def replace_surrogates(text: str) -> str:
    """The text with each lone surrogate, which no encoding can write, replaced by �."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
