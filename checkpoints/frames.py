"""Make the frames of the Watch page again: `python -m checkpoints.frames [--out FILE]`.

SSA_DATA names the folder of corpora.
"""

from dataclasses import replace
from pathlib import Path

import torch
import typer

from checkpoints.corpora import ASPECTS, CREDITS
from checkpoints.prepare import cut, truth
from ssa_core.corpus.evaluation import dev_metrics_of
from ssa_core.models.checkpoint_backend import CheckpointBackend
from ssa_core.network.config import Config, Settings
from ssa_core.network.encoders import VECTORS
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

LENDER = "everyday"
PENALTIES = (0.0, 0.004, 0.02, 0.3, 1.0)
CONFIG = Config(u=48, d_a=48, r=5, hidden=64)
SETTINGS = Settings(
    0.0,
    epochs=4,
    batch_size=32,
    learning_rate=0.005,
    vector_rate=0.0,
    dropout=0.25,
    empty_cost=0.03,
)


def examples(lender: CheckpointBackend, split: str) -> Examples:
    texts, rows = cut(ASPECTS, ASPECTS.corpora[0], split)
    return Examples([lender.encode(tokens) for tokens in texts], truth(rows, ASPECTS.targets))


def make(out: Path = Path("build/checkpoints/frames.safetensors")) -> None:
    torch.set_num_threads(1)  # the last digits of the weights depend on the number of threads
    lender = checkpoint.read(registry.path_of(LENDER))
    train, dev = (
        examples(CheckpointBackend(LENDER, lender, "cpu"), split) for split in ("train", "dev")
    )
    empty = stop_word_mask(lender.vocabulary, "en")
    data = TrainingData(lender.vocabulary, vectors.from_checkpoint(lender), train, dev, empty)
    through = (f"Through the word vectors of {LENDER}: {c}" for c in lender.card.credits)
    card = Card(ASPECTS.targets[0].labels, "en", CONFIG, SETTINGS, ASPECTS.name)
    card = replace(card, targets=list(ASPECTS.targets), tokeniser=lender.card.tokeniser)
    card = replace(card, data="Short restaurant reviews", credits=[CREDITS["cebab"], *through])
    taken: list[StoredFrame] = []
    networks: list[Network] = []

    def take(run: int, epoch: float, copy: Checkpoint) -> None:
        for name, weights in copy.network.named_parameters():
            if name != VECTORS:
                weights.copy_(weights.half())  # measured as it will be stored
        standing = dev_metrics_of(CheckpointBackend("", copy, "cpu"), *dev)
        taken.append(StoredFrame(PENALTIES[run] if epoch else None, epoch, standing))
        networks.append(copy.network)
        hops = standing.profile.hops if standing.profile else []
        print(
            f"λ {PENALTIES[run]:g}, epoch {epoch:g}: accuracy {standing.accuracy:.1%}, overlap "
            f"{standing.overlap:.2f}, edge {standing.edge:.0%};",
            " · ".join(" ".join(hop.words[:2]) for hop in hops),
        )

    moments = SnapshotSchedule(SETTINGS.epochs, take)
    cards = [replace(card, settings=replace(SETTINGS, penalty=penalty)) for penalty in PENALTIES]
    fit(cards, data, "cpu", moments.report, begun=moments.begun)
    watch_frames.write(
        FramesHeader(card, LENDER, builtin_profiles.fingerprint(lender.network), taken),
        networks,
        out,
    )


if __name__ == "__main__":
    typer.run(make)
