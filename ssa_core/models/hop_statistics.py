"""What each hop does over many texts, added up a batch at a time."""

import csv
from typing import TYPE_CHECKING

import numpy as np

from ssa_core.common.arrays import Encoded, Floats, Ids, Indices
from ssa_core.common.folders import bundled_folder
from ssa_core.common.hop_profile import HopProfile
from ssa_core.network.metrics import MIN_MEASURED_TOKENS, long_enough
from ssa_core.text.vocabulary import RESERVED, Vocabulary

if TYPE_CHECKING:
    import pandas as pd

SAMPLE_SENTENCES = bundled_folder("checkpoints") / "typed.csv"
_POSITION_BINS = 8  # of a text, for where a hop looks
_FAVOURITE_WORDS = 6
_EXAMPLE_TEXTS = 3
_PRIOR_WEIGHT = 0.3  # added for each word, so that one lucky text does not make a favourite
_POSITIONAL_SHARE = 0.7  # the share of texts in which a hop peaks at one position
_COPY_COSINE = 0.9  # the mean cosine with another hop


def sample_sentences() -> list[str]:
    """Read the model-written sentences, the only English corpus that ships with the product."""
    with SAMPLE_SENTENCES.open(encoding="utf-8", newline="") as file:
        return [row["text"] for row in csv.DictReader(file)]


def shuffled_texts(vocabulary: Vocabulary) -> list[Ids]:
    """Draw texts of a vocabulary's own words by their frequency, where there is no corpus."""
    counts = 1 / (np.arange(len(vocabulary.words)) + 10)  # Zipf's law, less its steep start
    drawn = np.random.default_rng(0).choice(len(counts), (1_000, 16), p=counts / counts.sum())
    return list((drawn + RESERVED).astype(np.int32))


