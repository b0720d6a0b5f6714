"""ssa data."""

from ssa_core.cli.output import (
    MOST_LISTED,
    AsJson,
    Delimiter,
    Encoding,
    LabelColumn,
    SheetName,
    TablePath,
    TextColumn,
    print_json,
    print_skipped,
    print_table,
    skipped_as_json,
    warn_of,
    warnings_of,
)
from ssa_core.common.errors import quoted
from ssa_core.common.formatting import count, truncate
from ssa_core.common.progress import console


def data(
    table: TablePath,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    encoding: Encoding = None,
    sheet: SheetName = None,
    delimiter: Delimiter = None,
    as_json: AsJson = False,
) -> None:
    """Show what is read from a table."""
    from ssa_core.tables.table import read_table

    read = read_table(
        table, text_column, label_column, encoding=encoding, sheet=sheet, delimiter=delimiter
    )
    warn_of(read.doubts)
    if as_json:
        summary = {
            "rows": len(read.texts),
            "labels": read.label_counts,
            "targets": {column: read.only(column).label_counts for column in read.targets},
            "text_column": read.text_column,
            "label_column": read.label_column,
            "format": read.format,
            "skipped": skipped_as_json(read.skipped),
            "notes": [*warnings_of(read.doubts), *read.notes],
        }
        print_json(summary)
        return
    label = ", ".join(map(quoted, read.targets)) or "none"
    console().print(f"{count(len(read.texts), 'row')} ({read.format})")
    console().print(f"Text: {quoted(read.text_column)}. Label: {label}.")
    for column in read.targets:
        counts = list(read.only(column).label_counts.items())
        print_table((column if len(read.targets) > 1 else "Label", "Rows"), counts[:MOST_LISTED])
        if len(counts) > MOST_LISTED:
            console().print(f"and {len(counts) - MOST_LISTED:,} more labels")
    first = [(truncate(" ".join(text.split()), 70),) for text in read.texts[:3]]
    print_table(("First texts",), first)
    print_skipped(read.skipped, read.unit, stderr=False)
    for note in read.notes:
        console().print(note)
