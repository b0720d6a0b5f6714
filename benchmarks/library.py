"""The library against the textbook version, on film reviews."""

from collections.abc import Iterator

import numpy as np
import spacy
import torch

import ssa_core
from benchmarks.rows import Row, faster, timed
from benchmarks.textbook import Textbook
from checkpoints.corpora import Corpus
from ssa_core.network import batches
from ssa_core.network.config import Config, Settings
from ssa_core.network.network import Network
from ssa_core.training.loop import Examples, Run

TRAINING_TEXTS = 1_024
FIRST_TOKENS = 400  # as in the recipe


def rows() -> Iterator[Row]:
    texts, labels = Corpus("imdb").read("dev")
    model, tokenizer = ssa_core.load("sentiment", "cpu"), spacy.blank("en").tokenizer
    textbook = Textbook(model.network)

    def from_raw_text() -> None:
        words = ([token.lower_ for token in doc] for doc in map(tokenizer, texts))
        textbook.read([model.vocabulary.encode(text) for text in words])

    model.analyze("Loaded.")
    # Once each, so that both tokenisers start with nothing remembered.
    ours = timed(lambda: model.analyze_many(texts))
    yield faster("`analyze_many` on 2,000 raw reviews", ours, timed(from_raw_text), 2)

    ids = model.ids_of(texts)
    ours = timed(lambda: [output.logits for _, output in batches.run(model.network, ids)], 3)
    yield faster("The network alone", ours, timed(lambda: textbook.read(ids)), 3)
    rate, peak = _operations(model.card.config) * sum(map(len, ids)) / ours, _peak_rate()
    rates = (f"{value / 1e9:.0f} GFLOP/s" for value in (rate, peak))
    yield Row(
        "Its share of the float32 matrix-product rate",
        next(rates),
        next(rates),
        f"{rate / peak:.0%}",
    )

    truth = np.array([model.labels.index(label) for label in labels[:TRAINING_TEXTS]])
    data = Examples([text[:FIRST_TOKENS] for text in ids[:TRAINING_TEXTS]], truth[:, None])
    settings, few = Settings(epochs=10), Examples(data.texts[:1], data.labels[:1])
    first, second = (
        Network(Config(), model.network.vectors, 2, settings.dropout) for _ in range(2)
    )
    run = Run(first, settings)
    ours = timed(lambda: run.epoch(data, few, lambda point: None), 3)
    theirs = timed(
        lambda: Textbook(second).learn(data.texts, torch.tensor(truth), settings.penalty)
    )
    yield faster(f"Training, {sum(map(len, data.texts)):,} tokens", ours, theirs, 8)


def _operations(config: Config) -> int:
    """The multiplications and additions of a token's matrix products."""
    d, u, d_a, r = config.d, config.u, config.d_a, config.r
    return 2 * (8 * u * (d + u) + 2 * u * d_a + d_a * r + 2 * u * r)


def _peak_rate(size: int = 2048) -> float:
    square = torch.randn(size, size)
    return 2 * size**3 / timed(lambda: square @ square, 7)
