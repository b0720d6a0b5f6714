"""Models: what are these checkpoints, and how good are they?"""

from collections import defaultdict

import streamlit as st

from ssa_core import SSAError, checkpoint, library
from widgets import access, cards
from widgets.messages import literal, plain_errors
from widgets.study import faithfulness, study
from widgets.tabs import lazy_tabs


def models() -> None:
    parts = {
        "Checkpoints": _checkpoints,
        "The study": study,
        "Does attention matter?": faithfulness,
    }
    lazy_tabs(parts, "part")


def _checkpoints() -> None:
    built_in = library.built_in()
    tasks = defaultdict(list)
    for name, path in built_in.items():
        try:
            tasks[checkpoint.read_card(path).task].append(name)
        except SSAError:
            tasks["Damaged"].append(name)
    for task, names in tasks.items():
        st.subheader(literal(task), anchor=False)
        cards.grid(names)
    st.subheader("Your own", anchor=False)
    own, below = st.container(), st.container()
    with below, plain_errors():
        _upload()
    with own:
        cards.grid([name for name in library.available() if name not in built_in])


def _upload() -> None:
    if access.read_only():
        st.caption(access.DEMO)
        return
    turn = st.session_state.get("uploads", 0)
    file = st.file_uploader("Add a checkpoint: a .safetensors file", key=f"upload_{turn}")
    if file:
        access.require_owner()
        name = library.add(file.name, file.getvalue())
        st.session_state.update(uploads=turn + 1, added=name)  # a new key empties the uploader
        st.rerun()
    if name := st.session_state.pop("added", None):
        st.success(literal(f"Added {name}."))