class HopStatistics:
    """Running totals of where each of r hops puts its weight, over a given number of texts."""

    def __init__(self, vocabulary: Vocabulary, r: int, texts: int, row: str = "hop") -> None:
        self._row = row
        self._vocabulary, ids = vocabulary, len(vocabulary)
        # The last column of each is what an even spread over each text would give.
        self._by_word, self._by_position = np.zeros((ids, r + 1)), np.zeros((_POSITION_BINS, r + 1))
        self._occurrences = np.zeros(ids, dtype=np.int64)
        self._products, self._cosines = np.zeros((r, r)), np.zeros((r, r))
        self._lengths = np.zeros(texts, dtype=np.intp)
        self._peaks = np.zeros((texts, r), dtype=np.int16)
        self._peak_weights = np.zeros((texts, r), dtype=np.float32)

    def add(self, rows: list[int], texts: list[Encoded], A: Floats) -> None:
        """One batch: A is (batch, r, n), with zeros for padding."""
        lengths = np.array([len(each) for each in texts])
        text, position = np.nonzero(np.arange(A.shape[-1]) < lengths[:, None])
        weights = [*A[text, :, position].T.astype(float), 1 / lengths[text]]  # (r + 1, tokens)
        ids = np.concatenate([self._vocabulary.word_ids(each) for each in texts])
        if new := len(self._vocabulary) - len(self._occurrences):
            self._by_word = np.pad(self._by_word, ((0, new), (0, 0)))
            self._occurrences = np.pad(self._occurrences, (0, new))
        position_bin = (_POSITION_BINS * (position + 0.5) / lengths[text]).astype(int)
        for column, token_weights in enumerate(weights):
            np.add.at(self._by_word[:, column], ids, token_weights)  # quick only along one axis
            np.add.at(self._by_position[:, column], position_bin, token_weights)
        np.add.at(self._occurrences, ids, 1)
        products = A @ A.mT
        norms = np.sqrt(products.diagonal(axis1=1, axis2=2)).clip(min=1e-12)
        self._products += products.sum(axis=0)
        self._cosines += (products / norms[:, :, None] / norms[:, None]).sum(axis=0)
        self._lengths[rows] = lengths
        self._peaks[rows], self._peak_weights[rows] = A.argmax(axis=-1), A.max(axis=-1)

    @property
    def redundancy(self) -> Floats:
        """The mean AAᵀ."""
        return np.asarray(self._products / np.count_nonzero(self._lengths), dtype=np.float32)

    def profiles(self, on_stop_words: Floats) -> list[HopProfile]:
        """Each hop's profile. `on_stop_words` is its weight on stop words, by text."""
        shares = on_stop_words[self._long_texts].mean(axis=0, dtype=np.float64)
        sharpness = (self._peak_weights * self._lengths[:, None])[self._long_texts].mean(axis=0)
        return [
            HopProfile(
                words=self._favourites(hop),
                sharpness=round(float(sharpness[hop]), 2),
                empty=round(float(shares[hop]), 3),
                flag=self._flag(hop),
            )
            for hop in range(len(sharpness))
        ]

    def positional_hops(self) -> list[int]:
        """The hops that peak at one position, whatever the words are."""
        return [hop for hop in range(len(self._products)) if self._usual_position(hop)]

    def table(self) -> "pd.DataFrame":
        import pandas as pd

        hops = range(len(self._products))
        return pd.DataFrame(map(self._table_row, hops), pd.Index([h + 1 for h in hops], name="hop"))

    @property
    def _long_texts(self) -> Indices:
        return np.flatnonzero(long_enough(self._lengths) & (self._lengths > 0))

    def _favourites(self, hop: int) -> list[str]:
        """The words that get much of the hop's weight, and more than an even spread would give."""
        weight = self._by_word[:, hop]
        lift = (weight + _PRIOR_WEIGHT) / (self._by_word[:, -1] + _PRIOR_WEIGHT)
        score = np.where(self._occurrences >= 2, weight * np.log(lift), 0)[RESERVED:]
        best = np.argsort(-score, kind="stable")[:_FAVOURITE_WORDS]
        return [self._vocabulary.words[i] for i in best if score[i] > 1e-3]

    def _flag(self, hop: int) -> str:
        flags = []
        if position := self._usual_position(hop):
            token, from_end, share = position
            way = " from the end" if from_end else ""
            flags.append(f"Sits on token {token + 1}{way} in {share:.0%} of texts.")
        cosines = self._cosines[hop] / np.count_nonzero(self._lengths)
        cosines[hop] = 0
        if cosines.max() >= _COPY_COSINE:
            flags.append(
                f"Copies {self._row} {cosines.argmax() + 1} (mean cosine {cosines.max():.2f})."
            )
        return " ".join(flags)

    def _table_row(self, hop: int) -> dict[str, object]:
        rows, even = self._long_texts, self._by_position[:, -1]
        best = rows[np.argsort(-self._peak_weights[rows, hop], kind="stable")[:_EXAMPLE_TEXTS]]
        return {
            "words": self._favourites(hop),
            "where": (self._by_position[:, hop] / np.where(even, even, np.inf)).tolist(),
            "top_weight": float(self._peak_weights[rows, hop].mean()),
            "examples": best.tolist(),
            "flag": self._flag(hop),
        }

    def _usual_position(self, hop: int) -> tuple[int, bool, float] | None:
        """Where a hop mostly peaks, whether counted from the end, and in what share of texts."""
        long = self._lengths >= MIN_MEASURED_TOKENS
        # A hop that spreads evenly has a highest weight somewhere, but does not sit there.
        peaked = long & (self._peak_weights[:, hop] * self._lengths >= 2)
        if peaked.sum() < 5:  # too few to tell a position from a word
            return None
        start = self._peaks[peaked, hop].astype(np.intp)
        counts = [np.bincount(start), np.bincount(self._lengths[peaked] - 1 - start)]
        from_end = bool(counts[1].max() > counts[0].max())
        shares = counts[from_end] / long.sum()
        if shares.max() < _POSITIONAL_SHARE:
            return None
        return int(shares.argmax()), from_end, float(shares.max())
