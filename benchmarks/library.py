"""The library against the textbook version, on film reviews, and on many tweets."""

import statistics
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import repeat
from multiprocessing import get_context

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

Work = Callable[[Model, list[str]], object]


def rows() -> Iterator[Measurement]:
    texts, labels = Corpus("imdb").read("dev")
    backend = open_checkpoint("sentiment", "cpu")
    model = Model(backend)
    model.analyze("Loaded.")
    yield from _reading(backend, texts)
    yield from _many_tweets(backend)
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
    yield faster("The network alone, against the textbook, sorted", ours, by_length)
    rate, peak = _operations(backend.card.config) * sum(map(len, ids)) / ours, _peak_rate()
    shown = f"{rate / 1e9:.0f} GFLOP/s", f"{peak / 1e9:.0f} GFLOP/s", f"{rate / peak:.0%}"
    yield Measurement(
        "The network alone, against the float32 matrix-product rate",
        *shown,
        "≥ 60%",
        rate >= 0.6 * peak,
    )


def _many_tweets(backend: CheckpointBackend) -> Iterator[Measurement]:
    tweets = list(dict.fromkeys(Corpus("tweets").read("train")[0]))[:30_000]
    tokens = sum(map(len, backend.encode_all(tweets)))
    n, encoder = round(tokens / len(tweets)), backend.to_checkpoint().network.encoder
    assert isinstance(encoder, BiLSTM)
    S = torch.randn(n, batches.CPU_TOKENS // n, backend.card.config.d)
    lstms = partial(_bare_lstms, encoder, S, round(tokens / S[..., 0].numel()))
    survey, predict, bare = first_call_medians([_survey, Model.predict, lstms], tweets)
    yield at_most("`survey` of 30,000 tweets, against the two bare LSTMs", survey, bare, 2.5)
    yield at_most("`predict` of 30,000 tweets, against the two bare LSTMs", predict, bare, 2)


def first_call_medians(works: Sequence[Work], texts: list[str]) -> list[float]:
    """The median of three runs of each, in turn. Each has a new process, so no cache is warm."""
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        rounds = [list(pool.map(_time_first_call, works, repeat(texts))) for _ in range(3)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def _time_first_call(work: Work, texts: list[str]) -> float:
    model = ssa_core.load("sentiment", "cpu")
    _survey(model, ["Loaded."])  # imports spaCy and pandas
    return timed(lambda: work(model, texts))


def _survey(model: Model, texts: list[str]) -> object:
    return ssa_core.survey(model, texts).hops


def _bare_lstms(encoder: BiLSTM, S: torch.Tensor, count: int, *_: object) -> None:
    """Read the same batch of vectors so many times, with a batch on each core."""

    def read(_: int) -> None:
        with torch.no_grad():
            encoder.forwards(S)
            encoder.backwards(S)

    list(parallel_map(read, range(count)))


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
    yield faster("Training, against the textbook, sorted", ours, by_length)


def _sorted(texts: Sequence[Ids]) -> list[Indices]:
    return batches.batch_by_length(texts, BATCH, sys.maxsize)


def _operations(config: Config) -> int:
    """The multiplications and additions of a token's matrix products."""
    d, u, d_a, r = config.d, config.u, config.d_a, config.r
    return 2 * (8 * u * (d + u) + 2 * u * d_a + d_a * r + 2 * u * r)


def _peak_rate(size: int = 2048) -> float:
    """The rate of the faster of torch's two libraries: MKL runs at half speed on AMD processors."""
    square = torch.randn(size, size)
    for_onednn = square.to_mkldnn()
    mkl = timed(lambda: square @ square, 7)
    onednn = timed(lambda: torch.nn.functional.linear(for_onednn, for_onednn), 7)
    return 2 * size**3 / min(mkl, onednn)
