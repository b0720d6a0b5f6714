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
from ssa_core import Model, SSAError
from ssa_core.errors import quoted
from ssa_core.store import checkpoint
from ssa_core.store.card import Card
from ssa_core.store.checkpoint import Checkpoint
from ssa_core.store.shelf import SUFFIX
from ssa_core.training.bar import TrainingBar
from ssa_core.training.fit import fit


def trained(name: str, recipe: Recipe, device: str) -> Checkpoint:
    prepared = prepare(recipe.task)
    card = Card(prepared.labels, recipe.task.language, recipe.config, recipe.settings)
    with TrainingBar() as bar:
        (stored,) = fit([card], prepared.data, device, lambda p: bar.show(name, p.point, p.done))
    return stored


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
        credits = [CREDITS[corpus.name] for corpus in task.corpora]
        if task.pretrained:
            credits.append(VECTORS_CREDIT)
        if name in AGAINST_RATIONALES:
            credits.append(CREDITS[RATIONALES.name])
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
