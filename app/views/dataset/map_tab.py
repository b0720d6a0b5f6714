"""The map of embeddings, and a chosen text's nearest texts."""

from functools import partial

import pandas as pd
import streamlit as st

import state
from ssa_core import Survey
from ssa_core.corpus.survey_run import SAMPLE
from ssa_core.render.charts import embeddings
from views.dataset.nearest_texts import nearest_texts, starting_row
from views.dataset.table_state import persistent_widget, table_state
from widgets.messages import literal, show_errors
from widgets.plotly_charts import chart


def embedding_map(surveys: dict[str, Survey]) -> None:
    """The list stands beside one map. Under two, it is by the model whose map was last clicked."""
    clicked = table_state().clicked_map
    listed = clicked if clicked in surveys else next(iter(surveys))
    row, is_sampled = starting_row(listed, "nearest"), len(surveys[listed].texts) > SAMPLE
    sampled = f" The map has a seeded sample of {SAMPLE:,} rows." if is_sampled else ""
    st.caption(
        "Each text's embedding M, on the two axes along which they vary most."
        f"{sampled} Click a point for its nearest texts in the whole table."
    )
    columns = st.columns(2, gap="medium")
    for side, (name, survey) in enumerate(surveys.items()):
        with columns[side]:
            _map(name, survey.map, row, f"map_{side}")
    with columns[1] if len(surveys) == 1 else st.container(), show_errors():
        if len(surveys) == 2:
            st.markdown(f"By **{literal(listed)}**")
        nearest_texts(listed, surveys[listed], row, None, "nearest")


def _map(name: str, points: pd.DataFrame, row: int, key: str) -> None:
    labelled = "label" in points and points["label"].notna().all()
    by = "label" if labelled else "prediction"
    if by in points:
        st.markdown(f"**{literal(name)}**, coloured by {by}")
    else:
        st.markdown(f"**{literal(name)}**, which has no answer to this question")
        points = points.assign(prediction="text")
    figure = embeddings.embedding_map(points, by, row, _pick_labels(points[by], key))
    chart(figure, key, "A map of the texts' embeddings", on_select=partial(_choose, name, key))


def _pick_labels(labels: pd.Series, key: str) -> list[str]:
    """The labels that the visitor has picked among those of the points. Two need no picking."""
    options = list(labels.dropna().drop_duplicates().sort_values())
    if len(options) <= 2:
        return []
    return st.multiselect(
        "Pick out labels",
        options,
        placeholder=f"Pick out some of the {len(options):,} labels",
        label_visibility="collapsed",
        **persistent_widget(f"picked_{key}_{hash(tuple(options))}", []),
    )


def _choose(name: str, key: str) -> None:
    for point in state.widget_value(key)["selection"]["points"][:1]:
        table_state().choose(int(point["customdata"][0]))
        table_state().clicked_map = name
