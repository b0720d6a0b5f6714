"""The pages and their paths."""

from importlib import import_module

import streamlit as st

import warm_up

NAMES = ("explore", "compare", "watch", "dataset", "models", "train", "tour")


def page(name: str) -> st.Page:
    """The page that the function NAME of views/NAME/page.py draws. It is imported on first use."""

    def run() -> None:
        warm_up.wait()
        import state
        from ssa_core.models.models_file import user_models
        from widgets import messages

        state.begin_page()
        with messages.show_errors():
            user_models()  # a fault in that file is shown here, and the checkpoints still work
        with messages.show_errors():
            getattr(import_module(f"views.{name}.page"), name)()
        messages.say_if_gpu_failed()

    return st.Page(run, title=name.title(), url_path=name, default=name == NAMES[0])
