"""What each hop does over a corpus, as checkpoints and exports store it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class HopProfile:
    """What one hop does over a corpus.

    Attributes:
        words: The words that it attends to most, in descending order.
        sharpness: Its top weight times the number of tokens, so 1 means an even spread.
        empty: The share of its weight that goes to stop words and punctuation.
        flag: A warning to show if it stays on one position or copies another hop.
    """

    words: list[str]
    sharpness: float
    empty: float
    flag: str = ""


@dataclass(frozen=True)
class Profile:
    """What a model's hops do over a corpus. Get one from `Model.profile`.

    Attributes:
        corpus: A few words on the texts that it was measured on.
        texts: The number of those texts.
        hops: For each hop, its top `words`, `sharpness` and weight on stop words (`empty`).
    """

    corpus: str
    texts: int
    hops: list[HopProfile]
