"""Telling, with no labels, the score below which a hop has found nothing of its kind.

Softmax makes every hop put its weight somewhere. Its top score before the softmax is high when the
text has something of the hop's kind, and low when the weight merely had to go somewhere.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.common.arrays import Floats, Indices

_MIN_TEXTS = 100
_MIN_SEPARABILITY = 0.72  # the share of the variance between the groups. A bell curve gives 0.64.
_MIN_GAP = 4.0  # between the groups' mean scores: a factor of 55 in weight
_MIN_GROUP_SHARE = 0.15  # a smaller group is a few outliers, such as very short texts
_MAX_LENGTH_CORRELATION = 0.5  # or the groups are only short texts and long ones
_MAX_FAVOURITES_IDLE = 0.02  # of the texts in which a hop peaks on one of its favourite words
_MIN_FAVOURITES = 20  # such texts in a corpus, for that share to be told


class TopScores(NamedTuple):
    """One hop over a corpus, with an entry for each text."""

    scores: Floats
    lengths: Indices
    on_favourite: NDArray[np.bool_]  # whether the hop peaks on one of its favourite words


def idle_threshold(corpora: Sequence[TopScores]) -> float | None:
    """Find a hop's threshold, or None if its top scores do not fall into two groups.

    Where the mix of the corpora blurs the groups, each is tried alone. A wrong "found nothing"
    misleads more than a missing one, so the threshold stays under the hop's favourite words.
    """
    mix = TopScores(*map(np.concatenate, zip(*corpora, strict=True)))
    splits = (_otsu_split(corpus.scores, corpus.lengths) for corpus in [mix, *corpora])
    split = next((split for split in splits if split is not None), None)
    if split is None:
        return None
    favourites = [corpus.scores[corpus.on_favourite] for corpus in corpora]
    caps = [
        float(np.quantile(each, _MAX_FAVOURITES_IDLE))
        for each in favourites
        if len(each) >= _MIN_FAVOURITES
    ]
    return round(min([split, *caps]), 3)


def _otsu_split(top_scores: Floats, lengths: Indices) -> float | None:
    scores, n = np.sort(top_scores.astype(np.float64)), len(top_scores)
    if n < _MIN_TEXTS:
        return None
    below = np.arange(1, n)
    sums = np.cumsum(scores)[:-1]
    gaps = (scores.sum() - sums) / (n - below) - sums / below
    variance_between = below * (n - below) / n**2 * gaps**2
    best = int(variance_between.argmax())
    are_two_groups = (
        gaps[best] >= _MIN_GAP
        and variance_between[best] >= _MIN_SEPARABILITY * scores.var()
        and min(below[best], n - below[best]) >= _MIN_GROUP_SHARE * n
    )
    if not are_two_groups:
        return None
    threshold = float(scores[best : best + 2].mean())
    by_length = np.corrcoef(top_scores < threshold, np.log(lengths))[0, 1] if np.ptp(lengths) else 0
    return threshold if abs(by_length) <= _MAX_LENGTH_CORRELATION else None
