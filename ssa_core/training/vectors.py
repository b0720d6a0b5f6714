"""Choosing a vocabulary, and the word vectors that training starts from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import as_path
from ssa_core.store.checkpoint import Checkpoint
from ssa_core.text.vocabulary import RESERVED, Vocabulary

_PRETRAINED_STD = 0.5
_RANDOM_STD = 0.1


@dataclass(frozen=True)
class WordVectors:
    rows: dict[str, int]  # commonest word first
    table: NDArray[np.float32]
    is_scaled: bool = False  # already centred and scaled for a network


NO_VECTORS = WordVectors({}, np.zeros((0, 1), dtype=np.float32))


def from_checkpoint(checkpoint: Checkpoint) -> WordVectors:
    rows = {word: i for i, word in enumerate(checkpoint.vocabulary.words, start=RESERVED)}
    return WordVectors(rows, checkpoint.word_vectors.detach().cpu().numpy(), is_scaled=True)


def from_spacy(pipeline: str) -> WordVectors:
    """Read the vectors of a spaCy pipeline, given as a folder or an installed package's name."""
    from spacy import util
    from spacy.vocab import Vocab

    from ssa_core.text.normalise import normalise

    path = as_path(pipeline)
    remedy = "Give a pipeline such as en_core_web_lg, or a folder made by spacy init vectors."
    try:
        folder = path if path.is_dir() else util.get_package_path(pipeline)
        # Only the vocabulary is read: the rest of a pipeline is slow, and its config can run code.
        vocab = Vocab().from_disk(next(folder.glob("**/vocab/key2row")).parent)
    except (ImportError, OSError, StopIteration, TypeError, ValueError):
        raise SSAError(f"{quoted(pipeline, 200)} is not a spaCy pipeline. {remedy}") from None
    row_by_spelling = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
    if not row_by_spelling:
        raise SSAError(f"The pipeline {quoted(pipeline, 200)} has no word vectors. {remedy}")
    rows: dict[str, int] = {}
    for spelling, row in row_by_spelling.items():
        word = spelling.lower() if spelling.isascii() else normalise(spelling)
        rows.setdefault(word, row_by_spelling.get(word, row))
    return WordVectors(rows, np.asarray(vocab.vectors.data, dtype=np.float32))


def build_vocabulary(
    corpora: Sequence[Counter[str]], pretrained: WordVectors, size: int, min_count: int = 2
) -> Vocabulary:
    """Keep the words that rank highest in any corpus or in `pretrained`.

    The latter lets a model know typed words that its corpora lack. A word with no pretrained vector
    has to be seen `min_count` times to learn one.
    """
    rankings = [
        [word for word, n in counts.most_common() if word in pretrained.rows or n >= min_count]
        for counts in corpora
    ]
    offered = [word for word in pretrained.rows if pretrained.is_scaled or word.isalpha()]
    rankings.append(offered[:size])
    best_rank: dict[str, int] = {}
    for ranking in rankings:
        for rank, word in enumerate(ranking):
            best_rank[word] = min(rank, best_rank.get(word, rank))
    return Vocabulary(sorted(best_rank, key=best_rank.__getitem__)[:size])


def add_substitute_vectors(
    pretrained: WordVectors, vocabulary: Vocabulary, language: str
) -> WordVectors:
    """Give an emoji or an elongated word with no vector that of the word it stands for."""
    from ssa_core.text.word_lookup import known_form  # here, since `fit` must not need spaCy

    new = (word for word in vocabulary.words if word not in pretrained.rows)
    known_words = Vocabulary(pretrained.rows)
    substitutes = {word: known_form(word, language, known_words) for word in new}
    added = {word: pretrained.rows[other] for word, other in substitutes.items() if other}
    return replace(pretrained, rows=pretrained.rows | added)


def initial_vectors(
    vocabulary: Vocabulary, pretrained: WordVectors, d: int, generator: torch.Generator
) -> Tensor:
    """Make a row of d numbers for each id: pretrained where there is one, and else random."""
    vectors = torch.randn(len(vocabulary), d, generator=generator, dtype=torch.float32)
    vectors *= _RANDOM_STD
    if known := [word for word in vocabulary.words if word in pretrained.rows]:
        table = pretrained.table[[pretrained.rows[word] for word in known]]
        if not pretrained.is_scaled or table.shape[1] > d:
            table = _principal_components(table, d)
        vectors[vocabulary.encode(known), : table.shape[1]] = torch.from_numpy(table)
    vectors[:RESERVED] = 0
    return vectors


def _principal_components(table: NDArray[np.float32], d: int) -> NDArray[np.float32]:
    centred = table.astype(np.float64) - table.mean(axis=0)
    _, axes = np.linalg.eigh(centred.T @ centred)
    reduced = centred @ axes[:, ::-1][:, :d]
    return np.asarray(reduced * _PRETRAINED_STD / (reduced.std() or 1), dtype=np.float32)
