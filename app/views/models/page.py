"""Models: what are these checkpoints, and how good are they?"""

from collections import defaultdict
from dataclasses import dataclass

import streamlit as st

import memory_quota
import state
from ssa_core import SSAError
from ssa_core.store import checkpoint, registry, user_checkpoints
from views.models import cards
from views.models.study_tab import faithfulness, study
from widgets import access, model_cache, transformers_list
from widgets.explained import explained
from widgets.messages import literal
from widgets.model_menu import GROUPS
from widgets.tabs import lazy_tabs
from widgets.try_transformer import try_transformer_button


@dataclass
class _CheckpointUploads:
    count: int = 0  # a new key empties the uploader
    outcome: str = ""
    failed: bool = False


def models() -> None:
    parts = {
        "Checkpoints": _checkpoints,
        "The study": study,
        "Does attention matter?": faithfulness,
    }
    lazy_tabs(parts, "part")


def _checkpoints() -> None:
    explained(
        "Each checkpoint has its number of hops, the λ of its penalty (or of a KL term in its "
        "place), the epoch that it kept, its accuracy, the overlap of its hops, and how often one "
        "is on an edge.",
        "terms",
    )
    _own_models()
    built_in = registry.built_in()
    tasks = defaultdict(list)  # the names, by their task and its limitations
    listed = [name for group in GROUPS.values() for name in group if name in built_in]
    for name in dict.fromkeys([*listed, *built_in]):
        try:
            card = checkpoint.read_card(built_in[name])
            tasks[card.task, card.limitations].append(name)
        except SSAError:
            tasks["Damaged", ""].append(name)
    for (task, limitations), names in tasks.items():
        st.subheader(literal(task), anchor=False)
        if limitations:
            st.caption(literal(limitations))
            try_transformer_button()
        cards.grid(names, cards.checkpoint_card)
    st.subheader("Your checkpoints", anchor=False)
    with st.container():
        cards.grid(
            [name for name in registry.available() if name not in built_in], cards.checkpoint_card
        )
    _upload()
    _transformers()


def _own_models() -> None:
    if names := list(model_cache.own_models()):
        st.subheader("Your models", anchor=False)
        st.caption(
            "From the file that the server was started with. Dataset scores them on a table."
        )
        cards.grid(names, cards.own_model_card)


def _transformers() -> None:
    names, is_demo = transformers_list.offered(), access.read_only()
    if is_demo and not names:
        return
    st.subheader("Transformers", anchor=False)
    st.caption(
        "Explore, Compare and Dataset show their heads, and Train can put hops over an encoder."
    )
    if names:
        st.text("\n".join(names))
    if not is_demo:
        st.button(transformers_list.ADD, on_click=transformers_list.ask, args=("models",))
        transformers_list.dialog("models")


def _upload() -> None:
    if access.read_only():
        st.caption(access.DEMO)
        return
    uploads = state.session_object(_CheckpointUploads)
    key = f"upload_{uploads.count}"
    st.file_uploader("Add a checkpoint: a .safetensors file", key=key, on_change=_add, args=(key,))
    if uploads.outcome:
        (st.error if uploads.failed else st.success)(literal(uploads.outcome))
        uploads.outcome = ""


def _add(key: str) -> None:
    if (uploaded := memory_quota.take_upload(key)) is None:
        return
    uploads = state.session_object(_CheckpointUploads)
    uploads.count += 1
    try:
        access.require_owner()
        name, why = user_checkpoints.add(*uploaded)
    except SSAError as error:
        uploads.outcome, uploads.failed = str(error), True
    else:
        renamed = f" It could not keep the file's name: {why}." if why else ""
        uploads.outcome, uploads.failed = f"Added {name}.{renamed}", False
