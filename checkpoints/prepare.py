"""From a task's corpora to a vocabulary and examples."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from checkpoints.corpora import Corpus, Row, Task
from ssa_core.common.arrays import UNLABELLED, Indices
from ssa_core.store import checkpoint, registry
from ssa_core.store.card import Card, Target
from ssa_core.text.emoji import FEELINGS
from ssa_core.text.spelling import STRETCHED
from ssa_core.text.tokens import Tokeniser, Tokens, tokenise_with
from ssa_core.text.vocabulary import Vocabulary
from ssa_core.text.word_lookup import WordLookup
from ssa_core.training import vectors
from ssa_core.training.fit import TrainingData
from ssa_core.training.loop import Examples
from ssa_core.training.vectors import WordVectors

Cut = tuple[list[Tokens], list[Row]]


@dataclass(frozen=True)
class Prepared:
    card: Card  # with the default sizes and settings
    data: TrainingData
    sources: list[str]  # the names of what it is trained on


@cache
def prepare(task: Task) -> Prepared:
    if task.mix:
        train = {name: _cut(task, rows) for name, rows in task.mix().items()}
    else:
        train = {corpus.name: cut(task, corpus, "train") for corpus in task.corpora}
    start = _start(task)
    vocabulary = _vocabulary(task, list(train.values()), start)
    reader = WordLookup(vocabulary, Tokeniser(task.language, task.tokeniser))
    labels = {r.get("label") for _, own in train.values() for r in own}
    targets = list(task.targets) or [Target("label", sorted(map(str, labels)))]

    def examples(parts: list[Cut]) -> Examples:
        ids = [reader.encode(tokens) for texts, _ in parts for tokens in texts]
        rows = [row for _, own in parts for row in own]
        return Examples(ids, truth(rows, [*targets, *task.side_targets]))

    if task.tokeniser > 1:
        start = vectors.with_substitutes(start, vocabulary, task.language)
    dev = [cut(task, corpus, "dev") for corpus in task.corpora]
    data = TrainingData(
        vocabulary, start, examples(list(train.values())), examples(dev), reader.stop_words
    )
    if task.start and task.warm:
        encoder = checkpoint.read(registry.path_of(task.start)).network.encoder
        lstms = {name: w for name, w in encoder.state_dict().items() if name != "vectors"}
        data = replace(data, bilstm=lstms)
    card = Card(targets[0].labels, task.language, task=task.name, data=task.data)
    card = replace(card, targets=targets, side_targets=list(task.side_targets))
    return Prepared(replace(card, tokeniser=task.tokeniser), data, list(train))


@cache
def cut(task: Task, corpus: Corpus, split: str) -> Cut:
    """The tokens of each text of a corpus, and its rows."""
    return _cut(task, corpus.rows(split), corpus.first_tokens if split == "train" else None)


def truth(rows: list[Row], targets: Sequence[Target]) -> Indices:
    def index(row: Row, target: Target) -> int:
        label = row.get(target.name)
        return UNLABELLED if label is None else target.labels.index(label)

    return np.array([[index(row, target) for target in targets] for row in rows])


def _cut(task: Task, rows: list[Row], first: int | None = None) -> Cut:
    tokeniser = Tokeniser(task.language, task.tokeniser)
    texts = (tokenise_with(row["text"], tokeniser) for row in rows)
    return [replace(tokens, words=tokens.words[:first]) for tokens in texts], rows


def _vocabulary(task: Task, parts: list[Cut], start: WordVectors) -> Vocabulary:
    counts = [Counter(word for tokens in texts for word in tokens.words) for texts, _ in parts]
    if task.tokeniser == 1:
        return vectors.choose_words(counts, start, task.words, task.least)
    # The words that emoji are read as have to be there, and stretched ones would only take room.
    counts.append(Counter(feeling.en for feeling in FEELINGS))
    words = vectors.choose_words(counts, start, 2 * task.words, task.least).words
    return Vocabulary([w for w in words if not (w.isalpha() and STRETCHED.search(w))][: task.words])


def _start(task: Task) -> WordVectors:
    if not task.pretrained:
        return vectors.NO_VECTORS
    general = vectors.from_spacy(os.environ.get("SSA_VECTORS", "en_core_web_lg"))
    if task.start is None:
        return general
    return _widened(vectors.from_checkpoint(checkpoint.read(registry.path_of(task.start))), general)


def _widened(own: WordVectors, general: WordVectors) -> WordVectors:
    """A checkpoint's vectors, and the general ones of other words, mapped by least squares."""
    table = np.column_stack([general.table, np.ones(len(general.table), np.float32)])
    both = [word for word in own.rows if word in general.rows]
    theirs = table[[general.rows[word] for word in both]]
    ours = own.table[[own.rows[word] for word in both]]
    mapped = table @ np.linalg.lstsq(theirs, ours, rcond=None)[0]
    rows = {word: len(own.table) + row for word, row in general.rows.items()} | own.rows
    ranked = {word: rows[word] for word in [*filter(str.isalpha, general.rows), *rows]}
    return WordVectors(ranked, np.concatenate([own.table, mapped], dtype=np.float32), ready=True)
