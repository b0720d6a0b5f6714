"""Telling a leak, such as a tag that was stamped on one label's rows, from a label's subject.

Both occur with only one label. But a word of the subject is correlated with the label's other
words: it replaces a synonym, or comes in a phrase. A tag is independent of the rest of the text.
"""

import numpy as np

from ssa_core.common.arrays import Indices
from ssa_core.corpus.association import Association, correlation

_MIN_TEXTS = 4
_MIN_SHARE = 0.15  # of the label's texts
_MIN_EXCLUSIVENESS = 0.9
_SAME_PHRASE = 0.8  # the share of two words' texts that they have in common
_MAX_DEPENDENCE = 0.45


def possible_leaks(words: list[Association], rows: Indices, total: int) -> dict[str, float]:
    """Those of a label's words that look like a leak, each with its dependence on the others.

    `rows` are the label's, of `total` in all. The lower the dependence, the more like a leak.
    """
    has = np.array([np.isin(rows, word.own_rows) for word in words], dtype=int)  # (words, texts)
    counts, others = has.sum(axis=-1), np.array([len(word.other_rows) for word in words])
    # 0 for a word that other labels have as often, and 1 for one that they never have
    exclusiveness = 1 - others / (counts + others) / (1 - len(rows) / total)
    is_frequent = counts >= max(_MIN_TEXTS, _MIN_SHARE * len(rows))
    found = {}
    for i in np.flatnonzero(is_frequent & (exclusiveness >= _MIN_EXCLUSIVENESS)).tolist():
        both = has @ has[i]
        is_other_phrase = both < _SAME_PHRASE * (counts + counts[i] - both)
        compared = is_other_phrase & (counts >= _MIN_TEXTS)
        correlations = correlation(both, counts[i], counts, len(rows))[compared]
        # How clearly the rest of each text shows the label, in the texts with the word and without.
        clues = (has * exclusiveness[:, None])[is_other_phrase].max(axis=0, initial=0)
        with_it, without = clues[has[i] == 1], clues[has[i] == 0]
        clues_replaced = (without.mean() if len(without) >= _MIN_TEXTS else 1) - with_it.mean()
        standard_error = len(rows) ** -0.5
        strongest = np.abs(correlations).max(initial=0) - standard_error
        if (dependence := max(clues_replaced, strongest)) < _MAX_DEPENDENCE:
            found[words[i].word] = float(dependence)
    return found
