"""Uploading a table, and saying how it is to be read."""

import itertools
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

import memory_quota
import state
from ssa_core import SSAError
from ssa_core.common.errors import quoted
from ssa_core.common.formatting import truncate
from ssa_core.tables.delimited import DELIMITERS
from ssa_core.tables.formats import FORMAT_NAMES, read_grid
from ssa_core.tables.grid import TableFile, TooLarge
from ssa_core.tables.table import Sheet, Table
from ssa_core.text.decoding import LEGACY_ENCODINGS
from widgets import access
from widgets.messages import literal

_ENCODINGS = ["UTF-8", "UTF-16", *LEGACY_ENCODINGS]
_DELIMITERS = DELIMITERS | {"none": "none: one text a line"}
_serials = itertools.count()


@dataclass
class Upload:
    """A file that has been read."""

    place: str  # the page that it was uploaded on
    file_name: str
    sheet: Sheet
    serial: int = field(default_factory=lambda: next(_serials))  # keys the widgets about it
    tables: dict[tuple[str, ...], Table] = field(default_factory=dict)  # the last, by its columns


@dataclass
class _UploadedFile:
    name: str
    content: bytes
    source: TableFile  # how it is to be read
    outcome: tuple[TableFile, Upload | str] | None = None  # of reading it so: a table, or why not
    sheets: list[str] = field(default_factory=list)
    is_text: bool = True


@dataclass
class _UploaderState:
    count: int = 0  # a new key empties the uploader
    file: _UploadedFile | None = None  # new for each upload: an older run may still read the last


def uploader(place: str) -> Upload | None:
    """The visitor's file. It stays in their session, also while they are on another page."""
    slot = state.session_object(_UploaderState, place)
    key, file = f"{place}_file_{slot.count}", slot.file
    row = st.container(horizontal=True, vertical_alignment="center")
    row.file_uploader(
        f"A table: {FORMAT_NAMES}; packed or not",
        key=key,
        on_change=_on_upload,
        args=(place, key),
        label_visibility="collapsed" if file else "visible",
        max_upload_size=memory_quota.max_table_bytes() // 10**6,
    )
    if file is None:
        return None
    upload = _cached_read(place, file, file.source)
    with row:
        _controls(place, file, key)
    if isinstance(upload, str):
        raise SSAError(upload)
    for doubt in upload.sheet.grid.read_warnings.values():
        st.warning(literal(doubt))
    return upload


def _on_upload(place: str, key: str) -> None:
    if uploaded := memory_quota.take_upload(key):
        name, content = uploaded
        _set_file(
            place,
            _UploadedFile(
                name, content, TableFile(quoted(name), max_bytes=memory_quota.max_table_bytes())
            ),
        )


def _set_file(place: str, file: _UploadedFile | None) -> None:
    slot = state.session_object(_UploaderState, place)
    slot.count, slot.file = slot.count + 1, file
    memory_quota.reserve(place, 0)
    memory_quota.reserve(f"{place} texts", 0)


def _cached_read(place: str, file: _UploadedFile, source: TableFile) -> Upload | str:
    if (known := file.outcome) and known[0] == source:
        return known[1]
    with st.spinner("Reading the table"), memory_quota.parsing_lock:
        if not (file.outcome and file.outcome[0] == source):  # as the run before may have left it
            file.outcome = None
            file.outcome = source, _read(place, file, source)
        return file.outcome[1]


def _read(place: str, file: _UploadedFile, source: TableFile) -> Upload | str:
    """The table, or why it cannot be read. `NoRoom` is raised instead, so it is never cached."""
    try:
        memory_quota.reserve(place, len(file.content))
    except memory_quota.NoRoom:
        _set_file(place, None)
        raise
    try:
        grid = read_grid(file.name, file.content, source)
        file.sheets, file.is_text = file.sheets or grid.sheets, bool(grid.encoding)
        sheet = Sheet(grid)
    except SSAError as error:
        is_demo_limit = isinstance(error, TooLarge) and access.read_only()
        return (
            f"{error} This demo takes less than your own machine." if is_demo_limit else str(error)
        )
    memory_quota.reserve(place, len(file.content) + grid.size)
    return Upload(place, file.name, sheet)


def _controls(place: str, file: _UploadedFile, uploader_key: str) -> None:
    def select(label: str, options: list[str], **style: Any) -> None:
        option = label.lower()
        current = getattr(file.source, option) or (options[0] if option == "sheet" else None)
        key = state.key_showing(f"{uploader_key}_{label}", current)

        def choose() -> None:
            file.source = replace(file.source, **{option: state.widget_value(key)})

        st.selectbox(label, options, None, key=key, on_change=choose, width=220, **style)

    with st.container(horizontal=True, vertical_alignment="bottom", width="content"):
        if file.sheets:
            select("Sheet", file.sheets)
        if file.is_text:
            with st.popover("Encoding and delimiter"):
                select("Encoding", _ENCODINGS, placeholder="worked out", accept_new_options=True)
                select(
                    "Delimiter",
                    list(_DELIMITERS),
                    placeholder="worked out",
                    format_func=_DELIMITERS.get,
                )
        st.button(
            literal(f"Close {truncate(file.name, 40)}"),
            on_click=_set_file,
            args=(place, None),
            type="tertiary",
        )
