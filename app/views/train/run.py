"""The server's one training run: starting it, and watching it from any session."""

import threading
from collections.abc import Sequence
from functools import partial

import streamlit as st

from ssa_core import SSAError
from ssa_core.common.formatting import format_accuracy, printable, truncate
from ssa_core.render.card_text import describe_kept_epoch
from ssa_core.render.charts.curves import training_curve
from ssa_core.store import checkpoint, registry, user_checkpoints
from ssa_core.store.card import Score
from ssa_core.tables.table import Table
from ssa_core.training.background import BackgroundRun
from ssa_core.training.options import CheckedOptions
from widgets import access, device
from widgets.explained import explained
from widgets.hop_view import hop_view, replay_view
from widgets.links import open_button
from widgets.messages import literal, show_errors
from widgets.plotly_charts import chart

_PARTS = ["text", "rows", "square"]
_runs: list[BackgroundRun] = []  # outside the session, so that a reload finds it again
_runs_lock = threading.Lock()


def current() -> BackgroundRun | None:
    return next(iter(_runs), None)


def start(table: Table, options: CheckedOptions, name: str) -> None:
    access.require_owner()
    with _runs_lock:
        if (run := current()) and run.state == "running":
            raise SSAError("Another run is in progress. Reload this page to watch or cancel it.")
        paths = user_checkpoints.paths_for(name, options.pair)
        _runs[:] = [BackgroundRun(table, options, paths, device.asked())]


def _dismiss(run: BackgroundRun) -> None:
    """Forget the run only if it is still current: another tab may have started a new one."""
    access.require_owner()
    with _runs_lock:
        if current() is run:
            _runs.clear()


def show_current() -> None:
    if run := current():
        running = run.state == "running"
        st.fragment(_show, run_every=1 if running else None)(run, running)


def _show(run: BackgroundRun, was_running: bool) -> None:
    if was_running and run.state != "running":
        st.rerun()
    with st.container(), show_errors():
        if was_running:
            _show_progress(run)
        else:
            _show_outcome(run)
    explained(printable(" ".join(run.notes[-5:])), "run_notes")
    if run.replays:
        text = st.selectbox(
            "How the hops moved on", list(run.replays), format_func=partial(truncate, limit=120)
        )
        replay_view(run.replays[text], "replay", parts=_PARTS, linked=False)
    elif run.scene:
        hop_view(run.scene, "watched", "bare", map="attention", view="hops", parts=_PARTS)
    if run.scene:
        histories = dict(zip(run.names, run.histories, strict=True))
        measures = ("loss", "penalty", "accuracy", "overlap")
        for column, measure in zip(st.columns(4), measures, strict=True):
            with column:
                chart(
                    training_curve(histories, measure, run.epochs), measure, f"{measure} by epoch"
                )


def _show_progress(run: BackgroundRun) -> None:
    if run.seconds_left is None and run.fraction_encoded:
        status = f"The encoder has read {run.fraction_encoded:.0%} of the texts"
    elif run.seconds_left is None:
        status = "Getting ready"
    elif run.fraction_done == 1:
        status = "Scoring and saving"
    else:
        minutes = run.seconds_left > 90
        left = f"{run.seconds_left / 60:.0f} min" if minutes else f"{run.seconds_left:.0f} s"
        epoch = int(run.fraction_done * run.epochs) + 1
        status = f"Epoch {epoch} of {run.epochs}, about {left} left"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(run.fraction_done or run.fraction_encoded, 1.0), status)
        st.button("Cancel", key=f"cancel_{id(run)}", on_click=run.cancel, disabled=run.saving)


def _show_outcome(run: BackgroundRun) -> None:
    message, buttons = st.container(), st.container(horizontal=True)
    if run.state == "finished" and set(run.names) <= set(registry.available()):
        cards = [checkpoint.read_card(registry.path_of(name)) for name in run.names]
        by_target = zip(*(card.scores for card in cards), strict=False)
        lines = [_describe_accuracy(run.names, scores) for scores in by_target]
        lines.append(describe_kept_epoch(cards[0]))
        message.success("Done. " + "  \n".join(map(literal, lines)))
        with buttons:
            label = "Compare the pair" if len(run.names) == 2 else "Explore it"
            open_button(label, run.text, *run.names, type="primary")
    elif run.state == "cancelled":
        message.info("Cancelled. Nothing was saved.")
    elif run.error:
        message.error(literal(run.error))
    if run.rename_note:
        message.warning(literal(run.rename_note))
    if buttons.button("Train another", key=f"another_{id(run)}"):
        _dismiss(run)
        st.rerun()


def _describe_accuracy(names: list[str], scores: Sequence[Score]) -> str:
    first = scores[0]
    each = ", ".join(f"{name} {s.accuracy:.1%}" for name, s in zip(names, scores, strict=True))
    of = f" for {first.target}" if first.target else ""
    baseline = format_accuracy(first.baseline)
    return f"Accuracy{of} on {first.rows:,} dev texts: {each}; TF-IDF {baseline}."
