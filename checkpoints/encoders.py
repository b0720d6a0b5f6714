"""Hops over a pretrained encoder against the BiLSTM and TF-IDF, on small tables.

`python -m checkpoints.encoders` writes encoders.json. Each seed draws its own rows from a train
split. All three learn from the same part of those, and are scored on the same texts of test.
"""

import json
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import torch

from checkpoints.corpora import Corpus
from ssa_core import evaluate
from ssa_core.common.files import write_atomically
from ssa_core.text.tokens import tokenise
from ssa_core.training.baseline import Baseline
from ssa_core.training.options import check_options
from ssa_core.training.trainer import Trainer

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MODELS: dict[str, dict[str, dict[str, str]]] = {
    "trec": {"BiLSTM": {}, "encoder": {"encoder": MINILM}},
    "tweets": {"BiLSTM": {}, "encoder": {"encoder": MINILM}},
    # The default's word vectors were learned from this very corpus, with its labels.
    "shopping-zh": {"BiLSTM": {"init": "none"}, "encoder": {"encoder": MULTILINGUAL}},
}
ROWS = (200, 1_000, 4_000)
SEEDS = (0, 1, 2)
MAX_TEST_TEXTS = 1_500
MAX_CHARACTERS = 500  # so that the encoder refuses no text and all see the same


def sample(corpus: str, split: str, rows: int, seed: int) -> tuple[list[str], list[str]]:
    texts, labels = Corpus(corpus).read(split)
    order = np.random.default_rng(seed).permutation(len(texts))
    chosen = [i for i in order if len(texts[i]) <= MAX_CHARACTERS][:rows]
    return [texts[i] for i in chosen], [labels[i] for i in chosen]


def accuracies(corpus: str, rows: int, seed: int) -> Iterator[tuple[str, float]]:
    trainer = Trainer(sample(corpus, "train", rows, seed), None, "cpu", progress=False)
    texts, labels = sample(corpus, "test", MAX_TEST_TEXTS, 0)
    for name, options in MODELS[corpus].items():
        plan = trainer.plan(check_options({"seed": seed, **options}))
        yield name, evaluate(trainer.train(plan, name), texts, labels, progress=False).accuracy
    card = plan.cards[0]
    words = [tokenise(text, card.language).words for text in texts]
    gold = np.array([card.labels.index(label) for label in labels])
    yield "TF-IDF", Baseline(*plan.train.labelled(0)).accuracy(words, gold)


def main() -> None:
    torch.set_num_threads(1)  # the last digits depend on the number of threads
    lines = []
    for corpus, rows, seed in product(MODELS, ROWS, SEEDS):
        scores = {name: round(value, 4) for name, value in accuracies(corpus, rows, seed)}
        lines.append(json.dumps({"corpus": corpus, "rows": rows, "seed": seed} | scores))
        print(lines[-1], flush=True)
    content = "[\n" + ",\n".join(lines) + "\n]\n"
    write_atomically(Path(__file__).with_name("encoders.json"), content.encode())


if __name__ == "__main__":
    main()
