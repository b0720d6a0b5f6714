"""The Train page: upload a labelled table, choose the settings, and start a run."""

from dataclasses import dataclass
from itertools import filterfalse
from typing import Any

import pandas as pd
import streamlit as st

import state
from ssa_core.network.config import (
    HEADS,
    MAX_EPOCHS,
    MAX_HOPS,
    MAX_LOSS_WEIGHT,
    MAX_SEED,
    PRESETS,
    TERMS,
)
from ssa_core.store import registry, user_checkpoints
from ssa_core.tables.table import Table
from ssa_core.training.options import OPTIONS, TrainingOptions, check_options
from ssa_core.training.splits import balance_hint, require_trainable
from views.train import run
from widgets import access, table_input, transformers_list
from widgets.explained import explained
from widgets.messages import literal
from widgets.uploads import uploader

PREVIEW_ROWS = 100
BILSTM = ""  # the Encoder menu's value for no transformer


@dataclass
class _TrainState:
    sample: bool = False
    encoder: str = BILSTM
    name_serial: int = 0  # a new key forgets the typed name


def train() -> None:
    st.title("Train on your own data", anchor=False)
    access.require_owner()
    form = state.session_object(_TrainState)
    if current := run.current():
        if current.state == "finished":  # the typed name is now taken
            form.name_serial += 1
        run.show_current()
        return
    st.caption("Bring texts with labels, and get two checkpoints to compare: penalty on and off.")
    table, name = _choose_table()
    if table is None:
        return
    _preview(table)
    require_trainable(table)
    with st.container(gap="xxsmall"):
        balance = _choose_balance(table)
    advanced = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        encoder = _choose_encoder()
        free = user_checkpoints.free_name(name)
        name = st.text_input("Name", free, width=260, **_persistent("name", form.name_serial, free))
        pressed = st.button("Train", type="primary")
    with advanced:
        options = _advanced_settings(len(table.targets), encoder)
    options["balance"] = balance
    if pressed:
        # With no penalty, which is the default for one hop, the two of a pair would be the same.
        penalty = options["penalty"]
        pair = options["hops"] != 1 if penalty is None else penalty > 0
        run.start(table, check_options(options, pair), name)
        st.rerun()


def _persistent(*key: object) -> dict[str, Any]:
    """Arguments with which a widget keeps its value while a run or another page hides it.

    Whatever its default or its range depends on belongs in the key.
    """
    return {"key": "_".join(map(str, ["train", *key])), "persist_state": "session"}


def _choose_table() -> tuple[Table | None, str]:
    """Return the uploaded or sample table, and the name of its file."""
    if upload := uploader("train"):
        chosen = table_input.choose_columns(upload, [])
        return chosen.table if chosen else None, upload.file_name
    if state.session_object(_TrainState).sample:
        return table_input.sample("topic").table, "topics"
    st.button("Try the sample table", on_click=_use_sample)
    return None, ""


def _use_sample() -> None:
    state.session_object(_TrainState).sample = True


def _preview(table: Table) -> None:
    table_input.summary(table)
    texts, labels = st.columns([3, 1])
    several = len(table.targets) > 1
    columns = {"Text": table.texts}
    for name, cells in table.targets.items():
        columns[f"Label: {name}" if several else "Label"] = cells
    preview = pd.DataFrame({name: cells[:PREVIEW_ROWS] for name, cells in columns.items()})
    texts.dataframe(preview, hide_index=True, height=215)
    if table.labels:
        rows = [
            (f"{name}: {label}" if several else label, number)
            for name in table.targets
            for label, number in table.only(name).label_counts.items()
        ]
        counts = pd.DataFrame(rows, columns=["Label", "Rows"])
        labels.dataframe(counts, hide_index=True, height=215 if len(counts) > 5 else "auto")
    table_input.skipped_rows(table.skipped, table.unit)
    for note in table.notes:
        st.warning(literal(note))


def _choose_balance(table: Table) -> bool:
    balance = st.toggle(
        "Balance the labels",
        help="Gives a rare label as much weight in all as a common one. The model then finds more "
        "of its texts, and raises more false alarms, so accuracy often falls.",
        **_persistent("balance"),
    )
    if not balance and (hint := balance_hint(table, "this switch")):
        st.caption(literal(hint))
    return balance


