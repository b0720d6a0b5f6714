"""What each hop does over many texts, added up a batch at a time."""

import numpy as np
import pandas as pd

from ssa_core.analysis.model import Model
from ssa_core.arrays import Floats, Ids
from ssa_core.network.measures import LONG_ENOUGH, long_enough
from ssa_core.text.vocabulary import RESERVED

PARTS = 8  # of a text, for where a hop looks
FAVOURITES = 6
EXAMPLES = 3
PRIOR = 0.3  # weight that each word is granted, so that one lucky text does not make a favourite
PARKED = 0.7  # the share of texts in which a hop peaks at one position
COPY = 0.9  # the mean cosine with another hop


class HopTally:
    def __init__(self, model: Model, texts: int) -> None:
        self._words = model.vocabulary.words
        r, ids = model.card.config.r, len(model.vocabulary)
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
        weights = np.column_stack([A[text, :, position], 1 / lengths[text]])  # (tokens, r + 1)
        ids, part = np.concatenate(texts), (PARTS * (position + 0.5) / lengths[text]).astype(int)
        np.add.at(self._by_word, ids, weights)
        np.add.at(self._by_part, part, weights)
        np.add.at(self._occurrences, ids, 1)
        products = A @ A.mT
        norms = np.sqrt(products.diagonal(axis1=1, axis2=2))
        self._products += products.sum(axis=0)
        self._cosines += (products / norms[:, :, None] / norms[:, None]).sum(axis=0)
        self._lengths[rows], self._peaks[rows], self._heights[rows] = (
            lengths,
            A.argmax(-1),
            A.max(-1),
        )

    @property
    def redundancy(self) -> Floats:
        """The mean AAᵀ."""
        return np.asarray(self._products / np.count_nonzero(self._lengths), dtype=np.float32)

    def table(self) -> pd.DataFrame:
        hops = range(len(self._products))
        return pd.DataFrame(map(self._profile, hops), pd.Index([h + 1 for h in hops], name="hop"))

    def _profile(self, hop: int) -> dict[str, object]:
        counted = np.flatnonzero(long_enough(self._lengths) & (self._lengths > 0))
        lift = (self._by_word[:, hop] + PRIOR) / (self._by_word[:, -1] + PRIOR)
        lift = np.where(self._occurrences >= 2, lift, 0)[RESERVED:]
        favourites = [i for i in np.argsort(-lift, kind="stable")[:FAVOURITES] if lift[i] > 1]
        even = self._by_part[:, -1]
        best = counted[np.argsort(-self._heights[counted, hop], kind="stable")[:EXAMPLES]]
        return {
            "words": [self._words[i] for i in favourites],
            "where": (self._by_part[:, hop] / np.where(even, even, np.inf)).tolist(),
            "top_weight": float(self._heights[counted, hop].mean()),
            "examples": best.tolist(),
            "flag": " ".join(filter(None, [self._parked(hop), self._copy(hop)])),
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
        return f"Sits on token {shares.argmax() + 1}{way} in {shares.max():.0%} of texts."

    def _copy(self, hop: int) -> str:
        cosines = self._cosines[hop] / np.count_nonzero(self._lengths)
        cosines[hop] = 0
        if cosines.max() < COPY:
            return ""
        return f"Copies hop {cosines.argmax() + 1} (mean cosine {cosines.max():.2f})."
