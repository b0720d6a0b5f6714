"""The study behind the Models page: `python -m checkpoints.study` writes study.json.

Each setting is trained with three seeds on the sentences of sst2's train split. The epoch is
chosen on dev, and the figures are from test.
"""

import json
from dataclasses import asdict, replace
from pathlib import Path

import torch
from rich.progress import track

from checkpoints.corpora import Corpus, Task
from checkpoints.prepare import prepare
from ssa_core import Model, evaluate
from ssa_core.common.files import write_atomically
from ssa_core.models.checkpoint_backend import CheckpointBackend
from ssa_core.network.config import Config, Settings
from ssa_core.render.charts.sweep_charts import StudyRun
from ssa_core.training.fit import fit

TASK = Task("Sentiment", "Sentences from film reviews", (Corpus("sst2"),), vocabulary_size=12_000)
SEEDS = (0, 1, 2)
EPOCHS = 3
PENALTIES = (0.003, 0.01, 0.03, 0.1, 1.0)
HOPS = (1, 2, 4, 8, 16, 30)
PENALTY_ACROSS_HOPS = 0.03


def settings() -> list[tuple[str, int, float]]:
    """List the kind, r and λ of each setting."""
    by_penalty = [(kind, 8, penalty) for kind in ("frobenius", "kl") for penalty in PENALTIES]
    off = [("frobenius", r, 0.0) for r in HOPS]
    on = [("frobenius", r, PENALTY_ACROSS_HOPS) for r in HOPS if r not in (1, 8)]
    return [("max-pooling", 1, 0.0), *by_penalty, *off, *on]


def run_trial(kind: str, r: int, penalty: float, seed: int) -> StudyRun:
    prepared, pooled = prepare(TASK), kind == "max-pooling"
    config = Config(r=r, pooling="max" if pooled else "attention")
    chosen = Settings(penalty, "frobenius" if pooled else kind, EPOCHS, seed=seed)
    (stored,) = fit([replace(prepared.card, config=config, settings=chosen)], prepared.data, "cpu")
    model = Model(CheckpointBackend(kind, stored, "cpu"))
    result = evaluate(model, *TASK.corpora[0].read("test"), progress=False)
    overlap, edge = (None, None) if pooled else (round(result.overlap, 4), round(result.edge, 4))
    return StudyRun(kind, r, penalty, seed, round(result.accuracy, 4), overlap, edge)


def main() -> None:
    torch.set_num_threads(1)  # the last digits depend on the number of threads
    plan = [(*setting, seed) for setting in settings() for seed in SEEDS]
    rows = [json.dumps(asdict(run_trial(*step))) for step in track(plan, "Training")]
    content = "[\n" + ",\n".join(rows) + "\n]\n"
    write_atomically(Path(__file__).with_name("study.json"), content.encode())


if __name__ == "__main__":
    main()
