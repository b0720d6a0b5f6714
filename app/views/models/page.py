"""Models: what are these checkpoints, and how good are they?"""

from collections import defaultdict
from dataclasses import dataclass

import streamlit as st

import state
from ssa_core import SSAError
from ssa_core.store import checkpoint, shelf
from views.models import cards
from views.models.study import faithfulness, study
from widgets import access
from widgets.catalogue import GROUPS
from widgets.messages import literal, plain_errors
from widgets.tabs import lazy_tabs


@dataclass
class _Uploads:
    count: int = 0  # a new key empties the uploader
    added: str = ""


def models() -> None:
    parts = {
        "Checkpoints": _checkpoints,
        "The study": study,
        "Does attention matter?": faithfulness,
    }
    lazy_tabs(parts, "part")


def _checkpoints() -> None:
    built_in = shelf.built_in()
    tasks = defaultdict(list)
    listed = [name for group in GROUPS.values() for name in group if name in built_in]
    for name in dict.fromkeys([*listed, *built_in]):
        try:
            tasks[checkpoint.read_card(built_in[name]).task].append(name)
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
        cards.grid([name for name in shelf.available() if name not in built_in])


def _upload() -> None:
    if access.read_only():
        st.caption(access.DEMO)
        return
    uploads = state.own(_Uploads)
    file = st.file_uploader("Add a checkpoint: a .safetensors file", key=f"upload_{uploads.count}")
    if file:
        access.require_owner()
        uploads.added = shelf.add(file.name, file.getvalue())
        uploads.count += 1
        st.rerun()
    if uploads.added:
        st.success(literal(f"Added {uploads.added}."))
        uploads.added = ""
