"""ssa data."""

from ssa_core.cli.output import (
    MAX_LISTED,
    AsJson,
    Delimiter,
    Encoding,
    LabelColumn,
    SheetName,
    TablePath,
    TextColumn,
    format_warnings,
    print_json,
    print_skipped,
    print_table,
    print_warnings,
    skipped_as_json,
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

    parsed = read_table(
        table, text_column, label_column, encoding=encoding, sheet=sheet, delimiter=delimiter
    )
    print_warnings(parsed.read_warnings)
    if as_json:
        summary = {
            "rows": len(parsed.texts),
            "labels": parsed.label_counts,
            "targets": {column: parsed.only(column).label_counts for column in parsed.targets},
            "text_column": parsed.text_column,
            "label_column": parsed.label_column,
            "format": parsed.format,
            "skipped": skipped_as_json(parsed.skipped),
            "notes": [*format_warnings(parsed.read_warnings), *parsed.notes],
        }
        print_json(summary)
        return
    label = ", ".join(map(quoted, parsed.targets)) or "none"
    console().print(f"{count(len(parsed.texts), 'row')} ({parsed.format})")
    console().print(f"Text: {quoted(parsed.text_column)}. Label: {label}.")
    for column in parsed.targets:
        counts = list(parsed.only(column).label_counts.items())
        print_table((column if len(parsed.targets) > 1 else "Label", "Rows"), counts[:MAX_LISTED])
        if len(counts) > MAX_LISTED:
            console().print(f"and {len(counts) - MAX_LISTED:,} more labels")
    first = [(truncate(" ".join(text.split()), 70),) for text in parsed.texts[:3]]
    print_table(("First texts",), first)
    print_skipped(parsed.skipped, parsed.unit, stderr=False)
    for note in parsed.notes:
        console().print(note)
