"""Parquet, and Arrow's files and streams, of which Feather is one."""

import json
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from ssa_core.common.errors import SSAError
from ssa_core.tables.grid import Grid, RowUnit, TableFile
from ssa_core.tables.isolation import run_isolated
from ssa_core.tables.json_tables import cell_text

_PARQUET, _ARROW_STREAM = b"PAR1", b"\xff" * 4  # magic bytes
_FORMATS = {_PARQUET: "Parquet", b"ARROW1": "Feather", b"FEA1": "Feather", _ARROW_STREAM: "Arrow"}
_FRAME_MAGIC = (0x184D2204, 0xFD2FB528)  # of LZ4 and Zstandard


def read_columnar(source: TableFile, content: bytes) -> Grid | None:
    """Read Parquet or Arrow, or return None if the content is in neither format."""
    kind = next((_FORMATS[magic] for magic in _FORMATS if content.startswith(magic)), None)
    if kind is None:
        return None
    import pyarrow as pa

    grid = Grid(source, kind, unit=RowUnit.RECORD, typed=True)
    try:
        open_batches = _open_parquet if content.startswith(_PARQUET) else _open_arrow
        schema, batches = open_batches(grid, content)
        grid.header, line = list(map(cell_text, schema.names)), 0
        grid.require_within_limits(len(grid.header))
        names = [_label_names(schema, name) for name in schema.names]
        for batch in batches:
            grid.source.require_rows(line + batch.num_rows)
            for scalars in zip(*batch.columns, strict=True):  # lazily: a text may be shared
                values = list(map(_to_python, scalars))
                texts = zip(names, map(cell_text, values), strict=True)
                cells = (label_names.get(text, text) for label_names, text in texts)
                line += 1
                grid.add(line, cells, exact="rationales" in grid.header, values=values)
                grid.keep_empty_rows()
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise SSAError(f"{source.name} is a damaged {kind} file. Copy or save it again.") from error
    return grid


def _to_python(scalar: Any) -> Any:
    """Convert a value. A time that Python cannot hold, as after the year 9999, becomes text."""
    try:
        return scalar.as_py()
    except (OverflowError, ValueError):
        import pyarrow as pa

        if pa.types.is_temporal(scalar.type):
            return pa.array([scalar]).to_string(skip_new_lines=True)[1:-1]
        if isinstance(scalar, pa.StructScalar):
            return {name: _to_python(scalar[name]) for name in scalar}
        if isinstance(scalar, pa.ListScalar):
            return list(map(_to_python, scalar.values))
        raise


def _open_parquet(grid: Grid, content: bytes) -> tuple[Any, Iterable[Any]]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    metadata = ParquetFile(pa.BufferReader(content)).metadata
    grid.source.require_rows(metadata.num_rows)
    grid.require_within_limits(metadata.num_columns)
    groups = (metadata.row_group(group) for group in range(metadata.num_row_groups))
    grid.source.require_size(sum(group.total_byte_size for group in groups))
    columns = [metadata.schema.column(column) for column in range(metadata.num_columns)]
    if any(column.max_repetition_level for column in columns):  # lists can hold any number
        count = run_isolated(
            grid.source, "Parquet file", len(content), partial(_count_values, content)
        )
        grid.source.require_size(count)
    flat = [column.path for column in columns if column.path == column.name]
    file = ParquetFile(pa.BufferReader(content), read_dictionary=flat)
    return file.schema_arrow, file.iter_batches(2_000, use_threads=False)


def _count_values(content: bytes) -> int:
    """Count a Parquet file's values. pyarrow aborts here if a column's metadata is damaged."""
    from pyarrow import BufferReader, parquet

    about = parquet.read_metadata(BufferReader(content))
    groups = map(about.row_group, range(about.num_row_groups))
    return sum(group.column(i).num_values for group in groups for i in range(about.num_columns))


def _open_arrow(grid: Grid, content: bytes) -> tuple[Any, Iterable[Any]]:
    import pyarrow as pa
    from pyarrow import feather

    # Arrow decompresses a whole column at once. Each compressed buffer follows its true size.
    words = np.frombuffer(content, "<u8", len(content) // 8)
    sizes = words[:-1][np.isin(words[1:].view("<u4")[::2], _FRAME_MAGIC)]
    grid.source.require_size(int(sizes[sizes < 2**40].sum()))
    file = pa.BufferReader(content)
    is_stream = content.startswith(_ARROW_STREAM)
    table = pa.ipc.open_stream(file).read_all() if is_stream else feather.read_table(file)
    table.validate(full=True)
    return table.schema, table.to_batches()


def _label_names(schema: Any, column: str) -> dict[str, str]:
    """Hugging Face stores labels as numbers, with their names beside the table."""
    try:
        names = json.loads(schema.metadata[b"huggingface"])["info"]["features"][column]["names"]
        return {str(number): cell_text(name) for number, name in enumerate(names)} | {"-1": ""}
    except (LookupError, TypeError, ValueError, RecursionError):
        return {}
