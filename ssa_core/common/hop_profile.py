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
        hops: An item for each hop, with three attributes. `words` lists the words that the hop
            attends to most, in descending order. `sharpness` is its top weight times the number of
            tokens, so 1 means an even spread. `empty` is the share of its weight that goes to stop
            words and punctuation.

    Example:
        >>> hop = ssa_core.load("sentiment").profile.hops[0]
        >>> hop.sharpness > 1, hop.empty < 1
        (True, True)
    """

    corpus: str  # a few words on the texts that it was measured on
    texts: int
    hops: list[HopProfile]
