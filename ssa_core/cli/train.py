"""ssa train."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ssa_core.cli.output import Device, console, print_table
from ssa_core.cli.progress import TrainingBar
from ssa_core.cli.tables import LabelColumn, TablePath, TextColumn, print_skipped
from ssa_core.errors import SSAError, quoted
from ssa_core.model.config import PRESETS, Settings
from ssa_core.render.wording import printable


def train(
    table: TablePath,
    out: Annotated[Path, typer.Option(help="The checkpoint to write: NAME.safetensors.")],
    pair: Annotated[bool, typer.Option("--pair", help="Also train NAME-off, with λ = 0.")] = False,
    penalty: Annotated[float | None, typer.Option(help="λ. Default: by the table's size.")] = None,
    term: Annotated[str, typer.Option(help="frobenius or kl.")] = "frobenius",
    preset: Annotated[str, typer.Option(help="default, or paper for its sizes.")] = "default",
    hops: Annotated[int | None, typer.Option(help="r. Default: 8.")] = None,
    d_a: Annotated[int | None, typer.Option(help="The attention's units. Default: 100.")] = None,
    units: Annotated[int | None, typer.Option(help="u, each way. Default: 96.")] = None,
    head: Annotated[str | None, typer.Option(help="full or pruned. Default: full.")] = None,
    epochs: Annotated[int | None, typer.Option(help="Default: by the table's size.")] = None,
    learning_rate: Annotated[float, typer.Option(help="At its peak.")] = Settings.learning_rate,
    seed: int = 0,
    language: Annotated[str | None, typer.Option(help="en, zh, de… Default: detected.")] = None,
    init: Annotated[
        str | None, typer.Option(help="The checkpoint whose word vectors to start from, or none.")
    ] = None,
    vectors: Annotated[str | None, typer.Option(help="Or a spaCy pipeline's.")] = None,
    dev: Annotated[Path | None, typer.Option(help="A table to choose the best epoch on.")] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with a stopped run.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace what is there.")] = False,
    device: Device = "auto",
) -> None:
    """Train a checkpoint on a table of texts and labels."""
    if preset not in PRESETS:
        raise SSAError(f"There is no preset {quoted(preset)}. Choose {' or '.join(PRESETS)}.")
    sizes = {"r": hops, "d_a": d_a, "u": units, "head": head}
    config = replace(PRESETS[preset], **{k: v for k, v in sizes.items() if v is not None})  # type: ignore[arg-type]

    from ssa_core.text.tables.table import read_table
    from ssa_core.training import job
    from ssa_core.training.plan import Options, plan

    paths = job.outputs(out, pair)
    state = job.state_file(out)
    _protect(paths, state, [table, dev], resume, overwrite)
    options = Options(
        config, penalty, term, epochs, learning_rate, seed, pair, language, init, vectors
    )
    tables = [read_table(path, text_column, label_column) for path in (table, dev) if path]
    for read in tables:
        print_skipped(read.skipped, read.unit)
    planned = plan(tables[0], options, *tables[1:])
    for note in planned.notes:
        console(stderr=True).print(printable(note))
    if resume and not state.exists():
        console(stderr=True).print("No epoch had been saved, so this starts from the beginning.")
    elif not resume and os.path.lexists(state):
        state.unlink()
    try:
        with TrainingBar() as bar:
            cards = job.train(
                planned,
                paths,
                lambda p: bar.show(paths[p.run].stem, p.point, p.done),
                device,
                state,
            )
    except KeyboardInterrupt:
        console(stderr=True).print("Stopped. Add --resume to go on from the last whole epoch.")
        raise typer.Exit(130) from None
    rows = [
        (path, f"{score.accuracy:.1%}", f"{score.baseline:.1%}", f"{score.overlap:.2f}")
        for path, score in zip(paths, (card.scores[0] for card in cards), strict=True)
    ]
    print_table(("Checkpoint", "Dev accuracy", "TF-IDF", "Overlap"), rows)


def _protect(
    paths: list[Path], state: Path, tables: list[Path | None], resume: bool, overwrite: bool
) -> None:
    """Refuse to replace a file or an unfinished run, unless that was asked for."""
    for path in filter(os.path.exists, paths):
        if any(table and table.exists() and path.samefile(table) for table in tables):
            raise SSAError(f"{quoted(path, 200)} is the table itself. Choose another --out.")
        if not overwrite and not (resume and state.exists()):
            finished = " and no run is left to resume" if resume else ""
            raise SSAError(
                f"{quoted(path, 200)} exists already{finished}. "
                "Choose another --out, or add --overwrite to replace it."
            )
    if os.path.lexists(state) and not (resume or overwrite):
        raise SSAError(
            f"A run for {quoted(paths[0], 200)} was stopped part of the way. "
            "Add --resume to go on with it, or --overwrite to start again."
        )
