"""The server's one training run: starting it, and watching it from any session."""

import threading
from collections.abc import Sequence
from functools import partial

import streamlit as st

from ssa_core import SSAError
from ssa_core.common.formatting import format_accuracy, truncate
from ssa_core.render.charts.curves import training_curve
from ssa_core.store import checkpoint, registry, user_checkpoints
from ssa_core.store.card import Score
from ssa_core.tables.table import Table
from ssa_core.training.background import BackgroundRun
from ssa_core.training.options import CheckedOptions
from widgets import access, device
from widgets.hop_view import hop_view, replay_view
from widgets.links import open_button
from widgets.messages import literal, plain_errors
from widgets.plotly_charts import chart

_PARTS = ["text", "rows", "square"]
_runs: list[BackgroundRun] = []  # outside the session, so that a reload finds it again
_starting = threading.Lock()


def current() -> BackgroundRun | None:
    return next(iter(_runs), None)


def start(table: Table, options: CheckedOptions, name: str) -> None:
    access.require_owner()
    with _starting:
        if (run := current()) and run.state == "running":
            raise SSAError("Another run is in progress. Reload this page to watch or cancel it.")
        _runs[:] = [
            BackgroundRun(
                table, options, user_checkpoints.paths_for(name, options.pair), device.asked()
            )
        ]


def _dismiss(run: BackgroundRun) -> None:
    """Only the run that was on screen: another tab may have started a new one since."""
    access.require_owner()
    with _starting:
        if current() is run:
            _runs.clear()


def watch() -> None:
    if run := current():
        running = run.state == "running"
        st.fragment(_show, run_every=1 if running else None)(run, running)


def _show(run: BackgroundRun, was_running: bool) -> None:
    if was_running and run.state != "running":
        st.rerun()
    with st.container(), plain_errors():
        (_progress if was_running else _outcome)(run)
    st.caption(literal(" ".join(run.notes[-5:])))
    if run.replays:
        text = st.selectbox(
            "How the hops moved on", list(run.replays), format_func=partial(truncate, limit=120)
        )
        replay_view(run.replays[text], "replay", parts=_PARTS, linked=False)
    elif run.scene:
        hop_view(run.scene, "watched", "bare", map="attention", parts=_PARTS)
    if run.scene:
        histories = dict(zip(run.names, run.histories, strict=True))
        measures = ("loss", "penalty", "accuracy", "overlap")
        for column, measure in zip(st.columns(4), measures, strict=True):
            with column:
                chart(
                    training_curve(histories, measure, run.epochs), measure, f"{measure} by epoch"
                )


def _progress(run: BackgroundRun) -> None:
    if run.seconds_left is None:
        words = f"The encoder has read {run.read:.0%} of the texts" if run.read else "Getting ready"
    elif run.done == 1:
        words = "Scoring and saving"
    else:
        minutes = run.seconds_left > 90
        left = f"{run.seconds_left / 60:.0f} min" if minutes else f"{run.seconds_left:.0f} s"
        words = f"Epoch {int(run.done * run.epochs) + 1} of {run.epochs}, about {left} left"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(run.done or run.read, 1.0), words)
        st.button("Cancel", key=f"cancel_{id(run)}", on_click=run.cancel, disabled=run.saving)


def _outcome(run: BackgroundRun) -> None:
    message, buttons = st.container(), st.container(horizontal=True)
    if run.state == "finished" and set(run.names) <= set(registry.available()):
        cards = (checkpoint.read_card(registry.path_of(name)) for name in run.names)
        by_target = zip(*(card.scores for card in cards), strict=False)
        lines = (literal(_accuracy(run.names, scores)) for scores in by_target)
        message.success("Done. " + "  \n".join(lines))
        with buttons:
            label = "Compare the pair" if len(run.names) == 2 else "Explore it"
            open_button(label, run.text, *run.names, type="primary")
    elif run.state == "cancelled":
        message.info("Cancelled. Nothing was saved.")
    elif run.error:
        message.error(literal(run.error))
    if run.renamed:
        message.warning(literal(run.renamed))
    if buttons.button("Train another", key=f"another_{id(run)}"):
        _dismiss(run)
        st.rerun()


def _accuracy(names: list[str], scores: Sequence[Score]) -> str:
    first = scores[0]
    each = ", ".join(f"{name} {s.accuracy:.1%}" for name, s in zip(names, scores, strict=True))
    of = f" for {first.target}" if first.target else ""
    baseline = format_accuracy(first.baseline)
    return f"Accuracy{of} on {first.rows:,} dev texts: {each}; TF-IDF {baseline}."
