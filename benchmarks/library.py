"""The library against the textbook version, on film reviews."""

import sys
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import spacy
import torch

import ssa_core
from benchmarks.measurements import Measurement, at_most, faster, interleaved_medians, timed
from benchmarks.textbook import BATCH, Textbook
from checkpoints.corpora import Corpus
from ssa_core import Model
from ssa_core.common.arrays import Ids, Indices
from ssa_core.models.checkpoint_backend import CheckpointBackend, open_checkpoint
from ssa_core.network import batches
from ssa_core.network.config import Config, Settings
from ssa_core.network.encoders import BiLSTM
from ssa_core.network.network import Network
from ssa_core.network.threads import parallel_map
from ssa_core.training.loop import Examples, TrainingRun

TRAINING_TEXTS = 1_024
FIRST_TOKENS = 400  # as in the recipe


def rows() -> Iterator[Measurement]:
    texts, labels = Corpus("imdb").read("dev")
    backend = open_checkpoint("sentiment", "cpu")
    model = Model(backend)
    model.analyze("Loaded.")
    yield from _reading(backend, texts)
    yield _survey(backend)
    gold = np.array([model.labels.index(label) for label in labels[:TRAINING_TEXTS]])
    ids = [text[:FIRST_TOKENS] for text in backend.encode_all(texts[:TRAINING_TEXTS])]
    yield from _training(backend, Examples(ids, gold[:, None]))


def _reading(backend: CheckpointBackend, texts: list[str]) -> Iterator[Measurement]:
    network, tokenizer = backend.to_checkpoint().network, spacy.blank("en").tokenizer
    textbook = Textbook(backend.to_checkpoint().network)

    def from_raw_text() -> None:
        words = ([token.lower_ for token in doc] for doc in map(tokenizer, texts))
        ids = [backend.vocabulary().encode(text) for text in words]
        textbook.read(ids, _sorted(ids))

    # Once each, so that both tokenisers start with nothing remembered.
    ours, theirs = timed(lambda: Model(backend).analyze_many(texts)), timed(from_raw_text)
    work = "`analyze_many` on 2,000 raw reviews, against the textbook, sorted"
    yield faster(work, ours, theirs, 2)

    ids = backend.encode_all(texts)
    ours, in_order, by_length = interleaved_medians(
        lambda: [output.logits for _, output in batches.run(network, ids)],
        lambda: textbook.read(ids),
        lambda: textbook.read(ids, _sorted(ids)),
    )
    yield faster("The network alone, against the textbook in file order", ours, in_order, 3)
    yield faster("The same, against the textbook, sorted", ours, by_length)
    rate, peak = _operations(backend.card.config) * sum(map(len, ids)) / ours, _peak_rate()
    shown = f"{rate / 1e9:.0f} GFLOP/s", f"{peak / 1e9:.0f} GFLOP/s", f"{rate / peak:.0%}"
    yield Measurement(
        "Its share of the float32 matrix-product rate", *shown, "≥ 65%", rate >= 0.65 * peak
    )


def _survey(backend: CheckpointBackend) -> Measurement:
    tweets = list(dict.fromkeys(Corpus("tweets").read("train")[0]))[:30_000]
    ours = timed(lambda: ssa_core.survey(Model(backend), tweets).hops)  # once, with a cold cache
    ids, encoder = backend.encode_all(tweets), backend.to_checkpoint().network.encoder
    assert isinstance(encoder, BiLSTM)
    count = round(sum(map(len, ids)) / len(ids))
    S = torch.randn(count, batches.CPU_TOKENS // count, backend.card.config.d)
    steps = sum(map(len, ids)) / S[..., 0].numel()

    def read(_: int) -> None:
        with torch.no_grad():
            encoder.forwards(S)
            encoder.backwards(S)

    bare = steps / round(steps) * timed(lambda: [*parallel_map(read, range(round(steps)))], 3)
    return at_most("`survey` of 30,000 tweets, against the two bare LSTMs", ours, bare, 2.2)


def _training(backend: CheckpointBackend, data: Examples) -> Iterator[Measurement]:
    settings, few = Settings(epochs=10), Examples(data.texts[:1], data.labels[:1])
    config, vectors = Config(), backend.to_checkpoint().word_vectors
    first, second = (
        Network(config, BiLSTM(vectors, config.u, settings.dropout), [2], settings.dropout)
        for _ in range(2)
    )
    run, labels = TrainingRun(first, settings), torch.tensor(data.labels[:, 0])
    learn = partial(Textbook(second).learn, data.texts, labels, settings.penalty)
    ours, in_order, by_length = interleaved_medians(
        lambda: run.epoch(data, few, lambda point: None), learn, partial(learn, _sorted(data.texts))
    )
    yield faster("Training, against the textbook in file order", ours, in_order, 10)
    yield faster("The same, against the textbook, sorted", ours, by_length)


def _sorted(texts: Sequence[Ids]) -> list[Indices]:
    return batches.batch_by_length(texts, BATCH, sys.maxsize)


def _operations(config: Config) -> int:
    """The multiplications and additions of a token's matrix products."""
    d, u, d_a, r = config.d, config.u, config.d_a, config.r
    return 2 * (8 * u * (d + u) + 2 * u * d_a + d_a * r + 2 * u * r)


def _peak_rate(size: int = 2048) -> float:
    square = torch.randn(size, size)
    return 2 * size**3 / timed(lambda: square @ square, 7)
