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

SPREAD = 0.5  # the standard deviation of pretrained vectors
NOISE = 0.1  # and of the others


@dataclass(frozen=True)
class WordVectors:
    rows: dict[str, int]  # commonest word first
    table: NDArray[np.float32]
    ready: bool = False  # already centred and scaled for a network


NO_VECTORS = WordVectors({}, np.zeros((0, 1), dtype=np.float32))


def from_checkpoint(checkpoint: Checkpoint) -> WordVectors:
    rows = {word: i for i, word in enumerate(checkpoint.vocabulary.words, start=RESERVED)}
    return WordVectors(rows, checkpoint.word_vectors.detach().cpu().numpy(), ready=True)


def from_spacy(pipeline: str) -> WordVectors:
    """The vectors of a spaCy pipeline, given as a folder or an installed package's name."""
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
    typed = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
    if not typed:
        raise SSAError(f"The pipeline {quoted(pipeline, 200)} has no word vectors. {remedy}")
    rows: dict[str, int] = {}
    for spelling, row in typed.items():
        word = spelling.lower() if spelling.isascii() else normalise(spelling)
        rows.setdefault(word, typed.get(word, row))
    return WordVectors(rows, np.asarray(vocab.vectors.data, dtype=np.float32))


def choose_words(
    corpora: Sequence[Counter[str]], start: WordVectors, size: int, least: int = 2
) -> Vocabulary:
    """The words that rank highest in any corpus or in `start`, so that typed words are known too.

    A word with no starting vector has to be seen `least` times to learn one.
    """
    rankings = [
        [word for word, count in counts.most_common() if word in start.rows or count >= least]
        for counts in corpora
    ]
    rankings.append([word for word in start.rows if start.ready or word.isalpha()][:size])
    best: dict[str, int] = {}
    for ranking in rankings:
        for rank, word in enumerate(ranking):
            best[word] = min(rank, best.get(word, rank))
    return Vocabulary(sorted(best, key=best.__getitem__)[:size])


def with_substitutes(start: WordVectors, vocabulary: Vocabulary, language: str) -> WordVectors:
    """An emoji or a stretched word with no vector starts from that of the word it stands for."""
    from ssa_core.text.word_lookup import known_form  # which `fit` has to do without

    new = (word for word in vocabulary.words if word not in start.rows)
    theirs = Vocabulary(start.rows)
    read = {word: known_form(word, language, theirs) for word in new}
    return replace(start, rows=start.rows | {w: start.rows[r] for w, r in read.items() if r})


def starting_vectors(
    vocabulary: Vocabulary, start: WordVectors, d: int, generator: torch.Generator
) -> Tensor:
    """A row of d numbers for each id: pretrained where there is one, and noise elsewhere."""
    vectors = torch.randn(len(vocabulary), d, generator=generator, dtype=torch.float32) * NOISE
    if known := [word for word in vocabulary.words if word in start.rows]:
        table = start.table[[start.rows[word] for word in known]]
        if not start.ready or table.shape[1] > d:
            table = _principal_components(table, d)
        vectors[vocabulary.encode(known), : table.shape[1]] = torch.from_numpy(table)
    vectors[:RESERVED] = 0
    return vectors


def _principal_components(table: NDArray[np.float32], d: int) -> NDArray[np.float32]:
    centred = table.astype(np.float64) - table.mean(axis=0)
    _, axes = np.linalg.eigh(centred.T @ centred)
    reduced = centred @ axes[:, ::-1][:, :d]
    return np.asarray(reduced * SPREAD / (reduced.std() or 1), dtype=np.float32)
