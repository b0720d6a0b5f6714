"""The study behind the Models page: `python -m checkpoints.study` writes study.json.

Each setting is trained with three seeds on the sentences of sst2's train split. The epoch is
chosen on dev, and the figures are from test.
"""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from rich.progress import track
from torch import Tensor, nn

from checkpoints.corpora import Corpus, Task
from checkpoints.prepare import prepare
from ssa_core.files import write_whole
from ssa_core.model.config import Config, Settings
from ssa_core.model.measures import measure
from ssa_core.model.network import PADDING, Network, Output
from ssa_core.render.study import Trial
from ssa_core.text.tokens import tokenise
from ssa_core.training.loop import Run
from ssa_core.training.vectors import starting_vectors

TASK = Task("Sentiment", "Sentences from film reviews", (Corpus("sst2"),), words=12_000)
SEEDS = (0, 1, 2)
EPOCHS = 3
PENALTIES = (0.003, 0.01, 0.03, 0.1, 1.0)
HOPS = (1, 2, 4, 8, 16, 30)
PENALTY_ACROSS_HOPS = 0.03


class MaxPooling(Network):
    """The paper's baseline: the largest value of each unit of H, in place of attention."""

    def forward(self, ids: Tensor) -> Output:
        H = self.read(ids)
        M = H.masked_fill((ids == PADDING)[..., None], -torch.inf).amax(dim=1, keepdim=True)
        no_attention = nn.functional.normalize((ids != PADDING).float(), p=1)[:, None]
        return Output(H, no_attention, M, self.head(M))


def settings() -> list[tuple[str, int, float]]:
    """The kind, r and λ of each setting."""
    by_penalty = [(kind, 8, penalty) for kind in ("frobenius", "kl") for penalty in PENALTIES]
    off = [("frobenius", r, 0.0) for r in HOPS]
    on = [("frobenius", r, PENALTY_ACROSS_HOPS) for r in HOPS if r not in (1, 8)]
    return [("max-pooling", 1, 0.0), *by_penalty, *off, *on]


def trial(kind: str, r: int, penalty: float, seed: int) -> Trial:
    data, config, pooled = prepare(TASK), Config(r=r), kind == "max-pooling"
    chosen = Settings(penalty, "frobenius" if pooled else kind, EPOCHS, seed=seed)
    torch.manual_seed(seed)
    vectors = starting_vectors(data.vocabulary, data.start, config.d)
    network = (MaxPooling if pooled else Network)(config, vectors, 2, chosen.dropout)
    run = Run(network, chosen)
    for _ in range(EPOCHS):
        run.epoch(data.train, data.dev, lambda point: None)
    network.load_state_dict(run.best)
    texts, labels = TASK.corpora[0].read("test")
    found = measure(network, [data.vocabulary.encode(tokenise(t, "en").words) for t in texts])
    accuracy = float(np.mean(np.array(data.labels)[found.predictions] == labels))
    overlap, edge = (None, None) if pooled else (round(found.overlap, 4), round(found.edge, 4))
    return Trial(kind, r, penalty, seed, round(accuracy, 4), overlap, edge)


def main() -> None:
    torch.set_num_threads(1)  # the last digits depend on the number of threads
    plan = [(*setting, seed) for setting in settings() for seed in SEEDS]
    rows = [json.dumps(asdict(trial(*step))) for step in track(plan, "Training")]
    content = "[\n" + ",\n".join(rows) + "\n]\n"
    write_whole(Path(__file__).with_name("study.json"), content.encode())


if __name__ == "__main__":
    main()
