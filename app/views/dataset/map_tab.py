"""The map of embeddings, and a chosen text's nearest neighbours."""

from functools import partial

import pandas as pd
import streamlit as st

import state
from ssa_core import Survey
from ssa_core.common.formatting import truncate
from ssa_core.corpus.survey_run import SAMPLE
from ssa_core.render.charts import embeddings
from views.dataset import text_table
from views.dataset.label_picker import pick_labels
from views.dataset.table_state import table_state
from widgets.messages import literal
from widgets.plotly_charts import chart


def embedding_map(surveys: dict[str, Survey]) -> None:
    problems = pd.concat([survey.texts["problem"] for survey in surveys.values()], axis=1)
    size, readable = len(problems), problems.index[problems.isna().any(axis=1)]
    sampled = f" The map and the neighbours use a seeded sample of {SAMPLE:,} rows."
    st.caption(
        "Each text's embedding M, on the two axes along which they vary most. "
        f"Click a point for its nearest neighbours.{sampled if size > SAMPLE else ''}"
    )
    row = table_state().row
    if row is None or row not in readable:
        row = int(readable[0])
    columns = st.columns(2, gap="medium")
    for side, (name, survey) in enumerate(surveys.items()):
        with columns[side]:
            _map(name, survey.map, row, f"map_{side}")
        with columns[side if len(surveys) == 2 else 1]:
            _neighbours(survey, row, side)


def _map(name: str, points: pd.DataFrame, row: int, key: str) -> None:
    labelled = "label" in points and points["label"].notna().all()
    by = "label" if labelled else "prediction"
    if by in points:
        st.markdown(f"**{literal(name)}**, coloured by {by}")
    else:
        st.markdown(f"**{literal(name)}**, which has no answer to this question")
        points = points.assign(prediction="text")
    figure = embeddings.embedding_map(points, by, row, pick_labels(points[by], key))
    chart(figure, key, "A map of the texts' embeddings", on_select=partial(_choose, key))


def _choose(key: str) -> None:
    for point in state.widget_value(key)["selection"]["points"][:1]:
        table_state().row = int(point["customdata"][0])


def _neighbours(survey: Survey, row: int, side: int) -> None:
    key = f"near_{side}"

    def choose() -> None:
        table_state().row = state.widget_value(key) - 1

    with st.container(horizontal=True):
        state.set_widget_value(key, row + 1)
        st.number_input(
            "Nearest to text",
            1,
            len(survey.texts),
            key=key,
            on_change=choose,
            width=150,
        )
        ways = {"the whole of M": None} | {f"hop {hop}": hop - 1 for hop in survey.hops.index}
        hop = ways[st.selectbox("By", list(ways), key=f"by_{side}", width=180)]
    st.text(truncate(str(survey.texts.loc[row, "text"]), 300))
    if isinstance(problem := survey.texts.loc[row, "problem"], str):
        st.info(literal(problem))
        return
    nearest = survey.neighbours(row, hop, count=8)
    if not nearest.empty:
        text_table.show(nearest[["text", "cosine"]], f"nearest_{side}", 8)
