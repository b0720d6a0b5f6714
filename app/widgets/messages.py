"""Showing a user's words in Streamlit, which reads nearly every string as Markdown."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import streamlit as st

import state
from memory_quota import NoRoom
from ssa_core import SSAError
from ssa_core.common.errors import Unsupported
from ssa_core.common.formatting import printable
from widgets import device

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds addresses, :emoji: and arrows in the text even after it has undone the escapes.
_AFTER_ESCAPES = re.compile(r"(?<=[:@])(?=\S)|(?<=www)(?=\.)|(?<=[-<>~])(?=[-=>])", re.IGNORECASE)


def literal(text: object) -> str:
    """Markdown that shows `text` as it is, on one line."""
    line = _AFTER_ESCAPES.sub("\u2060", " ".join(printable(str(text)).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", line)


def small_table(rows: Sequence[Sequence[object]]) -> None:
    """A table whose first row is its header."""
    header, *body = ["| " + " | ".join(map(literal, row)) + " |" for row in rows]
    st.markdown("\n".join([header, "|---" * len(rows[0]) + "|", *body]))


@contextmanager
def show_errors() -> Iterator[None]:
    """Show an SSAError as its message alone, and go on. If the GPU fails, start again without."""
    try:
        yield
    except Unsupported as error:
        st.info(literal(error))
    except SSAError as error:
        st.error(literal(error))
        if isinstance(error, NoRoom):
            st.button("Try again")
    except RuntimeError as error:
        if not device.fall_back_to_cpu(error):
            raise
        st.rerun()


def say_if_gpu_failed() -> None:
    if (failure := device.failure_message()) and not state.visitor().told_of_gpu_failure:
        st.toast(literal(failure), duration="infinite")
        state.visitor().told_of_gpu_failure = True
