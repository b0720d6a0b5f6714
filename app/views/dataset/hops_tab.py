"""A profile of each hop, beside the mean AAᵀ; and how alike all a transformer's heads are."""

import streamlit as st

from ssa_core import Survey
from ssa_core.common.formatting import count
from ssa_core.corpus.survey import mean_head_similarity
from ssa_core.render.charts.heatmaps import gram_heatmap
from ssa_core.render.heads_data import build_similar_heads
from ssa_core.render.profile_rows import build_profile_tables
from ssa_core.render.shading import Shading, shade
from ssa_core.render.web.bundling import to_jsonable
from views.dataset.table_state import table_state
from widgets.component import component
from widgets.explained import explained
from widgets.messages import literal
from widgets.plotly_charts import numbers_chart, theme

HEADS_NOTE = (
    "These are the last layer's heads, as the token that a prediction is made from uses them: an "
    "encoder's first, or a decoder's last."
)


def profiles(surveys: dict[str, Survey]) -> None:
    mean_grams = shade([survey.redundancy for survey in surveys.values()], "mean AAᵀ", ("violet",))
    tables = build_profile_tables(
        [(survey.hops, survey.texts["text"]) for survey in surveys.values()]
    )
    widths = [2, 1] if len(mean_grams[0].values) <= 8 else [4, 3]
    columns = st.columns(widths if len(surveys) == 1 else 2, gap="medium")
    for side, name in enumerate(surveys):
        with columns[side]:
            if len(surveys) == 2:
                st.markdown(f"**{literal(name)}**")
            row = table_state().jobs[name].run.row
            if row == "head":
                st.caption(HEADS_NOTE)
            component("profiles")(
                key=f"profiles_{side}", data=to_jsonable(tables[side]) | {"row": row}
            )
        with columns[side if len(surveys) == 2 else 1]:
            _gram_chart(mean_grams[side], side, row)
            overlap, penalty = surveys[name].texts[["overlap", "penalty"]].mean()
            explained(f"Mean overlap {overlap:.2f}, mean penalty {penalty:.2f}", f"means_{side}")


def alike_heads(surveys: dict[str, Survey]) -> None:
    for side, (name, survey) in enumerate(surveys.items()):
        texts = count(int(survey.texts["problem"].isna().sum()), "text")
        st.markdown(f"**{literal(name)}**, on average over {texts}")
        data = build_similar_heads(mean_head_similarity(survey), len(survey.redundancy))
        component("alike")(key=f"alike_{side}", data=to_jsonable(data))


def _gram_chart(gram: Shading, side: int, row: str) -> None:
    st.caption(f"The mean AAᵀ. Colour off the diagonal: two {row}s tend to read the same words.")
    numbers_chart(
        gram_heatmap(gram, theme(), row),
        f"mean_{side}",
        f"The mean product of each pair of {row}s",
    )
