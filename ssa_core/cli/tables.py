"""ssa data and ssa evaluate."""

from dataclasses import asdict
from itertools import repeat
from typing import Annotated

import typer

from ssa_core.cli.output import (
    MOST_LISTED,
    AsJson,
    Checkpoint,
    Device,
    LabelColumn,
    TablePath,
    TextColumn,
    print_json,
    print_skipped,
    print_table,
    skipped_as_json,
)
from ssa_core.errors import SSAError, quoted
from ssa_core.progress import Bar, console
from ssa_core.render.cards import faithfulness_table
from ssa_core.wording import count, short


def data(
    table: TablePath,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    as_json: AsJson = False,
) -> None:
    """Show what is read from a table."""
    from ssa_core.tables.table import read_table

    read = read_table(table, text_column, label_column)
    if as_json:
        found = {"text_column": read.text_column, "label_column": read.label_column}
        left_out = {"skipped": skipped_as_json(read.skipped), "notes": read.notes}
        summary = {"rows": len(read.texts), "labels": read.label_counts}
        print_json(summary | found | {"format": read.format} | left_out)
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
    for note in read.notes:
        console().print(note)


def evaluate(
    model: Checkpoint,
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
    from ssa_core.tables.table import read_table

    read, loaded = read_table(table, text_column, label_column), load(model, device)
    if read.labels is None:
        raise SSAError(f"No label column was found in {read.name}. Name it with --label-column.")
    remedy = f"Map each to one of those, as in --map {quoted(f'LABEL={loaded.labels[-1]}')}."
    truth = evaluation.truth_of(read, loaded.labels, _pairs(mapping or []), remedy)
    with Bar() as bar:
        result = evaluation.evaluate_table(loaded, read, truth, bar)
    skipped = list(result.skipped.items())
    print_skipped(skipped, read.unit)
    tests = []
    if faithfulness:
        from ssa_core.analysis.faithfulness import faithfulness_of, rationales_in

        marked = zip(read.rows, read.texts, rationales_in(read) or repeat(None), strict=False)
        rows = [(text, spans) for row, text, spans in marked if row.line not in result.skipped]
        with Bar() as bar:
            tests = faithfulness_of(loaded, bar.track(rows, "Deleting words"), table.name)
    figures = {
        "rows": result.rows,
        "accuracy": result.accuracy,
        "macro_f1": result.macro_f1,
        "overlap": result.overlap,
        "edge": result.edge,
    }
    if as_json:
        matrix = {"labels": loaded.labels, "confusion": result.counts.tolist()}
        more = {"faithfulness": [asdict(test) for test in tests]} if tests else {}
        print_json(figures | matrix | more | {"skipped": skipped_as_json(skipped)})
        return
    print_table(
        ("Rows", "Accuracy", "Macro F1", "Overlap", "Worst hop on an edge"),
        [map(format, figures.values(), (",", ".1%", ".1%", ".2f", ".0%"))],
    )
    console().print()
    counts = [(label, *row) for label, row in zip(loaded.labels, result.counts, strict=True)]
    print_table(("Label \\ predicted", *loaded.labels), counts)
    if tests:
        console().print()
        header, *body = faithfulness_table(tests)
        print_table(header, body)


def _pairs(mapping: list[str]) -> dict[str, str]:
    for pair in mapping:
        if "=" not in pair:
            raise SSAError(f"--map {quoted(pair)} has no equals sign. Write it as 1=positive.")
    return {old: new for old, _, new in (pair.rpartition("=") for pair in mapping)}
