"""ssa predict."""

import codecs
import sys
from pathlib import Path
from typing import Annotated

import typer

from ssa_core.cli.output import Checkpoint, Device, TablePath, TextColumn, print_skipped, say
from ssa_core.errors import quoted
from ssa_core.files import as_path, require_another, require_format, require_writable, write_whole
from ssa_core.progress import Bar
from ssa_core.wording import count


def predict(
    model: Checkpoint,
    table: TablePath,
    out: Annotated[
        Path | None,
        typer.Option(help="A .csv, .tsv, .xlsx, .json or .jsonl file. Default: CSV to stdout."),
    ] = None,
    text_column: TextColumn = None,
    device: Device = "auto",
) -> None:
    """Write every row of a table with its prediction and confidence."""
    from ssa_core.tables import pairs, results, spreadsheet
    from ssa_core.tables.grid import ABOVE_HEADER
    from ssa_core.tables.table import read_sheet, text_column_of

    suffix = out.suffix.lower() if out else ".csv"
    if out:
        out = as_path(out)
        require_format(suffix, results.SUFFIXES)
        require_another(out, table, "the table")
        require_writable(out)
    sheet = read_sheet(table, [text_column])
    read = sheet.table(text_column_of(sheet, text_column), None)
    print_skipped([row for row in read.skipped if row.reason == ABOVE_HEADER], read.unit)
    if any(map(pairs.is_half_of_a_pair, read.columns)):
        say(" ".join(read.notes))

    from ssa_core.analysis.model import load
    from ssa_core.analysis.predictions import prediction_rows

    with Bar() as bar:
        rows = prediction_rows(load(model, device), sheet, read, bar)
    content = results.as_file(rows, suffix, sheet.grid.typed)
    if out:
        write_whole(out, content)
        say(f"Wrote {count(len(rows) - 1, 'row')} to {quoted(out, 200)}.")
    else:
        sys.stdout.buffer.write(content.removeprefix(codecs.BOM_UTF8))
    if unread := sum(row[-1] is not None for row in rows[1:]):
        say(f"{count(unread, 'row')} could not be read. The column {quoted(rows[0][-1])} says why.")
    formulas = (spreadsheet.is_formula(cell) for row in rows for cell in row)
    if suffix in (".csv", ".tsv") and (marked := sum(formulas)):
        say(
            f"A ' was put in front of {count(marked, 'cell')} that a spreadsheet would run as a "
            "formula. An .xlsx or .jsonl file needs none."
        )
