"""The baseline that every checkpoint is shown beside: TF-IDF with logistic regression."""

import warnings
from collections.abc import Sequence
from itertools import pairwise

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from ssa_core.arrays import Rows

Words = list[str]


class Baseline:
    """Words and pairs of words, from the network's own tokens; sublinear counts; C = 10."""

    def __init__(self, texts: Sequence[Words], labels: Rows) -> None:
        self._pipeline = make_pipeline(
            TfidfVectorizer(analyzer=_terms, sublinear_tf=True, max_features=500_000),
            LogisticRegression(C=10, max_iter=300),
        )
        with warnings.catch_warnings(action="ignore"):  # stopping at max_iter is close enough
            self._pipeline.fit(texts, labels)

    def accuracy(self, texts: Sequence[Words], labels: Rows) -> float:
        return float((self._pipeline.predict(texts) == labels).mean())


def _terms(words: Words) -> list[str]:
    return [*words, *(f"{first} {second}" for first, second in pairwise(words))]
