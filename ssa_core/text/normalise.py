"""Unicode normalisation: one form for all the ways of typing the same thing."""

import unicodedata

import regex

_APOSTROPHES = "`´ʹʻʼʽˈˊˋ΄՚׳᾽᾿‘’‚‛′‵Ꞌꞌ＇｀❛❜"
_QUOTES = "«»ʺˮ“”„‟″‶❝❞〝〞〟＂"
_HYPHENS = "‐‑‒−﹘﹣"
_DASHES = "–―⸺⸻"

PLAIN = str.maketrans(
    dict.fromkeys(_APOSTROPHES, "'")
    | dict.fromkeys(_QUOTES, '"')
    | dict.fromkeys(_HYPHENS, "-")
    | dict.fromkeys(_DASHES, "—")
)
INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}\s]")
_BLOCK_SIZE = 1_000  # characters
_SURROGATE = regex.compile(r"\p{Cs}")


def normalise(text: str) -> str:
    """Apply NFKC and case folding, make quotes and dashes plain, and drop invisible characters."""
    if len(text) > _BLOCK_SIZE:  # NFKC takes quadratic time on a run of accents
        starts = range(0, len(text), _BLOCK_SIZE)
        return "".join(normalise(text[i : i + _BLOCK_SIZE]) for i in starts)
    # Quotes are also replaced before NFKC, which would turn ´ into a space and a loose accent.
    composed = unicodedata.normalize("NFKC", INVISIBLE.sub("", text).translate(PLAIN))
    return INVISIBLE.sub("", composed.casefold().translate(PLAIN))


def replace_surrogates(text: str) -> str:
    """Replace each lone surrogate, which no encoding can write, by �."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
