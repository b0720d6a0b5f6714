"""ssa data and ssa evaluate."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.progress import track

from ssa_core.cli.output import AsJson, Device, console, print_json, print_table
from ssa_core.errors import SSAError, quoted
from ssa_core.render.wording import count, faithfulness_table, printable, short

if TYPE_CHECKING:
    from ssa_core.text.tables.grid import Skipped

TablePath = Annotated[
    Path, typer.Argument(help="CSV, TSV, text, JSON, JSON Lines or xlsx, gzipped or not.")
]
TextColumn = Annotated[str | None, typer.Option(help="The texts' column, by name or number.")]
LabelColumn = Annotated[str | None, typer.Option(help="The labels' column, by name or number.")]

MOST_LISTED = 20


def data(
    table: TablePath,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    as_json: AsJson = False,
) -> None:
    """Show what is read from a table."""
    from ssa_core.text.tables.table import read_table

    read = read_table(table, text_column, label_column)
    if as_json:
        found = {"text_column": read.text_column, "label_column": read.label_column}
        skipped = [row._asdict() for row in read.skipped]
        summary = {"rows": len(read.texts), "labels": read.label_counts}
        print_json(summary | found | {"format": read.format, "skipped": skipped})
        return
    label = quoted(read.label_column) if read.label_column else "none"
    console().print(f"{count(len(read.texts), 'row')} ({read.format})")
    console().print(f"Text: {quoted(read.text_column)}. Label: {label}.")
    if counts := read.label_counts:
        print_table(("Label", "Rows"), list(counts.items())[:MOST_LISTED])
    if len(counts) > MOST_LISTED:
        console().print(f"and {len(counts) - MOST_LISTED:,} more labels")
    first = [(short(" ".join(text.split()), 70),) for text in read.texts[:3]]
    print_table(("First texts",), first)
    print_skipped(read.skipped, read.unit, stderr=False)


def evaluate(
    model: Annotated[str, typer.Argument(help="A checkpoint's name or path.")],
    table: TablePath,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    mapping: Annotated[
        list[str] | None,
        typer.Option(
            "--map", help="The table's label = the model's, as in 1=positive. Repeatable."
        ),
    ] = None,
    faithfulness: Annotated[
        bool, typer.Option("--faithfulness", help="Also test whether the top words matter.")
    ] = False,
    as_json: AsJson = False,
    device: Device = "auto",
) -> None:
    """Score a checkpoint on a labelled table."""
    from ssa_core.analysis import evaluation
    from ssa_core.analysis.model import load
    from ssa_core.text.tables.table import read_table

    read, loaded = read_table(table, text_column, label_column), load(model, device)
    remedy = f"Map each to one of those, as in --map {quoted(f'LABEL={loaded.labels[-1]}')}."
    truth = evaluation.truth_of(read, loaded.labels, _pairs(mapping or []), remedy)
    skipped = list(read.skipped)
    texts = evaluation.readable(read, loaded.card.language, skipped)
    ids = {index: loaded.vocabulary.encode(tokens.words) for index, tokens in texts}
    result = evaluation.evaluate(loaded, list(ids.values()), truth[list(ids)])
    print_skipped(skipped, read.unit)
    tests = []
    if faithfulness:
        from ssa_core.analysis.faithfulness import faithfulness_of, rationales_in

        marked = rationales_in(read)
        rows = [(read.texts[index], marked[index] if marked else None) for index in ids]
        tests = faithfulness_of(
            loaded, track(rows, "Deleting words", console=console(True)), table.name
        )
    figures = {
        "rows": result.rows,
        "accuracy": result.accuracy,
        "macro_f1": result.macro_f1,
        "overlap": result.overlap,
        "edge": result.edge,
    }
    if as_json:
        matrix = {"labels": loaded.labels, "confusion": result.confusion.tolist()}
        more = {"faithfulness": [asdict(test) for test in tests]} if tests else {}
        print_json(figures | matrix | more | {"skipped": [s._asdict() for s in sorted(skipped)]})
        return
    print_table(
        ("Rows", "Accuracy", "Macro F1", "Overlap", "Worst hop on an edge"),
        [map(format, figures.values(), (",", ".1%", ".1%", ".2f", ".0%"))],
    )
    console().print()
    counts = [(label, *row) for label, row in zip(loaded.labels, result.confusion, strict=True)]
    print_table(("Label \\ predicted", *loaded.labels), counts)
    if tests:
        console().print()
        header, *body = faithfulness_table(tests)
        print_table(header, body)


def print_skipped(skipped: "list[Skipped]", unit: str, stderr: bool = True) -> None:
    out = console(stderr)
    if skipped:
        out.print(f"Skipped {count(len(skipped), 'row')}:")
    for line, reason in sorted(skipped)[:MOST_LISTED]:
        out.print(printable(f"  {unit} {line}: {reason}"))
    if len(skipped) > MOST_LISTED:
        out.print(f"  and {len(skipped) - MOST_LISTED:,} more, which --json lists")


def _pairs(mapping: list[str]) -> dict[str, str]:
    for pair in mapping:
        if "=" not in pair:
            raise SSAError(f"--map {quoted(pair)} has no equals sign. Write it as 1=positive.")
    return {old: new for old, _, new in (pair.rpartition("=") for pair in mapping)}
