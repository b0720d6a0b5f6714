"""Telling a table's format from its content, and unpacking it within the limit."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import PurePath, PurePosixPath

from ssa_core.common.errors import SSAError, quoted
from ssa_core.tables.delimited import read_delimited
from ssa_core.tables.grid import Grid, TableFile
from ssa_core.tables.html_tables import read_markup
from ssa_core.tables.json_tables import read_json
from ssa_core.tables.parquet_arrow import read_columnar
from ssa_core.tables.sheet_choice import choose_part, name_part
from ssa_core.tables.workbook import read_workbook
from ssa_core.text.charsets import decode

FORMAT_NAMES = "CSV, TSV, text, JSON, JSON Lines, xlsx, Parquet or Feather"
_PACKED = {  # by how a file begins
    rb"\x1f\x8b": ("gzip", gzip),
    rb"BZh\d1AY": ("bzip2", bz2),
    rb"\xfd7zXZ": ("xz", lzma),
}
_REFUSED = {
    rb"\xd0\xcf\x11\xe0": "an old or locked Excel or Word file",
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
_REFUSED_ZIPS = {  # by a file that it has
    "xl/workbook.bin": "an xlsb workbook",
    "content.xml": "an OpenDocument file, such as ods",
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint file",
    "Index/Document.iwa": "an Apple Numbers or Pages file",
}
_ABOUT_THE_DATA = re.compile(r"\.|readme|licen[cs]e|.*\.(md|pdf)$", re.IGNORECASE)
_DAMAGE = (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def read_grid(file_name: str, content: bytes, source: TableFile | None = None) -> Grid:
    source = source or TableFile(quoted(file_name))
    grid = _read(source, file_name, content)
    if source.sheet is not None and not grid.sheets and grid.unit != "row":
        grid.doubts["sheet"] = f"{source.name} has only one table, so no sheet was chosen."
    return grid


def _read(source: TableFile, file_name: str, content: bytes, in_zip: bool = False) -> Grid:
    source.require_size(len(content))
    content = _unpacked(source, content)
    if content.startswith(b"PK\x03\x04"):
        return _archive(source, content, in_zip)
    if grid := read_columnar(source, content):
        return grid
    head = content[:100_000]
    for start, kind in _REFUSED.items():
        if re.match(start, head):
            raise _not_read(source, kind)
    text, encoding, doubt = decode(content, source.name, source.encoding)
    del content
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
    suffix = PurePath(re.sub(r"\.(gz|bz2|xz)$", "", file_name.lower())).suffix
    grid = (
        read_json(source, text, suffix)
        or read_markup(source, text, suffix)
        or read_delimited(source, text, suffix)
    )
    grid.format, grid.encoding = f"{grid.format}, {encoding}", encoding
    if doubt:
        grid.doubts["encoding"] = doubt
    return grid


def _not_read(source: TableFile, kind: str) -> SSAError:
    return SSAError(f"{source.name} is {kind}. That is not read: save the table as {FORMAT_NAMES}.")


def _unpacked(source: TableFile, content: bytes) -> bytes:
    for start, (kind, module) in _PACKED.items():
        if re.match(start, content):
            try:
                with module.open(io.BytesIO(content)) as stream:
                    content = stream.read(source.most_bytes + 1)
            except _DAMAGE as error:
                message = f"{source.name} is a damaged {kind} file. Copy or compress it again."
                raise SSAError(message) from error
            source.require_size(len(content))
            break
    return content


def _archive(source: TableFile, content: bytes, in_zip: bool) -> Grid:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        # zipfile never gives more than the sizes that an archive declares.
        files = (each for each in archive.infolist() if each.filename and not each.is_dir())
        sizes = {each.filename: each.file_size for each in files}
        if kind := next((_REFUSED_ZIPS[name] for name in _REFUSED_ZIPS if name in sizes), None):
            raise _not_read(source, kind)
        if any(name.startswith("xl/") for name in sizes):
            source.require_size(sum(sizes.values()))
            return read_workbook(source, content)
        tables = {n: sizes[n] for n in sizes if not _ABOUT_THE_DATA.match(PurePosixPath(n).name)}
        if in_zip or not tables:
            raise _not_read(source, "a zip in a zip" if in_zip else "a zip with no table in it")
        only = next(iter(tables)) if len(tables) == 1 else None  # then a sheet is one of its own
        source.require_size(tables[chosen := only or choose_part(source, tables, "file")])
        inner = archive.read(chosen)
    except (*_DAMAGE, RuntimeError) as error:
        raise SSAError(
            f"{source.name} is a damaged or locked zip file or workbook. Unpack or copy it again."
        ) from error
    grid = _read(source if only else replace(source, sheet=None), chosen, inner, in_zip=True)
    grid.source = source
    return name_part(grid, chosen, tables, "file")
