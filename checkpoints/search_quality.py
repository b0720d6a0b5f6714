"""How often a search finds reviews that say the same of an aspect, by `aspects` and by TF-IDF.

`python -m checkpoints.search_quality [dev|test]` prints the docs' tables of search quality.
Each review with a label for the aspect is a query among all the others that have one.
"""

import sys
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import cosine_similarity

import ssa_core
from checkpoints.corpora import Corpus
from ssa_core.common.arrays import Floats, Mask

HOPS = {"food": 2, "service": 4, "ambience": 3, "noise": 3}  # the last two share "setting"
NEAREST = 5
# The corpus does not say which reviews are edits of one another, but it keeps them together.
EDITS_WITHIN = 10  # rows


def main(split: str = "test") -> None:
    corpus = Corpus("cebab-aspects")
    train, table = (pd.DataFrame(corpus.rows(each)) for each in ("train", split))
    M = ssa_core.load("aspects", "cpu").embed(table["text"])
    with_edits, without_edits = {}, {}
    for aspect, hop in HOPS.items():
        rows = np.flatnonzero(table[aspect].notna())
        texts, labels = table["text"].iloc[rows], table[aspect].to_numpy()[rows]
        vectors = {
            "Its hop": M[rows, hop],
            "All of M": M[rows].reshape(len(rows), -1),
            "TF-IDF": TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(texts),
            "Weighted TF-IDF": _weighted_tfidf(train, aspect, texts),
        }
        cosines = {method: cosine_similarity(each) for method, each in vectors.items()}
        same, apart = labels[:, None] == labels, np.abs(rows[:, None] - rows)
        title = f"{aspect}, {len(rows):,} queries"
        with_edits[title] = _precisions(cosines, same, apart > 0)
        without_edits[title] = _precisions(cosines, same, apart > EDITS_WITHIN)
    for title, scores in {"With edits": with_edits, "Without edits": without_edits}.items():
        print(f"{title}\n{(100 * pd.DataFrame(scores).T).round(1).to_string()}\n")


def _precisions(cosines: dict[str, Floats], same: Mask, allowed: Mask) -> dict[str, float]:
    """By method, the share of each query's nearest allowed rows that have its label."""
    precisions = {}
    for method, each in cosines.items():
        nearest = np.argsort(np.where(allowed, -each, np.inf), kind="stable")[:, :NEAREST]
        precisions[method] = float(np.take_along_axis(same, nearest, axis=1).mean())
    return precisions | {"Chance": float(same.mean(axis=1, where=allowed).mean())}


def _weighted_tfidf(train: pd.DataFrame, aspect: str, texts: pd.Series) -> Any:
    """TF-IDF that has seen the labels too: a word counts by its weight in a logistic regression."""
    labelled = train.dropna(subset=aspect)
    tfidf = TfidfVectorizer(sublinear_tf=True, min_df=2).fit(train["text"])
    classifier = LogisticRegression().fit(tfidf.transform(labelled["text"]), labelled[aspect])
    return tfidf.transform(texts).multiply(np.linalg.norm(classifier.coef_, axis=0)).tocsr()


if __name__ == "__main__":
    main(*sys.argv[1:])
