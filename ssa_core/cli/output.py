"""Options and printing that the subcommands share."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table
from rich.text import Text

from ssa_core.common.formatting import count, printable
from ssa_core.common.progress import console

MAX_LISTED = 20

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
CheckpointName = Annotated[
    str, typer.Argument(help="A checkpoint's name or path, or a transformer.")
]
TablePath = Annotated[
    Path,
    typer.Argument(
        help="CSV, TSV, text, JSON, JSON Lines, Excel, ods, Parquet or Feather, packed or not; or "
        "a folder with a subfolder for each label."
    ),
]
TextColumn = Annotated[str | None, typer.Option(help="The texts' column, by name or number.")]
LabelColumn = Annotated[
    list[str] | None, typer.Option(help="The labels' column, by name or number. Repeatable.")
]
Encoding = Annotated[str | None, typer.Option(help="Such as big5. Default: worked out.")]
SheetName = Annotated[
    str | None,
    typer.Option(help="A workbook's sheet, a JSON split or a zip's file, by name or number."),
]
Delimiter = Annotated[
    str | None,
    typer.Option(help="A character, tab, or none for one text a line. Default: worked out."),
]
TargetName = Annotated[
    str | None, typer.Option(help="Which of several answers. Default: the first.")
]
Device = Annotated[str, typer.Option(help="auto, cpu, cuda or mps.")]


def print_stderr(line: str) -> None:
    console(stderr=True).print(printable(line))


def format_warnings(guesses: Mapping[str, str]) -> list[str]:
    """Word each guess that a reader had to make, with the option that settles it."""
    return [f"{guess} The option is --{key}." if key else guess for key, guess in guesses.items()]


def print_warnings(guesses: Mapping[str, str]) -> None:
    print_notes(format_warnings(guesses))


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print_stderr(f"Warning: {note}")


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    table = Table(box=None, pad_edge=False)
    for name in header:
        table.add_column(Text(printable(name)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console().print(table)


def print_skipped(skipped: Sequence[tuple[int, str]], unit: str, stderr: bool = True) -> None:
    out = console(stderr)
    if skipped:
        out.print(f"Skipped {count(len(skipped), 'row')}:")
    for line, reason in sorted(skipped)[:MAX_LISTED]:
        out.print(printable(f"  {unit} {line}: {reason}"))
    if len(skipped) > MAX_LISTED:
        out.print(f"  and {len(skipped) - MAX_LISTED:,} more, which --json lists")


def skipped_as_json(skipped: Iterable[tuple[int, str]]) -> list[dict[str, object]]:
    return [{"line": line, "reason": reason} for line, reason in sorted(skipped)]
