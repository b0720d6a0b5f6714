"""Make the frames of the Watch page again: `python -m checkpoints.frames [--out FILE]`.

SSA_DATA names the folder of corpora.
"""

from dataclasses import replace
from pathlib import Path

import torch
import typer

from checkpoints.corpora import ASPECTS, CREDITS
from checkpoints.prepare import gold_labels, tokenise_split
from ssa_core.corpus.evaluation import dev_metrics_of
from ssa_core.models.checkpoint_backend import CheckpointBackend
from ssa_core.network.config import Config, Settings
from ssa_core.network.encoders import VECTORS_KEY
from ssa_core.network.network import Network
from ssa_core.store import builtin_profiles, checkpoint, registry, watch_frames
from ssa_core.store.card import Card
from ssa_core.store.checkpoint import Checkpoint
from ssa_core.store.watch_frames import FramesHeader, StoredFrame
from ssa_core.text.stop_words import stop_word_mask
from ssa_core.training import vectors
from ssa_core.training.fit import TrainingData, fit
from ssa_core.training.loop import Examples
from ssa_core.training.snapshot_schedule import SnapshotSchedule

VECTORS_FROM = "everyday"
PENALTIES = (0.0, 0.004, 0.02, 0.3, 1.0)
CONFIG = Config(u=48, d_a=48, r=5, hidden=64)
SETTINGS = Settings(
    penalty=0.0,
    epochs=4,
    batch_size=32,
    learning_rate=0.005,
    vector_rate=0.0,
    dropout=0.25,
    empty_cost=0.03,
)


def examples(source: CheckpointBackend, split: str) -> Examples:
    texts, rows = tokenise_split(ASPECTS, ASPECTS.corpora[0], split)
    return Examples([source.encode(tokens) for tokens in texts], gold_labels(rows, ASPECTS.targets))


def make(out: Path = Path("build/checkpoints/frames.safetensors")) -> None:
    torch.set_num_threads(1)  # the last digits of the weights depend on the number of threads
    source = checkpoint.read(registry.path_of(VECTORS_FROM))
    train, dev = (
        examples(CheckpointBackend(VECTORS_FROM, source, "cpu"), split)
        for split in ("train", "dev")
    )
    stop_words = stop_word_mask(source.vocabulary, "en")
    data = TrainingData(source.vocabulary, vectors.from_checkpoint(source), train, dev, stop_words)
    borrowed = (f"Through the word vectors of {VECTORS_FROM}: {c}" for c in source.card.credits)
    card = Card(
        labels=ASPECTS.targets[0].labels,
        language="en",
        config=CONFIG,
        settings=SETTINGS,
        task=ASPECTS.name,
        data="Short restaurant reviews",
        credits=[CREDITS["cebab"], *borrowed],
        targets=list(ASPECTS.targets),
        tokeniser=source.card.tokeniser,
    )
    frames: list[StoredFrame] = []
    networks: list[Network] = []

    def take(run: int, epoch: float, copy: Checkpoint) -> None:
        for name, weights in copy.network.named_parameters():
            if name != VECTORS_KEY:
                weights.copy_(weights.half())  # measured as it will be stored
        metrics = dev_metrics_of(CheckpointBackend("", copy, "cpu"), *dev)
        frames.append(StoredFrame(PENALTIES[run] if epoch else None, epoch, metrics))
        networks.append(copy.network)
        hops = metrics.profile.hops if metrics.profile else []
        print(
            f"λ {PENALTIES[run]:g}, epoch {epoch:g}: accuracy {metrics.accuracy:.1%}, overlap "
            f"{metrics.overlap:.2f}, edge {metrics.edge:.0%};",
            " · ".join(" ".join(hop.words[:2]) for hop in hops),
        )

    schedule = SnapshotSchedule(SETTINGS.epochs, take)
    cards = [replace(card, settings=replace(SETTINGS, penalty=penalty)) for penalty in PENALTIES]
    fit(cards, data, "cpu", schedule.report, on_start=schedule.on_start)
    watch_frames.write(
        FramesHeader(card, VECTORS_FROM, builtin_profiles.fingerprint(source.network), frames),
        networks,
        out,
    )


if __name__ == "__main__":
    typer.run(make)
