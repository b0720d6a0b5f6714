"""Telling a table's format from its content, and unpacking it within the limit."""

import gzip
import io
import warnings
import zipfile
import zlib
from pathlib import PurePath

from ssa_core import limits
from ssa_core.errors import SSAError, quoted
from ssa_core.tables.delimited import read_delimited
from ssa_core.tables.grid import Grid
from ssa_core.tables.records import read_json
from ssa_core.text.encoding import decode

_REMEDY = "Save it as CSV, TSV, text, JSON, JSON Lines or xlsx."


def read_grid(file_name: str, content: bytes) -> Grid:
    name = quoted(file_name)
    _require_size(name, len(content))
    if content.startswith(b"\x1f\x8b"):
        content = _unzipped(name, content)
    if content.startswith(b"PK\x03\x04"):
        return _workbook(name, content)
    if content.startswith((b"\xd0\xcf\x11\xe0", b"%PDF", b"PAR1")):
        raise SSAError(f"{name} is an old or locked Excel file, a PDF or Parquet. {_REMEDY}")
    text, encoding = decode(content, name)
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
    suffix = PurePath(file_name.lower().removesuffix(".gz")).suffix
    grid = read_json(name, text, suffix) or read_delimited(name, text, suffix)
    grid.format += f", {encoding.upper()}"
    return grid


def _require_size(name: str, size: int) -> None:
    if size > limits.TABLE_BYTES:
        raise SSAError(
            f"{name} is larger than the limit of {limits.TABLE_BYTES / 1e6:.0f} MB, unpacked. "
            "Split it, or take a sample."
        )


def _unzipped(name: str, content: bytes) -> bytes:
    try:
        with gzip.open(io.BytesIO(content)) as stream:
            unpacked = stream.read(limits.TABLE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise SSAError(f"{name} is a damaged gzip file. Copy or compress it again.") from error
    _require_size(name, len(unpacked))
    return unpacked


def _workbook(name: str, content: bytes) -> Grid:
    """The visible sheet with the most rows. The format names it, and the others."""
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    sheets: dict[str, Grid] = {}
    try:
        # zipfile never gives more than the sizes that an archive declares.
        members = zipfile.ZipFile(io.BytesIO(content)).infolist()
        _require_size(name, sum(member.file_size for member in members))
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
                grid = sheets[sheet.title] = Grid(name, "xlsx", unit="row", typed=True)
                sheet.reset_dimensions()  # writers misstate them
                for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
                    if line > 2**20:
                        raise ValueError("past the last row of any sheet")
                    grid.require_within_limits(len(values))
                    row = [unescape(v) if isinstance(v, str) else v for v in values]
                    grid.add(line, ("" if v is None else str(v) for v in row), values=row)
        title = max(sheets, key=lambda title: len(sheets[title].rows))
    except SSAError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise SSAError(f"{name} is damaged, or a zip file but no workbook. {_REMEDY}") from error
    if others := [quoted(other) for other in sheets if other != title and sheets[other].rows]:
        sheets[title].format += f", the longest sheet {quoted(title)} and not {', '.join(others)}"
    return sheets[title]
