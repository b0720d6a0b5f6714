"""The text box. The picture is updated on each keystroke."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

import state
import tab_sync
import workload
from address import fits_address
from widgets.component import component
from widgets.messages import show_errors

KEY = "text_box"


def text_box() -> str:
    """Call this inside a fragment, which is rerun for each key that gets no preview."""
    visitor = state.visitor()
    note = "" if fits_address(visitor.text) else "Too long for a link; this tab keeps it."
    data = {"status": tab_sync.text_status(), "large": visitor.presenting, "note": note}
    component("text-box")(key=KEY, data=data, on_message_change=_on_message)
    if state.visitor().needs_page_run:
        state.visitor().needs_page_run = False
        st.rerun()
    return state.visitor().text


@contextmanager
def reading(text: str, slowness: int) -> Iterator[None]:
    """Read and draw a text in here. It shows errors, and has a long text wait for its turn."""
    with show_errors(), workload.turn_to_read(text, slowness, check_wanted=state.visitor):
        yield


def _on_message() -> None:
    tab_sync.receive(state.widget_value(KEY).get("message"))
