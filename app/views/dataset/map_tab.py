"""The map of embeddings, and a chosen text's nearest texts."""

from functools import partial

import pandas as pd
import streamlit as st

import state
from ssa_core import Survey
from ssa_core.corpus.survey_run import SAMPLE
from ssa_core.render.charts import embeddings
from views.dataset.label_picker import pick_labels
from views.dataset.nearest_texts import nearest_texts, starting_row
from views.dataset.table_state import table_state
from widgets.messages import literal, show_errors
from widgets.plotly_charts import chart


def embedding_map(surveys: dict[str, Survey]) -> None:
    """The list stands beside one map. Under two, it is by the model whose map was last clicked."""
    clicked = table_state().values.get("clicked_map", "")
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
    figure = embeddings.embedding_map(points, by, row, pick_labels(points[by], key))
    chart(figure, key, "A map of the texts' embeddings", on_select=partial(_choose, name, key))


def _choose(name: str, key: str) -> None:
    for point in state.widget_value(key)["selection"]["points"][:1]:
        table_state().choose(int(point["customdata"][0]))
        table_state().values["clicked_map"] = name
