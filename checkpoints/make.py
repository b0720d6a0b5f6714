"""Make built-in checkpoints again: `python -m checkpoints.make [NAME...] [--out FOLDER]`.

SSA_DATA names the folder of corpora, and SSA_VECTORS spaCy's en_core_web_lg.
"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import torch
import typer

from checkpoints.corpora import CREDITS, RATIONALES, VECTORS_CREDIT
from checkpoints.prepare import prepare
from checkpoints.recipes import RECIPES, Recipe
from checkpoints.score import AGAINST_RATIONALES, faithfulness, scores
from ssa_core import Model, SSAError, checkpoint
from ssa_core.card import Card
from ssa_core.checkpoint import Checkpoint
from ssa_core.cli.progress import TrainingBar
from ssa_core.errors import quoted
from ssa_core.library import SUFFIX
from ssa_core.model import devices
from ssa_core.model.network import Network
from ssa_core.training.loop import Run
from ssa_core.training.vectors import starting_vectors


def trained(name: str, recipe: Recipe, device: str) -> Checkpoint:
    task, config, settings = recipe
    data = prepare(task)
    torch.manual_seed(settings.seed)
    vectors = starting_vectors(data.vocabulary, data.start, config.d)
    network = Network(config, vectors, len(data.labels), settings.dropout)
    run = Run(network.to(devices.choose(device)), settings)
    with TrainingBar() as bar:
        for _ in range(settings.epochs):
            run.epoch(data.train, data.dev, lambda p: bar.show(name, p, p.epoch / settings.epochs))
    network.cpu().load_state_dict(run.best)
    checkpoint.round_as_stored(network)
    card = Card(data.labels, task.language, config, settings, history=run.history)
    return Checkpoint(card, data.vocabulary, network)


def make(
    names: Annotated[list[str] | None, typer.Argument(help="Default: all.")] = None,
    out: Path = Path(__file__).parent,
    split: Annotated[str, typer.Option(help="Score on dev while choosing.")] = "test",
    train: Annotated[bool, typer.Option(help="Or only score the files in --out again.")] = True,
    device: str = "cpu",
) -> None:
    torch.set_num_threads(1)  # the last digits of the weights depend on the number of threads
    for name in names or RECIPES:
        if name not in RECIPES:
            raise SSAError(f"There is no recipe {quoted(name)}. Choose from {', '.join(RECIPES)}.")
        task, path = RECIPES[name].task, out / f"{name}{SUFFIX}"
        stored = trained(name, RECIPES[name], device) if train else checkpoint.read(path)
        credits = [CREDITS[c.name] for c in task.corpora] + [VECTORS_CREDIT] * task.pretrained
        credits += [CREDITS[RATIONALES.name]] * (name in AGAINST_RATIONALES)
        model = Model(name, stored, "cpu")
        found, tests = scores(model, task, split), faithfulness(model, task, split)
        card = replace(stored.card, task=task.name, data=task.data, credits=credits)
        card = replace(card, scores=found, faithfulness=tests)
        checkpoint.write(replace(stored, card=card), path)
        print(name, *found, *tests, sep="\n  ")


if __name__ == "__main__":
    try:
        typer.run(make)
    except SSAError as error:
        sys.exit(str(error))
