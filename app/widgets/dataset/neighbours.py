"""The map of embeddings, and a chosen text's nearest neighbours."""

from functools import partial

import streamlit as st

from ssa_core import Survey
from ssa_core.analysis.survey import SAMPLE
from ssa_core.render import charts
from ssa_core.render.wording import short
from widgets.charts import chart
from widgets.dataset import rows
from widgets.messages import literal


def embedding_map(surveys: dict[str, Survey]) -> None:
    first = next(iter(surveys.values()))
    size, readable = len(first.texts), first.texts.index[first.texts["problem"].isna()]
    sampled = f" The map and the neighbours use a seeded sample of {SAMPLE:,} rows." * (
        size > SAMPLE
    )
    st.caption(
        "Each text's embedding M, on the two axes along which they vary most. "
        f"Click a point for its nearest neighbours.{sampled}"
    )
    if st.session_state.get("near") not in readable:
        st.session_state["near"] = int(readable[0])
    row = st.session_state["near"]
    columns = st.columns(2, gap="medium")
    for side, (name, survey) in enumerate(surveys.items()):
        with columns[side]:
            by = (
                "label"
                if "label" in survey.map and survey.map["label"].notna().all()
                else "prediction"
            )
            st.markdown(f"**{literal(name)}**, coloured by {by}")
            figure, key = charts.embedding_map(survey.map, by, row), f"map_{side}"
            chart(figure, key, "A map of the texts' embeddings", on_select=partial(_choose, key))
        with columns[side if len(surveys) == 2 else 1]:
            _neighbours(survey, row, side)


def _choose(key: str) -> None:
    for point in st.session_state[key]["selection"]["points"][:1]:
        st.session_state["near"] = int(point["customdata"][0])


def _neighbours(survey: Survey, row: int, side: int) -> None:
    with st.container(horizontal=True):
        st.session_state[key := f"near_{side}"] = row + 1
        st.number_input(
            "Nearest to text",
            1,
            len(survey.texts),
            key=key,
            on_change=lambda: st.session_state.update(near=st.session_state[key] - 1),
            width=150,
        )
        ways = {"the whole of M": None} | {f"hop {hop}": hop - 1 for hop in survey.hops.index}
        hop = ways[st.selectbox("By", list(ways), key=f"by_{side}", width=180)]
    st.text(short(str(survey.texts.loc[row, "text"]), 300))
    nearest = survey.neighbours(row, hop, count=8)
    if not nearest.empty:
        rows.show(nearest[["text", "cosine"]], f"nearest_{side}", 8, choosing=False)
