"""Train: can I have this on my data?"""

from dataclasses import dataclass, replace

import pandas as pd
import streamlit as st

import state
from ssa_core.network.config import HEADS, PRESETS, TERMS
from ssa_core.store import registry, user_checkpoints
from ssa_core.tables.table import Table
from ssa_core.training.options import Options
from ssa_core.training.splits import require_trainable
from views.train import run
from widgets import access, table_input, transformers_list
from widgets.messages import literal
from widgets.uploads import uploader

PREVIEW_ROWS = 100
BILSTM = "a BiLSTM, as in the paper"


@dataclass
class _Source:
    sample: bool = False
    encoder: str = BILSTM


def train() -> None:
    st.title("Train on your own data", anchor=False)
    access.require_owner()
    if run.current():
        run.watch()
        return
    st.caption("Bring texts with labels, and get two checkpoints to compare: penalty on and off.")
    table, name = _table()
    if table is None:
        return
    _preview(table)
    require_trainable(table)
    advanced = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        encoder = _encoder()
        name = st.text_input("Name", user_checkpoints.free_name(name), width=260)
        pressed = st.button("Train", type="primary")
    with advanced:
        options = _options(len(table.targets), encoder)
    if pressed:
        run.start(table, options, name)
        st.rerun()


def _table() -> tuple[Table | None, str]:
    """The table, and the name of its file."""
    if upload := uploader("train"):
        chosen = table_input.choose_columns(upload, [])
        return chosen.table if chosen else None, upload.file_name
    if state.own(_Source).sample:
        return table_input.sample("topic").table, "topics"
    st.button("Try the sample table", on_click=_use_sample)
    return None, ""


def _use_sample() -> None:
    state.own(_Source).sample = True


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


def _encoder() -> str | None:
    """A pretrained one's name, or None for the BiLSTM."""

    def choose(name: str) -> None:
        if name == transformers_list.ADD:
            transformers_list.ask("train")
        else:
            state.own(_Source).encoder = name

    transformers_list.dialog("train", choose)
    options, chosen = [BILSTM, *transformers_list.choices()], state.own(_Source).encoder
    state.set_widget("encoder", chosen := chosen if chosen in options else BILSTM)
    st.selectbox(
        "Encoder",
        options,
        format_func=transformers_list.label_of,
        key="encoder",
        on_change=lambda: choose(state.widget("encoder")),
        help="What reads the text into H. A pretrained transformer stays frozen, and only the "
        "hops and the classifier learn. On a small table that is usually more accurate.",
        width=380,
    )
    return None if chosen == BILSTM else chosen


def _options(targets: int, encoder: str | None) -> Options:
    with st.expander("Advanced settings"):
        first, second, third, fourth = st.columns(4)
        config = PRESETS[first.selectbox("Sizes", list(PRESETS), help="`paper` is far slower.")]
        config = replace(
            config,
            head=first.selectbox("Head", HEADS),
            r=second.number_input("Hops r", 1, 64, config.r),
            u=third.number_input("LSTM units u", 1, 1024, config.u, disabled=bool(encoder)),
            d_a=fourth.number_input("Attention units d_a", 1, 1024, config.d_a),
        )
        automatic = "by the table's size"
        penalty = second.number_input(
            "Penalty λ", 0.0, 1000.0, None, 0.005, "%g", placeholder=automatic
        )
        term = third.selectbox("Penalty term", TERMS)
        epochs = fourth.number_input("Epochs", 1, 1000, None, placeholder=automatic)
        language = first.text_input("Language", placeholder="detected; or en, zh, de…")
        starts = ["none", *registry.available()]
        init = second.selectbox(
            "Word vectors of", starts, None, placeholder="one that fits", disabled=bool(encoder)
        )
        seed = third.number_input("Seed", 0, 2**32 - 1, 0)
        empty_cost = fourth.number_input(
            "Cost of empty words",
            0.0,
            1000.0,
            0.0,
            0.01,
            "%g",
            help="Keeps hops off marks and words like “the”. It is not the paper's. Try 0.05.",
        )
        side_targets = 0
        if targets > 1:
            side_targets = first.number_input(
                "Side targets",
                0,
                targets - 1,
                help="How many of the last label columns serve training only, and get no answer.",
            )
    return Options(
        config,
        penalty,
        term,
        epochs,
        seed=seed,
        pair=penalty != 0 and (config.r > 1 or penalty is not None),
        language=language.strip().lower() or None,
        init=None if encoder else init,
        encoder=encoder,
        empty_cost=empty_cost,
        side_targets=side_targets,
    )
