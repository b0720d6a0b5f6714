"""The baseline that every checkpoint is shown beside: TF-IDF with logistic regression."""

import warnings
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier

from ssa_core.common.arrays import Indices

C = 10
_MAX_TERMS = 500_000
MAX_LBFGS_SIZE = 3_000_000  # labels times terms or texts: L-BFGS keeps some thirty copies of that
_MAX_WEIGHTS = 40_000_000
_BATCH_SIZE = 2_000

Words = list[str]


class Baseline:
    """Logistic regression on sublinear TF-IDF of the network's own tokens and their bigrams."""

    def __init__(self, texts: Sequence[Words], labels: Indices) -> None:
        label_count = len(np.unique(labels))
        terms = min(_MAX_TERMS, _MAX_WEIGHTS // label_count)
        self._tfidf = TfidfVectorizer(analyzer=_ngrams, sublinear_tf=True, max_features=terms)
        counts = self._tfidf.fit_transform(texts)
        if label_count * max(counts.shape) <= MAX_LBFGS_SIZE:
            self._classifier = LogisticRegression(C=C, max_iter=300)
        else:  # one label at a time, which needs no copies
            alpha, counts = 1 / (C * len(texts)), counts.astype(np.float32)
            self._classifier = SGDClassifier("log_loss", alpha=alpha, max_iter=15, random_state=0)
        with warnings.catch_warnings(action="ignore"):  # stopping at max_iter is close enough
            self._classifier.fit(counts, labels)

    def accuracy(self, texts: Sequence[Words], labels: Indices) -> float:
        counts = self._tfidf.transform(texts).astype(self._classifier.coef_.dtype)
        starts = range(0, len(texts), _BATCH_SIZE)
        predicted = [self._classifier.predict(counts[i : i + _BATCH_SIZE]) for i in starts]
        return float((np.concatenate(predicted) == labels).mean())


def _ngrams(words: Words) -> list[str]:
    return [*words, *(f"{first} {second}" for first, second in pairwise(words))]
