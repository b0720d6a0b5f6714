"""A profile of each hop, beside the mean AAᵀ."""

from pathlib import Path

import streamlit as st

from ssa_core import Survey
from ssa_core.render.charts.heatmaps import gram_heatmap
from ssa_core.render.profile_rows import build_profile_tables
from ssa_core.render.shading import Shading, shade
from ssa_core.render.web.bundling import to_jsonable
from widgets.component import component
from widgets.messages import literal
from widgets.plotly_charts import numbers_chart, theme


def profiles(surveys: dict[str, Survey]) -> None:
    squares = shade([survey.redundancy for survey in surveys.values()], "mean AAᵀ", ("violet",))
    lists = build_profile_tables(
        [(survey.hops, survey.texts["text"]) for survey in surveys.values()]
    )
    columns = st.columns([2, 1] if len(surveys) == 1 else 2, gap="medium")
    for side, name in enumerate(surveys):
        with columns[side]:
            if len(surveys) == 2:
                st.markdown(f"**{literal(name)}**")
            component("profiles", Path(__file__).parent)(
                key=f"profiles_{side}", data=to_jsonable(lists[side])
            )
        with columns[side if len(surveys) == 2 else 1]:
            _square(squares[side], side)


def _square(square: Shading, side: int) -> None:
    st.caption("The mean AAᵀ. Colour off the diagonal: two hops tend to read the same words.")
    numbers_chart(
        gram_heatmap(square, theme()), f"mean_{side}", "The mean product of each pair of hops"
    )
