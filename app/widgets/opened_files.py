"""Opening a JSON or NPZ file of attention. It stays in this visitor's session."""

from dataclasses import dataclass

import streamlit as st

import memory_quota
import state
from ssa_core import SSAError, View
from ssa_core.common import limits
from ssa_core.common.formatting import truncate
from ssa_core.results.file_reading import read_views
from widgets.messages import literal

MAX_FILES = 3
_BYTES_PER_WEIGHT = 12  # with its evidence, and its share of the tokens
_HELP = (
    'A JSON or NPZ file with "tokens" and "A", a row for each hop or a matrix for each head; or '
    "one that Share made. "
    f"Only you see it. Your last {MAX_FILES} stay in the list until you reload."
)


@dataclass
class _AttentionUploads:
    count: int = 0  # a new key empties the uploader, so that the same file can come again
    error: str = ""


def open_file_button(beside: bool = False) -> None:
    """With `beside`, a second file goes to the right of the first, and not in its place."""
    key = f"attention_{state.session_object(_AttentionUploads).count}"
    with st.popover("Open a file", type="tertiary", key=f"opener_{key}"):
        st.file_uploader(
            "Your own attention",
            key=key,
            on_change=_on_upload,
            args=(key, beside),
            max_upload_size=limits.ATTENTION_BYTES // 10**6,
            width=340,
        )
        st.caption(_HELP, width=340)


def _on_upload(key: str, beside: bool) -> None:
    if (uploaded := memory_quota.take_upload(key)) is None:
        return
    name, content = uploaded
    state.session_object(_AttentionUploads).count += 1
    try:
        with memory_quota.parsing_lock:
            entries = _entries(name, read_views(name, content))
        held = {**state.visitor().views, **entries}.values()
        memory_quota.reserve("attention", sum(map(_size_of, held)))
    except SSAError as error:
        state.session_object(_AttentionUploads).error = str(error)
        return
    visitor = state.visitor()
    visitor.files.pop(name, None)
    visitor.files[name] = entries
    visitor.reset_selection()
    first, *others = entries
    left, right = visitor.left, visitor.right
    if others:
        left.file, right.file = first, others[0]
    elif not beside:
        left.file = first
    elif first not in (left.file, right.file):  # a corrected file keeps its side
        free = right if visitor.file_on(left) else left
        free.file = first
    shown = {left.file, right.file}
    spare = [other for other, views in visitor.files.items() if shown.isdisjoint(views)]
    if len(visitor.files) > MAX_FILES:
        del visitor.files[spare[0]]


def _size_of(view: View) -> int:
    return _BYTES_PER_WEIGHT * getattr(view, "patterns", view.A).size


def _entries(file_name: str, views: list[View]) -> dict[str, View]:
    """The views, by their names in the model menu."""
    if len(views) == 1:
        return {f"{file_name} (file)": views[0]}
    return {
        f"{file_name} ({number}: {truncate(view.name, 24)})": view
        for number, view in enumerate(views, start=1)
    }


def report_problems() -> None:
    """Say if the address names a file that is gone, or if an upload could not be opened."""
    visitor, uploads = state.visitor(), state.session_object(_AttentionUploads)
    address = state.incoming()
    wanted = sum(map(bool, [address.left_file, address.right_file]))
    found = sum(map(bool, [visitor.left.file, visitor.right.file]))
    if address.file and found < max(wanted, 1):
        st.info(
            "This address was of an opened file, which a link or a reload loses. Open it again."
        )
    if uploads.error:
        st.error(literal(uploads.error))
        uploads.error = ""


def caption(sentence: str) -> None:
    """Say what is shown in place of the text box, with a button that brings the box back."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(literal(sentence), width="content")
        st.button("Back to typing", size="small", on_click=_close)


def _close() -> None:
    state.visitor().left.file = state.visitor().right.file = None
