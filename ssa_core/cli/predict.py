"""ssa predict."""

import codecs
import sys
from pathlib import Path
from typing import Annotated

import typer

from ssa_core.cli.output import (
    CheckpointName,
    Delimiter,
    Device,
    Encoding,
    SheetName,
    TablePath,
    TextColumn,
    print_notes,
    print_skipped,
    print_stderr,
    print_warnings,
)
from ssa_core.common.errors import quoted
from ssa_core.common.files import (
    as_path,
    require_different_file,
    require_format,
    require_writable,
    write_atomically,
)
from ssa_core.common.formatting import count
from ssa_core.common.progress import ProgressBar


def predict(
    model: CheckpointName,
    table: TablePath,
    out: Annotated[
        Path | None,
        typer.Option(help="A .csv, .tsv, .xlsx, .json or .jsonl file. Default: CSV to stdout."),
    ] = None,
    keywords: Annotated[
        int | None,
        typer.Option(min=1, help="Add up to so many words with most evidence for each prediction."),
    ] = None,
    probabilities: Annotated[
        bool, typer.Option("--probabilities", help="Add a column for each label's probability.")
    ] = False,
    text_column: TextColumn = None,
    encoding: Encoding = None,
    sheet: SheetName = None,
    delimiter: Delimiter = None,
    device: Device = "auto",
) -> None:
    """Write every row of a table with its prediction and confidence."""
    from ssa_core.tables import sentence_pairs, with_predictions
    from ssa_core.tables.table import find_text_column, read_sheet

    suffix = out.suffix.lower() if out else ".csv"
    if out:
        out = as_path(out)
        require_format(suffix, with_predictions.SUFFIXES)
        require_different_file(out, table, "the table")
        require_writable(out)
    whole = read_sheet(table, [text_column], encoding=encoding, sheet=sheet, delimiter=delimiter)
    read = whole.table(find_text_column(whole, text_column))
    print_warnings(read.read_warnings)
    print_skipped(read.above_header, read.unit)
    if any(map(sentence_pairs.is_pair_column, read.columns)):
        for note in read.notes:
            print_stderr(note)

    from ssa_core.corpus.predictions import prediction_rows
    from ssa_core.models.models_file import open_model

    with ProgressBar() as bar:
        predicted, notes = prediction_rows(
            open_model(model, device),
            whole,
            read,
            bar,
            key_words=keywords or 0,
            probabilities=probabilities,
        )
    content, escaped = predicted.as_file(suffix)
    written = predicted.rows
    if out:
        write_atomically(out, content)
        print_stderr(f"Wrote {count(written, 'row')} to {quoted(out, 200)}.")
    else:
        sys.stdout.buffer.write(content.removeprefix(codecs.BOM_UTF8))
    if unread := written - len(predicted.results):
        column = quoted(predicted.header[-1])
        print_stderr(f"{count(unread, 'row')} could not be read. The column {column} says why.")
    if escaped and suffix in (".json", ".jsonl"):
        print_stderr(
            f"JSON cannot hold {count(escaped, 'number')} of the table. NaN was written as null, "
            'and an infinity as the text "Infinity" or "-Infinity".'
        )
    elif escaped:
        print_stderr(
            f"A ' was put in front of {count(escaped, 'cell')} that a spreadsheet would run as a "
            "formula. For the exact texts, give --out an .xlsx or .jsonl file."
        )
    print_notes(notes)
