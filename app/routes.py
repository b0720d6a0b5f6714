"""The pages and their addresses."""

from importlib import import_module

import streamlit as st

import warm_up

NAMES = ("explore", "compare", "watch", "dataset", "models", "train", "tour")


def page(name: str) -> st.Page:
    """The page that the function NAME of views/NAME/page.py draws. It is imported on first use."""

    def run() -> None:
        warm_up.wait()
        import state
        from widgets import messages

        state.begin_page()
        with messages.plain_errors():
            getattr(import_module(f"views.{name}.page"), name)()
        messages.say_if_gpu_failed()

    return st.Page(run, title=name.title(), url_path=name, default=name == NAMES[0])


def write_address(current: st.Page) -> None:
    from widgets.address import address

    address(current.title.lower(), NAMES)
