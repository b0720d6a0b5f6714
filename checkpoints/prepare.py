"""From a task's corpora to a vocabulary and examples."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from checkpoints.corpora import Corpus, Record, Task
from ssa_core.common.arrays import UNLABELLED, Indices
from ssa_core.store import checkpoint, registry
from ssa_core.store.card import Card, Target
from ssa_core.text.emoji import EMOTIONS
from ssa_core.text.spelling import ELONGATED
from ssa_core.text.tokens import Tokeniser, Tokens, tokenise_with
from ssa_core.text.vocabulary import Vocabulary
from ssa_core.text.word_lookup import WordLookup
from ssa_core.training import vectors
from ssa_core.training.fit import TrainingData
from ssa_core.training.loop import Examples
from ssa_core.training.vectors import WordVectors

TokenisedSplit = tuple[list[Tokens], list[Record]]


@dataclass(frozen=True)
class Prepared:
    card: Card  # with the default sizes and settings
    data: TrainingData
    sources: list[str]  # the names of what it is trained on


@cache
def prepare(task: Task) -> Prepared:
    if task.mix:
        train = {name: _tokenise_records(task, rows) for name, rows in task.mix().items()}
    else:
        train = {corpus.name: tokenise_split(task, corpus, "train") for corpus in task.corpora}
    pretrained = _pretrained_vectors(task)
    vocabulary = _vocabulary(task, list(train.values()), pretrained)
    lookup = WordLookup(vocabulary, Tokeniser(task.language, task.tokeniser))
    labels = {row.get("label") for _, rows in train.values() for row in rows}
    targets = list(task.targets) or [Target("label", sorted(map(str, labels)))]

    def examples(parts: list[TokenisedSplit]) -> Examples:
        ids = [lookup.encode(tokens) for texts, _ in parts for tokens in texts]
        rows = [row for _, records in parts for row in records]
        return Examples(ids, gold_labels(rows, [*targets, *task.side_targets]))

    if task.tokeniser > 1:
        pretrained = vectors.add_substitute_vectors(pretrained, vocabulary, task.language)
    dev = [tokenise_split(task, corpus, "dev") for corpus in task.corpora]
    data = TrainingData(
        vocabulary, pretrained, examples(list(train.values())), examples(dev), lookup.stop_words
    )
    if task.init and task.warm_start:
        encoder = checkpoint.read(registry.path_of(task.init)).network.encoder
        lstms = {name: w for name, w in encoder.state_dict().items() if name != "vectors"}
        data = replace(data, lstm_weights=lstms)
    card = Card(
        labels=targets[0].labels,
        language=task.language,
        task=task.name,
        data=task.data,
        targets=targets,
        side_targets=list(task.side_targets),
        tokeniser=task.tokeniser,
    )
    return Prepared(card, data, list(train))


@cache
def tokenise_split(task: Task, corpus: Corpus, split: str) -> TokenisedSplit:
    """Return the tokens of each text in a corpus's split, and its records."""
    max_tokens = corpus.max_train_tokens if split == "train" else None
    return _tokenise_records(task, corpus.rows(split), max_tokens)


def gold_labels(rows: list[Record], targets: Sequence[Target]) -> Indices:
    def index(row: Record, target: Target) -> int:
        label = row.get(target.name)
        return UNLABELLED if label is None else target.labels.index(label)

    return np.array([[index(row, target) for target in targets] for row in rows])


def _tokenise_records(
    task: Task, rows: list[Record], max_tokens: int | None = None
) -> TokenisedSplit:
    tokeniser = Tokeniser(task.language, task.tokeniser)
    texts = (tokenise_with(row["text"], tokeniser) for row in rows)
    return [replace(tokens, words=tokens.words[:max_tokens]) for tokens in texts], rows


def _vocabulary(task: Task, parts: list[TokenisedSplit], pretrained: WordVectors) -> Vocabulary:
    counts = [Counter(word for tokens in texts for word in tokens.words) for texts, _ in parts]
    if task.tokeniser == 1:
        return vectors.build_vocabulary(counts, pretrained, task.vocabulary_size, task.min_count)
    # The words that emoji are read as have to be there, and elongated ones would only take room.
    counts.append(Counter(emotion.en for emotion in EMOTIONS))
    wide = vectors.build_vocabulary(counts, pretrained, 2 * task.vocabulary_size, task.min_count)
    kept = [word for word in wide.words if not (word.isalpha() and ELONGATED.search(word))]
    return Vocabulary(kept[: task.vocabulary_size])


def _pretrained_vectors(task: Task) -> WordVectors:
    if not task.pretrained:
        return vectors.NO_VECTORS
    general = vectors.from_spacy(os.environ.get("SSA_VECTORS", "en_core_web_lg"))
    if task.init is None:
        return general
    learned = vectors.from_checkpoint(checkpoint.read(registry.path_of(task.init)))
    return _extend_vectors(learned, general)


def _extend_vectors(learned: WordVectors, general: WordVectors) -> WordVectors:
    """Add the general vectors of the words that a checkpoint lacks, mapped by least squares."""
    table = np.column_stack([general.table, np.ones(len(general.table), np.float32)])
    shared = [word for word in learned.rows if word in general.rows]
    source_vectors = table[[general.rows[word] for word in shared]]
    target_vectors = learned.table[[learned.rows[word] for word in shared]]
    mapped = table @ np.linalg.lstsq(source_vectors, target_vectors, rcond=None)[0]
    rows = {word: len(learned.table) + row for word, row in general.rows.items()} | learned.rows
    ranked = {word: rows[word] for word in [*filter(str.isalpha, general.rows), *rows]}
    combined = np.concatenate([learned.table, mapped], dtype=np.float32)
    return WordVectors(ranked, combined, is_scaled=True)
