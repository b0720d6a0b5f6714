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
from ssa_core.text.charsets import LEGACY
from widgets import access
from widgets.messages import literal

_ENCODINGS = ["UTF-8", "UTF-16", *LEGACY.values()]
_DELIMITERS = DELIMITERS | {"none": "none: one text a line"}
_serials = itertools.count()


@dataclass
class Upload:
    """A file that has been read."""

    place: str  # the page's
    file_name: str
    sheet: Sheet
    serial: int = field(default_factory=lambda: next(_serials))  # keys the widgets about it
    tables: dict[tuple[str, ...], Table] = field(default_factory=dict)  # the last, by its columns


@dataclass
class _File:
    name: str
    content: bytes
    source: TableFile  # how it is to be read
    outcome: tuple[TableFile, Upload | str] | None = None  # of reading it so: a table, or why not
    sheets: list[str] = field(default_factory=list)
    is_text: bool = True


@dataclass
class _Slot:
    count: int = 0  # a new key empties the uploader
    file: _File | None = None  # a new one for each upload: an older run may still read the last


def uploader(place: str) -> Upload | None:
    """The visitor's file. It stays in their session, also while they are on another page."""
    slot = state.own(_Slot, place)
    key, file = f"{place}_file_{slot.count}", slot.file
    row = st.container(horizontal=True, vertical_alignment="center")
    row.file_uploader(
        f"A table: {FORMAT_NAMES}; packed or not",
        key=key,
        on_change=_take,
        args=(place, key),
        label_visibility="collapsed" if file else "visible",
        max_upload_size=memory_quota.table_bytes() // 10**6,
    )
    if file is None:
        return None
    upload = _outcome(place, file, file.source)
    with row:
        _controls(place, file, key)
    if isinstance(upload, str):
        raise SSAError(upload)
    for doubt in upload.sheet.grid.doubts.values():
        st.warning(literal(doubt))
    return upload


def _take(place: str, key: str) -> None:
    if uploaded := memory_quota.take_upload(key):
        name, content = uploaded
        _put(
            place,
            _File(name, content, TableFile(quoted(name), most_bytes=memory_quota.table_bytes())),
        )


def _put(place: str, file: _File | None) -> None:
    slot = state.own(_Slot, place)
    slot.count, slot.file = slot.count + 1, file
    memory_quota.hold(place, 0)
    memory_quota.hold(f"{place} texts", 0)


def _outcome(place: str, file: _File, source: TableFile) -> Upload | str:
    if (known := file.outcome) and known[0] == source:
        return known[1]
    with st.spinner("Reading the table"), memory_quota.reading:
        if not (file.outcome and file.outcome[0] == source):  # as the run before may have left it
            file.outcome = None
            file.outcome = source, _read(place, file, source)
        return file.outcome[1]


def _read(place: str, file: _File, source: TableFile) -> Upload | str:
    """A want of room is raised and not kept, since the next run may not meet it."""
    try:
        memory_quota.hold(place, len(file.content))
    except memory_quota.NoRoom:
        _put(place, None)
        raise
    try:
        grid = read_grid(file.name, file.content, source)
        file.sheets, file.is_text = file.sheets or grid.sheets, bool(grid.encoding)
        sheet = Sheet(grid)
    except SSAError as error:
        is_demos = isinstance(error, TooLarge) and access.read_only()
        return f"{error} This demo takes less than your own machine." if is_demos else str(error)
    memory_quota.hold(place, len(file.content) + grid.size)
    return Upload(place, file.name, sheet)


def _controls(place: str, file: _File, uploader_key: str) -> None:
    def select(label: str, options: list[str], **style: Any) -> None:
        option, key = label.lower(), f"{uploader_key}_{label}"

        def choose() -> None:
            file.source = replace(file.source, **{option: state.widget(key)})

        said = getattr(file.source, option)
        state.set_widget(key, said or (options[0] if option == "sheet" else None))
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
            on_click=_put,
            args=(place, None),
            type="tertiary",
        )
