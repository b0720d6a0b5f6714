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
from checkpoints.score import (
    AGAINST_RATIONALES,
    idle_thresholds,
    measure_faithfulness,
    profile_hops,
    score_corpora,
)
from ssa_core import Model, SSAError
from ssa_core.common.errors import quoted
from ssa_core.models.checkpoint_backend import CheckpointBackend
from ssa_core.store import checkpoint, registry
from ssa_core.store.checkpoint import Checkpoint
from ssa_core.training.fit import fit
from ssa_core.training.progress_bar import TrainingProgressBar


def train_recipe(name: str, recipe: Recipe, seed: int, device: str) -> Checkpoint:
    task, prepared = recipe.task, prepare(recipe.task)
    credits = [CREDITS[source] for source in prepared.sources]
    if task.pretrained:
        credits.append(VECTORS_CREDIT)
    if task.init:
        inherited = checkpoint.read_card(registry.path_of(task.init)).credits
        left_out = [*credits, CREDITS[RATIONALES.name]]
        credits += [f"Through {task.init}: {each}" for each in inherited if each not in left_out]
    if name in AGAINST_RATIONALES:
        credits.append(CREDITS[RATIONALES.name])
    settings = replace(recipe.settings, seed=seed)
    card = replace(prepared.card, config=recipe.config, settings=settings, credits=credits)
    with TrainingProgressBar() as bar:
        (stored,) = fit(
            [card], prepared.data, device, lambda p: bar.show(name, p.point, p.fraction_done)
        )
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
    here = Path(__file__).parent  # its files are never written again: programs rely on them
    out = out or (here.parent / "build" / "checkpoints" if train else here)
    for name in names or RECIPES:
        if name not in RECIPES:
            raise SSAError(f"There is no recipe {quoted(name)}. Choose from {', '.join(RECIPES)}.")
        task, path = RECIPES[name].task, out / f"{name}{registry.SUFFIX}"
        stored = train_recipe(name, RECIPES[name], seed, device) if train else checkpoint.read(path)
        model = Model(backend := CheckpointBackend(name, stored, "cpu"))
        scores, tests = score_corpora(model, task, split), measure_faithfulness(model, task, split)
        profile = profile_hops(backend, task)
        card = replace(stored.card, scores=scores, faithfulness=tests, profile=profile)
        if train:
            thresholds = idle_thresholds(backend, task, profile)
            checkpoint.write(replace(stored, card=replace(card, idle_thresholds=thresholds)), path)
        print(name, *scores, *tests, sep="\n  ")


if __name__ == "__main__":
    try:
        typer.run(make)
    except SSAError as error:
        sys.exit(str(error))
