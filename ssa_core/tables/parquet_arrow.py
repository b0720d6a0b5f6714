"""Parquet, and Arrow's files and streams, of which Feather is one."""

import json
import subprocess
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

from ssa_core.common.errors import SSAError
from ssa_core.tables.grid import Grid, TableFile
from ssa_core.tables.json_tables import text_of

_STARTS = {b"PAR1": "Parquet", b"ARROW1": "Feather", b"FEA1": "Feather", b"\xff" * 4: "Arrow"}
_FRAMES = (0x184D2204, 0xFD2FB528)  # how LZ4 and Zstandard begin
_COUNT = """
import sys, pyarrow, pyarrow.parquet
about = pyarrow.parquet.read_metadata(pyarrow.BufferReader(sys.stdin.buffer.read()))
groups = map(about.row_group, range(about.num_row_groups))
print(sum(group.column(i).num_values for group in groups for i in range(about.num_columns)))
"""


def read_columnar(source: TableFile, content: bytes) -> Grid | None:
    """None if the content is in neither format."""
    kind = next((_STARTS[start] for start in _STARTS if content.startswith(start)), None)
    if kind is None:
        return None
    import pyarrow as pa

    grid = Grid(source, kind, unit="record", typed=True)
    try:
        schema, batches = _parquet(grid, content) if kind == "Parquet" else _arrow(grid, content)
        grid.header, line = list(map(text_of, schema.names)), 0
        grid.require_within_limits(len(grid.header))
        names = [_label_names(schema, name) for name in schema.names]
        for batch in batches:
            grid.require_rows(line + batch.num_rows)
            for scalars in zip(*batch.columns, strict=True):  # lazily: a text may be shared
                values = [scalar.as_py() for scalar in scalars]
                cells = (
                    own.get(text, text)
                    for own, text in zip(names, map(text_of, values), strict=True)
                )
                grid.add(line := line + 1, cells, "rationales" in grid.header, values)
                grid.keep_empty_rows()
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise SSAError(f"{source.name} is a damaged {kind} file. Copy or save it again.") from error
    return grid


def _parquet(grid: Grid, content: bytes) -> tuple[Any, Iterable[Any]]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    about = ParquetFile(pa.BufferReader(content)).metadata
    grid.require_rows(about.num_rows)
    grid.require_within_limits(about.num_columns)
    groups = (about.row_group(group) for group in range(about.num_row_groups))
    grid.source.require_size(sum(group.total_byte_size for group in groups))
    columns = [about.schema.column(column) for column in range(about.num_columns)]
    if any(column.max_repetition_level for column in columns):  # lists can hold any number
        grid.source.require_size(_count_values(content))
    flat = [column.path for column in columns if column.path == column.name]
    file = ParquetFile(pa.BufferReader(content), read_dictionary=flat)
    return file.schema_arrow, file.iter_batches(2_000, use_threads=False)


def _count_values(content: bytes) -> int:
    """In a process of its own, since pyarrow aborts if a column's metadata is damaged."""
    command = [sys.executable, "-P", "-c", _COUNT]
    return int(subprocess.run(command, input=content, capture_output=True).stdout)


def _arrow(grid: Grid, content: bytes) -> tuple[Any, Iterable[Any]]:
    import pyarrow as pa
    from pyarrow import feather

    # Arrow unpacks a whole column at once. Each packed buffer has its true size in front of it.
    words = np.frombuffer(content, "<u8", len(content) // 8)
    sizes = words[:-1][np.isin(words[1:].view("<u4")[::2], _FRAMES)]
    grid.source.require_size(int(sizes[sizes < 2**40].sum()))
    file = pa.BufferReader(content)
    table = (
        pa.ipc.open_stream(file).read_all() if grid.format == "Arrow" else feather.read_table(file)
    )
    table.validate(full=True)
    return table.schema, table.to_batches()


def _label_names(schema: Any, column: str) -> dict[str, str]:
    """Hugging Face stores labels as numbers, with their names beside the table."""
    try:
        names = json.loads(schema.metadata[b"huggingface"])["info"]["features"][column]["names"]
        return {str(number): text_of(name) for number, name in enumerate(names)} | {"-1": ""}
    except (LookupError, TypeError, ValueError, RecursionError):
        return {}
