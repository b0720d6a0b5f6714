"""Example texts for each task, a click away."""

import tomllib
from pathlib import Path

import streamlit as st

import state

_FILE = Path(__file__).parent.parent / "examples.toml"
EXAMPLES: dict[str, dict[str, str]] = tomllib.loads(_FILE.read_text(encoding="utf-8"))
EXAMPLES["everyday"]["A long review"] = EXAMPLES["sentiment"]["A long review"]


def for_checkpoint(name: str) -> dict[str, str]:
    """The examples of a built-in checkpoint's task; those of `sentiment` for any other."""
    return EXAMPLES.get(name.partition("-")[0], EXAMPLES["sentiment"])


def first(name: str) -> str:
    return next(iter(for_checkpoint(name).values()))


def follow_checkpoint(name: str) -> None:
    """When the task changes, swap an untouched example for one that suits. Keep typed text."""
    text, before = state.visitor().text, state.visitor().examples_for or name
    if text in for_checkpoint(before).values() and text not in for_checkpoint(name).values():
        state.visitor().replace_text(first(name))
    state.visitor().examples_for = name


def example_buttons(name: str) -> None:
    with st.container(key="examples", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption("Try", width="content")
        for label, text in for_checkpoint(name).items():
            st.button(label, size="small", on_click=state.visitor().replace_text, args=(text,))


def example_menu(name: str) -> None:
    texts = for_checkpoint(name)

    def choose() -> None:
        state.visitor().replace_text(texts[state.widget("example")])

    st.menu_button("Examples", list(texts), key="example", on_click=choose, type="tertiary")
