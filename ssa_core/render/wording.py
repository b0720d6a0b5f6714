"""Numbers and tokens as they are written, the same in every picture, page and terminal."""

from collections.abc import Sequence

import regex

from ssa_core.card import Faithfulness

SETTING_NAMES = {
    "task": "Task",
    "data": "Data",
    "labels": "Labels",
    "language": "Language",
    "words": "Words known",
    "penalty": "Penalty λ",
    "term": "Penalty term",
    "shortest_penalised": "Shortest text penalised",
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
    "vector_rate": "Its share for word vectors",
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


def faithfulness_table(tests: Sequence[Faithfulness]) -> list[list[str]]:
    """A header, and a row for each ranking."""
    rows = [["Words ranked by", "Top fifth deleted", "Comprehensiveness", "Sufficiency"]]
    rows += [
        [t.ranking, *(f"{x:.3f}" for x in (t.top_fifth, t.comprehensiveness, t.sufficiency))]
        for t in tests
    ]
    if all(test.in_rationale is not None for test in tests):
        marked = ["Top 2% in a rationale", *(f"{test.in_rationale:.1%}" for test in tests)]
        return [[*row, cell] for row, cell in zip(rows, marked, strict=True)]
    return rows


def change_of(before: dict[str, float], after: dict[str, float]) -> dict[str, str]:
    """Two predictions in words, and what became of the first one's label."""
    old, new = (max(side, key=side.__getitem__) for side in (before, after))
    points = round(100 * (after[old] - before[old]))
    moved = f"{'gains' if points > 0 else 'loses'} {count(abs(points), 'point')}"
    return {
        "before": f"{short(old, 24)} {percent(before[old])}",
        "after": f"{short(new, 24)} {percent(after[new])}",
        "change": f"{short(old, 24)} {moved}" if points else "",
    }
