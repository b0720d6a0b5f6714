"""From a task's corpora to a vocabulary and examples."""

import os
from collections import Counter
from dataclasses import dataclass
from functools import cache

import numpy as np

from checkpoints.corpora import Task
from ssa_core.text.tokens import tokenise
from ssa_core.training import vectors
from ssa_core.training.fit import Data
from ssa_core.training.loop import Examples

Labelled = tuple[list[list[str]], list[str]]


@dataclass(frozen=True)
class Prepared:
    labels: list[str]
    data: Data


@cache
def prepare(task: Task) -> Prepared:
    start = vectors.NO_VECTORS
    if task.pretrained:
        start = vectors.from_spacy(os.environ.get("SSA_VECTORS", "en_core_web_lg"))
    train, dev = words_of(task, "train"), words_of(task, "dev")
    counts = [Counter(word for text in texts for word in text) for texts, _ in train]
    vocabulary = vectors.choose_words(counts, start, task.words, task.least)
    labels = sorted({label for _, found in train for label in found})

    def examples(corpora: list[Labelled]) -> Examples:
        ids = [vocabulary.encode(text) for texts, _ in corpora for text in texts]
        return Examples(ids, np.array([labels.index(x) for _, found in corpora for x in found]))

    return Prepared(labels, Data(vocabulary, start, examples(train), examples(dev)))


@cache
def words_of(task: Task, split: str) -> list[Labelled]:
    """The words of each text and the labels, corpus by corpus."""
    corpora = []
    for corpus in task.corpora:
        texts, labels = corpus.read(split)
        first = corpus.first_tokens if split == "train" else None
        corpora.append(([tokenise(text, task.language).words[:first] for text in texts], labels))
    return corpora
