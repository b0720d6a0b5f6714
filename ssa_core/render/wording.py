"""Numbers and tokens as they are written, the same in every picture, page and terminal."""

import regex

SETTING_NAMES = {
    "task": "Task",
    "data": "Data",
    "labels": "Labels",
    "language": "Language",
    "words": "Words known",
    "penalty": "Penalty λ",
    "term": "Penalty term",
    "r": "Hops r",
    "d": "Word vector size d",
    "u": "LSTM units u",
    "d_a": "Attention units d_a",
    "head": "Head",
    "hidden": "Units of a full head",
    "p": "Row units p of a pruned head",
    "q": "Column units q of a pruned head",
    "epochs": "Epochs",
    "batch_size": "Batch size",
    "learning_rate": "Learning rate",
    "dropout": "Dropout",
    "word_dropout": "Word dropout",
    "seed": "Seed",
}

_LINE_END = regex.compile(r"\r\n?|[\v\f\x85\u2028\u2029]")
# Controls would steer a terminal or break XML, and an override would reverse the words after it.
_UNPRINTABLE = regex.compile(r"[\p{Cc}--[\n\t]]|[\p{Cs}\ufffe\uffff]", regex.V1)
_DIRECTION = regex.compile(r"[\u202a-\u202e\u2066-\u2069]")
_GRAPHEME = regex.compile(r"\X")


def printable(text: str) -> str:
    """A user's text with plain line ends, and a space in place of each control character."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(" ", _LINE_END.sub("\n", _DIRECTION.sub("", text)))


def graphemes(text: str) -> list[str]:
    return list(_GRAPHEME.findall(text))


def short(text: str, limit: int = 16) -> str:
    """A token or a name, shortened to serve as a label."""
    text = printable(text)
    if len(text) <= limit:
        return text
    characters = graphemes(text)
    return text if len(characters) <= limit else "".join(characters[: limit - 1]) + "…"


def percent(probability: float) -> str:
    """Never 0% or 100%, which a softmax cannot give."""
    if probability >= 0.995:
        return ">99%"
    return "<1%" if probability <= 0.005 else f"{probability:.0%}"


def number(value: float) -> str:
    """Two decimals, or two significant digits for what would otherwise read as zero."""
    if value == 0:
        return "0"
    return (f"{value:.2f}" if abs(value) >= 0.05 else f"{value:.2g}").replace("-", "−")


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}" if n == 1 else f"{n:,} {noun}s"
