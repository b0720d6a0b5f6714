"""What each hop does over many texts, added up a batch at a time."""

import csv
from typing import TYPE_CHECKING

import numpy as np

from ssa_core.common.arrays import Floats, Ids, Indices
from ssa_core.common.folders import bundled
from ssa_core.network.metrics import LONG_ENOUGH, long_enough
from ssa_core.store.card import SITS_ON, HopProfile
from ssa_core.text.vocabulary import RESERVED, Lexicon, Vocabulary

if TYPE_CHECKING:
    import pandas as pd

TYPED = bundled("checkpoints") / "typed.csv"
PARTS = 8  # of a text, for where a hop looks
FAVOURITES = 6
EXAMPLES = 3
PRIOR = 0.3  # weight that each word is granted, so that one lucky text does not make a favourite
PARKED = 0.7  # the share of texts in which a hop peaks at one position
COPY = 0.9  # the mean cosine with another hop


def typed_texts() -> list[str]:
    """The only English corpus that ships with the product."""
    with TYPED.open(encoding="utf-8", newline="") as file:
        return [row["text"] for row in csv.DictReader(file)]


def shuffled_texts(vocabulary: Vocabulary) -> list[Ids]:
    """For want of any corpus: a vocabulary's own words at random, the commoner ones more often."""
    odds = 1 / (np.arange(len(vocabulary.words)) + 10)  # Zipf's law, less its steep start
    drawn = np.random.default_rng(0).choice(len(odds), (1_000, 16), p=odds / odds.sum())
    return list((drawn + RESERVED).astype(np.int32))


class HopStatistics:
    def __init__(self, lexicon: Lexicon, r: int, texts: int) -> None:
        self._lexicon, ids = lexicon, len(lexicon)
        # The last column of each is what an even spread over each text would give.
        self._by_word, self._by_part = np.zeros((ids, r + 1)), np.zeros((PARTS, r + 1))
        self._occurrences = np.zeros(ids, dtype=np.int64)
        self._products, self._cosines = np.zeros((r, r)), np.zeros((r, r))
        self._lengths = np.zeros(texts, dtype=np.intp)
        self._peaks = np.zeros((texts, r), dtype=np.int16)
        self._heights = np.zeros((texts, r), dtype=np.float32)

    def add(self, rows: list[int], texts: list[Ids], A: Floats) -> None:
        """One batch: A is (batch, r, n), with zeros for padding."""
        lengths = np.array([len(ids) for ids in texts])
        text, position = np.nonzero(np.arange(A.shape[-1]) < lengths[:, None])
        weights = [*A[text, :, position].T.astype(float), 1 / lengths[text]]  # (r + 1, tokens)
        ids = np.concatenate([self._lexicon.numbered(ids) for ids in texts])
        if new := len(self._lexicon) - len(self._occurrences):
            self._by_word = np.pad(self._by_word, ((0, new), (0, 0)))
            self._occurrences = np.pad(self._occurrences, (0, new))
        part = (PARTS * (position + 0.5) / lengths[text]).astype(int)
        for column, own in enumerate(weights):
            np.add.at(self._by_word[:, column], ids, own)  # quick only along one axis
            np.add.at(self._by_part[:, column], part, own)
        np.add.at(self._occurrences, ids, 1)
        products = A @ A.mT
        norms = np.sqrt(products.diagonal(axis1=1, axis2=2))
        self._products += products.sum(axis=0)
        self._cosines += (products / norms[:, :, None] / norms[:, None]).sum(axis=0)
        self._lengths[rows] = lengths
        self._peaks[rows], self._heights[rows] = A.argmax(axis=-1), A.max(axis=-1)

    @property
    def redundancy(self) -> Floats:
        """The mean AAᵀ."""
        return np.asarray(self._products / np.count_nonzero(self._lengths), dtype=np.float32)

    def profiles(self, on_empty: Floats) -> list[HopProfile]:
        """In brief, as a card holds them. `on_empty` is each text's weight on empty words."""
        shares = on_empty[self._counted].mean(axis=0, dtype=np.float64)
        sharpness = (self._heights * self._lengths[:, None])[self._counted].mean(axis=0)
        return [
            HopProfile(
                self._favourites(hop), round(float(s), 2), round(float(e), 3), self._flag(hop)
            )
            for hop, (s, e) in enumerate(zip(sharpness, shares, strict=True))
        ]

    def table(self) -> "pd.DataFrame":
        import pandas as pd

        hops = range(len(self._products))
        return pd.DataFrame(map(self._profile, hops), pd.Index([h + 1 for h in hops], name="hop"))

    @property
    def _counted(self) -> Indices:
        return np.flatnonzero(long_enough(self._lengths) & (self._lengths > 0))

    def _favourites(self, hop: int) -> list[str]:
        """The words that get much of the hop's weight, and more than an even spread would give."""
        weight = self._by_word[:, hop]
        lift = (weight + PRIOR) / (self._by_word[:, -1] + PRIOR)
        score = np.where(self._occurrences >= 2, weight * np.log(lift), 0)[RESERVED:]
        best = np.argsort(-score, kind="stable")[:FAVOURITES]
        return [self._lexicon.words[i] for i in best if score[i] > 1e-3]

    def _flag(self, hop: int) -> str:
        return " ".join(filter(None, [self._parked(hop), self._copy(hop)]))

    def _profile(self, hop: int) -> dict[str, object]:
        counted, even = self._counted, self._by_part[:, -1]
        best = counted[np.argsort(-self._heights[counted, hop], kind="stable")[:EXAMPLES]]
        return {
            "words": self._favourites(hop),
            "where": (self._by_part[:, hop] / np.where(even, even, np.inf)).tolist(),
            "top_weight": float(self._heights[counted, hop].mean()),
            "examples": best.tolist(),
            "flag": self._flag(hop),
        }

    def _parked(self, hop: int) -> str:
        long = self._lengths >= LONG_ENOUGH
        # A hop that spreads evenly has a highest weight somewhere, but does not sit there.
        peaked = long & (self._heights[:, hop] * self._lengths >= 2)
        if peaked.sum() < 5:  # too few to tell a position from a word
            return ""
        start = self._peaks[peaked, hop].astype(np.intp)
        ways = {"": start, " from the end": self._lengths[peaked] - 1 - start}
        way = max(ways, key=lambda way: np.bincount(ways[way]).max())
        shares = np.bincount(ways[way]) / long.sum()
        if shares.max() < PARKED:
            return ""
        return f"{SITS_ON} token {shares.argmax() + 1}{way} in {shares.max():.0%} of texts."

    def _copy(self, hop: int) -> str:
        cosines = self._cosines[hop] / np.count_nonzero(self._lengths)
        cosines[hop] = 0
        if cosines.max() < COPY:
            return ""
        return f"Copies hop {cosines.argmax() + 1} (mean cosine {cosines.max():.2f})."
