"""Parquet, and Arrow's files and streams, of which Feather is one."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from ssa_core.errors import SSAError
from ssa_core.tables.grid import Grid, Source
from ssa_core.tables.records import text_of

_STARTS = {b"PAR1": "Parquet", b"ARROW1": "Feather", b"FEA1": "Feather", b"\xff" * 4: "Arrow"}
_FRAMES = (0x184D2204, 0xFD2FB528)  # how LZ4 and Zstandard begin


def read_columnar(source: Source, content: bytes) -> Grid | None:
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
    columns = range(about.num_columns)
    chunks = [about.row_group(g).column(c) for g in range(about.num_row_groups) for c in columns]
    grid.source.require_size(sum(max(c.total_uncompressed_size, c.num_values) for c in chunks))
    flat = [path for c in columns if (path := about.schema.column(c).path) == about.schema[c].name]
    file = ParquetFile(pa.BufferReader(content), read_dictionary=flat)
    return file.schema_arrow, file.iter_batches(2_000, use_threads=False)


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
