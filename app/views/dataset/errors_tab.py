"""Where a model is wrong: by label, by pair and in the confusion matrix, each with its texts."""

from typing import NamedTuple

import pandas as pd
import streamlit as st

import state
from ssa_core import Survey
from ssa_core.common.errors import quoted
from ssa_core.common.formatting import count
from ssa_core.corpus.confusion_matrix import ConfusionMatrix
from ssa_core.render.confusion import build_confusion_matrix
from ssa_core.render.web.bundling import to_jsonable
from views.dataset import text_table
from views.dataset.table_state import persistent_widget, table_state
from widgets.component import component
from widgets.messages import literal

VIEWS = {"label-scores": "By label", "confusion": "Confusion matrix"}  # by component
PAIRS = 5
# A grid of so many labels needs the page's whole width. More are listed, and fit beside the texts.
WIDE_GRID = range(10, 46)


class TextFilter(NamedTuple):
    """The texts behind one figure. None stands for any label."""

    label: str | None
    prediction: str | None
    errors_only: bool


def errors(surveys: dict[str, Survey]) -> None:
    matrices = {
        name: ConfusionMatrix.from_frame(survey.confusion)
        for name, survey in surveys.items()
        if survey.confusion is not None
    }
    chosen_name, chosen = _chosen(surveys, matrices)
    view = table_state().widget_values.get("errors_view", "label-scores")
    first, *others = matrices.values()
    if others or (view == "confusion" and len(first.worst_first()) in WIDE_GRID):
        figures, listing = st.container(), st.container()
    else:
        figures, listing = st.columns([4, 5], gap="large")
    with figures:
        st.segmented_control(
            "Errors",
            list(VIEWS),
            format_func=VIEWS.__getitem__,
            required=True,
            label_visibility="collapsed",
            **persistent_widget("errors_view", view),
        )
        sides = st.columns(len(matrices), gap="large")
        for side, (name, matrix) in zip(sides, matrices.items(), strict=True):
            with side:
                if len(surveys) == 2:
                    st.markdown(f"**{literal(name)}**")
                _figures(view, name, surveys[name], matrix, chosen if name == chosen_name else None)
    with listing:
        _texts(chosen_name, chosen, surveys)


def _chosen(
    surveys: dict[str, Survey], matrices: dict[str, ConfusionMatrix]
) -> tuple[str, TextFilter]:
    """The model and the texts that were clicked, or else the errors of the first's worst label."""
    name, target, clicked = table_state().tab_data.get("errors_clicked", ("", None, None))
    if name in matrices and surveys[name].target == target:
        return name, clicked
    name, matrix = next(iter(matrices.items()))
    worst = matrix.worst_first()[0]
    if worst.precision is not None and worst.recall is not None and worst.precision < worst.recall:
        return name, TextFilter(None, worst.label, errors_only=True)
    return name, TextFilter(worst.label, None, errors_only=worst.recall != 1)


def _figures(
    view: str, name: str, survey: Survey, matrix: ConfusionMatrix, chosen: TextFilter | None
) -> None:
    key = f"{view}_{table_state().serial}_{hash(name)}"

    def on_click() -> None:
        clicked = TextFilter(*state.widget_value(key)["clicked"]["filter"])
        table_state().tab_data["errors_clicked"] = name, survey.target, clicked

    scores = matrix.worst_first()
    if view == "confusion":
        figures = to_jsonable(build_confusion_matrix(matrix.counts, matrix.labels))
    else:
        commonest = matrix.commonest()
        figures = {
            "scores": [score._asdict() for score in scores],
            "pairs": [pair._asdict() for pair in matrix.confused_pairs(PAIRS)],
            "commonest": {"label": commonest.label, "accuracy": f"{commonest.accuracy:.1%}"},
        }
    component(view)(
        key=key, data={"figures": figures, "chosen": chosen}, on_clicked_change=on_click
    )
    if unused := len(matrix.labels) - len(scores):
        st.caption(f"Neither true nor predicted of any text: {count(unused, 'other label')}.")


def _texts(name: str, chosen: TextFilter, surveys: dict[str, Survey]) -> None:
    table = _filtered(surveys[name].texts, chosen)
    model = f"{name}: " if len(surveys) == 2 else ""
    with st.container(key="error_texts"):  # text-links.js scrolls to this
        heading = literal(f"{model}{count(len(table), 'text')} {_describe(chosen)}")
        st.markdown(f"**{heading}**{', most sure first' if len(table) > 1 else ''}")
    if chosen.label is not None and (chosen.errors_only or chosen.prediction is not None):
        table = table.drop(columns="label")  # the heading has said it for every row
    if not table.empty:
        text_table.browse(table, "errors", {name: surveys[name]} | surveys)


def _filtered(table: pd.DataFrame, chosen: TextFilter) -> pd.DataFrame:
    """Most sure first, since a confident error is often a wrong label."""
    kept = table["correct"].notna()
    if chosen.label is not None:
        kept &= table["label"] == chosen.label
    if chosen.prediction is not None:
        kept &= table["prediction"] == chosen.prediction
    if chosen.errors_only:
        kept &= table["label"] != table["prediction"]
    return table[kept].sort_values("confidence", ascending=False, kind="stable")


def _describe(chosen: TextFilter) -> str:
    label, prediction = quoted(chosen.label), quoted(chosen.prediction)
    if chosen.label is None:
        return f"wrongly predicted as {prediction}"
    if chosen.prediction is not None:
        return f"labelled {label} and predicted as {prediction}"
    return f"labelled {label} and missed" if chosen.errors_only else f"labelled {label}"
