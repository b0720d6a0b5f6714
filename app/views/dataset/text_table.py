"""A list of texts with a few words shaded in each, of which one can be chosen to see its hops."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

import recent_results
import state
from ssa_core import Survey
from ssa_core.attention import Attention
from ssa_core.common.formatting import count, format_number, percent, truncate
from ssa_core.render.marked_text import Mark, MarksOf, marked_segments
from ssa_core.render.scene import build_scene
from views.dataset.find_similar import find_similar_button
from views.dataset.key_word_marks import key_word_marks
from views.dataset.table_state import table_state
from widgets.component import component
from widgets.hop_view import hop_view
from widgets.links import open_button
from widgets.messages import literal

PAGE_ROWS = 50
LABEL_CHARACTERS = 60
FIGURES = {"cosine": "Cosine", "overlap": "Overlap", "penalty": "P"}


def browse(
    table: pd.DataFrame,
    key: str,
    surveys: dict[str, Survey],
    marks: MarksOf | None = None,
    legend: str = "",
    figure: str = "cosine",
) -> None:
    """List some rows of a survey's `texts`, with the chosen one's hops beside or under the list.

    Without `marks`, the key words of the first model that predicts are shaded. `figure` is one of
    `FIGURES`, shown if the table has it.
    """
    if marks is None:
        marks, legend = key_word_marks(surveys)
    with st.container(key=f"browse_{key}", horizontal=True, gap="medium"):
        with st.container():
            row = _choose_row(table, key, marks, legend, figure)
        with st.container():
            _show_hops(row, surveys)


def _choose_row(table: pd.DataFrame, key: str, marks: MarksOf, legend: str, figure: str) -> int:
    """Draw a page of the list. Its first row counts as chosen until a click."""
    current = table_state()
    rows_id = hash(table.index.to_numpy().tobytes())
    known_id, first = current.first_rows.get(key, (None, 0))
    first = first if known_id == rows_id else 0
    page = table.iloc[first : first + PAGE_ROWS]
    rows = page.index.tolist()
    chosen: int = rows[0] if current.row is None or current.row not in rows else current.row
    page_marks = marks(rows)
    assert current.table
    shown = [
        _cells(record, row_marks, figure) | {"row": row, "number": current.table.rows[row].line}
        for row, record, row_marks in zip(rows, page.to_dict("records"), page_marks, strict=True)
    ]
    widget_key = f"{key}_{current.serial}"

    def on_click() -> None:
        current.choose(int(state.widget_value(widget_key)["clicked"]["row"]), key)

    def on_turn() -> None:
        turned = state.widget_value(widget_key)["turned"]
        if turned["of"] == str(rows_id) and 0 <= turned["first"] < len(table):
            current.first_rows[key] = rows_id, int(turned["first"])

    total = count(len(table), "text")
    data = {
        "rows": shown,
        "chosen": chosen,
        "headings": _headings(table, figure),
        "unit": current.table.unit.title(),
        "legend": legend,
        "extent": f"{first + 1:,} to {first + len(rows):,} of {total}"
        if len(table) > PAGE_ROWS
        else total,
        "page": {"of": str(rows_id), "first": first, "size": PAGE_ROWS, "total": len(table)},
    }
    component("text-list")(
        key=widget_key, data=data, on_clicked_change=on_click, on_turned_change=on_turn
    )
    return chosen


def _headings(table: pd.DataFrame, figure: str) -> dict[str, str]:
    headings = {"prediction": "Prediction", "other_prediction": "Second's prediction"}
    return {name: title for name, title in headings.items() if name in table} | (
        {"figure": FIGURES[figure]} if figure in table else {}
    )


def _cells(record: dict[Hashable, Any], marks: list[Mark], figure: str) -> dict[str, object]:
    """A row as it is written. Its label is given only where the prediction misses it."""
    cells: dict[str, object] = {"segments": marked_segments(record["text"], marks)}
    for whose in ("", "other_"):
        if pd.notna(prediction := record.get(f"{whose}prediction")):
            label = record.get("label")
            is_wrong = pd.notna(label) and label != prediction and not whose
            cells[f"{whose}prediction"] = {
                "name": truncate(str(prediction), LABEL_CHARACTERS),
                "confidence": percent(record[f"{whose}confidence"]),
                "missed": truncate(str(label), LABEL_CHARACTERS) if is_wrong else None,
            }
    if figure in record:
        cells["figure"] = format_number(record[figure])
    return cells


def _show_hops(row: int, surveys: dict[str, Survey]) -> None:
    """Draw a text for each model that can read it."""
    jobs = table_state().jobs
    names = [name for name in surveys if row not in jobs[name].run.problems]
    for name in surveys.keys() - names:
        st.info(literal(f"Not read by {name}: {jobs[name].run.problems[row]}"))
    text = jobs[names[0]].run.texts[row]
    sides = [_attention(name, text, surveys[name].target) for name in names]
    with st.container(horizontal=True, gap="small"):
        open_button("Open in Compare" if names[1:] else "Open in Explore", text, *names)
        find_similar_button(row)
    has_more_answers = len(sides) > 1 or len(sides[0].answers) > 1  # than the list shows
    parts = ["text", "rows", "stats"] if has_more_answers else ["text", "rows"]
    hop_view(build_scene(sides), classes="bare aside", view="hops", parts=parts)


def _attention(name: str, text: str, target: str | None) -> Attention:
    """A model's attention, with its answer for that target or else with no answer at all."""
    result = recent_results.analyze(table_state().jobs[name].run.model, text)
    if target is not None:
        return result.answers[target].attention
    return replace(
        result.attention, prediction=None, answers={}, target="", evidence=None, ablation_drops=()
    )
