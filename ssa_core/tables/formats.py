"""Detecting a table's format from its content, and decompressing it within the size limit."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from ssa_core.common.errors import SSAError
from ssa_core.tables.delimited import read_delimited
from ssa_core.tables.grid import Grid, RowUnit, TableFile
from ssa_core.tables.html_tables import read_html
from ssa_core.tables.isolation import run_isolated
from ssa_core.tables.json_tables import read_json
from ssa_core.tables.label_folders import NOT_DATA, read_label_folders
from ssa_core.tables.parquet_arrow import read_columnar
from ssa_core.tables.sheet_choice import choose_part, note_chosen_part
from ssa_core.tables.workbook import read_workbook
from ssa_core.text.decoding import decode

FORMAT_NAMES = "CSV, TSV, text, JSON, JSON Lines, Excel, ods, Parquet or Feather"
_COMPRESSIONS = {  # by magic bytes
    rb"\x1f\x8b": ("gzip", gzip),
    rb"BZh\d1AY": ("bzip2", bz2),
    rb"\xfd7zXZ": ("xz", lzma),
}
_UNSUPPORTED = {
    rb"%PDF": "a PDF",
    rb"\{\\rtf": "an RTF document",
    rb"SQLite format 3": "an SQLite database",
    rb"\x80[\x02-\x05]": "a Python pickle, which could run code",
    rb"\x93NUMPY": "a NumPy array",
    rb"\x89HDF": "an HDF5 file",
    rb"Obj\x01": "an Avro file",
    rb"ORC[\x00-\x1f]": "an ORC file",
    rb"\$FL[23]@": "an SPSS file",
    rb"<stata_dta>|[\x71-\x73][\x01\x02]\x01": "a Stata file",
    rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}": "a SAS file",
    rb"RD[XA][23]\n|X\n\x00\x00": "an R data file",
    rb"(?i:(?:\s|%.*\n)*+@relation\s)": "an ARFF file",
    rb"MIME-Version: ": "a web archive or an e-mail",
    rb"7z\xbc\xaf": "a 7z archive",
    rb"Rar!\x1a": "a RAR archive",
    rb"\x28\xb5\x2f\xfd": "a Zstandard archive",
    rb"(?s:.{257})ustar[\x00 ]": "a tar archive",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"version https://git-lfs": "a Git LFS pointer, and not the file itself",
}
_ZIPPED_WORKBOOKS = {"xl/workbook.xml": "xlsx", "xl/workbook.bin": "xlsb", "content.xml": "ods"}
_UNSUPPORTED_ZIPS = {  # by a file that the archive contains
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint file",
    "Index/Document.iwa": "an Apple Numbers or Pages file",
}
_NOTES = re.compile(r"\.(md|pdf)$", re.IGNORECASE)
_ARCHIVE_ERRORS = (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def read_grid(file_name: str, content: bytes, source: TableFile) -> Grid:
    """Read a file's content in whichever format it is. `file_name` only gives a suffix."""
    grid = _read(source, file_name, content)
    if source.sheet is not None and not grid.sheets and grid.unit != RowUnit.ROW:
        grid.read_warnings["sheet"] = f"{source.name} has only one table, so no sheet was chosen."
    return grid


def _read(source: TableFile, file_name: str, content: bytes, in_zip: bool = False) -> Grid:
    source.require_size(len(content))
    content = _decompress(source, content)
    if content.startswith(b"PK\x03\x04"):
        return _read_zip(source, content, in_zip)
    if content.startswith(b"\xd0\xcf\x11\xe0"):  # also of Word, and of any locked workbook
        return _read_workbook(source, content, "xls", len(content))
    if grid := read_columnar(source, content):
        return grid
    head = content[:100_000]
    for magic, kind in _UNSUPPORTED.items():
        if re.match(magic, head):
            raise _unsupported(source, kind)
    text, encoding, warning = decode(content, source.name, source.encoding)
    del content
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
    suffix = PurePath(re.sub(r"\.(gz|bz2|xz)$", "", file_name.lower())).suffix
    grid = (
        read_json(source, text, suffix)
        or read_html(source, text, suffix)
        or read_delimited(source, text, suffix)
    )
    grid.format, grid.encoding = f"{grid.format}, {encoding}", encoding
    if warning:
        grid.read_warnings["encoding"] = warning
    return grid


def _unsupported(source: TableFile, kind: str) -> SSAError:
    return SSAError(f"{source.name} is {kind}. That is not read: save the table as {FORMAT_NAMES}.")


def _decompress(source: TableFile, content: bytes) -> bytes:
    for magic, (kind, module) in _COMPRESSIONS.items():
        if re.match(magic, content):
            try:
                with module.open(io.BytesIO(content)) as stream:
                    content = stream.read(source.max_bytes + 1)
            except _ARCHIVE_ERRORS as error:
                message = f"{source.name} is a damaged {kind} file. Copy or compress it again."
                raise SSAError(message) from error
            source.require_size(len(content))
            break
    return content


def _read_workbook(source: TableFile, content: bytes, kind: str, size: int) -> Grid:
    source.require_size(size)
    parse = partial(read_workbook, source, content, kind)
    return run_isolated(source, "workbook, or another kind of document", size, parse)


def _path_of(member: zipfile.ZipInfo) -> str:
    path = member.filename.replace("\\", "/")
    with suppress(UnicodeError):  # macOS writes UTF-8 names without saying so
        path = path.encode("cp437").decode()
    return path


def _read_zip(source: TableFile, content: bytes, in_zip: bool) -> Grid:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        members = {_path_of(member): member for member in archive.infolist()}
        files = {path: members[path] for path in members if path and not path.endswith("/")}
        # zipfile never gives more than the sizes that an archive declares.
        sizes = {name: member.file_size for name, member in files.items()}
        for name, description in _UNSUPPORTED_ZIPS.items():
            if name in sizes:
                raise _unsupported(source, description)
        kind = next((_ZIPPED_WORKBOOKS[name] for name in _ZIPPED_WORKBOOKS if name in sizes), None)
        if kind or any(name.startswith("xl/") for name in sizes):
            return _read_workbook(source, content, kind or "xlsx", sum(sizes.values()))
        if grid := read_label_folders(source, sizes, lambda name: archive.read(files[name])):
            return grid
        tables = {n: sizes[n] for n in sizes if not NOT_DATA.search(n) and not _NOTES.search(n)}
        if in_zip or not tables:
            raise _unsupported(source, "a zip in a zip" if in_zip else "a zip with no table in it")
        is_single = len(tables) == 1  # then `source.sheet` names a sheet of that file
        chosen = next(iter(tables)) if is_single else choose_part(source, tables, "file")
        source.require_size(tables[chosen])
        inner = archive.read(files[chosen])
    except (*_ARCHIVE_ERRORS, RuntimeError) as error:
        raise SSAError(
            f"{source.name} is a damaged or locked zip file or workbook. Unpack or copy it again."
        ) from error
    grid = _read(source if is_single else replace(source, sheet=None), chosen, inner, in_zip=True)
    grid.source = source
    return note_chosen_part(grid, chosen, tables, "file")