def _choose_encoder() -> str | None:
    """Return the name of the chosen transformer, or None for the BiLSTM."""

    def choose(name: str) -> None:
        if name == transformers_list.ADD:
            transformers_list.ask("train")
        else:
            state.session_object(_TrainState).encoder = name

    def label_of(name: str) -> str:
        return "a BiLSTM, as in the paper" if name == BILSTM else transformers_list.label_of(name)

    transformers_list.dialog("train", choose)
    encoders = filterfalse(transformers_list.is_decoder, transformers_list.choices())
    options, chosen = [BILSTM, *encoders], state.session_object(_TrainState).encoder
    if chosen not in options:
        if chosen in transformers_list.offered():
            st.warning(literal(f"{chosen} is a decoder, and hops are trained over an encoder."))
        chosen = BILSTM
    key = state.key_showing("encoder", chosen)
    st.selectbox(
        "Encoder",
        options,
        format_func=label_of,
        key=key,
        on_change=lambda: choose(state.widget_value(key)),
        help="What reads the text into H. A pretrained transformer stays frozen, and only the "
        "hops and the classifier learn. On a small table that is usually more accurate.",
        width=380,
    )
    return None if chosen == BILSTM else chosen


def _advanced_settings(target_count: int, encoder: str | None) -> TrainingOptions[None]:
    options: TrainingOptions[None] = {"encoder": encoder}
    automatic = "by the table's size"
    loss_weight: dict[str, Any] = {
        "min_value": 0.0,
        "max_value": float(MAX_LOSS_WEIGHT),
        "format": "%g",
    }
    with (section := st.expander("Advanced settings")):
        explained(
            "The hops and the LSTM set the size. λ weighs the penalty, or KL in its place.", "terms"
        )
    first, second, third, fourth = section.columns(4)

    options["preset"] = name = first.selectbox(
        "Sizes", list(PRESETS), help="`paper` is far slower.", **_persistent("preset")
    )
    preset = PRESETS[name]
    options["head"] = first.selectbox("Head", HEADS, **_persistent("head"))
    options["hops"] = second.number_input(
        "Hops r", 1, MAX_HOPS, preset.r, **_persistent("hops", name)
    )
    units = third.number_input(
        "LSTM units u", 1, 1024, preset.u, disabled=bool(encoder), **_persistent("units", name)
    )
    options["d_a"] = fourth.number_input(
        "Attention units", 1, 1024, preset.d_a, **_persistent("d_a", name)
    )
    options["penalty"] = second.number_input(
        "Penalty λ",
        value=None,
        step=0.005,
        placeholder=automatic,
        **loss_weight,
        **_persistent("penalty"),
    )
    options["term"] = third.selectbox("Penalty term", TERMS, **_persistent("term"))
    options["epochs"] = fourth.number_input(
        "Epochs", 1, MAX_EPOCHS, None, placeholder=automatic, **_persistent("epochs")
    )
    language = first.text_input(
        "Language", placeholder="detected; or en, zh, de…", **_persistent("language")
    )
    options["language"] = language.strip().lower() or None
    checkpoints = ["none", *registry.available()]
    init = second.selectbox(
        "Word vectors of",
        checkpoints,
        None,
        placeholder="one that fits",
        disabled=bool(encoder),
        **_persistent("init"),
    )
    options["seed"] = third.number_input(
        "Seed", 0, MAX_SEED, OPTIONS["seed"].default, **_persistent("seed")
    )
    options["empty_cost"] = fourth.number_input(
        "Cost of empty words",
        value=OPTIONS["empty_cost"].default,
        step=0.01,
        help="Keeps hops off punctuation and stop words. It is not the paper's. Try 0.05.",
        **loss_weight,
        **_persistent("empty_cost"),
    )
    if target_count > 1:
        options["side_targets"] = first.number_input(
            "Side targets",
            min_value=0,
            max_value=target_count - 1,
            help="How many of the last label columns serve training only, and get no answer.",
            **_persistent("side_targets", target_count),
        )
    if not encoder:
        options["units"], options["init"] = units, init
    return options
