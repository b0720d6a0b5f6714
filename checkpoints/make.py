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
from checkpoints.score import AGAINST_RATIONALES, faithfulness, profile, scores
from ssa_core import Model, SSAError
from ssa_core.common.errors import quoted
from ssa_core.models.checkpoint_backend import CheckpointBackend
from ssa_core.store import checkpoint, registry
from ssa_core.store.checkpoint import Checkpoint
from ssa_core.training.fit import fit
from ssa_core.training.progress_bar import TrainingBar


def trained(name: str, recipe: Recipe, seed: int, device: str) -> Checkpoint:
    task, prepared = recipe.task, prepare(recipe.task)
    credits = [CREDITS[source] for source in prepared.sources]
    if task.pretrained:
        credits.append(VECTORS_CREDIT)
    if task.start:
        theirs = checkpoint.read_card(registry.path_of(task.start)).credits
        left_out = [*credits, CREDITS[RATIONALES.name]]
        credits += [f"Through {task.start}: {each}" for each in theirs if each not in left_out]
    if name in AGAINST_RATIONALES:
        credits.append(CREDITS[RATIONALES.name])
    settings = replace(recipe.settings, seed=seed)
    card = replace(prepared.card, config=recipe.config, settings=settings, credits=credits)
    with TrainingBar() as bar:
        (stored,) = fit([card], prepared.data, device, lambda p: bar.show(name, p.point, p.done))
    return stored


def make(
    names: Annotated[list[str] | None, typer.Argument(help="Default: all.")] = None,
    out: Annotated[Path | None, typer.Option(help="Default: build/checkpoints.")] = None,
    split: Annotated[str, typer.Option(help="Score on dev while choosing.")] = "test",
    train: Annotated[bool, typer.Option(help="Or only print the stored files' scores.")] = True,
    seed: int = 0,
    device: str = "cpu",
) -> None:
    torch.set_num_threads(1)  # the last digits of the weights depend on the number of threads
    here = Path(__file__).parent  # whose files are never written again: programs rely on them
    out = out or (here.parent / "build" / "checkpoints" if train else here)
    for name in names or RECIPES:
        if name not in RECIPES:
            raise SSAError(f"There is no recipe {quoted(name)}. Choose from {', '.join(RECIPES)}.")
        task, path = RECIPES[name].task, out / f"{name}{registry.SUFFIX}"
        stored = trained(name, RECIPES[name], seed, device) if train else checkpoint.read(path)
        model = Model(backend := CheckpointBackend(name, stored, "cpu"))
        found, tests = scores(model, task, split), faithfulness(model, task, split)
        card = replace(
            stored.card, scores=found, faithfulness=tests, profile=profile(backend, task)
        )
        if train:
            checkpoint.write(replace(stored, card=card), path)
        print(name, *found, *tests, sep="\n  ")


if __name__ == "__main__":
    try:
        typer.run(make)
    except SSAError as error:
        sys.exit(str(error))
