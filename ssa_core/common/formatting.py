"""Formatting of numbers and tokens, shared by every picture, page and terminal.

`render/web/rules.js` and `site/web/formatting.js` repeat some of it, and tests keep them equal.
"""

import math

import regex

LINE_END = regex.compile(r"\r\n?|[\v\f\x85\u2028\u2029]")
# Controls would steer a terminal or break XML, and an override would reverse the words after it.
UNPRINTABLE = regex.compile(r"[\p{Cc}--[\n\t]]|[\p{Cs}\ufffe\uffff]", regex.V1)
DIRECTION = regex.compile(r"[\u202a-\u202e\u2066-\u2069]")
NEGLIGIBLE = 1e-4
_GRAPHEME = regex.compile(r"\X")


def printable(text: str) -> str:
    """Normalise line ends, drop bidirectional overrides, and turn control characters to spaces."""
    if text.isprintable():
        return text
    return UNPRINTABLE.sub(" ", LINE_END.sub("\n", DIRECTION.sub("", text)))


def visible_token(token: str) -> str:
    """Make a token printable. An empty or blank one gets symbols, so that it can be shaded."""
    shown = printable(token)
    if shown.strip():
        return shown
    return "".join("↵" if space == "\n" else "␣" for space in shown) or "∅"


def graphemes(text: str) -> list[str]:
    return list(_GRAPHEME.findall(text))


def truncate(text: str, limit: int = 16) -> str:
    """Shorten a token or a name to `limit` graphemes, for use as a label."""
    text = printable(text)
    if len(text) <= limit:
        return text
    characters = graphemes(text)
    return text if len(characters) <= limit else "".join(characters[: limit - 1]) + "…"


def percent(probability: float) -> str:
    """Format a probability, but never as 0% or 100%, which a softmax cannot give."""
    if probability >= 0.995:
        return ">99%"
    return "<1%" if probability <= 0.005 else f"{probability:.0%}"


def format_accuracy(accuracy: float | None) -> str:
    return "not measured" if accuracy is None else f"{accuracy:.1%}"


def format_number(value: float) -> str:
    """Format with two decimals, or two significant digits if it would otherwise read as zero."""
    if abs(value) < NEGLIGIBLE:
        return "≈ 0" if value else "0"
    return (f"{value:.2f}" if abs(value) >= 0.05 else f"{value:.2g}").replace("-", "−")


def format_setting(value: object) -> str:
    """Format a hyperparameter without trailing zeros, so that a λ of 1.0 is written 1."""
    if value is None or (isinstance(value, float) and math.isnan(value)):  # pandas makes None NaN
        return "default"
    return f"{value:g}" if isinstance(value, float) else str(value)


def format_signed(value: float) -> str:
    return "0.00" if abs(value) < 0.005 else f"{value:+.2f}".replace("-", "−")


def format_cell(value: float) -> str:
    """Format a number briefly for a cell of a matrix. One that would read as zero is left out."""
    size = abs(value)
    if size < 0.005:
        return ""
    digits = f"{size:.0f}" if size >= 10 else f"{size:.2f}".removeprefix("0").removesuffix(".00")
    return f"−{digits}" if value < 0 else digits


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}" if n == 1 else f"{n:,} {noun}s"


def format_prediction(label: str, probabilities: dict[str, float], name: str = "") -> str:
    """Format a label, or its `name`, and its probability: in brackets if that ends in a digit."""
    name, likelihood = truncate(name or label, 24), percent(probabilities[label])
    return f"{name} ({likelihood})" if name[-1:].isdigit() else f"{name} {likelihood}"


def describe_change(before: dict[str, float], after: dict[str, float]) -> dict[str, str]:
    """Describe two predictions, and how the probability of the first one's label changed."""
    old, new = (max(side, key=side.__getitem__) for side in (before, after))
    points = round(100 * after[old]) - round(100 * before[old])  # of the percentages as shown
    about = "" if all(0.005 < side[old] < 0.995 for side in (before, after)) else "about "
    moved = f"{'gains' if points > 0 else 'loses'} {about}{count(abs(points), 'point')}"
    change = f"{truncate(old, 24)} {moved}" if points else ""
    return {
        "before": format_prediction(old, before),
        "after": format_prediction(new, after),
        "change": change,
    }
