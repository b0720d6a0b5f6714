"""ssa train."""

import inspect
import os
from dataclasses import asdict
from functools import partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ssa_core.cli.output import (
    AsJson,
    Delimiter,
    Device,
    Encoding,
    LabelColumn,
    SheetName,
    TablePath,
    TextColumn,
    format_warnings,
    print_json,
    print_skipped,
    print_stderr,
    print_table,
    print_warnings,
    skipped_as_json,
)
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import as_path, require_different_file
from ssa_core.common.formatting import format_accuracy
from ssa_core.common.progress import ProgressBar
from ssa_core.render.card_text import format_kept_epoch
from ssa_core.store.card import Card
from ssa_core.store.reservation import Destination, checksum_of, reserve
from ssa_core.training.options import OPTIONS, Function, check_options

if TYPE_CHECKING:
    from ssa_core.training.plan import Plan
    from ssa_core.training.resume import ResumeFile


def _add_option_flags(command: Function) -> Function:
    """Replace the `**given` in a command's signature with a flag for each training option."""
    signature = inspect.signature(command)
    *parameters, _ = signature.parameters.values()
    flags = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=option.default,
            annotation=Annotated[
                option.kind | None, typer.Option(f"--{name.replace('_', '-')}", help=option.help)
            ],
        )
        for name, option in OPTIONS.items()
    ]
    # The sort is stable and puts keyword-only parameters last, so the flags go where the `*` is.
    ordered = sorted([*flags, *parameters], key=lambda parameter: parameter.kind)
    command.__signature__ = signature.replace(parameters=ordered)  # type: ignore[attr-defined]
    return command


@_add_option_flags
def train(
    table: TablePath,
    out: Annotated[Path, typer.Option(help="The checkpoint to write: NAME.safetensors.")],
    pair: Annotated[bool, typer.Option("--pair", help="Also train NAME-off, with λ = 0.")] = False,
    *,
    dev: Annotated[Path | None, typer.Option(help="A table to score each epoch on.")] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    encoding: Encoding = None,
    sheet: SheetName = None,
    delimiter: Delimiter = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with a stopped run.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace what is there.")] = False,
    as_json: AsJson = False,
    device: Device = "auto",
    **given: Any,
) -> None:
    """Train a checkpoint on a table of texts and labels."""
    options = check_options(given, pair)

    from ssa_core.network import devices
    from ssa_core.pretrained.word_states import states_for_training
    from ssa_core.tables.table import read_table
    from ssa_core.text.tokens import LATEST_VERSION
    from ssa_core.training import job
    from ssa_core.training.plan import make_plan
    from ssa_core.training.resume import ResumeFile, resume_path, tokeniser_version
    from ssa_core.training.splits import balance_hint

    devices.choose(device)
    paths = job.output_paths(as_path(out), pair)
    state_path = resume_path(paths[0])
    with reserve(paths):
        destination = _choose_destination(paths, state_path, [table, dev], resume, overwrite)
        read = partial(
            read_table,
            text_column=text_column,
            label_columns=label_column,
            encoding=encoding,
            delimiter=delimiter,
        )
        tables = [read(table, sheet=sheet)]
        if dev:
            tables.append(read(dev))
        for each in tables:
            print_warnings(each.read_warnings)
            print_skipped(each.skipped, each.unit)
        version = tokeniser_version(state_path) if resume else LATEST_VERSION
        encoder = given["encoder"]
        with ProgressBar() as bar:
            states = None if encoder is None else states_for_training(encoder, device, bar)
        dev_table = tables[1] if dev else None
        plan = make_plan(tables[0], options, dev_table, version=version, states=states)
        if not given["balance"] and (hint := balance_hint(tables[0], "--balance")):
            print_stderr(hint)
        for note in plan.notes:
            print_stderr(note)
        if resume and not state_path.exists():
            print_stderr("No epoch had been saved, so this starts from the beginning.")
        state = ResumeFile(state_path, plan, destination.replaceable, resume)
        cards = _run_plan(plan, destination, state, device)
    if as_json:
        written = [_as_json(*each) for each in zip(destination.paths, cards, strict=True)]
        notes = [
            *(note for each in tables for note in format_warnings(each.read_warnings)),
            *plan.notes,
        ]
        skipped = skipped_as_json(tables[0].skipped)
        print_json({"checkpoints": written, "notes": notes, "skipped": skipped})
    else:
        _print_scores(destination.paths, cards)
    if destination.note:  # a script must not go on as if --out held the run
        raise SSAError(destination.note)


def _run_plan(
    plan: "Plan", destination: Destination, state: "ResumeFile", device: str
) -> list[Card]:
    from ssa_core.training import job
    from ssa_core.training.fit import Progress
    from ssa_core.training.progress_bar import TrainingProgressBar

    def report(progress: Progress) -> None:
        bar.show(destination.paths[progress.run].stem, progress.point, progress.fraction_done)

    try:
        with TrainingProgressBar() as bar:
            return job.train_to_files(
                plan,
                destination,
                report,
                device,
                resume_file=state,
                report_encoding=bar.show_encoding,
            )
    except KeyboardInterrupt:
        if destination.written:
            print_stderr(f"Stopped, with the run saved in {quoted(destination.paths[0], 200)}.")
        else:
            print_stderr("Stopped. Add --resume to go on from the last whole epoch.")
        raise typer.Exit(130) from None


def _print_scores(paths: list[Path], cards: list[Card]) -> None:
    rows = [
        (
            f"{path}: {score.target}" if score.target else path,
            f"{score.accuracy:.1%}",
            format_accuracy(score.baseline),
            f"{score.overlap:.2f}",
            format_kept_epoch(card),
        )
        for path, card in zip(paths, cards, strict=True)
        for score in card.scores
    ]
    print_table(("Checkpoint", "Dev accuracy", "TF-IDF", "Overlap", "Epoch kept"), rows)


def _as_json(path: Path, card: Card) -> dict[str, object]:
    return {
        "path": str(path),
        "labels": card.labels,
        "language": card.language,
        **asdict(card.scores[0]),
        "kept_epoch": card.kept_epoch,
        "config": asdict(card.config),
        "settings": asdict(card.settings),
        "scores": list(map(asdict, card.scores)),
        "history": list(map(asdict, card.history)),
    }


def _choose_destination(
    paths: list[Path], state_path: Path, tables: list[Path | None], resume: bool, overwrite: bool
) -> Destination:
    """Refuse to replace a file or an unfinished run, unless that was asked for."""
    from ssa_core.training.resume import replaceable_checksums

    for path, table in product(paths, tables):
        require_different_file(path, table, "the table")
    if overwrite:
        return Destination(paths, list(filter(None, map(checksum_of, paths))))
    destination = Destination(paths, replaceable_checksums(state_path, paths) if resume else [])
    if taken := destination.conflicting_paths():
        if resume and os.path.lexists(state_path):
            raise SSAError(
                f"{quoted(taken[0], 200)} was written after the run had started. "
                "Move it away, or add --overwrite beside --resume to replace it."
            )
        finished = " and no run is left to resume" if resume else ""
        raise SSAError(
            f"{quoted(taken[0], 200)} exists already{finished}. "
            "Choose another --out, or add --overwrite to replace it."
        )
    if os.path.lexists(state_path) and not resume:
        raise SSAError(
            f"A run for {quoted(paths[0], 200)} was stopped part of the way. "
            "Add --resume to go on with it, or --overwrite to start again."
        )
    return destination
